"""Many games, refereed: every agent gets the same deals, and sees only observations."""

from __future__ import annotations

import contextlib
import sys
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

from ...batch import Runner, spans
from ...model.boundary import as_seed, as_whole
from ...model.budget import DEFAULT_SECONDS
from ...model.dealing import Deal
from ...model.errors import MinesweeperError, MinesweeperWarning
from ...model.game_rules import BAYESWEEPER, check_rules
from ...model.streams import new_seed
from ...solver import ManyBoards
from ..agents.built_in import opening_cell
from ..agents.loading import Entrant, Maker
from ..game import Game
from ..saving import to_record
from .move_kinds import KINDS
from .one_game import GUESSES, PlayedGame, play_by_turns, play_in_solver
from .random_baseline import opened_at_random
from .scores import Score, Sums, summed

BASELINE = "random"


@dataclass(frozen=True)
class Games:
    """The batch task: plays a span of games, and gives each agent's sums. ``timed`` limits users' agents."""

    deal: Deal
    rules: str
    agents: tuple[str, ...]
    seed: int
    bias: float
    budget: float
    games: int
    timed: bool
    entrants: tuple[Entrant, ...] = field(compare=False)
    keeps_games: ClassVar[bool] = False

    @property
    def revised(self) -> str:
        """The last release that changed these games' results, so that older checkpoints are played again."""
        # 1.2.0 changed Bayesweeper's draws and the count of needless guesses, which these two never make.
        if self.rules in BAYESWEEPER or not set(self.agents) <= {"safest", "best"}:
            return "1.2.0"
        return "1.1.0" if "best" in self.agents else "1.0.0"

    @property
    def code(self) -> dict[str, str]:
        return {f"the agent {one.name}": one.digest() for one in self.entrants if not one.is_built_in}

    def __call__(self, span: tuple[int, int]) -> list[dict[str, Any]]:
        # What an agent prints must not end up among the results.
        with contextlib.redirect_stdout(sys.stderr):
            played = [self._play_span(entrant, *span) for entrant in self.entrants]
        if BASELINE in self.agents:
            baseline = [game.outcome.opened for game in played[self.agents.index(BASELINE)]]
        else:
            baseline = self._opened_at_random(*span)
        return [
            self._summed(name, games, played[0], baseline)
            for name, games in zip(self.agents, played, strict=True)
        ]

    def _summed(
        self, name: str, games: list[PlayedGame], first: list[PlayedGame], baseline: list[int]
    ) -> dict[str, Any]:
        sums = summed(games, first, baseline)
        if self._is_played_in_solver(name):
            sums["moves"]["safe"] = None
        return sums

    @property
    def _is_standard_and_fixed(self) -> bool:
        return self.rules not in BAYESWEEPER and self.deal.variant.is_standard

    def _opened_at_random(self, first: int, count: int) -> list[int]:
        any_start_has_room = self.deal.mines + 9 <= self.deal.size
        if (
            self._is_standard_and_fixed
            and any_start_has_room
            and (boards := ManyBoards.if_quicker(count, self.deal))
        ):
            return opened_at_random(boards, self.deal, self.seed, first, count)
        return [game.outcome.opened for game in self._play_span(Entrant(BASELINE), first, count)]

    def _is_played_in_solver(self, name: str) -> bool:
        return name in GUESSES and self._is_standard_and_fixed and not self.keeps_games

    def _play_span(self, entrant: Entrant, first: int, count: int) -> list[PlayedGame]:
        if not self._is_played_in_solver(entrant.name):
            return [self._play(entrant, number) for number in range(first, first + count)]
        deal = self.deal.starting(
            self.deal.start or opening_cell(self.deal.rows, self.deal.cols, self.deal.first)
        )
        return [
            play_in_solver(entrant.name, layout, self.budget)
            for layout in deal.layouts(self.seed, first, count)
        ]

    def _play(self, entrant: Entrant, number: int) -> PlayedGame:
        game = Game(self.deal, self.rules, seed=self.seed, number=number, bias=self.bias, budget=self.budget)
        is_timed = self.timed and not entrant.is_built_in
        return play_by_turns(
            entrant, game, is_timed=is_timed, is_judged=entrant.name in self.agents, is_kept=self.keeps_games
        )

    @property
    def per_chunk(self) -> int:
        if not self.deal.variant.is_standard:
            games = 2
        elif self.rules not in BAYESWEEPER and set(self.agents) <= {"safest", BASELINE}:
            games = 1000
        else:
            games = 20
        return min(games, max(1, games * 480 // (self.deal.size)))


@dataclass(frozen=True)
class RecordedGames(Games):
    """Every game is played move by move, and has a result of its own."""

    keeps_games: ClassVar[bool] = True

    def _summed(
        self, name: str, games: list[PlayedGame], first: list[PlayedGame], baseline: list[int]
    ) -> dict[str, Any]:
        results = [_result(name, one) for one in games]
        return super()._summed(name, games, first, baseline) | {"games": results}

    @property
    def per_chunk(self) -> int:
        return min(20, super().per_chunk)


def _result(name: str, played: PlayedGame) -> dict[str, Any]:
    game, outcome = played.game, played.outcome
    assert game is not None
    result = "forfeited" if outcome.forfeited else "unfinished" if outcome.unfinished else game.state
    about = {"agent": name, "game": game.number + 1, "seed": game.seed, "result": result}
    about["progress"] = game.progress
    moves = {"moves": {kind: played.counts.kinds[kind] for kind in KINDS}, "last_move": played.counts.last}
    return about | moves | ({"record": to_record(game)} if result == "lost" else {})


def simulate(
    deal: Deal,
    agents: Sequence[str | Maker] | str | Maker,
    games: int,
    *,
    rules: str = "classic",
    seed: int | None = None,
    bias: float = 0.0,
    budget: float | None = None,
    runner: Runner | None = None,
    on_progress: Callable[[int], None] | None = None,
    on_game: Callable[[dict[str, Any]], None] | None = None,
) -> list[Score]:
    """Let each agent play the same deals. An agent is a built-in name, ``module:Class`` or a class.

    ``budget`` is for one move. If it is given, a move of your own agent that overruns it forfeits the game.
    ``on_game`` is called with each game's result; a lost one's has its game ``record``.
    """
    entrants = tuple(map(Entrant, [agents] if isinstance(agents, str) or callable(agents) else agents))
    if (games := as_whole(games, "games")) < 1 or not entrants:
        raise MinesweeperError("a simulation needs at least one game and one agent")
    task = (RecordedGames if on_game else Games)(
        check_rules(deal, rules, bias),
        rules,
        tuple(entrant.name for entrant in entrants),
        new_seed() if seed is None else as_seed(seed),
        float(bias),
        DEFAULT_SECONDS if budget is None else float(budget),
        games,
        budget is not None and not all(entrant.is_built_in for entrant in entrants),
        entrants,
    )
    sums = [Sums() for _ in entrants]
    runner = _runner_for(entrants, runner or Runner())
    with contextlib.closing(runner.run(task, spans(games, task.per_chunk))) as done:
        for (_, count), parts in done:
            for ours, part in zip(sums, parts, strict=True):
                ours.add(part)
                if on_game:
                    for result in part["games"]:
                        on_game(result)
            if on_progress:
                on_progress(count)
    return [ours.score(name, deal, games, task.seed) for name, ours in zip(task.agents, sums, strict=True)]


def _runner_for(entrants: Sequence[Entrant], runner: Runner) -> Runner:
    if runner.jobs == 1 and runner.scheduler is None:
        return runner
    for entrant in entrants:
        if not entrant.pack():
            message = f"the agent {entrant.name} cannot be pickled, so all games are played in this process"
            warnings.warn(message, MinesweeperWarning, stacklevel=3)
            return replace(runner, jobs=1, scheduler=None)
    return runner

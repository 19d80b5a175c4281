"""Many games, refereed: every agent gets the same deals, and sees only observations."""

from __future__ import annotations

import contextlib
import sys
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from .. import solver
from ..batch import Runner, spans
from ..batch.statistics import Interval, Mean, paired_interval, wilson
from ..model.board import Layout
from ..model.boundary import as_seed, as_whole
from ..model.budget import DEFAULT_SECONDS, Budget
from ..model.dealing import Deal
from ..model.errors import BudgetError, IllegalMoveError, MinesweeperError, MinesweeperWarning
from ..model.rule import rule_of
from ..model.streams import new_seed, stream_key
from .agents import opening_cell
from .entrants import AgentError, Entrant, Maker
from .game import BAYESWEEPER, Game, check_rules, targets_of
from .kinds import FORCED, KINDS, Tally
from .record import to_record
from .turns import moves_of

BASELINE = "random"
_MOST_MOVES_A_CELL = 10
_GUESSES = {"safest": solver.Follower.safest, "best": solver.Follower.best_guess}
_STEADY_AGENTS = {"random", "pafg", "safest"}


@dataclass(frozen=True)
class Score:
    """One agent's run. Intervals are 95%, and differences are paired, game by game.

    ``difference`` is the win rate less that of the run's first agent. ``skill_spread`` is the mean progress
    less the random agent's. A game that is forfeited, or ``unfinished`` for lack of budget, is not won.
    ``moves`` counts its moves by kind; ``safe`` is None where the solver opened safe cells by the patch.
    """

    agent: str
    games: int
    wins: int
    win_rate: float
    interval: Interval
    progress: float
    progress_interval: Interval
    games_with_guess: int
    forfeits: int
    first_forfeit: str | None
    unfinished: int
    difference: float
    difference_interval: Interval
    skill_spread: float
    skill_spread_interval: Interval
    seed: int
    moves: dict[str, int | None] = field(default_factory=dict, hash=False)


class Outcome(NamedTuple):
    """Of one game or, summed, of many. Checkpoints hold these numbers in this order."""

    won: int = 0
    opened: int = 0
    guessed: int = 0
    forfeited: int = 0
    unfinished: int = 0


class Played(NamedTuple):
    """``fault`` is why it was forfeited. The ``game`` is there unless the solver played it by itself."""

    outcome: Outcome
    tally: Tally
    fault: str | None = None
    game: Game | None = None


@dataclass(frozen=True)
class Games:
    """The batch task: a span of games in, sums for each agent out.

    If ``timed``, users' agents have a limit.
    """

    deal: Deal
    rules: str
    agents: tuple[str, ...]
    seed: int
    bias: float
    budget: float
    games: int
    timed: bool
    entrants: tuple[Entrant, ...] = field(compare=False)

    @property
    def revised(self) -> str:
        """The last release that changed what these games come to."""
        return "1.0.0" if set(self.agents) <= _STEADY_AGENTS else "1.1.0"

    def __call__(self, span: tuple[int, int]) -> list[dict[str, Any]]:
        if rule_of(self.deal).shows_counts:
            solver.foresee(self.games * self.deal.rows * self.deal.cols)
        # What an agent prints must not end up among the results.
        with contextlib.redirect_stdout(sys.stderr):
            played = [self._play_span(entrant, *span) for entrant in self.entrants]
            if BASELINE in self.agents:
                baseline = played[self.agents.index(BASELINE)]
            else:
                baseline = self._play_span(Entrant(BASELINE), *span)
        return [
            self._summed(name, games, played[0], baseline)
            for name, games in zip(self.agents, played, strict=True)
        ]

    def _summed(
        self, name: str, games: list[Played], first: list[Played], baseline: list[Played]
    ) -> dict[str, Any]:
        outcomes = [game.outcome for game in games]
        moves: dict[str, int | None] = {kind: sum(game.tally.kinds[kind] for game in games) for kind in KINDS}
        return {
            "totals": [sum(column) for column in zip(*outcomes, strict=True)],
            "fault": next((game.fault for game in games if game.fault), None),
            "opened": Mean.sums([ours.opened for ours in outcomes]),
            "difference": Mean.sums([a.won - b.outcome.won for a, b in zip(outcomes, first, strict=True)]),
            "spread": Mean.sums(
                [a.opened - b.outcome.opened for a, b in zip(outcomes, baseline, strict=True)]
            ),
            "moves": moves | ({"safe": None} if self._is_solvers(name) else {}),
        }

    def _is_solvers(self, name: str) -> bool:
        """The solver can play these agents' games by itself, with no observations."""
        return name in _GUESSES and self.rules not in BAYESWEEPER and rule_of(self.deal).shows_counts

    def _play_span(self, entrant: Entrant, first: int, count: int) -> list[Played]:
        if not self._is_solvers(entrant.name):
            return [self._play(entrant, number) for number in range(first, first + count)]
        deal = self.deal.starting(
            self.deal.start or opening_cell(self.deal.rows, self.deal.cols, self.deal.first)
        )
        return [
            self._play_in_solver(entrant.name, deal.wrap(mines))
            for mines in deal.arrays(self.seed, first, count)
        ]

    def _play_in_solver(self, name: str, layout: Layout) -> Played:
        tally = Tally()
        tally.add("first")

        def guess(game: solver.Follower, budget: Budget) -> int:
            cell = _GUESSES[name](game, budget)
            tally.add(FORCED[0] if name == "safest" else tally.judge(game, [cell], self.budget))
            return cell

        ending = solver.play_game(layout, guess, self.budget)
        return Played(Outcome(ending.won, ending.opened, ending.guessed, unfinished=ending.unfinished), tally)

    def _play(self, entrant: Entrant, number: int) -> Played:
        game = Game(self.deal, self.rules, seed=self.seed, number=number, bias=self.bias, budget=self.budget)
        agent = entrant.make(stream_key(self.seed, number, "agent"), self.budget)
        limit = self.budget if self.timed and not entrant.is_built_in else None
        is_scored, tally, unfinished, fault = entrant.name in self.agents, Tally(), False, None
        try:
            if self.deal.start:
                game.open(self.deal.start)
                tally.add("first")
            while not game.over:
                for move in moves_of(agent, game, limit):
                    cells = targets_of(game, move) if is_scored else []
                    kind = tally.judge(game._follower, cells, self.budget) if cells else None
                    game.move(move)
                    if kind:
                        tally.add(kind)
                if len(game.moves) > _MOST_MOVES_A_CELL * self.deal.rows * self.deal.cols:
                    raise IllegalMoveError("ten moves a cell were made, and the game had not ended")
        except BudgetError:
            unfinished = True
        except ImportError as error:
            raise AgentError(entrant.name, error) from error
        except (Exception, SystemExit) as error:
            if entrant.is_built_in and not isinstance(error, IllegalMoveError):
                raise
            fault = f"game {number + 1}: {type(error).__name__}: {error}"
        outcome = Outcome(
            game.state == "won", game._follower.opened, tally.was_forced, bool(fault), unfinished
        )
        return Played(outcome, tally, fault, game)

    @property
    def per_chunk(self) -> int:
        if not rule_of(self.deal).shows_counts:
            games = 2
        elif self.rules not in BAYESWEEPER and set(self.agents) <= {"safest", BASELINE}:
            games = 1000
        else:
            games = 20
        return min(games, max(1, games * 480 // (self.deal.rows * self.deal.cols)))


@dataclass(frozen=True)
class RecordedGames(Games):
    """Every game is played move by move, and has a result of its own."""

    def _is_solvers(self, name: str) -> bool:
        return False

    def _summed(
        self, name: str, games: list[Played], first: list[Played], baseline: list[Played]
    ) -> dict[str, Any]:
        return super()._summed(name, games, first, baseline) | {
            "games": [_result(name, one) for one in games]
        }

    @property
    def per_chunk(self) -> int:
        return min(20, super().per_chunk)


def _result(name: str, played: Played) -> dict[str, Any]:
    game, outcome = played.game, played.outcome
    assert game is not None
    result = "forfeited" if outcome.forfeited else "unfinished" if outcome.unfinished else game.state
    about = {
        "agent": name,
        "game": game.number + 1,
        "seed": game.seed,
        "result": result,
        "progress": game.progress,
    }
    moves = {"moves": {kind: played.tally.kinds[kind] for kind in KINDS}, "last_move": played.tally.last}
    return about | moves | ({"record": to_record(game)} if result == "lost" else {})


class _Sums:
    """One agent's results, chunk by chunk."""

    def __init__(self) -> None:
        self.totals = Outcome()
        self.fault: str | None = None
        self.moves: dict[str, int | None] = dict.fromkeys(KINDS, 0)
        self.opened, self.difference, self.spread = Mean(), Mean(), Mean()

    def add(self, part: dict[str, Any]) -> None:
        # A checkpoint of an earlier release has no counts.
        counts = part.get("moves", {})
        self.moves = {
            kind: None if n is None or counts.get(kind) is None else n + counts[kind]
            for kind, n in self.moves.items()
        }
        self.totals = Outcome(*(a + b for a, b in zip(self.totals, part["totals"], strict=True)))
        self.fault = self.fault or part["fault"]
        self.opened.add(part["opened"])
        self.difference.add(part["difference"])
        self.spread.add(part["spread"])

    def score(self, name: str, task: Games) -> Score:
        games, safe_cells = task.games, task.deal.rows * task.deal.cols - task.deal.mines
        return Score(
            name,
            games,
            self.totals.won,
            self.totals.won / games,
            wilson(self.totals.won, games),
            *self.opened.estimate(safe_cells, 0),
            self.totals.guessed,
            self.totals.forfeited,
            self.fault,
            self.totals.unfinished,
            self.difference.total / games,
            paired_interval(self.difference),
            *self.spread.estimate(safe_cells, -1),
            task.seed,
            self.moves,
        )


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
    sums = [_Sums() for _ in entrants]
    with contextlib.closing(
        _runner_for(entrants, runner or Runner()).run(task, spans(games, task.per_chunk))
    ) as done:
        for (_, count), parts in done:
            for ours, part in zip(sums, parts, strict=True):
                ours.add(part)
                if on_game:
                    for result in part["games"]:
                        on_game(result)
            if on_progress:
                on_progress(count)
    return [ours.score(name, task) for name, ours in zip(task.agents, sums, strict=True)]


def _runner_for(entrants: Sequence[Entrant], runner: Runner) -> Runner:
    if runner.jobs == 1 and runner.scheduler is None:
        return runner
    for entrant in entrants:
        if not entrant.pack():
            message = f"the agent {entrant.name} cannot be pickled, so all games are played in this process"
            warnings.warn(message, MinesweeperWarning, stacklevel=3)
            return replace(runner, jobs=1, scheduler=None)
    return runner

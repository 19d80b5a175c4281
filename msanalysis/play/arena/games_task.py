"""The batch task of a simulation: every agent plays a chunk of games, and its results are summed."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any, ClassVar, NamedTuple

from ...formats.options import Entry
from ...model.board import Layout
from ...model.cells import Cell
from ...model.dealing import Deal
from ...model.game_rules import BAYESWEEPER
from ...solver import ManyBoards
from ..agents import ranked_play
from ..agents.built_in import opening_cell
from ..agents.loading import Entrant
from ..game import Game
from ..practice import laid_out
from ..saving import to_record
from .move_kinds import KINDS
from .one_game import GUESSES, PlayedGame, play_by_turns, play_in_solver, play_ranked_in_solver
from .random_baseline import opened_at_random
from .scores import summed

BASELINE = "random"
# Fixed boards may differ in size, so each game's progress is counted in parts of this.
WHOLE_BOARD = 10**12


class Numbered(NamedTuple):
    """One of a fixed set of boards, and the number of the game that is played on it."""

    number: int
    layout: Layout

    def fingerprint(self) -> str:
        return Entry(board=self.layout).fingerprint()


# The games of a chunk: the first of some deals and how many, or else fixed boards.
Chunk = tuple[int, int] | list[Numbered]


@dataclass(frozen=True)
class Games:
    """The batch task: plays a chunk of games, and gives each agent's sums. ``timed`` limits users' agents."""

    deal: Deal
    rules: str
    agents: tuple[str, ...]
    seed: int
    bias: float
    budget: float
    games: int
    timed: bool
    entrants: tuple[Entrant, ...] = field(compare=False)
    fixed_boards: bool = False
    risks: bool = False

    keeps_games: ClassVar[bool] = False

    @property
    def revised(self) -> str:
        """The last release that changed these games' results, so that older checkpoints are played again."""
        # 1.2.0 changed `best`, Bayesweeper's draws, and the count of needless guesses. `safest` makes none.
        return "1.0.0" if set(self.agents) == {"safest"} and self.rules not in BAYESWEEPER else "1.2.0"

    @property
    def code(self) -> dict[str, str]:
        return {f"the agent {one.name}": one.digest() for one in self.entrants if not one.is_built_in}

    def __call__(self, chunk: Chunk) -> list[dict[str, Any]]:
        # What an agent prints must not end up among the results.
        with contextlib.redirect_stdout(sys.stderr):
            played = [self._play_chunk(entrant, chunk) for entrant in self.entrants]
        if BASELINE in self.agents:
            baseline = [game.outcome.opened for game in played[self.agents.index(BASELINE)]]
        else:
            baseline = self._opened_at_random(chunk)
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
        return self.rules not in BAYESWEEPER and self.deal.variant.is_standard and not self.fixed_boards

    def _opened_at_random(self, chunk: Chunk) -> list[int]:
        any_start_has_room = self.deal.mines + 9 <= self.deal.size
        if isinstance(chunk, tuple) and self._is_standard_and_fixed and any_start_has_room:
            first, count = chunk
            if boards := ManyBoards.if_quicker(count, self.deal):
                return opened_at_random(boards, self.deal, self.seed, first, count)
        return [game.outcome.opened for game in self._play_chunk(Entrant(BASELINE), chunk)]

    def _is_played_in_solver(self, name: str) -> bool:
        return name in GUESSES and self._is_standard_and_fixed and not self.keeps_games

    def _play_chunk(self, entrant: Entrant, chunk: Chunk) -> list[PlayedGame]:
        if isinstance(chunk, list):
            return [self._play_fixed(entrant, *board) for board in chunk]
        deal, (first, count) = self.deal, chunk
        if self._is_played_in_solver(entrant.name):
            layouts = self._layouts(chunk, opening_cell(deal.geometry, deal.first))
            return [play_in_solver(entrant.name, one, self.budget) for one in layouts]
        is_ranked = self.rules == "ranked" and deal.variant.is_standard_or_ranked
        if entrant.name == "best" and is_ranked and not self.keeps_games:
            layouts = self._layouts(chunk, opening_cell(deal.geometry, deal.first, ranked_play.INLAND))
            return [play_ranked_in_solver(one, self.budget) for one in layouts]
        new_game = partial(Game, deal, self.rules, seed=self.seed, bias=self.bias, budget=self.budget)
        return [self._play(entrant, new_game(number=number)) for number in range(first, first + count)]

    def _layouts(self, span: tuple[int, int], first_click: Cell) -> Iterator[Layout]:
        return self.deal.starting(self.deal.start or first_click).layouts(self.seed, *span)

    def _play_fixed(self, entrant: Entrant, number: int, layout: Layout) -> PlayedGame:
        played = self._play(entrant, laid_out(layout, self.rules, self.budget, self.seed, number))
        opened = played.outcome.opened * WHOLE_BOARD // layout.safe_cells
        return played._replace(outcome=played.outcome._replace(opened=opened))

    def _play(self, entrant: Entrant, game: Game) -> PlayedGame:
        return play_by_turns(
            entrant,
            game,
            is_timed=self.timed and not entrant.is_built_in,
            is_judged=entrant.name in self.agents,
            is_kept=self.keeps_games,
            with_risks=self.risks,
        )

    @property
    def per_chunk(self) -> int:
        if not self.deal.variant.is_standard:
            games = 2
        elif self.fixed_boards:
            games = 20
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
        results = {"games": [_result(name, one) for one in games]}
        if self.risks:
            results["risks"] = [move for one in games for move in _moves(name, one)]
        return super()._summed(name, games, first, baseline) | results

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


def _moves(name: str, played: PlayedGame) -> list[dict[str, Any]]:
    assert played.game is not None
    about = {"agent": name, "game": played.game.number + 1}
    return [
        about | {"move": number, "cell": [row + 1, col + 1], "mine": mine, "least": least}
        for number, ((row, col), mine, least) in enumerate(played.risks, 1)
    ]

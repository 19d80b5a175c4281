"""The built-in agents."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from random import Random
from typing import Protocol

from ...analysis.best.perfect_play import whole_game
from ...analysis.position import Analysis
from ...model.board import Board
from ...model.boundary import as_seed
from ...model.budget import DEFAULT_SECONDS, Budget
from ...model.cells import Array, Cell, to_cells
from ...model.errors import BudgetError, IllegalMoveError
from ...model.game_rules import BAYESWEEPER
from ...model.game_state import Move
from ...model.geometry import Geometry
from ...solver import GameSolver
from ..moves import Observation
from . import ranked_play
from .pafg import Pafg

_ENDGAME_LAYOUTS = 600


class Agent(Protocol):
    """A player. One instance plays one game. If its constructor takes ``seed``, it is given one."""

    def act(self, observation: Observation) -> Cell | Move | Sequence[Cell]:
        """A cell to open, a `Move`, or a list of cells to open in turn unless they have opened."""


def opening_cell(geometry: Geometry, first: str, inland: int = 3) -> Cell:
    """An agent's first click. A corner is likeliest to be a zero, but a promised zero opens more inland."""
    place = (0, 0) if first == "safe" else (min(inland, geometry.rows // 2), min(inland, geometry.cols // 2))
    return geometry.nearest(place) if geometry.holes else place


class RandomAgent:
    def __init__(self, seed: int = 0) -> None:
        self._rng = Random(as_seed(seed))

    def act(self, observation: Observation) -> Cell:
        return divmod(self.pick(observation.board.hidden.ravel()), observation.board.cols)

    def pick(self, is_hidden: Array) -> int:
        (hidden,) = is_hidden.nonzero()
        return int(hidden[self._rng.randrange(len(hidden))])


class Safest:
    """Opens safe cells and, at a forced guess, the first of the safest.

    For speed, most simulations play this agent and `Best` without calling `act`: see `arena.one_game`.
    """

    def __init__(self, budget: float = DEFAULT_SECONDS) -> None:
        self._seconds = budget
        self._game: GameSolver | None = None

    def act(self, observation: Observation) -> list[Cell]:
        board, budget = observation.board, Budget(self._seconds)
        if not observation.started:
            self._game = None
            return [self._first_cell(board, observation.first)]
        self._game = self._game or GameSolver(board.rows, board.cols, board.mines, board.variant)
        self._game.see(board)
        if self._game.cleared:
            raise IllegalMoveError("the game is over")
        return to_cells(self._cells(self._game, observation.rules, budget), board.cols)

    def _first_cell(self, board: Board, first: str) -> Cell:
        return opening_cell(board.geometry, first)

    def _cells(self, game: GameSolver, rules: str, budget: Budget) -> list[int]:
        safe = game.safe_by_engine(budget) if game.variant.rule.changes else game.safe_cells(budget)
        return safe or [self._guess(game, rules, budget)]

    def _guess(self, game: GameSolver, rules: str, budget: Budget) -> int:
        return game.safest(budget)


class Best(Safest):
    """Guesses by searching endgames, and in the standard and the ranked game by looking ahead.

    Where it can do neither, and in Bayesweeper, it takes a safest cell.
    """

    def _first_cell(self, board: Board, first: str) -> Cell:
        if board.variant.rule.changes:
            return opening_cell(board.geometry, first, ranked_play.INLAND)
        return super()._first_cell(board, first)

    def _cells(self, game: GameSolver, rules: str, budget: Budget) -> list[int]:
        if rules not in BAYESWEEPER and game.variant.rule.changes:
            return ranked_play.next_cells(game, budget)
        return super()._cells(game, rules, budget)

    def _guess(self, game: GameSolver, rules: str, budget: Budget) -> int:
        if rules not in BAYESWEEPER and game.variant.is_standard:
            return game.best_guess(budget)
        if rules not in BAYESWEEPER and game.solution(budget, counted=True).layouts <= _ENDGAME_LAYOUTS:
            with suppress(BudgetError):
                return whole_game(Analysis(game.board, game.solution(budget), 0), budget.share(0.7)).best()[0]
        return super()._guess(game, rules, budget)


AGENTS: dict[str, Callable[..., Agent]] = {
    "random": RandomAgent,
    "pafg": Pafg,
    "safest": Safest,
    "best": Best,
}

"""All that is asked of one position in order to choose a guess there, on either path.

An adviser is told a position with `begin`. Its ``map`` is then as `kernels.features` reads it, and a *place*
is a cell of that map.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from random import Random
from typing import TYPE_CHECKING, TypeAlias, TypeVar

import numpy as np

from ...model.board import Board
from ...model.budget import Budget
from ...model.cells import Array
from ...model.errors import InconsistentError
from .. import paths
from ..exact.counting.sampling import Sampler
from ..exact.engine import Solution, solve_board
from ..kernels import features
from ..kernels.compile_groups import TooWide
from .endgame import endgame_of

if TYPE_CHECKING:
    from ..kernels.adviser import CompiledAdviser

T = TypeVar("T")
Adviser: TypeAlias = "CompiledAdviser | ExactAdviser"
_WALL = 2


def place_of(cell: int, cols: int) -> int:
    return (cell // cols + _WALL) * (cols + 2 * _WALL) + cell % cols + _WALL


def cell_at(place: int, cols: int) -> int:
    row, col = divmod(place, cols + 2 * _WALL)
    return (row - _WALL) * cols + col - _WALL


def ask(
    rows: int, cols: int, codes: bytes, total: int | None, budget: Budget, question: Callable[[Adviser], T]
) -> T:
    """The answer to a question about a consistent position of plain counts. Raises BudgetError."""
    if (compiled := paths.adviser(rows, cols)) is not None:
        with suppress(TooWide):
            compiled.begin(codes, total, budget)
            return question(compiled)
    with paths.standing_in():
        exact = ExactAdviser(rows, cols)
        exact.begin(codes, total, budget)
        return question(exact)


class ExactAdviser:
    def __init__(self, rows: int, cols: int) -> None:
        self._rows, self._cols, self._width = rows, cols, cols + 2 * _WALL

    def begin(self, codes: bytes | bytearray, total: int | None, budget: Budget) -> None:
        self._board = Board(self._rows, self._cols, bytes(codes), total)
        self._solution = solve_board(self._board, budget).counted()
        self._sampler = Sampler(self._solution.tables)
        self.map = self._map_of(self._board, self._solution)
        self.layouts = float(min(self._solution.layouts, 10**300))

    def _map_of(self, board: Board, solution: Solution) -> Array:
        chances = solution.probabilities().reshape(self._rows, self._cols)
        return np.pad(
            np.where(board.hidden | (chances == 1), chances, features.OPEN), _WALL, constant_values=1
        ).ravel()

    def early_guess(self) -> int | None:
        """The place of a guess that is best made now, if there is one."""
        place = features.find_early_guess(self.map.tolist(), self._width, len(self.map))
        return None if place == features.NONE else place

    def shortlist(self, most: int) -> list[int]:
        """The places of the most promising guesses."""
        places = np.zeros(most + 1, np.int32)
        count = features.list_candidates(
            self.map.tolist(), self._width, len(self.map), most, places, np.zeros(most + 1)
        )
        return places[:count].tolist()

    def look_ahead(self, places: list[int], enough: float, budget: Budget) -> Array:
        """A row of features for each place.

        Its numbers are tried until they cover ``enough`` of its safety.
        """
        rows = np.zeros((len(places), features.FEATURES))
        for place, row in zip(places, rows, strict=True):
            features.describe_cell(self.map, self._width, place, row, 0)
            self._add_outcomes(place, row, enough, budget)
        return rows

    def _add_outcomes(self, place: int, row: Array, enough: float, budget: Budget) -> None:
        cell, codes, covered = cell_at(place, self._cols), self._board.cells, 0.0
        for number in range(9):
            after = Board(
                self._rows, self._cols, codes[:cell] + bytes([number]) + codes[cell + 1 :], self._board.mines
            )
            try:
                solution = solve_board(after, budget).counted()
            except InconsistentError:
                continue
            chance = solution.layouts / self._solution.layouts / (1 - self.map[place])
            is_last = covered + chance >= enough
            share, later = 1 - covered if is_last else chance, self._map_of(after, solution).tolist()
            if share > 0:
                features.add_next_moves(later, self._width, len(later), share, row, 0)
                features.add_fifty_fifties(later, self._width, len(later), share, row, 0)
            if covered == 0:
                row[features.SHOWS_LEAST] = share
            covered += share
            if is_last:
                return

    def play_perfectly(self, budget: Budget) -> tuple[int, float]:
        """At a forced guess: the cell that wins most often, and how often."""
        cells = self._solution.undecided
        game = endgame_of(self._solution, cells, self._cols, budget)
        column, wins = game.best_opening()
        return cells[column], wins / self._solution.layouts

    def draw(self, key: int) -> bytes:
        """A uniform layout. The same key gives the same one only on the same path."""
        return self._sampler.draw(Random(key))

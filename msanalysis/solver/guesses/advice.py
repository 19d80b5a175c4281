"""An *adviser* answers the questions by which a guess is chosen. Here is the exact one, and `ask` picks one.

An adviser is told a position with `begin`. It takes and gives cells' indices. Only inside it are there
*places*, which are the cells of the walled ``map`` that `kernels.features` reads.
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


def ask(
    rows: int, cols: int, codes: bytes, total: int | None, budget: Budget, question: Callable[[Adviser], T]
) -> T:
    """The answer to a question about a consistent position of the standard game. Raises BudgetError."""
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
        self._rows, self._cols, self._width = rows, cols, cols + 2 * features.WALL
        self.size = rows * cols

    def begin(self, codes: bytes | bytearray, total: int | None, budget: Budget) -> None:
        self._board = Board(self._rows, self._cols, bytes(codes), total)
        self._solution = solve_board(self._board, budget).counted()
        self._sampler = Sampler(self._solution.tables)
        self.map = self._map_of(self._board, self._solution)
        self.layouts = float(min(self._solution.layouts, 10**300))

    def _map_of(self, board: Board, solution: Solution) -> Array:
        chances = solution.probabilities().reshape(self._rows, self._cols)
        return np.pad(
            np.where(board.hidden | (chances == 1), chances, features.OPEN), features.WALL, constant_values=1
        ).ravel()

    def risk(self, cell: int) -> float:
        return self.map[features.place_of(cell, self._cols)]

    def early_guess(self) -> int | None:
        """A guess that is best made now, if there is one."""
        place = features.find_early_guess(self.map.tolist(), self._width, len(self.map))
        return None if place == features.NONE else features.cell_at(place, self._cols)

    def shortlist(self, most: int) -> list[int]:
        """The most promising guesses."""
        places = np.zeros(most + 1, np.int32)
        count = features.list_candidates(
            self.map.tolist(), self._width, len(self.map), most, places, np.zeros(most + 1)
        )
        return [features.cell_at(place, self._cols) for place in places[:count].tolist()]

    def look_ahead(self, cells: list[int], enough: float, budget: Budget) -> Array:
        """A row of features for each cell, from as many of its numbers as cover ``enough`` of its cases."""
        rows = np.zeros((len(cells), features.FEATURES))
        for cell, row in zip(cells, rows, strict=True):
            features.describe_cell(self.map, self._width, features.place_of(cell, self._cols), row, 0)
            self._add_outcomes(cell, row, enough, budget)
        return rows

    def _add_outcomes(self, cell: int, row: Array, enough: float, budget: Budget) -> None:
        codes, covered = self._board.cells, 0.0
        for number in range(9):
            after = Board(
                self._rows, self._cols, codes[:cell] + bytes([number]) + codes[cell + 1 :], self._board.mines
            )
            try:
                solution = solve_board(after, budget).counted()
            except InconsistentError:
                continue
            chance = solution.layouts / self._solution.layouts / (1 - self.risk(cell))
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
        game = endgame_of(self._board, self._solution, cells, budget)
        column, wins = game.best_opening()
        return cells[column], wins / self._solution.layouts

    def draw(self, key: int) -> bytes:
        """A uniform layout. The same key gives the same one only on the same path."""
        return self._sampler.draw(Random(key))

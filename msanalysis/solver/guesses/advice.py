"""An *adviser* answers the questions by which a guess is chosen. Here is the exact one, and `ask` picks one.

An adviser is told a position with `begin`. It takes and gives cells' indices. Only inside it are there
*places*, which are the cells of the walled ``map`` that `kernels.maps` describes.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from random import Random
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias, TypeVar

import numpy as np

from ...model.board import Board
from ...model.budget import Budget
from ...model.cells import Array
from ...model.errors import InconsistentError
from .. import paths
from ..exact.counting.sampling import Sampler
from ..exact.engine import Solution, solve_board
from ..kernels import candidates, maps, outcomes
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


class _Map(NamedTuple):
    """A map as lists, which plain Python reads fastest. These are the first arguments of `outcomes`."""

    mine: Any
    width: int
    size: int
    room: Any
    clues: Any

    @classmethod
    def of(cls, board: Board, solution: Solution) -> _Map:
        chances = solution.probabilities().reshape(board.rows, board.cols)
        grid = np.pad(
            np.where(board.hidden | (chances == 1), chances, maps.OPENED), maps.WALL_WIDTH, constant_values=1
        )
        found = cls(grid.ravel().tolist(), len(grid[0]), grid.size, [0] * grid.size, [0] * grid.size)
        maps.count_neighbours(*found)
        return found

    def described(self) -> Array:
        row = np.zeros(outcomes.COLUMNS)
        for add in outcomes.add_uncertain_cells, outcomes.add_safe_cells, outcomes.add_fifty_fifties:
            add(*self, row, 0)
        return row


class ExactAdviser:
    def __init__(self, rows: int, cols: int) -> None:
        self._rows, self._cols = rows, cols

    def begin(self, codes: bytes | bytearray, total: int | None, budget: Budget) -> None:
        self._board = Board(self._rows, self._cols, bytes(codes), total)
        self._solution = solve_board(self._board, budget).counted()
        self._sampler = Sampler(self._solution.tables)
        self._map = _Map.of(self._board, self._solution)
        self.map: Array = np.array(self._map.mine)
        self.layouts = float(min(self._solution.layouts, 10**300))

    def risk(self, cell: int) -> float:
        return self.map.item(maps.to_map(cell, self._cols))

    def early_guess(self) -> int | None:
        """A guess that is best made now, if there is one."""
        place = maps.find_early_guess(self._map.mine, self._map.width, self._map.size)
        return None if place == maps.NONE else maps.from_map(place, self._cols)

    def candidates(self) -> tuple[Array, Array]:
        """At a forced guess: the cells that are worth a glance, and a row of `candidates` for each."""
        mine, width, size, room, clues = self._map
        places, rows = np.zeros(size, np.int32), np.zeros(size * candidates.COLUMNS)
        found = candidates.list_candidates(*self._map, np.zeros(candidates.FAR_KINDS, bool), places, rows)
        for k, place in enumerate(places[:found].tolist()):
            candidates.describe_candidate(mine, width, room, clues, place, rows, k * candidates.COLUMNS)
        return maps.from_map(places[:found], self._cols), rows.reshape(size, -1)[:found]

    def present(self) -> Array:
        """The row of `outcomes` that describes the position itself."""
        return self._map.described()

    def outcomes(self, cell: int, budget: Budget) -> Array:
        """At a forced guess: a row of `outcomes` for each number that an uncertain cell may show."""
        rows: list[Array] = []
        covered = 0.0
        for number in range(9):
            after = self._board.showing({cell: number})
            try:
                solution = solve_board(after, budget).counted()
            except InconsistentError:
                continue
            chance = solution.layouts / self._solution.layouts / (1 - self.risk(cell))
            is_last = covered + chance >= outcomes.ENOUGH
            row = _Map.of(after, solution).described()
            row[outcomes.CHANCE], row[outcomes.ABOVE_LEAST] = 1 - covered if is_last else chance, len(rows)
            rows.append(row)
            covered += chance
            if is_last:
                break
        return np.array(rows)

    def play_perfectly(self, budget: Budget) -> tuple[int, float]:
        """At a forced guess: the cell that wins most often, and how often."""
        cells = self._solution.undecided
        game = endgame_of(self._board, self._solution, cells, budget)
        column, wins = game.best_opening()
        return cells[column], wins / self._solution.layouts

    def draw(self, key: int) -> bytes:
        """A uniform layout. The same key gives the same one only on the same path."""
        return self._sampler.draw(Random(key))

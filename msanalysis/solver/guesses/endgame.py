"""Perfect play, by game-tree search over a list of layouts.

A node is the set of layouts that are still possible, and its value the number of them that get won.
Opening a cell drops the layouts with a mine there and splits the rest by the number shown.

- A *dead* cell shows one number whenever it is safe. Opening it tells nothing, so it can wait.
- A live cell that is certainly safe costs nothing, so it is opened with no other tried.
- A cell wins at most the layouts in which it is safe, so cells are tried safest first and cut off.
"""

import sys
from collections.abc import Sequence

import numpy as np

from ...model.budget import Budget
from ...model.grid import Array

MINE = 9
# Up to here plain Python is done before Numba would have loaded.
_SMALL = 100
# And up to here, before a loaded kernel would have been called.
_TINY = 5


def counts_among(cells: Sequence[Array], mines: Array) -> Array:
    """What each cell would show in each layout, of the mines on these cells (given as rows, then columns)."""
    rows, cols = cells
    return mines @ (np.maximum(abs(rows - rows[:, None]), abs(cols - cols[:, None])) == 1).astype(np.uint8)


class Endgame:
    """``mines`` and ``counts`` have a row for each layout and a column for each hidden cell."""

    def __init__(self, mines: Array, counts: Array, budget: Budget) -> None:
        self.shows = np.where(mines, MINE, counts).astype(np.uint8)
        live = self.shows[:, (self.shows != self.shows[0]).any(axis=0)]
        if len(live) > (_TINY if "numba" in sys.modules else _SMALL):
            from ..kernels.search import CompiledSearch

            self._value = CompiledSearch(live, budget).value
        else:
            self._value = _Search(live, budget).value

    def wins(self) -> int:
        """How many of the layouts perfect play wins."""
        return self._value(np.arange(len(self.shows)))

    def best_opening(self) -> int:
        """The column to open first, which is far cheaper than every win chance. Ties go to the safest."""
        best, choice = -1, 0
        for column in np.argsort((self.shows == MINE).sum(axis=0), kind="stable").tolist():
            if (wins := self.wins_opening(column, best)) > best:
                best, choice = wins, column
        return choice

    def wins_opening(self, column: int, floor: int = -1) -> int:
        """The same after opening this cell first. An answer of ``floor`` or less may be only a bound."""
        shown = self.shows[:, column]
        bound = int((shown != MINE).sum())
        for number in np.unique(shown[shown != MINE]):
            if bound > floor:
                layouts = np.flatnonzero(shown == number)
                bound -= len(layouts) - self._value(layouts)
        return bound


class _Search:
    """Sets of layouts are the bits of an integer."""

    def __init__(self, shows: Array, budget: Budget) -> None:
        self.budget = budget
        self.memo: dict[int, int] = {}
        self.cells = []
        for column in shows.T.tolist():
            by_number = [0] * (MINE + 1)
            for layout, shown in enumerate(column):
                by_number[shown] |= 1 << layout
            self.cells.append([layouts for layouts in by_number[:MINE] if layouts])

    def value(self, layouts: Array) -> int:
        return self._solve(_bits(layouts))

    def _solve(self, layouts: int) -> int:
        if layouts not in self.memo:
            self.budget.check()
            splits = [[part for shown in cell if (part := shown & layouts)] for cell in self.cells]
            moves = sorted(
                ((sum(parts).bit_count(), parts) for parts in splits if len(parts) > 1), reverse=True
            )
            best = 1
            for safe, parts in moves:
                if safe <= best:
                    break
                best = max(best, sum(map(self._solve, parts)))
                if safe == layouts.bit_count():
                    break
            self.memo[layouts] = best
        return self.memo[layouts]


def _bits(indices: Array) -> int:
    return sum(1 << index for index in indices.tolist())

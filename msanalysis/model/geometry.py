"""Which cells are neighbours. A `Grid` is a kind of tiling, and a `Geometry` is a grid at one size."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import ClassVar

import numpy as np

from .cells import Array, Cell

SQUARE_OFFSETS = tuple((dr, dc) for dr in (-1, 0, 1) for dc in (-1, 0, 1) if dr or dc)
# A cell of each kind: even or odd row, even or odd column.
PARITIES = ((0, 0), (0, 1), (1, 0), (1, 1))


class ByValue:
    """Equal to any object of the same class with the same attributes, as its pickled copy is."""

    def __eq__(self, other: object) -> bool:
        return self is other or (type(self) is type(other) and vars(self) == vars(other))

    def __hash__(self) -> int:
        return hash(type(self))


class Grid(ByValue, ABC):
    """A way to tile a board of any size. A new grid is a subclass with a ``name`` and `offsets`."""

    name: ClassVar[str]

    @abstractmethod
    def offsets(self, odd_row: int, odd_col: int) -> Sequence[Cell]:
        """The steps from a cell to those that its clue counts, given whether its row and column are odd."""

    @lru_cache(maxsize=64)  # noqa: B019
    def geometry(self, rows: int, cols: int) -> Geometry:
        return Geometry(self, rows, cols)


class Squares(Grid):
    name = "square"

    def offsets(self, odd_row: int, odd_col: int) -> Sequence[Cell]:
        return SQUARE_OFFSETS


SQUARES = Squares()


@dataclass(frozen=True, eq=False)
class Geometry:
    """The neighbours of every cell of a board. Cells are indices, and arrays are ``rows x cols``.

    A cell's *neighbours* are the cells that its clue counts. They need not count it in return.
    """

    grid: Grid
    rows: int
    cols: int

    @lru_cache(maxsize=1 << 14)  # noqa: B019
    def neighbours(self, cell: int) -> tuple[int, ...]:
        """The cells that this one counts, in reading order."""
        row, col = divmod(cell, self.cols)
        places = [(row + dr, col + dc) for dr, dc in sorted(self.grid.offsets(row % 2, col % 2))]
        return tuple([r * self.cols + c for r, c in places if 0 <= r < self.rows and 0 <= c < self.cols])

    def counted_by(self, cell: int) -> list[int]:
        """The cells that have this one as a neighbour, in reading order."""
        steps = {dr * self.cols + dc for parity in PARITIES for dr, dc in self.grid.offsets(*parity)}
        others = (cell - step for step in steps if 0 <= cell - step < self.rows * self.cols)
        return sorted(other for other in others if cell in self.neighbours(other))

    @lru_cache(maxsize=4)  # noqa: B019
    def table(self) -> Array:
        """A column of neighbours for each cell. Where one is missing, it holds the number of cells."""
        rows, cols, offsets = self.rows, self.cols, [self.grid.offsets(*parity) for parity in PARITIES]
        reach = max(abs(step) for steps in offsets for offset in steps for step in offset)
        cells = np.pad(np.arange(rows * cols).reshape(rows, cols), reach, constant_values=rows * cols)
        table = np.full((max(map(len, offsets)), rows, cols), rows * cols, np.int32)
        for (row, col), steps in zip(PARITIES, offsets, strict=True):
            for layer, (dr, dc) in zip(table, steps, strict=False):
                shifted = cells[reach + dr :, reach + dc :][:rows, :cols]
                layer[row::2, col::2] = shifted[row::2, col::2]
        return table.reshape(len(table), -1)

    def values_around(self, values: Array) -> Array:
        """A stack of arrays that holds, at each cell, its neighbours' values. A missing neighbour gives 0."""
        return np.append(values, np.zeros(1, values.dtype))[self.table()].reshape(-1, self.rows, self.cols)

    def count_around(self, marked: Array) -> Array:
        """For each cell, how many of its neighbours are marked."""
        if self.grid == SQUARES:
            return _count_around_squares(marked)
        return self.values_around(marked).sum(axis=0, dtype=np.int8)

    def beside(self, marked: Array) -> Array:
        """For each cell, whether it is a neighbour of some marked cell."""
        if self.grid == SQUARES:
            return _count_around_squares(marked) > 0
        neighbours = self.table()[:, np.flatnonzero(marked)]
        return np.isin(np.arange(marked.size), neighbours).reshape(marked.shape)

    def symmetries(self) -> list[Array]:
        """The turns and mirrors that map the board onto itself, as arrays of where each cell goes."""
        cells = np.arange(self.rows * self.cols).reshape(self.rows, self.cols)
        images = [np.rot90(side, turns) for side in (cells, cells.T) for turns in range(4)]
        return [image for image in images if image.shape == cells.shape and self._is_symmetry(image.ravel())]

    def _is_symmetry(self, image: Array) -> bool:
        if self.grid == SQUARES:
            return True
        moved = np.append(image, len(image))[self.table()]
        return np.array_equal(np.sort(moved, axis=0), np.sort(self.table()[:, image], axis=0))


def _count_around_squares(marked: Array) -> Array:
    rows, cols = marked.shape
    # Sums along one flat array are the fastest. Each row is followed by a blank, to keep the rows apart.
    width = cols + 1
    flat = np.zeros((rows + 2) * width + 2, np.int8)
    inner = flat[width + 1 : -width - 1].reshape(rows, width)[:, :cols]
    inner[:] = marked
    across = flat[:-2] + flat[1:-1] + flat[2:]
    blocks = across[: -2 * width] + across[width:-width] + across[2 * width :]
    return blocks.reshape(rows, width)[:, :cols] - inner

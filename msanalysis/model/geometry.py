"""Which cells are neighbours. A `Grid` is a kind of tiling, and a `Geometry` is a grid at one size."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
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

    name: str
    #: Which cells are neighbours, for a player.
    sentence: str
    #: How a cell is drawn: ``square``, ``hexagon`` or ``triangle``.
    shape: ClassVar[str] = "square"
    #: The tiling repeats after this many rows and columns, so only such sizes can wrap.
    period: ClassVar[Cell] = (1, 1)

    @abstractmethod
    def offsets(self, odd_row: int, odd_col: int) -> Sequence[Cell]:
        """The steps from a cell to those that its clue counts, given whether its row and column are odd."""

    @property
    def most_neighbours(self) -> int:
        return max(len(self.offsets(*parity)) for parity in PARITIES)


class Squares(Grid):
    name = "square"
    sentence = "A cell's neighbours are the eight around it."

    def offsets(self, odd_row: int, odd_col: int) -> Sequence[Cell]:
        return SQUARE_OFFSETS


SQUARES = Squares()


@dataclass(frozen=True, eq=False)
class Geometry:
    """The neighbours of every cell of a board. Cells are indices, and arrays are ``rows x cols``.

    A cell's *neighbours* are the cells that its clue counts. They need not count it in return. If the edges
    ``wrap``, a cell is still a neighbour at most once, and never its own. A hole has no neighbours, and is
    none.
    """

    grid: Grid
    rows: int
    cols: int
    wrap: bool = False
    holes: frozenset[Cell] = frozenset()

    @cached_property
    def is_plain(self) -> bool:
        """Whether it is the whole rectangle of squares, each with the eight around it."""
        return self.grid == SQUARES and not self.wrap and not self.holes

    @cached_property
    def hole_mask(self) -> Array:
        mask = np.zeros((self.rows, self.cols), bool)
        for hole in self.holes:
            mask[hole] = True
        return mask

    @property
    def is_mutual(self) -> bool:
        """Whether the grid has every cell counted by each cell that it counts."""
        return all(
            (-dr, -dc) in self.grid.offsets((row + dr) % 2, (col + dc) % 2)
            for row, col in PARITIES
            for dr, dc in self.grid.offsets(row, col)
        )

    def nearest(self, place: Cell) -> Cell:
        """The cell nearest to a place, which may be a hole."""
        rows, cols = np.indices((self.rows, self.cols))
        distances = np.where(self.hole_mask, np.inf, np.hypot(rows - place[0], cols - place[1]))
        return divmod(int(distances.argmin()), self.cols)

    def step(self, cell: int, offset: Cell) -> int | None:
        """The cell at this offset from another, or None if that is off the board or a hole."""
        row, col = cell // self.cols + offset[0], cell % self.cols + offset[1]
        if self.wrap:
            row, col = row % self.rows, col % self.cols
        is_there = 0 <= row < self.rows and 0 <= col < self.cols and (row, col) not in self.holes
        return row * self.cols + col if is_there else None

    @lru_cache(maxsize=1 << 14)  # noqa: B019
    def around(self, cell: int) -> dict[Cell, int]:
        """Each neighbour, by its offset. Where two offsets wrap to one cell, it has the first."""
        row, col = divmod(cell, self.cols)
        offset_of: dict[int, Cell] = {}
        for offset in () if (row, col) in self.holes else self.grid.offsets(row % 2, col % 2):
            if (other := self.step(cell, offset)) is not None and other != cell:
                offset_of.setdefault(other, offset)
        return {offset: other for other, offset in offset_of.items()}

    @lru_cache(maxsize=1 << 14)  # noqa: B019
    def neighbours(self, cell: int) -> tuple[int, ...]:
        """The cells that this one counts, in reading order."""
        if self.wrap or self.holes:
            return tuple(sorted(self.around(cell).values()))
        row, col = divmod(cell, self.cols)
        places = [(row + dr, col + dc) for dr, dc in sorted(self.grid.offsets(row % 2, col % 2))]
        return tuple([r * self.cols + c for r, c in places if 0 <= r < self.rows and 0 <= c < self.cols])

    @lru_cache(maxsize=1 << 12)  # noqa: B019
    def counted_by(self, cell: int) -> tuple[int, ...]:
        """The cells that have this one as a neighbour, in reading order."""
        others = {self.step(cell, (-dr, -dc)) for parity in PARITIES for dr, dc in self.grid.offsets(*parity)}
        return tuple(sorted(one for one in others if one is not None and cell in self.neighbours(one)))

    @lru_cache(maxsize=4)  # noqa: B019
    def table(self) -> Array:
        """A column of neighbours for each cell. Where one is missing, it holds the number of cells."""
        size = self.rows * self.cols
        cells = np.where(self.hole_mask, size, np.arange(size).reshape(self.rows, self.cols))
        table = np.full((self.grid.most_neighbours, self.rows, self.cols), size, np.int32)
        for row, col in PARITIES:
            for layer, offset in zip(table, self.grid.offsets(row, col), strict=False):
                layer[row::2, col::2] = self._shifted(cells, offset)[row::2, col::2]
        table[:, self.hole_mask] = size
        if self.wrap:
            table.sort(axis=0)
            table[1:][table[1:] == table[:-1]] = size
            table[table == cells] = size
        return table.reshape(len(table), size)

    def _shifted(self, cells: Array, offset: Cell) -> Array:
        """For each cell, the one at this offset from it."""
        rows, cols = np.arange(self.rows)[:, None] + offset[0], np.arange(self.cols) + offset[1]
        is_inside = (rows >= 0) & (rows < self.rows) & (cols >= 0) & (cols < self.cols)
        return np.where(is_inside | self.wrap, cells[rows % self.rows, cols % self.cols], cells.size)

    def values_around(self, values: Array) -> Array:
        """A stack of arrays that holds, at each cell, its neighbours' values. A missing neighbour gives 0."""
        padded = np.zeros(values.size + 1, values.dtype)
        padded[:-1] = values.ravel()
        return padded.take(self.table()).reshape(-1, self.rows, self.cols)

    def count_around(self, marked: Array) -> Array:
        """For each cell, how many of its neighbours are marked."""
        if self.is_plain:
            return _count_around_squares(marked)
        return self.values_around(marked).sum(axis=0, dtype=np.int8)

    def beside(self, marked: Array) -> Array:
        """For each cell, whether it is a neighbour of some marked cell."""
        if self.is_plain:
            return _count_around_squares(marked) > 0
        found = np.zeros(marked.size + 1, bool)
        found[self.table()[:, np.flatnonzero(marked)]] = True
        return found[:-1].reshape(marked.shape)

    def symmetries(self) -> list[Array]:
        """The turns and mirrors that map the board onto itself, as arrays of where each cell goes."""
        cells = np.arange(self.rows * self.cols).reshape(self.rows, self.cols)
        images = [np.rot90(side, turns) for side in (cells, cells.T) for turns in range(4)]
        return [image for image in images if image.shape == cells.shape and self._is_symmetry(image.ravel())]

    def _is_symmetry(self, image: Array) -> bool:
        if self.is_plain:
            return True
        moved = np.append(image, len(image))[self.table()]
        return np.array_equal(np.sort(moved, axis=0), np.sort(self.table()[:, image], axis=0))


# One object for each geometry, so that its tables are shared.
geometry_of = lru_cache(maxsize=64)(Geometry)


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

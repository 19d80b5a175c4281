"""Pieces that several placements are made of."""

from collections.abc import Collection, Iterator, Sequence

from ...model.cells import Cell
from ...model.geometry import Geometry
from ...model.pieces import CountsTest
from ...model.truth_table import TruthTable

BLOCK = (0, 0), (0, 1), (1, 0), (1, 1)
_SIDES = (-1, 0), (0, -1), (0, 1), (1, 0)


def each_shape(geometry: Geometry, offsets: Sequence[Cell]) -> Iterator[list[int]]:
    """The cells at these offsets, for every place at which all are on the board."""
    for cell in range(geometry.rows * geometry.cols):
        if len(cells := _cells_at(geometry, cell, offsets)) == len(offsets):
            yield cells


def mines_at_the_sides(geometry: Geometry, counts: Collection[int]) -> Iterator[CountsTest]:
    """For each cell: if it is a mine, the number of mines at its sides is one of these."""
    tables = [TruthTable.where((2, n + 1), lambda mine, sides: not mine or sides in counts) for n in range(5)]
    for cell in range(geometry.rows * geometry.cols):
        sides = sides_of(geometry, cell)
        yield CountsTest(((cell,), tuple(sides)), tables[len(sides)])


def sides_of(geometry: Geometry, cell: int) -> list[int]:
    return _cells_at(geometry, cell, _SIDES)


def _cells_at(geometry: Geometry, cell: int, offsets: Sequence[Cell]) -> list[int]:
    return [other for offset in offsets if (other := geometry.step(cell, offset)) is not None]

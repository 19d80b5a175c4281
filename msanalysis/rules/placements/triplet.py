"""Triplet: no three mines lie side by side in a line, diagonals included."""

from collections.abc import Callable, Iterable, Iterator

from ...model.geometry import Geometry
from ...model.pieces import Piece, holds
from ...model.rule import Placement
from .shapes import each_shape


class Triplet(Placement):
    name = "triplet"
    clause = "no three cells in a line, diagonals included, are all mines"

    def pieces(self, geometry: Geometry, total: int | None) -> Iterator[Piece]:
        for dr, dc in ((0, 1), (1, 0), (1, 1), (1, -1)):
            for line in each_shape(geometry, [(0, 0), (dr, dc), (2 * dr, 2 * dc)]):
                yield holds(line, range(3))

    def place_of(self, piece: Piece, at: Callable[[Iterable[int]], str]) -> str:
        return f"on {at(piece.cells)}"

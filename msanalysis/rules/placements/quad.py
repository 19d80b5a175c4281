"""Quad: each 2x2 block has a mine."""

from collections.abc import Callable, Collection, Iterable, Iterator

from ...model.geometry import Geometry
from ...model.pieces import Piece, holds
from ...model.rule import Placement
from .shapes import BLOCK, each_shape


class Quad(Placement):
    name = "quad"
    clause = "each 2x2 block has a mine"

    def pieces(self, geometry: Geometry, total: int | None) -> Iterator[Piece]:
        return (holds(block, range(1, 5)) for block in each_shape(geometry, BLOCK))

    def allows_clear(self, geometry: Geometry, cells: Collection[int]) -> bool:
        return not any(map(set(cells).issuperset, each_shape(geometry, BLOCK)))

    def place_of(self, piece: Piece, at: Callable[[Iterable[int]], str]) -> str:
        return f"in the block from {at(piece.cells[:1])}"

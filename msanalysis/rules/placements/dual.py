"""Dual: each mine has exactly one mine at its sides."""

from collections.abc import Callable, Iterable, Iterator

from ...model.geometry import Geometry
from ...model.pieces import Piece
from ...model.rule import Placement
from .shapes import mines_at_the_sides


class Dual(Placement):
    name = "dual"
    clause = "each mine has exactly one mine at its sides"

    def pieces(self, geometry: Geometry, total: int | None) -> Iterator[Piece]:
        return mines_at_the_sides(geometry, {1})

    def place_of(self, piece: Piece, at: Callable[[Iterable[int]], str]) -> str:
        return f"at {at(piece.cells[:1])}"

    def total_step(self, geometry: Geometry) -> int:
        return 2

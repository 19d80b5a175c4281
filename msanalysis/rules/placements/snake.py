"""Snake: the mines are one path, joined by sides."""

from collections.abc import Callable, Iterable, Iterator

from ...model.geometry import Geometry
from ...model.pieces import Passes, Piece
from ...model.rule import Placement
from .groups import one_group
from .shapes import mines_at_the_sides


class Snake(Placement):
    name = "snake"
    clause = "the mines are one path, joined by sides, that has two ends and never touches itself"

    def pieces(self, geometry: Geometry, total: int | None) -> Iterator[Piece]:
        yield from mines_at_the_sides(geometry, {1, 2})
        yield one_group(geometry, is_tree=True)

    def place_of(self, piece: Piece, at: Callable[[Iterable[int]], str]) -> str:
        is_local = isinstance(piece, Passes) and not piece.test.is_global
        return f"at {at(piece.cells[:1])}" if is_local else ""

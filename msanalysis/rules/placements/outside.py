"""Outside: the safe cells are joined by sides, and each mine is joined through mines to the edge."""

from collections.abc import Callable, Iterable, Iterator

from ...model.geometry import Geometry
from ...model.pieces import CountsTest, Piece, one_by_one
from ...model.rule import Placement
from ...model.truth_table import TruthTable
from .groups import one_group
from .shapes import BLOCK, each_shape


class Outside(Placement):
    name = "outside"
    clause = (
        "the safe cells are joined by sides, and each mine is joined by sides, through mines, to the edge"
    )

    def pieces(self, geometry: Geometry, total: int | None) -> Iterator[Piece]:
        yield one_group(geometry, of_mines=False)
        yield one_group(geometry, with_the_edge=True)
        # This follows from those two, since a path between the safe cells would shut one mine in.
        not_chequered = TruthTable.where([2] * 4, lambda a, b, c, d: not a == d != b == c)
        yield from (one_by_one(block, not_chequered) for block in each_shape(geometry, BLOCK))

    def place_of(self, piece: Piece, at: Callable[[Iterable[int]], str]) -> str:
        is_a_block = isinstance(piece, CountsTest) and not piece.test.is_global
        return f"in the block from {at(piece.cells[:1])} (it cannot be chequered)" if is_a_block else ""

"""Outside: the safe cells are joined by sides, and each mine is joined through mines to the edge."""

from collections.abc import Iterator

from ...model.geometry import Geometry
from ...model.pieces import Piece
from ...model.rule import Placement
from .groups import one_group


class Outside(Placement):
    name = "outside"
    clause = (
        "the safe cells are joined by sides, and each mine is joined by sides, through mines, to the edge"
    )

    def pieces(self, geometry: Geometry, total: int | None) -> Iterator[Piece]:
        yield one_group(geometry, of_mines=False)
        yield one_group(geometry, with_the_edge=True)

"""Connected: the mines are one group, joined by sides or corners."""

from collections.abc import Iterator

from ...model.geometry import Geometry
from ...model.pieces import Piece
from ...model.rule import Placement
from .groups import one_group


class Connected(Placement):
    name = "connected"
    clause = "the mines are one group, joined by sides or corners"

    def pieces(self, geometry: Geometry, total: int | None) -> Iterator[Piece]:
        yield one_group(geometry, by_corners=True)

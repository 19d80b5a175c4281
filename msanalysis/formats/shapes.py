"""A shape to make boards in: the size and the holes of any board."""

from itertools import islice

from ..model.errors import BoardError
from ..model.variant import Variant
from .options import ReadOptions
from .sources import read_sources


def load_shape(path: str, variant: Variant | None) -> tuple[int, int, Variant]:
    """Returns the rows, the columns, and this variant, or else the file's own, with the shape's holes."""
    entry, *more = islice(read_sources([path], ReadOptions(variant=variant)), 2)
    if entry.error:
        raise entry.error
    if more or entry.board is None:
        raise BoardError(f"{path}: a shape is one grid, with ~ for each hole and . for each cell")
    if not entry.board.variant.holes:
        raise BoardError(f"{path}: this shape has no hole; write ~ for each, and . for each cell")
    return entry.board.rows, entry.board.cols, entry.board.variant

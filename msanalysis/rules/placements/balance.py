"""Balance: all rows have equally many mines, and so have all columns."""

from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from math import lcm

from ...model.geometry import Geometry
from ...model.pieces import CountLimit, CountsTest, Piece, holds
from ...model.rule import Placement
from ...model.truth_table import TruthTable
from ...model.words import counted


class Balance(Placement):
    name = "balance"
    clause = "all rows have equally many mines, and so have all columns"

    def pieces(self, geometry: Geometry, total: int | None) -> Iterator[Piece]:
        size, cols = geometry.rows * geometry.cols, geometry.cols
        rows = [tuple(range(first, first + cols)) for first in range(0, size, cols)]
        for lines in (rows, list(zip(*rows, strict=True))):
            if total is None:
                equal = TruthTable.where([len(lines[0]) + 1] * 2, lambda one, other: one == other)
                yield from (CountsTest(pair, equal) for pair in pairwise(lines))
            else:
                share, rest = divmod(total, len(lines))
                yield from (holds(line, [] if rest else [share]) for line in lines)

    def place_of(self, piece: Piece, at: Callable[[Iterable[int]], str]) -> str:
        lines = "line" if isinstance(piece, CountLimit) else "two lines"
        return f"in the {lines} from {at(piece.cells[:1])} to {at(piece.cells[-1:])}"

    def with_total(self, geometry: Geometry, total: int) -> str:
        shares = f"{total // geometry.rows}, and each column {total // geometry.cols}"
        return f"With {counted(total, 'mine')} in all, each row has {shares}."

    def total_step(self, geometry: Geometry) -> int:
        return lcm(geometry.rows, geometry.cols)

"""The ways to move some of a layout's mines. Cells are indices."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from math import comb
from random import Random

# The cells that mines move from, and the cells that they move to.
Change = tuple[Sequence[int], Sequence[int]]


@dataclass(frozen=True)
class Changes:
    """The changes that move every mine in ``must_move``, and perhaps some in ``may_move``, to ``targets``."""

    must_move: list[int]
    may_move: list[int]
    targets: list[int]

    @property
    def sizes(self) -> range:
        """The numbers of mines that a change may move."""
        most = min(len(self.must_move) + len(self.may_move), len(self.targets))
        return range(max(1, len(self.must_move)), most + 1)

    def count(self, size: int) -> int:
        return comb(len(self.may_move), size - len(self.must_move)) * comb(len(self.targets), size)

    def every(self, size: int) -> Iterator[Change]:
        chosen = combinations(self.may_move, size - len(self.must_move))
        return product(((*self.must_move, *more) for more in chosen), combinations(self.targets, size))

    def any(self, size: int, rng: Random) -> Change:
        more = rng.sample(self.may_move, size - len(self.must_move))
        return (*self.must_move, *more), tuple(rng.sample(self.targets, size))


def changed(cells: bytes, change: Change) -> bytes:
    after = bytearray(cells)
    for source, target in zip(*change, strict=True):
        after[source], after[target] = 0, 1
    return bytes(after)

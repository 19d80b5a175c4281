"""The test that the mines, or the safe cells, are one connected group. Call those cells the *members*.

A set of cells is a bit mask, with a spare bit after each row to keep the rows apart. All that is kept of a
group of known members is its *rim*: the unknown cells that touch it. So two ways to fill part of a board
leave the same test if they can be finished in the same ways, and a sweep counts them together.
"""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

from ...model.constraints import Test
from ...model.geometry import Geometry
from ...model.pieces import CountsTest, one_by_one

_UNKNOWN = 0b11


def one_group(
    geometry: Geometry,
    *,
    of_mines: bool = True,
    by_corners: bool = False,
    is_tree: bool = False,
    with_the_edge: bool = False,
) -> CountsTest:
    """The members are one group, or there are none. A tree has at least one member, and no loop.

    ``with_the_edge`` makes all that lies beyond the edge a member.
    """
    rows, cols = geometry.rows, geometry.cols
    # A sweep follows this order, and is cheapest if its lines run along the shorter side.
    width = min(rows, cols)
    places = [divmod(k, width) for k in range(rows * cols)]
    cells = [line * cols + k if cols <= rows else k * cols + line for line, k in places]
    bits = [1 << line * (width + 1) + k for line, k in places]
    last = max(rows, cols) - 1
    edge = sum(
        bit for bit, (line, k) in zip(bits, places, strict=True) if line in (0, last) or k in (0, width - 1)
    )
    kind = _Kind(width + 1, int(of_mines), by_corners, is_tree)
    return one_by_one(cells, OneGroup(kind, sum(bits), (edge,) if with_the_edge else ()))


class _Kind(NamedTuple):
    stride: int
    member: int  # a member's count of mines
    by_corners: bool
    is_tree: bool

    def around(self, cells: int) -> int:
        across = cells << 1 | cells >> 1
        column = cells | across if self.by_corners else cells
        return across | column << self.stride | column >> self.stride


class _Group(NamedTuple):
    """A group in a full layout. ``cell`` is one of its cells, or 0 if it has members that were known."""

    cell: int
    seed: int  # that cell, or else the known members' rim
    gap: int  # the cells that touch it, none of which is a member


class _Fields(NamedTuple):
    kind: _Kind
    unknown: int
    rims: tuple[int, ...] = ()
    is_closed: bool = False  # a group is finished, so there can be no more members
    loops: int = 0  # the cells that would close a loop
    has_failed: bool = False


class OneGroup(_Fields, Test):
    """Its counts are the ``unknown`` cells, from the lowest bit up."""

    __slots__ = ()
    is_long = True
    is_global = True

    def given(self, position: int, value: int) -> OneGroup:
        return self._with(_bits_in(self.unknown)[position], value)

    def _with(self, cell: int, value: int) -> OneGroup:
        kind, rims, loops, unknown = self.kind, self.rims, self.loops, self.unknown ^ cell
        has_failed = self.has_failed
        if value == kind.member:
            has_failed |= self.is_closed or bool(loops & cell)
            joined = kind.around(cell)
            for rim in rims:
                if rim & cell:
                    loops |= joined & rim if kind.is_tree else 0
                    joined |= rim
            rims = (joined, *[rim for rim in rims if not rim & cell])
        rims = tuple(sorted([rim & unknown & ~loops for rim in rims]))
        if has_failed or (0 in rims and len(rims) > 1):
            return OneGroup(kind, unknown, has_failed=True)
        if rims == (0,):
            return OneGroup(kind, unknown, is_closed=True)
        return OneGroup(kind, unknown, rims, self.is_closed, loops & unknown)

    def _with_known(self, domains: tuple[int, ...]) -> OneGroup:
        test = self
        for cell, domain in zip(_bits_in(self.unknown), domains, strict=True):
            if domain != _UNKNOWN:
                test = test._with(cell, domain >> 1)
        return test

    def allows(self, domains: tuple[int, ...]) -> bool:
        return self._is_alive if set(domains) <= {_UNKNOWN} else self._with_known(domains)._can_be_joined

    @property
    def _is_alive(self) -> bool:
        lacks_a_tree = self.kind.is_tree and not self.unknown and not self.is_closed
        return not (self.has_failed or lacks_a_tree)

    @property
    def _can_be_joined(self) -> bool:
        """Whether the groups would be one if every cell that may be a member were."""
        rims = list(self.rims)
        if self._is_alive and rims[1:]:
            self._grow(rims.pop(), self.unknown & ~self.loops, rims)
            return not rims
        return self._is_alive

    @lru_cache(maxsize=256)  # noqa: B019
    def narrow(self, domains: tuple[int, ...]) -> tuple[int, ...] | None:
        test = self._with_known(domains)
        narrowed = [
            sum([1 << value for value in (0, 1) if test._with(cell, value)._can_be_joined])
            if domain == _UNKNOWN
            else domain
            for cell, domain in zip(_bits_in(self.unknown), domains, strict=True)
        ]
        return tuple(narrowed) if test._can_be_joined and all(narrowed) else None

    def _grow(self, rim: int, members: int, rims: list[int]) -> tuple[int, int]:
        """The members that a rim leads to, and all that they touch. Takes the groups met out of ``rims``."""
        cells = 0
        while fresh := rim & members & ~cells:
            cells, rim = cells | fresh, rim | self.kind.around(fresh)
            for other in [other for other in rims if other & fresh]:
                rims.remove(other)
                rim |= other
        return cells, rim

    def faults(self, counts: tuple[int, ...]) -> list[list[int]]:
        """For each group that is cut off: one of its cells, one of another group, and a wall between them."""
        if self.allows(tuple([1 << count for count in counts])):
            return []
        bits = _bits_in(self.unknown)
        members = sum([bit for bit, count in zip(bits, counts, strict=True) if count == self.kind.member])
        groups = self._groups(members)
        if len(groups) > 1:
            others = [groups[1], *[groups[0]] * len(groups[1:])]
            faults = [
                one.cell | other.cell | self._wall(one, other)
                for one, other in zip(groups, others, strict=True)
            ]
        else:
            # There is a loop, a member too many or no member at all.
            faults = [members or self.unknown]
        return [[position for position, bit in enumerate(bits) if bit & fault] for fault in faults]

    def _groups(self, members: int) -> list[_Group]:
        groups, rims, left = [], list(self.rims), members
        while rims or left:
            first = 0 if rims else left & -left
            seed = first or rims.pop()
            cells, rim = self._grow(seed, left, rims)
            groups.append(_Group(first, seed, rim & self.unknown & ~members))
            left &= ~cells
        return groups

    def _wall(self, one: _Group, other: _Group) -> int:
        """The part of one group's gap that faces another. The rest only borders what it encloses."""
        return one.gap & self._grow(other.seed, self.unknown & ~one.gap, list(self.rims))[1]


@lru_cache(maxsize=256)
def _bits_in(cells: int) -> list[int]:
    return [1 << k for k, digit in enumerate(reversed(bin(cells))) if digit == "1"]

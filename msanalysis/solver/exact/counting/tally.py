"""Counting one component: a pass up the tree of its tables. The pass down is in `descent`.

A state's value is a `Series` packed into an integer, so that joining two is one multiplication.
"""

from __future__ import annotations

from collections.abc import Iterable
from math import comb

import gmpy2

from ....model.budget import Budget
from ..components import Shape
from .series import Series, unpack
from .sweep import suits_a_sweep, sweep
from .tables import Link, Tables, build, pruned

# Room in a limb for weighting a count by the mines of two boxes, if they are small.
_HEADROOM = 11
# An entry of the memo takes about 30 kB.
_MEMO_SIZE = 500
_MEMO_LINKS = 1500
_MANY_LINKS = 5000
_LONG_LINKS_BETWEEN_CHECKS = 100


def paced(links: list[Link], are_long: bool, budget: Budget) -> Iterable[Link]:
    """The links, with budget checks among them if they are long or many. Most joins need none."""
    if are_long:
        budget.check()
        return budget.pace(links, _LONG_LINKS_BETWEEN_CHECKS)
    return budget.pace(links) if len(links) > _MANY_LINKS else links


class Tally:
    """A component's arrangements by number of mines, in ``counts``.

    With ``marked``, each arrangement is weighted by its number of mines in that box.
    """

    def __init__(self, shape: Shape, tables: Tables, limb: int, budget: Budget, marked: int = -1) -> None:
        self.shape, self.tables, self.limb = shape, tables, limb
        self.long = limb > 0 and shape.is_long
        self.values: list[list[int]] = [
            [comb(size, m) << m * limb for m in choices]
            for size, choices in zip(shape.sizes, tables.choices, strict=True)
        ]
        if marked >= 0:
            self.values[marked] = list(map(int.__mul__, self.values[marked], tables.choices[marked]))
        self.lows = [0] * (len(shape.sizes) + len(tables.joins))
        self._count_up(budget)
        self.total = sum(self.values[-1])
        self.counts = unpack(self.total, limb, self.lows[-1]) if limb else Series(0, [self.total])
        #: Filled in by `descent`. They are stored here so that the memo keeps them too.
        self.box_values: list[tuple[int, int]] | None = None

    def _count_up(self, budget: Budget) -> None:
        values, lows = self.values, self.lows
        for left, right, size, links in self.tables.joins:
            these, those, joined = values[left], values[right], [0] * size
            if self.long or len(links) > _MANY_LINKS:
                length = sum(max(part, default=0).bit_length() for part in (these, those))
                budget.charge(2 * size * (length // 8 + 50))
            for i, j, k in paced(links, self.long, budget):
                joined[k] += these[i] * those[j]
            if self.long:
                joined, skipped = self._trim(joined)
                lows[len(values)] = lows[left] + lows[right] + skipped
            values.append(joined)

    def _trim(self, values: list[int]) -> tuple[list[int], int]:
        """Drop the low limbs that are empty in all of a table's values."""
        lowest = min([gmpy2.bit_scan1(value) for value in values if value], default=0)
        skipped = lowest // self.limb
        return [gmpy2.mpz(value) >> skipped * self.limb for value in values], skipped

    def series_of(self, table: int) -> list[Series]:
        return [unpack(value, self.limb, self.lows[table]) for value in self.values[table]]

    def marking(self, box: int, budget: Budget) -> Tally:
        return Tally(self.shape, self.tables, self.limb, budget.share(), box)


# Play changes a few components a move, and the same small shapes turn up on every board.
memo: dict[Shape, Tally] = {}


def tally(shape: Shape, budget: Budget) -> Tally:
    """Count a component, or raise BudgetError."""
    if found := memo.get(shape):
        return found
    bits = sum(shape.sizes)
    tables = sweep(shape, budget) if suits_a_sweep(shape) else build(shape, budget)
    links = sum([len(join.links) for join in tables.joins])
    # For short values, pruning costs more than it saves.
    if shape.is_long or links > _MEMO_LINKS:
        tables = pruned(tables)
        bits = Tally(shape, tables, 0, budget.share()).total.bit_length()
    found = Tally(shape, tables, bits + max(_HEADROOM, 2 * max(shape.sizes).bit_length()), budget)
    if found.long:
        # Room for the pass down.
        budget.charge(4 * len(shape.sizes) * (found.total.bit_length() // 8))
    elif links <= _MEMO_LINKS:
        if len(memo) >= _MEMO_SIZE:
            memo.clear()
        memo[shape] = found
    return found

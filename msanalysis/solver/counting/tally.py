"""Counting one component: a pass up the tree for its arrangements, a pass down for every box at once.

A state's value is a `Series` packed into an integer, so that joining two is one multiplication.
"""

from __future__ import annotations

from functools import reduce
from math import comb
from operator import mul, or_

import gmpy2

from ...model.budget import Budget
from ..graph import Shape
from .series import Series, unpack
from .tables import Tables, build, pruned

# Up to this many cells, values are so short that pruning and trimming cost more than they save.
_SMALL = 96
# Room in a limb for weighting a count by the mines of two boxes.
_HEADROOM = 11
# An entry takes about 30 kB.
_MEMO_SIZE = 500
_MEMO_LINKS = 1500


class Tally:
    """A component's arrangements by number of mines, in ``counts``.

    With ``marked``, each arrangement is weighted by its number of mines in that box.
    """

    def __init__(self, shape: Shape, tables: Tables, limb: int, budget: Budget, marked: int = -1) -> None:
        self.shape, self.tables, self.limb = shape, tables, limb
        self.long = limb > 0 and sum(shape.sizes) > _SMALL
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
        self._mines: list[Series] | None = None

    def _count_up(self, budget: Budget) -> None:
        values, lows = self.values, self.lows
        for left, right, size, links in self.tables.joins:
            these, those, joined = values[left], values[right], [0] * size
            if self.long or len(links) > 5000:
                length = sum(max(part, default=0).bit_length() for part in (these, those))
                budget.charge(2 * size * (length // 8 + 50))
                for first in range(0, len(links), 1000):
                    for i, j, k in links[first : first + 1000]:
                        joined[k] += these[i] * those[j]
                    budget.check()
                joined, skipped = self._trim(joined)
                lows[len(values)] = lows[left] + lows[right] + skipped
            else:
                for i, j, k in links:
                    joined[k] += these[i] * those[j]
            values.append(joined)

    def _trim(self, values: list[int]) -> tuple[list[int], int]:
        """Drop the low limbs that are empty in all of a table's values."""
        if not self.long or not (union := reduce(or_, values, 0)):
            return values, 0
        skipped = gmpy2.bit_scan1(union) // self.limb
        return [gmpy2.mpz(value) >> skipped * self.limb for value in values], skipped

    def mines(self, budget: Budget) -> list[Series]:
        """For each box, its mines summed over the arrangements, by the component's number of mines."""
        if self._mines is None:
            outside, lows = self._count_down(budget)
            self._mines = [
                unpack(sum(map(mul, map(mul, mines, inside), others)), self.limb, low)
                for mines, inside, others, low in zip(
                    self.tables.choices, self.values, outside, lows, strict=False
                )
            ]
        return self._mines

    def _count_down(self, budget: Budget) -> tuple[list[list[int]], list[int]]:
        """For each state of each box, the ways to arrange all the other boxes."""
        values = self.values
        outside: list[list[int]] = [[]] * len(values)
        outside[-1], lows = [1] * len(values[-1]), [0] * len(values)
        table = len(values)
        for left, right, _, links in reversed(self.tables.joins):
            table -= 1
            above, these, those = outside[table], values[left], values[right]
            to_left, to_right = [0] * len(these), [0] * len(those)
            if self.long or len(links) > 5000:
                for first in range(0, len(links), 1000):
                    for i, j, k in links[first : first + 1000]:
                        to_left[i] += above[k] * those[j]
                        to_right[j] += above[k] * these[i]
                    budget.check()
                to_left, lows[left] = self._trim(to_left)
                to_right, lows[right] = self._trim(to_right)
                lows[left] += lows[table] + self.lows[right]
                lows[right] += lows[table] + self.lows[left]
                outside[table] = []
            else:
                for i, j, k in links:
                    to_left[i] += above[k] * those[j]
                    to_right[j] += above[k] * these[i]
            outside[left], outside[right] = to_left, to_right
        return outside, lows

    def marking(self, box: int, budget: Budget) -> Tally:
        return Tally(self.shape, self.tables, self.limb, budget.share(), box)


# Play changes a few components a move, and the same small shapes turn up on every board.
memo: dict[Shape, Tally] = {}


def tally(shape: Shape, budget: Budget) -> Tally:
    """Count a component, or raise BudgetError."""
    if found := memo.get(shape):
        return found
    tables = build(shape, budget)
    bits = sum(shape.sizes)
    links = sum([len(join.links) for join in tables.joins])
    if bits > _SMALL or links > _MEMO_LINKS:
        tables = pruned(tables)
        bits = Tally(shape, tables, 0, budget.share()).total.bit_length()
    found = Tally(shape, tables, bits + _HEADROOM, budget)
    if found.long:
        # The pass down ends with a value as long as the root's for each state of each box.
        budget.charge(4 * len(shape.sizes) * (found.total.bit_length() // 8))
    elif links <= _MEMO_LINKS:
        if len(memo) >= _MEMO_SIZE:
            memo.clear()
        memo[shape] = found
    return found

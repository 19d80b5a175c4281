"""Tying components together by the mine total.

The components' series are multiplied in a balanced tree. If they hold k mines, the free cells, which
touch no clue, hold the rest in C(free, left - k) ways. Those weights then go back down the tree.
"""

from collections import Counter
from math import prod

import gmpy2

from ....model.budget import Budget
from ....model.errors import BudgetError
from .series import Series, absorb, dot, product

_FEW_PARTS = 100
# A cautious rate for multiplying long integers.
_BYTES_A_SECOND = 15_000_000


class Combination:
    """The parts' counts, combined under the mine total. ``layouts`` is the exact number of layouts.

    ``weights[i]`` gives, for each number of mines in part i, the ways to fill the rest, up to a factor.
    """

    def __init__(self, parts: list[Series], free: int, left: int | None, budget: Budget) -> None:
        self.weights = [Series(part.low, [1] * len(part.counts)) for part in parts]
        # Parts with one possible number of mines, and all parts if there is no total, are independent.
        self.tied = [] if left is None else [i for i, part in enumerate(parts) if len(part.counts) > 1]
        tied = set(self.tied)
        apart = [part for i, part in enumerate(parts) if i not in tied]
        factor = prod([ways**times for ways, times in Counter([sum(part.counts) for part in apart]).items()])
        # Node len(tied) + j is the product of nodes 2j and 2j + 1.
        self.nodes = [parts[i] for i in self.tied] or [Series(0, [1])]
        if left is None:
            self.layouts, self.free_odds = factor << free, (1, 2)
            return
        self.left = left - sum([part.low for part in apart])
        if len(self.tied) > _FEW_PARTS or max([len(part.counts) for part in self.nodes]) > _FEW_PARTS:
            _check_affordable(self.nodes, free, budget)
        for j in range(len(self.tied) - 1):
            budget.check()
            self.nodes.append(product(self.nodes[2 * j], self.nodes[2 * j + 1]))
        root = self.nodes[-1]
        self.top, numerator, denominator = _binomials(free, self.left, root)
        terms = [count * weight for count, weight in zip(root.counts, self.top.counts, strict=True)]
        self.layouts = factor * sum(terms) * numerator // denominator
        in_free = dot(Series(0, terms), Series(0, [self.left - root.low - k for k in range(len(terms))]))
        self.free_odds = (in_free, sum(terms) * free)

        down = {len(self.nodes) - 1: self.top}
        for j in reversed(range(len(self.tied) - 1)):
            budget.check()
            above = down.pop(len(self.tied) + j)
            down[2 * j] = absorb(above, self.nodes[2 * j + 1])
            down[2 * j + 1] = absorb(above, self.nodes[2 * j])
        for node, i in enumerate(self.tied):
            self.weights[i] = down[node]


def _check_affordable(parts: list[Series], free: int, budget: Budget) -> None:
    """Raises BudgetError ahead of products that would overrun, since nothing can interrupt one."""
    spread = sum([len(part.counts) - 1 for part in parts])
    bits = sum([sum(part.counts).bit_length() for part in parts]) + spread * free.bit_length()
    root_bytes = spread * bits // 8
    budget.charge(12 * root_bytes)
    if root_bytes > _BYTES_A_SECOND * (budget.seconds + 0.2):
        raise BudgetError("the time budget is too short to combine the components")


def _binomials(free: int, left: int, root: Series) -> tuple[Series, int, int]:
    """C(free, left - k) over the root's range, as short integers and the fraction that scales them."""
    first, last = max(root.low, left - free), min(root.high, left)
    counts = [0] * len(root.counts)
    if first > last:
        return Series(root.low, counts), 1, 1
    weight = start = prod(range(free - left + first + 1, free - left + last + 1), start=gmpy2.mpz(1))
    weights = [weight]
    for k in range(first, last):
        weight = weight * (left - k) // (free - left + k + 1)
        weights.append(weight)
    common = gmpy2.gcd(*weights)
    counts[first - root.low : last - root.low + 1] = [weight // common for weight in weights]
    return Series(root.low, counts), gmpy2.comb(free, left - first) * common, start

"""How Python calls the kernels that analyse positions: one exactly, or many in floats."""

from collections.abc import Sequence
from math import comb
from typing import NamedTuple

import numpy as np

from ...model.cells import Array
from . import rounding, stacks, wide_floats
from .field import NO_TOTAL, OK
from .jit import direct
from .workspace import Workspace

_WIDE_FLOATS = 50_000


class Summary(NamedTuple):
    """A position's exact analysis, by index.

    ``least_risky`` has the least likely mines among the cells that easy steps do not decide. It is empty if a
    tie among them could not be proved.
    """

    states: Array
    chances: Array
    layouts: int
    least_risky: Array


class Analyser:
    def __init__(self, space: Workspace) -> None:
        self.space = space
        self._store, self._rounding = wide_floats.new_store(_WIDE_FLOATS), rounding.new_rounding(space.field)

    def summary(self, codes: bytes, total: int | None) -> Summary | None:
        """None if the position is inconsistent, or not small."""
        space = self.space
        space.load(codes, total)
        if direct(rounding.round_posteriors)(*space.counting, self._store, self._rounding) != OK:
            return None
        states, chances = self._rounding.states.view(np.uint8).copy(), space.field.chances.copy()
        return Summary(states, chances, self._layouts(), space.least_risky())

    def _layouts(self) -> int:
        (field, sweep, _), r = self.space.counting, self._rounding
        first = r.product_at[sweep.n_parts]
        series = slice(first, first + r.spread + 1)
        halves = zip(self._store.high[series].tolist(), self._store.low[series].tolist(), strict=True)
        counts = [int(high) + int(low) for high, low in halves]
        return (
            _with_free_cells(counts, sweep.n_free, r.left) if field.has_total else sum(counts) << sweep.n_free
        )

    def posteriors_into(self, chances: Array, codes: Array, totals: Sequence[int | None]) -> list[int]:
        """Fill ``chances`` for a contiguous stack of positions. Returns the numbers of those left out."""
        self.space.release()
        stack, left_out = stacks.Stack(), []
        stack.attach("codes", codes.view(np.int8))
        stack.attach("totals", np.array([NO_TOTAL if total is None else total for total in totals]))
        stack.attach("chances", chances)
        number, fill = -1, direct(stacks.posteriors_of)
        while (number := fill(*self.space.counting, stack, number + 1, len(codes))) < len(codes):
            left_out.append(number)
        return left_out


def _with_free_cells(counts: list[int], free: int, left: int) -> int:
    """The sum of counts[k] * C(free, left - k)."""
    first = max(0, left - free)
    layouts, ways = 0, comb(free, left - first)
    for k in range(first, min(len(counts), left + 1)):
        layouts += counts[k] * ways
        ways = ways * (left - k) // (free - left + k + 1)
    return layouts

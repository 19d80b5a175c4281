"""How Python calls the kernels for ranked clues. A method answers None where the position is too wide."""

from collections.abc import Callable, Sequence
from math import log

import numpy as np

from ...model.budget import Budget
from ...model.cells import HIDDEN, Array
from . import deduce, drawing, field, listing, ranked_sweep, ranks, sweep, weigh
from .field import OK
from .jit import direct
from .maps import from_map

_MOST_LISTED = 1 << 13


class RankedCounting:
    """The large arrays, which a thread's games share."""

    def __init__(self, rows: int, cols: int) -> None:
        shape = field.new_field(rows, cols)
        self.sweep = sweep.new_sweep(shape)
        self.weights = weigh.new_weights(shape, self.sweep)
        self.checks, self.listing = ranked_sweep.new_checks(shape), listing.new_listing(shape, _MOST_LISTED)
        self.draw = drawing.new_draw(shape, self.weights)


class RankedGame:
    """What is known in one game. It is kept from move to move, since earlier displays still count."""

    def __init__(self, rows: int, cols: int, total: int, counting: Callable[[], RankedCounting]) -> None:
        self._counting, self._has_chances = counting, False
        self._field = field.new_field(rows, cols)
        self._ranks = ranks.new_ranks(self._field)
        self._codes, self._displays_read = self._field.codes.view(np.uint8).data, 0
        self._codes[:] = bytes([HIDDEN]) * (rows * cols)
        direct(field.hide_all)(self._field, total)

    def see(self, history: Sequence[bytes], shown: bytes) -> None:
        for display in (*history[self._displays_read :], shown):
            if self._codes != display:
                self._codes[:] = display
                direct(ranks.read_display)(self._field, self._ranks)
                self._has_chances = False
        self._displays_read = len(history)

    def _weigh(self, c: RankedCounting) -> bool:
        if direct(ranked_sweep.deduce_all)(self._field, self._ranks, c.sweep, c.weights, c.checks) != OK:
            return False
        direct(deduce.write_chances)(self._field, c.sweep, c.weights)
        self._has_chances = True
        return True

    def posteriors(self) -> Array | None:
        if self._has_chances or self._weigh(self._counting()):
            return self._field.chances.reshape(-1, self._field.cols).copy()
        return None

    def some_layouts(self, most: int, key: int, budget: Budget) -> tuple[Array, bool] | None:
        """As `GameSolver.some_layouts`."""
        if most >= _MOST_LISTED or not self._weigh(c := self._counting()):
            return None
        if c.weights.log_layouts > log(most + 0.5):
            return self._drawn(c, most, key, budget), False
        if not direct(listing.list_layouts)(self._field, c.sweep, c.weights, c.listing):
            return None
        cells = from_map(c.listing.cells[: c.listing.n_cells], self._field.cols)
        bits = c.listing.layouts[c.listing.first : c.listing.end, None] >> np.arange(len(cells)) & 1
        layouts = np.tile(self._field.chances.astype(np.uint8), (len(bits), 1))
        layouts[:, cells] = bits
        return layouts, True

    def _drawn(self, c: RankedCounting, count: int, key: int, budget: Budget) -> Array:
        layouts, draw, c.draw.state = np.empty((count, len(self._codes)), np.int8), direct(drawing.draw), key
        for layout in budget.pace(layouts, 16):
            draw(self._field, c.sweep, c.weights, c.draw)
            layout[:] = c.draw.layout
        return layouts.view(np.uint8)

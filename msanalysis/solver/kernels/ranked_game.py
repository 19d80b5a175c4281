"""How Python calls the kernels for ranked clues. A method answers None where the position is too wide."""

from collections.abc import Callable, Sequence
from math import exp

import numpy as np

from ...model.cells import HIDDEN, Array
from . import deduce, field, listing, ranked_sweep, ranks, sweep, weigh
from .field import OK
from .jit import direct
from .maps import cell_at

MOST_LISTED = 1 << 13


class RankedCounting:
    """The large arrays, which a thread's games share."""

    def __init__(self, rows: int, cols: int) -> None:
        shape = field.new_field(rows, cols)
        self.sweep = sweep.new_sweep(shape)
        self.weights = weigh.new_weights(shape, self.sweep)
        self.checks, self.listing = ranked_sweep.new_checks(shape), listing.new_listing(shape, MOST_LISTED)


class RankedGame:
    """What is known in one game. It is kept from move to move, since earlier displays still count."""

    def __init__(self, rows: int, cols: int, total: int, counting: Callable[[], RankedCounting]) -> None:
        self._counting = counting
        self._field = field.new_field(rows, cols)
        self._ranks = ranks.new_ranks(self._field)
        self._codes, self._displays_read = self._field.codes.view(np.uint8).data, 0
        self._codes[:] = bytes([HIDDEN]) * (rows * cols)
        direct(field.hide_all)(self._field, total)

    def see(self, history: Sequence[bytes], shown: bytes | bytearray) -> None:
        for display in (*history[self._displays_read :], shown):
            if self._codes != display:
                self._codes[:] = display
                direct(ranks.read_display)(self._field, self._ranks)
        self._displays_read = len(history)

    def _weigh(self, c: RankedCounting) -> bool:
        if direct(ranked_sweep.deduce_all)(self._field, self._ranks, c.sweep, c.weights, c.checks) != OK:
            return False
        direct(deduce.write_chances)(self._field, c.sweep, c.weights)
        return True

    def posteriors(self) -> Array | None:
        return (
            self._field.chances.reshape(-1, self._field.cols).copy()
            if self._weigh(self._counting())
            else None
        )

    def layouts(self, most: int) -> Array | None:
        """A row for each layout, or no rows if there are more than ``most``."""
        if not self._weigh(counting := self._counting()):
            return None
        if exp(min(counting.weights.log_layouts, 700)) > most + 0.5:
            return np.zeros((0, len(self._codes)), np.uint8)
        listed = counting.listing
        if most >= MOST_LISTED or not direct(listing.list_layouts)(
            self._field, counting.sweep, counting.weights, listed
        ):
            return None
        bits = listed.layouts[listed.first : listed.end, None] >> np.arange(listed.n_cells) & 1
        layouts = np.tile(self._field.chances.astype(np.uint8), (len(bits), 1))
        layouts[:, cell_at(listed.cells[: listed.n_cells], self._field.cols)] = bits
        return layouts

"""Random numbers that never change: board number i of a seed has its own stream, whoever deals it and when.

A stream is SplitMix64, of which the top 32 bits of each output are used. A number under a bound is drawn by
Lemire's multiply-and-reject. Mines go on the cells drawn, passing over those that are barred or taken, so one
stream gives nearly the same layout for any first click.
"""

import hashlib
import secrets
from operator import length_hint
from typing import Any

import numpy as np

from .cells import Array

_STEP = np.uint64(0x9E3779B97F4A7C15)
_MIXERS = (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)
_LOW, _ALL = 2**32 - 1, 2**64 - 1
# A *blank* is a layout yet to be dealt: 0 where a mine may go, 1 at a mine, and CLEAR where none may.
CLEAR = 2
_BLOCK = 768
# Streams are drawn side by side in groups of about this many numbers, which fit in the processor's cache.
_GROUP = 30_000


def new_seed() -> int:
    return secrets.randbelow(10**9)


def stream_key(*parts: object) -> int:
    """A seed, and whatever tells its uses apart, as 63 well-mixed bits."""
    return int.from_bytes(hashlib.sha256(" ".join(map(str, parts)).encode()).digest()[:8]) >> 1


def coin_tosses(count: int, *parts: object) -> bytes:
    """Fair tosses, each 0 or 1, that are the same for the same ``parts``."""
    return (_outputs(stream_key(*parts, "tosses"), 0, count) & 1).astype(np.uint8).tobytes()


def _mix(z: Any) -> Any:
    """SplitMix64's output function, of an integer or of an array of uint64."""
    for shift, factor in _MIXERS:
        z = (z ^ z >> shift) * factor
        if isinstance(z, int):
            z &= _ALL
    return z ^ z >> 31


def _outputs(origins: Array | int, skip: int, length: int) -> Array:
    """32-bit numbers: a row for each stream, if there is a column of them."""
    steps = np.arange(skip + 1, skip + length + 1, dtype=np.uint64) * _STEP
    return (_mix(origins + steps) >> 32).view(np.int64)


class Stream:
    def __init__(self, key: int, number: int = 0) -> None:
        self.state = _mix(_mix(key) + number & _ALL)

    @property
    def state(self) -> int:
        """SplitMix64's state after the numbers used so far, with which a kernel can take the stream on."""
        return self._origin + (self._start + self._used) * int(_STEP) & _ALL

    @state.setter
    def state(self, state: int) -> None:
        self._origin = state & _ALL
        # A block of the stream's numbers, where it starts, and how much of it is used.
        self._block: Array = np.zeros(0, np.int64)
        self._numbers = self._block.data
        self._start = self._used = 0
        # The same block as cells of a board, and that board's size.
        self._cells: list[int] = []
        self._cells_for = 0

    def _refill(self, length: int) -> None:
        self._start += self._used
        self._block, self._used = _outputs(self._origin, self._start, length), 0
        self._numbers, self._cells_for = self._block.data, 0

    def below(self, bound: int) -> int:
        while True:
            if self._used == len(self._numbers):
                self._refill(_BLOCK)
            product = self._numbers[self._used] * bound
            self._used += 1
            if (low := product & _LOW) >= bound or low >= (_LOW + 1) % bound:
                return product >> 32

    def scatter(self, blank: bytes, mines: int) -> bytearray:
        """A layout with ``mines`` more mines, on a uniform choice of the zeros of ``blank``."""
        # One more cell, which is never free, takes the draws that are rejected.
        size, layout = len(blank), bytearray(blank) + b"\1"
        while mines:
            if self._used == len(self._numbers):
                # Most streams deal one layout and no more.
                self._refill(2 * mines + (_BLOCK if self._used else 10))
            if self._cells_for != size:
                self._cells, self._cells_for = _cells_drawn(self._block, size).tolist(), size
            draws = iter(self._cells[self._used : self._used + 2 * mines + 10])
            self._used += length_hint(draws)
            for cell in draws:
                if not layout[cell]:
                    layout[cell] = 1
                    mines -= 1
                    if not mines:
                        break
            self._used -= length_hint(draws)
        return layout[:size].replace(bytes([CLEAR]), b"\0")


def _cells_drawn(numbers: Array, size: int) -> Array:
    """The cell that each number stands for, or ``size`` if it is rejected."""
    products = numbers * size
    cells = products >> 32
    cells[products & _LOW < (_LOW + 1) % size] = size
    return cells


def scatter_many(key: int, first: int, boards: int, barred: Array, mines: int) -> Array:
    """What `Stream.scatter` makes of streams ``first`` onward, one to a row, but far faster."""
    size, room = len(barred), len(barred) - int(barred.sum())
    layouts = np.zeros((boards, size), np.uint8)
    # A little more than the draws that one expects to need. A stream that needs more is dealt by itself.
    draws = int(1.1 * size * np.log((room + 1) / (room + 1 - mines))) + 20
    origins = _mix(np.arange(boards, dtype=np.uint64)[:, None] + (_mix(key) + first & _ALL))
    group = max(1, _GROUP // draws)
    for start in range(0, boards, group):
        cells = _cells_drawn(_outputs(origins[start : start + group], 0, draws), size)
        _place(layouts[start : start + group], cells, barred, mines)
    for k in np.flatnonzero(layouts.sum(axis=1, dtype=np.int32) < mines).tolist():
        layouts[k] = np.frombuffer(
            Stream(key, first + k).scatter((CLEAR * barred).tobytes(), mines), np.uint8
        )
    return layouts


def _place(layouts: Array, cells: Array, barred: Array, mines: int) -> None:
    """Put mines on the first different cells that each row of draws allows."""
    boards, size = layouts.shape
    allowed = np.append(barred == 0, False)[cells]
    # Places in the flattened layouts. The draws that are not allowed all go to one spare place.
    places = np.where(allowed, cells + size * np.arange(boards)[:, None], layouts.size)
    order = np.arange(places.size, dtype=np.int32)
    earliest = np.full(layouts.size + 1, places.size, np.int32)
    np.minimum.at(earliest, places.ravel(), order)
    is_new = allowed & (earliest[places] == order.reshape(places.shape))
    layouts.ravel()[places[is_new & (is_new.cumsum(axis=1, dtype=np.int32) <= mines)]] = 1

"""SplitMix64, on signed integers that wrap around. A generator adds STEP to its state, and mixes that."""

import numpy as np

from .arrays import Int8s
from .jit import kernel

STEP = -0x61C8864680B583EB
_LOW = 0xFFFFFFFF


@kernel
def mix(state: int) -> int:
    z = np.uint64(state)
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return int(np.int64(z ^ (z >> np.uint64(31))))


@kernel
def scatter(cells: Int8s, first: int, size: int, mines: int, start: int) -> int:
    """Put mines on zeros of the ``size`` cells from ``first``, as `Stream.scatter` does.

    ``start`` is the stream's state before, and the result is its state after.
    """
    state, left, rejected = start, mines, (_LOW + 1) % size
    while left:
        state += STEP
        product = (mix(state) >> 32 & _LOW) * size
        cell = first + (product >> 32)
        if product & _LOW >= rejected and not cells[cell]:
            cells[cell] = 1
            left -= 1
    return state

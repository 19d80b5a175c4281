"""SplitMix64, on signed integers that wrap around. A generator adds STEP to its state, and mixes that."""

import numpy as np

from .jit import kernel

STEP = -0x61C8864680B583EB


@kernel
def mix(state: int) -> int:
    z = np.uint64(state)
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return int(np.int64(z ^ (z >> np.uint64(31))))

"""Dealing layouts. Board number i of a seed has its own random stream, whoever deals it and when."""

import numpy as np

from ...model.grid import Array
from .jit import inner, int64, kernel


@inner
def _mix(z: np.uint64) -> np.uint64:
    """The output function of SplitMix64."""
    z = (z ^ z >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ z >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return z ^ z >> np.uint64(31)


@kernel
def start_stream(rng: Array, key: int, number: int) -> None:
    rng[0] = _mix(_mix(np.uint64(key)) + np.uint64(number))


@inner
def below(rng: Array, bound: int) -> int:
    """A uniform number under ``bound``, by Lemire's multiply-and-reject."""
    while True:
        rng[0] += np.uint64(0x9E3779B97F4A7C15)
        product = int64(_mix(rng[0]) >> np.uint64(32)) * bound
        if product & 0xFFFFFFFF >= bound or product & 0xFFFFFFFF >= (1 << 32) % bound:
            return int(product >> 32)


@kernel
def deal(rng: Array, barred: Array, mines: int, layout: Array) -> None:
    """Put mines on a uniform choice of the cells that are not barred, leaving the barred ones as they are.

    Barred cells are drawn and passed over, so one stream gives nearly the same layout for any first click.
    """
    for cell in range(len(layout)):
        layout[cell] &= barred[cell]
    while mines:
        cell = below(rng, len(layout))
        if not barred[cell] | layout[cell]:
            layout[cell] = 1
            mines -= 1


@kernel
def deal_many(rng: Array, key: int, first: int, barred: Array, mines: int, layouts: Array) -> None:
    for k in range(len(layouts)):
        start_stream(rng, key, first + k)
        deal(rng, barred, mines, layouts[k])

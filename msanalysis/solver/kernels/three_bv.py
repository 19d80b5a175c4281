"""The compiled version of `analysis.three_bv`."""

from .arrays import Int8s, Int32s
from .field import WALL, Field, count_around
from .jit import entry, kernel
from .referee import Truth, lay
from .structs import Struct, struct


@struct
class Clicks(Struct):
    is_zero: Int8s  # for a cell, until its opening is counted
    zeros_around: Int8s
    waiting: Int32s
    openings: int


def new_clicks(f: Field) -> Clicks:
    c = Clicks()
    c.allocate(f.size, "is_zero", "zeros_around", "waiting")
    return c


@kernel
def _wipe_opening(c: Clicks, width: int, first: int) -> None:
    is_zero, waiting, n_waiting = c.is_zero, c.waiting, 1
    waiting[0], is_zero[first] = first, False
    while n_waiting:
        n_waiting -= 1
        cell = waiting[n_waiting]
        for step in (-width - 1, -width, 1 - width, -1, 1, width - 1, width, width + 1):
            # Every neighbour is written on top of the stack, and only a zero stays there.
            waiting[n_waiting] = cell + step
            n_waiting += is_zero[cell + step]
            is_zero[cell + step] = False


@entry
def count_clicks(f: Field, t: Truth, c: Clicks) -> int:
    """The 3BV of ``layout``. Of the field, it uses only the shape."""
    lay(f, t)
    state, mine, number, is_zero, zeros_around = f.state, t.mine, t.number, c.is_zero, c.zeros_around
    for cell in range(f.size):
        is_zero[cell] = (state[cell] != WALL) & ((mine[cell] | number[cell]) == 0)
    count_around(f, is_zero, 1, zeros_around)
    alone = c.openings = 0
    for cell in range(f.size):
        alone += (state[cell] != WALL) & ((mine[cell] | is_zero[cell] | zeros_around[cell]) == 0)
    for cell in range(f.size):
        if is_zero[cell]:
            _wipe_opening(c, f.width, cell)
            c.openings += 1
    return alone + c.openings

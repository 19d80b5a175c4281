"""Whole layouts in one call: how far logic gets, and dealing until logic clears one."""

from ...model.grades import WITH_TOTAL
from ...model.streams import CLEAR
from .arrays import Int8s
from .bitboards import Rows, play_layout
from .field import OK, Field
from .jit import entry
from .referee import Truth
from .splitmix import scatter
from .structs import Struct, struct
from .sweep import Sweep
from .weigh import Weights

UNSETTLED = -1


@struct
class Dealer(Struct):
    state: int  # of the stream
    blank: Int8s  # by index; see `model.streams`
    mines: int  # those that are not in the blank
    start: int
    least_grade: int
    hardest: int


def new_dealer(f: Field) -> Dealer:
    d = Dealer()
    d.allocate(f.rows * f.cols, "blank")
    return d


@entry
def unopened_by_logic(f: Field, s: Sweep, w: Weights, t: Truth, b: Rows, start: int, fuel: int) -> int:
    """How many safe cells of ``layout`` are still hidden when logic gives out, or UNSETTLED."""
    f.fuel = fuel
    return f.unknowns - f.mines_left if play_layout(f, s, w, t, b, start, WITH_TOTAL) == OK else UNSETTLED


@entry
def deal_no_guess(f: Field, s: Sweep, w: Weights, t: Truth, b: Rows, d: Dealer, fuel: int) -> bool:
    """Deal into ``layout`` until logic clears one at a grade that is wanted.

    It stops early with False if the fuel ends, or at a layout that is too wide. That one is not judged.
    """
    f.fuel, size, layout, blank = fuel, f.rows * f.cols, t.layout, d.blank
    while True:
        for index in range(size):
            layout[index] = blank[index]
        d.state = scatter(layout, 0, size, d.mines, d.state)
        for index in range(size):
            layout[index] = layout[index] if layout[index] != CLEAR else 0
        f.fuel -= 4 * size
        if f.fuel <= 0 or play_layout(f, s, w, t, b, d.start, d.hardest) != OK:
            return False
        if f.unknowns == 0 and f.grade >= d.least_grade:
            return True

"""The compiled version of `analysis.three_bv`, on `bitboards`."""

from .arrays import Int64s
from .bitboards import Rows, whole_row, wider
from .field import Field
from .jit import entry, kernel, lowest_bit, popcount
from .structs import Struct, struct


@struct
class Clicks(Struct):
    zeros: Int64s  # for a row: those whose opening is not counted yet
    reached: Int64s  # for a row: the zeros of the opening in hand that are yet to be wiped
    openings: int


def new_clicks(f: Field) -> Clicks:
    c = Clicks()
    c.allocate(f.rows + 4, "zeros", "reached")
    return c


@kernel
def _wipe_opening(c: Clicks, first_row: int) -> None:
    """Take out of ``zeros`` the opening that has the first zero of this row."""
    zeros, reached, waiting = c.zeros, c.reached, 1 << first_row
    reached[first_row] = zeros[first_row] & -zeros[first_row]
    while waiting:
        row = lowest_bit(waiting)
        around = wider(reached[row])
        zeros[row] &= ~reached[row]
        reached[row], waiting = 0, waiting & waiting - 1
        for other in range(row - 1, row + 2):
            reached[other] |= around & zeros[other]
            waiting |= (reached[other] != 0) << other


@entry
def count_clicks(f: Field, b: Rows, c: Clicks) -> int:
    """The 3BV of the layout that was last read into ``b``, however far it has been played."""
    zeros, safe, whole = c.zeros, b.safe, whole_row(f)
    for row in range(2, f.rows + 2):
        above, below = safe[row - 1] if row > 2 else whole, safe[row + 1] if row <= f.rows else whole
        zeros[row] = safe[row] & ~wider(whole & ~(above & safe[row] & below))
    alone = c.openings = 0
    for row in range(2, f.rows + 2):
        alone += popcount(b.safe[row] & ~wider(zeros[row - 1] | zeros[row] | zeros[row + 1]))
    for row in range(2, f.rows + 2):
        while zeros[row]:
            _wipe_opening(c, row)
            c.openings += 1
    return alone + c.openings

"""What a player knows, as arrays, and the deductions that one or two clues allow.

The grid has a wall two cells thick, so that no step needs a bounds check. A *cell* is a place in that walled
grid, and an *index* is a place in the board's own reading order.
"""

import numpy as np

from ...model.cells import BLANK, HIDDEN, MINE
from ...model.geometry import SQUARE_OFFSETS
from .arrays import Floats, Int8s, Int16s, Int32s, Int64s
from .jit import entry, kernel, lowest_bit, popcount, shared
from .structs import Struct, struct

# A cell's state. SAFE is proved, but not yet opened.
UNKNOWN, SAFE, MINED, OPEN, WALL = range(5)
# What a kernel answers. PAUSED means that its fuel ran out, and that calling it again goes on.
OK, TOO_WIDE, IMPOSSIBLE, PAUSED = range(4)
NO_TOTAL = -1

# A *mask* has bit k set for the neighbour at ``steps[k]``. Seen from that neighbour, we are at step 7 - k.
BITS = np.array([mask.bit_count() for mask in range(256)], np.int64)
# A *window* is 7x7 cells in one integer, its rows 8 bits apart. Here, each mask around a window's middle.
_MIDDLE = 3 * 8 + 3
_WINDOW = np.array(
    [
        sum(1 << _MIDDLE + 8 * dr + dc for k, (dr, dc) in enumerate(SQUARE_OFFSETS) if mask >> k & 1)
        for mask in range(256)
    ]
)


@struct
class Field(Struct):
    rows: int
    cols: int
    width: int  # with the wall
    size: int  # with the wall
    steps: Int64s

    state: Int8s
    mask: Int16s  # the neighbours that are UNKNOWN
    need: Int8s  # the clue, or 0 until the cell is open, less the known mines around it
    unknowns: int
    has_total: bool
    mines_left: int
    broken: bool  # some clue cannot be met
    grade: int  # of the hardest step so far
    fuel: int  # the work that is left before a pause, in cells or edges visited

    # Three stacks. Each has room for every cell, and no cell is on one twice.
    singles: Int32s  # clues to look at alone
    n_singles: int
    in_singles: Int8s
    pairs: Int32s  # clues to compare with those nearby
    n_pairs: int
    in_pairs: Int8s
    pending: Int32s  # cells proved safe, and not yet opened
    n_pending: int
    decisive: Int32s  # within `apply_singles`

    # These are by index, for Python to fill or read.
    codes: Int8s
    chances: Floats
    listed: Int32s
    n_listed: int


def new_field(rows: int, cols: int) -> Field:
    f = Field(rows=rows, cols=cols, width=cols + 4, size=(rows + 4) * (cols + 4))
    f.attach("steps", np.array([dr * f.width + dc for dr, dc in SQUARE_OFFSETS]))
    f.allocate(
        f.size,
        "state",
        "mask",
        "need",
        "singles",
        "in_singles",
        "pairs",
        "in_pairs",
        "pending",
        "decisive",
        "listed",
    )
    f.allocate(rows * cols, "codes", "chances")
    f.state[:] = np.pad(np.full((rows, cols), UNKNOWN), 2, constant_values=WALL).ravel()
    return f


@kernel
def cell_of(f: Field, index: int) -> int:
    return (index // f.cols + 2) * f.width + index % f.cols + 2


@kernel
def index_of(f: Field, cell: int) -> int:
    return (cell // f.width - 2) * f.cols + cell % f.width - 2


@kernel
def are_neighbours(f: Field, a: int, b: int) -> bool:
    gap = abs(a - b)
    return gap == 1 or f.width - 1 <= gap <= f.width + 1


@shared
def count_around(f: Field, marks: Int8s, wanted: int, counts: Int8s) -> None:
    """For each cell, how many of its neighbours have the wanted mark."""
    width, mark = f.width, np.int8(wanted)
    for cell in range(width + 1, f.size - width - 1):
        count = 0
        for step in (-width - 1, -width, 1 - width, -1, 1, width - 1, width, width + 1):
            count += marks[cell + step] == mark
        counts[cell] = count


@kernel
def _fill_masks(f: Field) -> None:
    width, state, masks = f.width, f.state, f.mask
    for cell in range(width + 1, f.size - width - 1):
        mask = 0
        for step in (width + 1, width, width - 1, 1, -1, 1 - width, -width, -width - 1):
            mask = 2 * mask + (state[cell + step] == UNKNOWN)
        masks[cell] = mask


@kernel
def _empty_stacks(f: Field) -> None:
    for k in range(f.n_singles):
        f.in_singles[f.singles[k]] = False
    for k in range(f.n_pairs):
        f.in_pairs[f.pairs[k]] = False
    f.n_singles = f.n_pairs = f.n_pending = 0


@entry
def load(f: Field, total: int) -> None:
    """Load the position in ``codes``, and queue every clue that is not used up."""
    _empty_stacks(f)
    codes, state, need, cols = f.codes, f.state, f.need, f.cols
    unknowns = mines = 0
    for row in range(f.rows):
        first = (row + 2) * f.width + 2
        for col in range(cols):
            code = codes[row * cols + col]
            known = MINED if code == MINE else SAFE if code == BLANK else UNKNOWN
            known = OPEN if code < HIDDEN else known
            state[first + col] = known
            unknowns += known == UNKNOWN
            mines += known == MINED
    f.unknowns, f.has_total, f.mines_left = unknowns, total != NO_TOTAL, total - mines
    f.broken, f.grade = False, 1

    _fill_masks(f)
    count_around(f, state, MINED, need)
    masks, singles, waiting = f.mask, f.singles, 0
    for row in range(f.rows):
        first = (row + 2) * f.width + 2
        for col in range(cols):
            cell, code = first + col, codes[row * cols + col]
            is_clue = code < HIDDEN
            need[cell] = (code if is_clue else 0) - need[cell]
            # Every cell is written on top of the stack, and only a clue that says something stays there.
            singles[waiting] = cell
            waiting += is_clue & ((masks[cell] | need[cell]) != 0)
    f.n_singles = waiting
    for k in range(waiting):
        f.in_singles[singles[k]] = True


@entry
def hide_all(f: Field, total: int) -> None:
    """Load the position in which nothing is open."""
    _empty_stacks(f)
    state, need = f.state, f.need
    for cell in range(f.size):
        state[cell], need[cell] = WALL if state[cell] == WALL else UNKNOWN, 0
    _fill_masks(f)
    f.unknowns, f.has_total, f.mines_left = f.rows * f.cols, True, total
    f.broken, f.grade = False, 1


@shared
def copy_field(source: Field, f: Field) -> None:
    """Copy a field that has no clues waiting. Its pending cells are left out."""
    _empty_stacks(f)
    state, mask, need = f.state, f.mask, f.need
    their_state, their_mask, their_need = source.state, source.mask, source.need
    for cell in range(f.size):
        state[cell], mask[cell], need[cell] = their_state[cell], their_mask[cell], their_need[cell]
    f.unknowns, f.has_total, f.mines_left = source.unknowns, source.has_total, source.mines_left
    f.broken, f.grade = source.broken, source.grade


@kernel
def decide(f: Field, cell: int, known: int) -> None:
    """Record that an UNKNOWN cell is SAFE or MINED, and wake the clues around it."""
    state, mask, need, width = f.state, f.mask, f.need, f.width
    mines = 1 if known == MINED else 0
    state[cell] = known
    f.unknowns -= 1
    f.mines_left -= mines
    if known == SAFE:
        f.pending[f.n_pending] = cell
        f.n_pending += 1
    singles, in_singles, waiting = f.singles, f.in_singles, f.n_singles
    our_bit = 128
    for step in (-width - 1, -width, 1 - width, -1, 1, width - 1, width, width + 1):
        other = cell + step
        mask[other] &= ~our_bit
        our_bit >>= 1
        need[other] -= mines
        # Every neighbour is written on top of the stack, and only a clue that wakes stays there. A branch
        # would be mispredicted half the time.
        wakes = (state[other] == OPEN) & (in_singles[other] == 0)
        singles[waiting] = other
        in_singles[other] |= wakes
        waiting += wakes
    f.n_singles = waiting


@kernel
def show(f: Field, cell: int, clue: int) -> None:
    """Give a SAFE cell its number."""
    f.state[cell] = OPEN
    f.need[cell] += clue
    f.in_singles[cell] = True
    f.singles[f.n_singles] = cell
    f.n_singles += 1


@kernel
def _sort_singles(f: Field) -> int:
    """Sort the waiting clues into ``decisive``, ``pairs`` and used up. Returns how many are decisive.

    Sorting them all first, with no branch, is faster than acting on each in turn.
    """
    singles, decisive, pairs, in_singles, in_pairs = f.singles, f.decisive, f.pairs, f.in_singles, f.in_pairs
    masks, needs, n_decisive, n_pairs = f.mask, f.need, 0, f.n_pairs
    for k in range(f.n_singles):
        clue = singles[k]
        in_singles[clue] = False
        room, need = BITS[masks[clue]], needs[clue]
        is_open_question = (need > 0) & (need < room)
        decisive[n_decisive] = pairs[n_pairs] = clue
        n_decisive += ~is_open_question & ((room | need) != 0)
        n_pairs += is_open_question & (in_pairs[clue] == 0)
        in_pairs[clue] |= is_open_question
    f.n_singles, f.n_pairs = 0, n_pairs
    return n_decisive


@shared
def apply_singles(f: Field) -> None:
    """Decide the cells of each waiting clue that has all its mines, or needs a mine in every one."""
    while f.n_singles:
        for k in range(_sort_singles(f)):
            clue = f.decisive[k]
            # The clues before it may have changed it. If so, it is waiting again.
            mask, need = f.mask[clue], f.need[clue]
            if need < 0 or need > BITS[mask]:
                f.broken = True
            elif need == 0 or need == BITS[mask]:
                while mask:
                    decide(f, clue + f.steps[lowest_bit(mask)], MINED if need else SAFE)
                    mask &= mask - 1


@kernel
def _cell_in_window(f: Field, middle: int, bit: int) -> int:
    return middle + ((bit >> 3) - 3) * f.width + (bit & 7) - 3


@kernel
def _decide_window(f: Field, middle: int, window: int, known: int) -> None:
    while window:
        decide(f, _cell_in_window(f, middle, lowest_bit(window)), known)
        window &= window - 1


@kernel
def _apply_pair_at(f: Field, clue: int) -> bool:
    """If one clue needs as many more mines than another as it has cells of its own, those cells are mines,
    and the other's own cells are safe. Subsets are a case of this."""
    ours = _WINDOW[f.mask[clue]]
    state, mask, width = f.state, f.mask, f.width
    # First, without a branch, a window of the clues within two cells that have unknown neighbours.
    partners = 0
    for dr in range(-2, 3):
        for dc in range(-2, 3):
            other = clue + dr * width + dc
            partners |= ((state[other] == OPEN) & (mask[other] != 0)) << (_MIDDLE + 8 * dr + dc)
    partners &= ~(1 << _MIDDLE)
    while partners:
        bit = lowest_bit(partners)
        partners &= partners - 1
        other = _cell_in_window(f, clue, bit)
        window = _WINDOW[mask[other]]
        theirs = window << (bit - _MIDDLE) if bit > _MIDDLE else window >> (_MIDDLE - bit)
        more = f.need[clue] - f.need[other]
        heavy, light = ours & ~theirs, theirs & ~ours
        if more != popcount(heavy):
            heavy, light, more = light, heavy, -more
        if more == popcount(heavy) and ours != theirs:
            _decide_window(f, clue, heavy, MINED)
            _decide_window(f, clue, light, SAFE)
            return True
    return False


@shared
def apply_pair(f: Field) -> bool:
    """Make one deduction from two clues, if there is one. A clue stays queued until it gives no more."""
    while f.n_pairs:
        clue = f.pairs[f.n_pairs - 1]
        if f.mask[clue] and _apply_pair_at(f, clue):
            return True
        f.n_pairs -= 1
        f.in_pairs[clue] = False
    return False


@entry
def list_plainly_safe(f: Field) -> int:
    """List the cells that single clues prove safe in a loaded position. Returns how many; -1 on a clash."""
    apply_singles(f)
    for k in range(f.n_pending):
        f.listed[k] = index_of(f, f.pending[k])
    return -1 if f.broken else f.n_pending

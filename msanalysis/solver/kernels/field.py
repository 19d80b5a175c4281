"""What a player knows, as arrays, and the deductions that one or two clues allow.

The grid has a wall two cells thick, so that no step needs a bounds check.
"""

from typing import NamedTuple

import numpy as np

from ...model.display import BLANK, HIDDEN, MINE
from ...model.grid import STEPS, Array
from .jit import inner, int64, kernel

UNKNOWN, SAFE, MINED, OPEN, WALL = range(5)
# Entries of Field.n.
ROWS, COLS, WIDTH, UNKNOWNS, LEFT, HAS_TOTAL, BROKEN, SINGLES, PAIRS, PENDING, GRADE = range(11)

BITS = np.array([mask.bit_count() for mask in range(256)], np.int64)
# A neighbour mask laid out in the middle of a 7x7 window whose rows are 8 bits apart.
_WINDOW = np.array(
    [sum(1 << 27 + 8 * dr + dc for k, (dr, dc) in enumerate(STEPS) if mask >> k & 1) for mask in range(256)],
    np.int64,
)


class Field(NamedTuple):
    state: Array
    mask: Array  # which neighbours are UNKNOWN
    need: Array  # the clue, once open, less the known mines around
    queued: Array  # bit 0: in singles; bit 1: in pairs
    singles: Array  # clues to look at alone
    pairs: Array  # clues to compare with those nearby
    pending: Array  # cells proved safe and not yet opened
    steps: Array
    n: Array


def new_field(rows: int, cols: int) -> Field:
    width = cols + 4
    size = (rows + 4) * width
    n = np.zeros(11, np.int64)
    n[:3] = rows, cols, width
    steps = np.array([dr * width + dc for dr, dc in STEPS], np.int64)
    state, mask, queued = np.full(size, WALL, np.uint8), np.zeros(size, np.uint8), np.zeros(size, np.uint8)
    singles, pairs, pending = np.zeros((3, size), np.int32)
    return Field(state, mask, np.zeros(size, np.int8), queued, singles, pairs, pending, steps, n)


@inner
def popcount(bits: int) -> int:
    count = 0
    while bits:
        bits &= bits - 1
        count += 1
    return count


@inner
def place(n: Array, index: int) -> int:
    """Where the cell with this index in reading order lies in the walled grid."""
    return (index // n[COLS] + 2) * n[WIDTH] + index % n[COLS] + 2


@inner
def index_of(n: Array, cell: int) -> int:
    return (cell // n[WIDTH] - 2) * n[COLS] + cell % n[WIDTH] - 2


@inner
def reset(f: Field, total: int) -> None:
    """Hide every cell. A negative total means that there is none."""
    rows, cols = f.n[ROWS], f.n[COLS]
    for row in range(rows):
        first = (row + 2) * f.n[WIDTH] + 2
        inside = 255 & ~(0b00000111 if row == 0 else 0) & ~(0b11100000 if row == rows - 1 else 0)
        for cell in range(first, first + cols):
            f.state[cell], f.mask[cell], f.need[cell], f.queued[cell] = UNKNOWN, inside, 0, 0
        f.mask[first] &= 0b11010110
        f.mask[first + cols - 1] &= 0b01101011
    f.n[UNKNOWNS], f.n[LEFT], f.n[HAS_TOTAL] = rows * cols, total, total >= 0
    f.n[BROKEN] = f.n[SINGLES] = f.n[PAIRS] = f.n[PENDING] = 0
    f.n[GRADE] = 1


@inner
def copy(source: Field, f: Field) -> None:
    """Copy a field that has no deductions waiting, leaving out its pending cells."""
    for cell in range(len(f.state)):
        f.state[cell], f.mask[cell], f.need[cell] = source.state[cell], source.mask[cell], source.need[cell]
        f.queued[cell] = 0
    for k in range(len(f.n)):
        f.n[k] = source.n[k]
    f.n[SINGLES] = f.n[PAIRS] = f.n[PENDING] = 0


@inner
def enqueue(queued: Array, stack: Array, n: Array, height: int, cell: int) -> None:
    bit = 1 + height - SINGLES
    if not queued[cell] & bit:
        queued[cell] |= bit
        stack[n[height]] = cell
        n[height] += 1


@inner
def decide(f: Field, cell: int, mined: bool) -> None:
    """Record that an unknown cell is a mine, or safe."""
    f.state[cell] = MINED if mined else SAFE
    f.n[UNKNOWNS] -= 1
    f.n[LEFT] -= mined
    if not mined:
        f.pending[f.n[PENDING]] = cell
        f.n[PENDING] += 1
    for k in range(8):
        other = cell + f.steps[k]
        f.mask[other] &= ~(128 >> k)
        f.need[other] -= mined
        if f.state[other] == OPEN:
            enqueue(f.queued, f.singles, f.n, SINGLES, other)


@inner
def show(f: Field, cell: int, clue: int) -> None:
    """Give a safe cell its number."""
    f.state[cell] = OPEN
    f.need[cell] += clue
    enqueue(f.queued, f.singles, f.n, SINGLES, cell)


@kernel
def load(f: Field, codes: Array, total: int) -> None:
    """Take a position's codes. Afterwards nothing is pending."""
    reset(f, total)
    for row in range(f.n[ROWS]):
        for col in range(f.n[COLS]):
            code, cell = int64(codes[row * f.n[COLS] + col]), (row + 2) * f.n[WIDTH] + col + 2
            if code < HIDDEN or code in (MINE, BLANK):
                decide(f, cell, code == MINE)
            if code < HIDDEN:
                show(f, cell, code)
    f.n[PENDING] = 0


@inner
def apply_singles(f: Field) -> None:
    """A clue that has all its mines clears its neighbours; one that needs them all mines them."""
    while f.n[SINGLES]:
        f.n[SINGLES] -= 1
        clue = int64(f.singles[f.n[SINGLES]])
        f.queued[clue] &= 2
        mask, need = f.mask[clue], f.need[clue]
        if need < 0 or need > BITS[mask]:
            f.n[BROKEN] = 1
        elif need == 0 or need == BITS[mask]:
            for k in range(8):
                if mask >> k & 1:
                    decide(f, clue + f.steps[k], need > 0)
        else:
            enqueue(f.queued, f.pairs, f.n, PAIRS, clue)


@inner
def _decide_window(f: Field, centre: int, mines: int, safe: int) -> None:
    for bit in range(55):
        if (mines | safe) >> bit & 1:
            decide(f, centre + (bit // 8 - 3) * f.n[WIDTH] + bit % 8 - 3, mines >> bit & 1 == 1)


@inner
def apply_pair(f: Field) -> bool:
    """Find one pair of clues where one needs as many more mines as it has cells of its own.

    Those cells are mines, and the other clue's own cells are safe. Subsets are a case of this.
    """
    while f.n[PAIRS]:
        clue = int64(f.pairs[f.n[PAIRS] - 1])
        ours = _WINDOW[f.mask[clue]]
        for near in range(25 if ours else 0):
            dr, dc = near // 5 - 2, near % 5 - 2
            other = clue + dr * f.n[WIDTH] + dc
            if f.state[other] != OPEN or f.mask[other] == 0:
                continue
            window, shift = _WINDOW[f.mask[other]], 8 * dr + dc
            theirs = window << shift if shift > 0 else window >> -shift
            if ours & theirs and ours != theirs:
                more = int64(f.need[clue]) - f.need[other]
                heavy, light = ours & ~theirs, theirs & ~ours
                if more != popcount(heavy):
                    heavy, light, more = light, heavy, -more
                if more == popcount(heavy):
                    _decide_window(f, clue, heavy, light)
                    return True
        f.n[PAIRS] -= 1
        f.queued[clue] &= 1
    return False

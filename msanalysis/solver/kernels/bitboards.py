"""Playing a layout by its easy steps, a row of cells at a time. A row is the bits of an integer.

With the mines known, a step needs no counting. A clue proves its hidden neighbours safe just when none is a
mine, and proves them mines just when none is safe. Two clues prove something just when the cells that only
one touches are all mines, and those that only the other touches are all safe. So these are the very steps of
`field`, though only for clues that share a side. When more is needed, the field is told what has changed.
"""

from ...model.grades import MANY_CLUES, ONE_CLUE, TWO_CLUES, WITH_TOTAL
from .arrays import Int64s
from .deduce import deduce
from .field import MINED, OK, OPEN, UNKNOWN, Field, hide_all
from .jit import entry, kernel, lowest_bit, popcount, shared
from .referee import Truth, play_on, start_game
from .structs import Struct, struct
from .sweep import Sweep
from .weigh import Weights

# Rows and bits are numbered as in the field, with its wall. A set of rows is the bits of an integer too.
# With two of wall before it, and shifts of up to two, this leaves the sign bit clear.
MOST_SIDE = 58


@struct
class Rows(Struct):
    safe: Int64s
    hidden_safe: Int64s  # not yet open
    hidden_mines: Int64s  # not yet proved
    unknown: Int64s  # what the field has as UNKNOWN, or as SAFE


def new_rows(f: Field) -> Rows:
    b = Rows()
    b.allocate(f.rows + 4, "safe", "hidden_safe", "hidden_mines", "unknown")
    return b


@kernel
def wider(bits: int) -> int:
    return bits | bits << 1 | bits >> 1


@kernel
def whole_row(f: Field) -> int:
    return ((1 << f.cols) - 1) << 2


@kernel
def _decide(b: Rows, row: int, opened: int, proved: int) -> int:
    """Open the safe cells among ``opened``, and prove the mines among ``proved``. Returns the new ones."""
    safe, mines = b.hidden_safe[row] & opened, b.hidden_mines[row] & proved
    b.hidden_safe[row] ^= safe
    b.hidden_mines[row] ^= mines
    return safe | mines


@kernel
def _take_steps(b: Rows, stale: int, board: int, with_pairs: bool) -> None:
    """Look at the clues of the ``stale`` rows, and of those near any change, until nothing changes."""
    safe, mines, waiting = b.hidden_safe, b.hidden_mines, stale & board
    while waiting:
        row = lowest_bit(waiting)
        clues = b.safe[row] & ~safe[row]
        safe_near, mines_near = (
            safe[row - 1] | safe[row] | safe[row + 1],
            mines[row - 1] | mines[row] | mines[row + 1],
        )
        opened, proved = wider(clues & ~wider(mines_near)), wider(clues & ~wider(safe_near))
        across = ends = 0
        if with_pairs:
            # With the clue in the next column. Each has a column of its own.
            pairs = (
                clues
                & clues >> 1
                & (~(safe_near << 1 | mines_near >> 2) | ~(mines_near << 1 | safe_near >> 2))
            )
            across = pairs >> 1 | pairs << 2
            # With the clue in the next row. Each has a row of its own.
            pairs = ~wider(safe[row - 1] | mines[row + 2]) | ~wider(mines[row - 1] | safe[row + 2])
            ends = wider(pairs & clues & b.safe[row + 1] & ~safe[row + 1])
        opened, proved = opened | across, proved | across
        above = _decide(b, row - 1, opened | ends, proved | ends)
        level, below = _decide(b, row, opened, proved), _decide(b, row + 1, opened, proved)
        changed = (
            (above != 0) | (level != 0) << 1 | (below != 0) << 2 | (_decide(b, row + 2, ends, ends) != 0) << 3
        )
        waiting = ((waiting & (waiting - 1)) | _rows_that_see(changed << (row - 1))) & board


@kernel
def _rows_that_see(rows: int) -> int:
    return wider(rows) | rows >> 2


@kernel
def _neighbours_among(above: int, level: int, below: int, bit: int) -> int:
    """A mask, as in `field`, of a cell's neighbours among the cells of three rows."""
    beside = level >> (bit - 1)
    return above >> (bit - 1) & 7 | (beside & 1) << 3 | (beside & 4) << 2 | (below >> (bit - 1) & 7) << 5


@kernel
def _tell_field(f: Field, b: Rows) -> None:
    """Bring up to date the field's states, and its clues' masks and needs. No single clue proves anything."""
    safe, mines, unknown = b.hidden_safe, b.hidden_mines, b.unknown
    f.unknowns = f.mines_left = f.n_pending = 0
    for row in range(2, f.rows + 2):
        decided = unknown[row] & ~(safe[row] | mines[row])
        while decided:
            bit = lowest_bit(decided)
            decided &= decided - 1
            f.state[row * f.width + bit] = OPEN if b.safe[row] >> bit & 1 else MINED
        f.unknowns += popcount(safe[row] | mines[row])
        f.mines_left += popcount(mines[row])
    before = 0
    for row in range(2, f.rows + 2):
        above, level, below = (
            safe[row - 1] | mines[row - 1],
            safe[row] | mines[row],
            safe[row + 1] | mines[row + 1],
        )
        changed = unknown[row] ^ level
        clues = wider(before | changed | unknown[row + 1] ^ below) & b.safe[row] & ~level
        before, unknown[row] = changed, level
        while clues:
            bit = lowest_bit(clues)
            clues &= clues - 1
            cell, mask = row * f.width + bit, _neighbours_among(above, level, below, bit)
            f.mask[cell] = mask
            f.need[cell] = popcount(_neighbours_among(mines[row - 1], mines[row], mines[row + 1], bit))
            f.pairs[f.n_pairs] = cell
            f.n_pairs += (mask != 0) & (f.in_pairs[cell] == 0)
            f.in_pairs[cell] |= mask != 0


@kernel
def _hear_field(f: Field, b: Rows) -> int:
    """Take over what the field has proved. Returns the rows that changed."""
    changed = 0
    for row in range(2, f.rows + 2):
        proved = 0
        for bit in range(f.width):
            proved |= (f.state[row * f.width + bit] != UNKNOWN) << bit
        changed |= (_decide(b, row, proved, proved) != 0) << row
    return changed


@entry
def read_layout(f: Field, t: Truth, b: Rows) -> None:
    """Take the mines from ``layout``, with every cell hidden."""
    whole, layout, cols = whole_row(f), t.layout, f.cols
    for row in range(f.rows):
        mines = 0
        for col in range(cols):
            mines |= layout[row * cols + col] << (col + 2)
        b.unknown[row + 2], b.hidden_mines[row + 2] = whole, mines
        b.safe[row + 2] = b.hidden_safe[row + 2] = whole & ~mines


@kernel
def _total_may_tell(f: Field, s: Sweep) -> bool:
    """False if, whatever the swept frontier holds, the free cells are left some mines and some room."""
    most_left = fewest_left = f.mines_left
    for part in range(s.n_parts):
        most_left -= s.fewest[s.end_node[part]]
        fewest_left -= s.most[s.end_node[part]]
    return f.unknowns > 0 and not (fewest_left > 0 and most_left < s.n_free)


@shared
def play_layout(f: Field, s: Sweep, w: Weights, t: Truth, b: Rows, start: int, hardest: int) -> int:
    """`play_on` from the start of ``layout``. Only ``unknowns``, ``mines_left`` and ``grade`` tell of it."""
    if max(f.rows, f.cols) > MOST_SIDE:
        start_game(f, t, start)
        return play_on(f, s, w, t, hardest)
    read_layout(f, t, b)
    hide_all(f, 0)  # the mines that are left come from `_tell_field`
    _decide(b, start // f.cols + 2, 1 << (start % f.cols + 2), 0)
    stale = board = ((1 << f.rows) - 1) << 2
    while True:
        _take_steps(b, stale, board, f.grade > ONE_CLUE)
        _tell_field(f, b)
        grade, status = f.grade, deduce(f, s, w, min(hardest, MANY_CLUES))
        if hardest == WITH_TOTAL and status == OK and not f.n_pending and _total_may_tell(f, s):
            status = deduce(f, s, w, WITH_TOTAL)
        if status != OK or not f.n_pending:
            return status
        stale = _rows_that_see(_hear_field(f, b)) | (board if grade < TWO_CLUES <= f.grade else 0)

"""What `analyze` needs of a small position: each P(mine) correctly rounded, and the exact count.

A part's counts are small enough to be exact as floats. So only the tying of the parts by the total, which
`total` does roughly, is done again here, in `wide_floats`. A series is a run of those, with one for each
number of mines above the fewest.
"""

from ...model import constraints
from .arrays import Floats, Int8s, Int32s
from .deduce import count
from .field import MINED, OK, TOO_WIDE, UNKNOWN, Field
from .jit import entry, kernel, shared
from .structs import Struct, struct
from .sweep import NO_BOX, Sweep
from .weigh import Weights, backward, end_of
from .wide_floats import UNSURE, Store, add_multiple, add_product, divide, rounded, zeros

# A box has up to eight cells, so that its mines summed over this many arrangements are still exact.
_MOST_OF_A_PART = 2.0**50
_MOST_OF_ALL_PARTS = 2.0**100
# Within this range of weights, no low float underflows.
_LEAST_WEIGHT, _MOST_WEIGHT = 1e-100, 1e100
# With no more edges than this, the exact engine too needs only a moment.
_MOST_EDGES = 4000


@struct
class Rounding(Struct):
    counts_at: Int32s  # for a part: its series
    product_at: Int32s  # for a part: the product of the series of those before it. The last is that of all.
    spread: int  # how far the number of mines on the frontier can vary
    left: int  # the mines that remain if the frontier has its fewest

    box_mines: Floats  # written by `backward`
    box_clear: Floats
    box_chance: Floats
    free_chance: float
    states: Int8s  # by index, as in `model.constraints`


def new_rounding(f: Field) -> Rounding:
    r = Rounding()
    r.allocate(f.size + 1, "counts_at", "product_at", "box_mines", "box_clear", "box_chance")
    r.allocate(f.rows * f.cols, "states")
    return r


@kernel
def _is_small(f: Field, s: Sweep, w: Weights, store: Store, r: Rounding) -> bool:
    """Whether the counts are exact, and the store has room. It sets ``spread`` and ``left``."""
    r.spread, r.left, product = 0, f.mines_left, 1.0
    for part in range(s.n_parts):
        at, length = end_of(s, w, part)
        arrangements = 0.0
        for k in range(at, at + length):
            arrangements += w.ahead[k]
        if arrangements > _MOST_OF_A_PART:
            return False
        product *= arrangements
        r.spread += length - 1
        r.left -= s.fewest[s.end_node[part]]
    needed = 4 * (s.n_parts + 2) * (r.spread + 2) + 3 * s.n_boxes
    return product <= _MOST_OF_ALL_PARTS and s.n_edges <= _MOST_EDGES and needed <= store.capacity


@kernel
def _multiply_parts(s: Sweep, w: Weights, store: Store, r: Rounding) -> None:
    r.product_at[0], so_far = zeros(store, 1), 1
    store.high[r.product_at[0]] = 1.0
    for part in range(s.n_parts):
        at, length = end_of(s, w, part)
        r.counts_at[part], r.product_at[part + 1] = zeros(store, length), zeros(store, so_far + length - 1)
        for k in range(length):
            store.high[r.counts_at[part] + k] = w.ahead[at + k]
            for j in range(so_far):
                add_multiple(store, r.product_at[part + 1] + j + k, r.product_at[part] + j, w.ahead[at + k])
        so_far += length - 1


@kernel
def _weigh_free_cells(f: Field, s: Sweep, store: Store, r: Rounding, weights: int) -> bool:
    """Fill in C(free, left - k), up to a factor. False if those range too widely."""
    if not f.has_total:
        for k in range(r.spread + 1):
            store.high[weights + k] = 1.0
        return True
    first = max(0, r.left - s.n_free)
    store.high[weights + first] = 1.0
    for k in range(first, min(r.spread, r.left)):
        above = zeros(store, 2)
        add_multiple(store, above, weights + k, r.left - k)
        store.high[above + 1] = s.n_free - r.left + k + 1
        divide(store, weights + k + 1, above, above + 1)
        if not _LEAST_WEIGHT < store.high[weights + k + 1] < _MOST_WEIGHT:
            return False
    return True


@shared
def _absorb(store: Store, weights: int, length: int, counts: int, n_counts: int) -> int:
    """A new series of this length: the weights, with the mines that ``counts`` has summed out."""
    result = zeros(store, length)
    for j in range(n_counts):
        for k in range(length):
            add_product(store, result + k, weights + j + k, counts + j)
    return result


@kernel
def _chance(store: Store, mines: int, whole: int, cells: int) -> float:
    places = zeros(store, 2)
    add_multiple(store, places, whole, cells)
    divide(store, places + 1, mines, places)
    return rounded(store, places + 1)


@kernel
def _round_part(s: Sweep, w: Weights, store: Store, r: Rounding, part: int, weights: int, whole: int) -> None:
    """Fill in ``box_chance`` for a part, from its boxes' exact counts for each number of mines in it."""
    at, length = end_of(s, w, part)
    first, last = s.first_box[part], s.first_box[part + 1]
    mines = zeros(store, last - first)
    for k in range(length):
        for j in range(length):
            w.behind[at + j] = j == k
        backward(s, w, part, NO_BOX, r.box_mines, r.box_clear)
        for box in range(first, last):
            add_multiple(store, mines + box - first, weights + k, r.box_mines[box])
    for box in range(first, last):
        r.box_chance[box] = _chance(store, mines + box - first, whole, s.box_size[box])


@kernel
def _round_chances(f: Field, s: Sweep, w: Weights, store: Store, r: Rounding, free_weights: int) -> None:
    """Fill in ``free_chance`` and ``box_chance``."""
    product = r.product_at[s.n_parts]
    whole, free_mines = _absorb(store, free_weights, 1, product, r.spread + 1), zeros(store, 1)
    for k in range(min(r.spread, r.left) + 1):
        add_multiple(store, free_mines, _absorb(store, free_weights + k, 1, product + k, 1), r.left - k)
    r.free_chance = _chance(store, free_mines, whole, max(s.n_free, 1)) if f.has_total else 0.5

    weights, before = free_weights, r.spread + 1
    for part in range(s.n_parts - 1, -1, -1):
        # Here ``weights`` is for the mines of this part and those before it.
        length = end_of(s, w, part)[1]
        before -= length - 1
        _round_part(s, w, store, r, part, _absorb(store, weights, length, r.product_at[part], before), whole)
        weights = _absorb(store, weights, before, r.counts_at[part], length)


@kernel
def _write_cells(f: Field, s: Sweep, w: Weights, r: Rounding) -> int:
    for row in range(f.rows):
        for col in range(f.cols):
            index, cell = row * f.cols + col, (row + 2) * f.width + col + 2
            box, is_mine = s.box_of[cell], f.state[cell] == MINED
            if f.state[cell] != UNKNOWN:
                chance, may_be_safe = 1.0 if is_mine else 0.0, not is_mine
            elif box == NO_BOX:
                chance, may_be_safe = r.free_chance, w.free_clear > 0
            else:
                chance, may_be_safe = r.box_chance[box], w.clear[box] > 0
            if chance == UNSURE:
                return TOO_WIDE
            state = constraints.UNDECIDED if may_be_safe else constraints.MINED
            f.chances[index], r.states[index] = chance, state if chance else constraints.SAFE
    return OK


@entry
def round_posteriors(f: Field, s: Sweep, w: Weights, store: Store, r: Rounding) -> int:
    """Fill in ``chances`` and ``states`` for a loaded position, and the product of all the parts' series."""
    status = count(f, s, w)
    if status != OK:
        return status
    if not _is_small(f, s, w, store, r):
        return TOO_WIDE
    store.used = 0
    _multiply_parts(s, w, store, r)
    free_weights = zeros(store, r.spread + 1)
    if not _weigh_free_cells(f, s, store, r, free_weights):
        return TOO_WIDE
    _round_chances(f, s, w, store, r, free_weights)
    return _write_cells(f, s, w, r)

"""The safest cell, with ties proved and not merely observed in floats.

A box's *share* is its mean mines per cell over its part's arrangements: a ratio of two polynomials in
the number of mines. The rest of the board weighs all parts alike, so equal shares give equal posteriors.
"""

from math import inf

from .arrays import Floats, Int64s
from .field import UNKNOWN, Field, index_of
from .jit import entry, kernel
from .referee import Truth
from .structs import Struct, struct
from .sweep import NO_BOX, Sweep
from .weigh import Weights, chance_mined, end_of, forward

UNSETTLED = -1
# Far wider than the rounding error, and narrower than the gap between fractions out of 10^10 layouts.
_CLOSE = 1e-11
_LOG_FEW_LAYOUTS = 23.0
# Up to these, a count is exact as a float, and a product of two as an integer.
_EXACT_COUNT = 2.0**49
_EXACT_PRODUCT = 2.0**56


@struct
class Share(Struct):
    marked: Floats  # forward series, with each arrangement counted once for each mine in the box
    mines: Int64s  # the numerator, by the part's number of mines
    ways: Int64s  # the denominator
    length: int
    size: int
    all_ways: float


def new_share(f: Field, w: Weights) -> Share:
    share = Share()
    share.allocate(w.most_values, "marked")
    share.allocate(f.size, "mines", "ways")
    return share


@kernel
def _find_share(s: Sweep, w: Weights, box: int, share: Share) -> None:
    if box == NO_BOX:
        # A free cell is a part by itself, with no mine or one.
        share.mines[0], share.mines[1], share.ways[0], share.ways[1] = 0, 1, 1, 1
        share.length, share.size, share.all_ways = 2, 1, 2.0
        return
    at, length = end_of(s, w, s.box_part[box])
    forward(s, w, s.box_part[box], box, share.marked)
    share.length, share.size, share.all_ways = length, s.box_size[box], 0.0
    for k in range(length):
        share.mines[k], share.ways[k] = share.marked[at + k], w.ahead[at + k]
        share.all_ways += w.ahead[at + k]


@kernel
def _are_equal(a: Share, b: Share, same_part: bool) -> bool:
    """Whether two shares are proved equal. It is false if the numbers are too large to be sure."""
    if max(a.all_ways, b.all_ways) > _EXACT_COUNT:
        return False
    if same_part:
        # The denominators are the same.
        differences = 0
        for k in range(a.length):
            differences += a.mines[k] * b.size != b.mines[k] * a.size
        return differences == 0
    if a.all_ways * b.all_ways > _EXACT_PRODUCT:
        return False
    # Cross-multiply, and compare the coefficients of each power.
    for power in range(a.length + b.length - 1):
        gap = 0
        for i in range(max(0, power - b.length + 1), min(a.length, power + 1)):
            gap += a.mines[i] * b.ways[power - i] * b.size - b.mines[power - i] * a.ways[i] * a.size
        if gap:
            return False
    return True


@entry
def safest(f: Field, s: Sweep, w: Weights, t: Truth, ours: Share, theirs: Share, truly_safe: bool) -> int:
    """The index of the first of the safest unknown cells, or UNSETTLED. All of them go into ``listed``.

    With ``truly_safe``, only cells that hold no mine count. Nothing else looks at the layout ``t``.
    """
    state, mine, candidates = f.state, t.mine, 0
    for cell in range(f.size):
        f.listed[candidates] = cell
        candidates += (state[cell] == UNKNOWN) & ~(truly_safe & (mine[cell] != 0))
    least = inf
    for k in range(candidates):
        least = min(least, chance_mined(s, w, f.listed[k]))
    best, checked, f.n_listed = UNSETTLED, NO_BOX, 0
    for k in range(candidates):
        cell = f.listed[k]
        if chance_mined(s, w, cell) > least * (1 + _CLOSE):
            continue
        box, f.listed[f.n_listed] = s.box_of[cell], cell
        f.n_listed += 1
        if best == UNSETTLED:
            best, checked = cell, box
        elif box != s.box_of[best] and box != checked and w.log_layouts >= _LOG_FEW_LAYOUTS:
            checked, best_box = box, s.box_of[best]
            _find_share(s, w, best_box, ours)
            _find_share(s, w, box, theirs)
            same_part = box != NO_BOX and best_box != NO_BOX and s.box_part[box] == s.box_part[best_box]
            if not _are_equal(ours, theirs, same_part):
                return UNSETTLED
    return index_of(f, best) if candidates else UNSETTLED

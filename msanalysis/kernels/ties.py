"""The safest cell, with ties proved and not merely observed in floats."""

import numpy as np

from ..grid import Array
from .field import UNKNOWN, Field
from .jit import inner
from .sweep import PART, SIZE, Sweep
from .weigh import LOG_LAYOUTS, Weights, chances, end_of, forward

UNSETTLED = -1
# Far wider than the rounding error, and narrower than the gap between fractions out of 10^10 layouts.
_CLOSE = 1e-11
_FEW_LAYOUTS = 23.0
_EXACT_PRODUCT = 2.0**53


@inner
def _is_tie(s: Sweep, w: Weights, a: int, b: int) -> bool:
    """Whether two boxes with close floats provably have the same posterior.

    They do if each has one and the same share of its component's arrangements at every number of mines,
    or if their shares match number by number in components whose counts match.
    """
    if a < 0 or b < 0:
        return False
    (at_a, length_a), (at_b, length_b) = end_of(s, s.box[a, PART]), end_of(s, s.box[b, PART])
    forward(s, w.spare, s.box[a, PART], a)
    for k in range(length_a):
        w.up[k] = w.spare[at_a + k] * s.box[b, SIZE]
    forward(s, w.spare, s.box[b, PART], b)
    level, alike = True, length_a == length_b
    for i in range(length_a):
        for j in range(length_b):
            one = w.up[i] * w.forward[at_b + j]
            other = w.spare[at_b + j] * s.box[a, SIZE] * w.forward[at_a + i]
            same = one == other and one < _EXACT_PRODUCT
            level &= same
            if i == j:
                mined, count = w.spare[at_b + j] * s.box[a, SIZE], w.forward[at_b + j]
                alike &= w.up[i] == mined and w.forward[at_a + i] == count and 64 * count < _EXACT_PRODUCT
    return level or alike


@inner
def safest(f: Field, s: Sweep, w: Weights, barred: Array) -> int:
    """The first of the safest unknown cells that are not ``barred``, or UNSETTLED."""
    least = np.inf
    for cell in range(len(f.state)):
        if f.state[cell] == UNKNOWN and not barred[cell]:
            least = min(least, chances(s, w, cell)[0])
    best, checked = UNSETTLED, -2
    for cell in range(len(f.state)):
        if f.state[cell] != UNKNOWN or barred[cell] or chances(s, w, cell)[0] > least * (1 + _CLOSE):
            continue
        if best == UNSETTLED:
            best = cell
            if w.of[LOG_LAYOUTS] < _FEW_LAYOUTS:
                break
        elif s.box_of[cell] != s.box_of[best] and s.box_of[cell] != checked:
            checked = s.box_of[cell]
            if not _is_tie(s, w, np.int64(s.box_of[best]), np.int64(checked)):
                return UNSETTLED
    return best

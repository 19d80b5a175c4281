"""The safest cell, with ties proved and not merely observed in floats."""

import numpy as np

from ...model.grid import Array
from .field import UNKNOWN, Field
from .jit import inner, int64
from .sweep import PART, SIZE, Sweep
from .weigh import LOG_LAYOUTS, Weights, chances, end_of, forward

UNSETTLED = -1
# Far wider than the rounding error, and narrower than the gap between fractions out of 10^10 layouts.
_CLOSE = 1e-11
_FEW_LAYOUTS = 23.0
_EXACT_COUNT = 2.0**49
_EXACT_PRODUCT = 2.0**56


@inner
def _share(s: Sweep, w: Weights, box: int, out: Array) -> tuple[int, int, float]:
    """Write two polynomials in the number of mines: the box's mines, then its component's arrangements.

    Returns their length, the box's size and the sum of the second. A free cell is a component by itself.
    """
    if box < 0:
        out[0], out[1], out[2], out[3] = 0.0, 1.0, 1.0, 1.0
        return 2, 1, 2.0
    (at, length), whole = end_of(s, s.box[box, PART]), 0.0
    forward(s, w.spare, s.box[box, PART], box)
    for k in range(length):
        out[k], out[length + k] = w.spare[at + k], w.forward[at + k]
        whole += w.forward[at + k]
    return length, s.box[box, SIZE], whole


@inner
def _is_tie(s: Sweep, w: Weights, a: int, b: int) -> bool:
    """Whether two boxes provably have the same posterior: their shares are one rational function."""
    length_a, size_a, whole_a = _share(s, w, a, w.up)
    length_b, size_b, whole_b = _share(s, w, b, w.down)
    if max(whole_a, whole_b) > _EXACT_COUNT:
        return False
    same = a >= 0 and b >= 0 and s.box[a, PART] == s.box[b, PART]
    if not same and whole_a * whole_b > _EXACT_PRODUCT:
        return False
    for power in range(length_a if same else length_a + length_b - 1):
        gap = int64(w.up[power]) * size_b - int64(w.down[power]) * size_a if same else 0
        for i in range(max(0, power - length_b + 1), 0 if same else min(length_a, power + 1)):
            gap += int64(w.up[i]) * size_b * int64(w.down[length_b + power - i])
            gap -= int64(w.down[power - i]) * size_a * int64(w.up[length_a + i])
        if gap:
            return False
    return True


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
            if not _is_tie(s, w, int64(s.box_of[best]), int64(checked)):
                return UNSETTLED
    return best

"""Two-move look-ahead: what each number that a cell might show would leave the player with."""

from math import exp

from ...model.grid import Array
from .deduce import count
from .field import BITS, PENDING, UNKNOWN, Field, copy, decide, load, place, show
from .jit import inner, int64, kernel
from .sweep import HARD, OK, Sweep
from .weigh import LOG_LAYOUTS, Weights, chances

# Columns of the result: chances of surviving the next move too, and of having a safe one; numbers possible.
SURVIVAL, PROGRESS, NUMBERS = range(3)


@inner
def _next_safety(f: Field, s: Sweep, w: Weights) -> tuple[float, bool]:
    """How safe the next move is, the runner-up counting for a fifth; and whether it is certain."""
    best = second = 0.0
    for cell in range(len(f.state)):
        if f.state[cell] == UNKNOWN:
            clear = chances(s, w, cell)[1]
            best, second = max(best, clear), max(second, min(best, clear))
    if f.n[PENDING] > 1 or (f.n[PENDING] == 1 and best == 1) or second == 1:
        return 1.0, True
    if f.n[PENDING]:
        best, second = 1.0, best
    if best == 0:
        return 1.0, True
    return 0.8 * best + 0.2 * (second if second > 0 else best), best == 1


@kernel
def look_ahead(
    base: Field, f: Field, s: Sweep, w: Weights, codes: Array, total: int, cells: Array, out: Array
) -> int:
    load(base, codes, total)
    if count(base, s, w) != OK:
        return HARD
    layouts = w.of[LOG_LAYOUTS]
    for k in range(len(cells)):
        cell = place(base.n, cells[k])
        known = -int64(base.need[cell])
        for number in range(known, known + BITS[base.mask[cell]] + 1):
            copy(base, f)
            decide(f, cell, cell < 0)
            f.n[PENDING] = 0
            show(f, cell, number)
            status = count(f, s, w)
            if status == HARD:
                return HARD
            if status == OK:
                chance = exp(w.of[LOG_LAYOUTS] - layouts)
                safety, certain = _next_safety(f, s, w)
                out[k, SURVIVAL] += chance * safety
                out[k, PROGRESS] += chance * certain
                out[k, NUMBERS] += 1
    return OK

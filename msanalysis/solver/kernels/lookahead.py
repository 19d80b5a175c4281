"""Two-move look-ahead: what each number that a cell might show would leave the player with."""

from math import exp

from .deduce import count
from .field import BITS, OK, SAFE, TOO_WIDE, UNKNOWN, Field, cell_of, copy_field, decide, show
from .jit import entry, kernel
from .structs import Floats, Int32s, Struct, struct
from .sweep import Sweep
from .weigh import Weights, chance_clear


@struct
class Outlooks(Struct):
    n_cells: int
    cells: Int32s
    survival: Floats
    progress: Floats
    numbers: Int32s


@kernel
def _next_safety(f: Field, s: Sweep, w: Weights) -> tuple[float, bool]:
    """How safe the next move is, the runner-up counting for a fifth; and whether it is certain."""
    best = 1.0 if f.n_pending > 0 else 0.0
    second = 1.0 if f.n_pending > 1 else 0.0
    for cell in range(f.size):
        if f.state[cell] == UNKNOWN:
            clear = chance_clear(s, w, cell)
            best, second = max(best, clear), max(second, min(best, clear))
    if best == 0:
        return 1.0, True
    return 0.8 * best + 0.2 * (second if second > 0 else best), best == 1


@entry
def look_ahead(base: Field, f: Field, s: Sweep, w: Weights, out: Outlooks) -> int:
    if count(base, s, w) != OK:
        return TOO_WIDE
    layouts = w.log_layouts
    for k in range(out.n_cells):
        cell = cell_of(base, out.cells[k])
        known = -base.need[cell]
        for number in range(known, known + BITS[base.mask[cell]] + 1):
            copy_field(base, f)
            decide(f, cell, SAFE)
            f.n_pending = 0
            show(f, cell, number)
            status = count(f, s, w)
            if status == TOO_WIDE:
                return TOO_WIDE
            if status == OK:
                chance = exp(w.log_layouts - layouts)
                safety, certain = _next_safety(f, s, w)
                out.survival[k] += chance * safety
                out.progress[k] += chance * certain
                out.numbers[k] += 1
    return OK

"""Looking ahead from a guess: the position that each number would leave, as `features` describes it."""

from math import exp

from . import features
from .arrays import Floats, Int32s
from .deduce import count
from .features import FEATURES, SHOWS_LEAST
from .field import BITS, MINED, OK, SAFE, TOO_WIDE, UNKNOWN, Field, copy_field, decide, show
from .jit import entry, kernel
from .structs import Struct, struct
from .sweep import Sweep
from .weigh import Weights, chance_mined

find_early_guess = kernel(features.find_early_guess)
list_candidates = kernel(features.list_candidates)
describe_cell = kernel(features.describe_cell)
add_next_moves = kernel(features.add_next_moves)
add_fifty_fifties = kernel(features.add_fifty_fifties)

MOST_CANDIDATES = 64


@struct
class Outlook(Struct):
    now: Floats  # the position's map of P(mine); see `features`
    later: Floats  # the map of a position that may follow
    cells: Int32s
    promise: Floats
    rows: Floats  # FEATURES for each of the cells


def new_outlook(f: Field) -> Outlook:
    o = Outlook()
    o.allocate(f.size, "now", "later")
    o.now[:] = o.later[:] = 1.0
    o.allocate(MOST_CANDIDATES + 1, "cells", "promise")
    o.allocate(MOST_CANDIDATES * FEATURES, "rows")
    return o


@kernel
def _fill_map(f: Field, s: Sweep, w: Weights, mine: Floats) -> None:
    """Fill in the map that `features` reads. A safe cell with no number counts as open, unless pending."""
    for row in range(f.rows):
        first = (row + 2) * f.width + 2
        for cell in range(first, first + f.cols):
            known = f.state[cell]
            mine[cell] = (
                chance_mined(s, w, cell) if known == UNKNOWN else 1.0 if known == MINED else features.OPEN
            )
    for k in range(f.n_pending):
        mine[f.pending[k]] = 0.0


@entry
def survey(f: Field, s: Sweep, w: Weights, o: Outlook) -> int:
    """Count a loaded position, and fill in its map."""
    status = count(f, s, w)
    if status == OK:
        _fill_map(f, s, w, o.now)
    return status


@entry
def early_guess(f: Field, o: Outlook) -> int:
    return find_early_guess(o.now, f.width, f.size)


@entry
def shortlist(f: Field, o: Outlook, most: int) -> int:
    return list_candidates(o.now, f.width, f.size, most, o.cells, o.promise)


@entry
def look_ahead(
    base: Field, log_layouts: float, f: Field, s: Sweep, w: Weights, o: Outlook, k: int, enough: float
) -> int:
    """Fill in the features of ``cells[k]``, trying numbers until they cover ``enough`` of its safety."""
    cell, row, covered = o.cells[k], k * FEATURES, 0.0
    describe_cell(o.now, base.width, cell, o.rows, row)
    known = -base.need[cell]
    for number in range(known, known + BITS[base.mask[cell]] + 1):
        copy_field(base, f)
        if f.state[cell] == UNKNOWN:
            decide(f, cell, SAFE)
        f.n_pending = 0
        show(f, cell, number)
        status = count(f, s, w)
        if status == TOO_WIDE:
            return TOO_WIDE
        if status != OK:
            continue
        chance = exp(w.log_layouts - log_layouts) / (1 - o.now[cell])
        _fill_map(f, s, w, o.later)
        for j in range(base.n_pending):
            o.later[base.pending[j]] = features.OPEN if base.pending[j] == cell else 0.0
        is_last = covered + chance >= enough
        # The last number stands for the unlikely ones after it too.
        share = 1 - covered if is_last else chance
        if share > 0:
            add_next_moves(o.later, f.width, f.size, share, o.rows, row)
            add_fifty_fifties(o.later, f.width, f.size, share, o.rows, row)
        if covered == 0:
            o.rows[row + SHOWS_LEAST] = share
        covered += share
        if is_last:
            break
    return OK

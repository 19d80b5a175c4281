"""The compiled versions of `maps`, `candidates` and `outcomes`, and the counting that feeds them."""

from math import exp

from . import candidates, maps, outcomes
from .arrays import Floats, Int8s, Int32s
from .deduce import count
from .field import BITS, MINED, OK, SAFE, TOO_WIDE, UNKNOWN, Field, copy_field, decide, show
from .jit import entry, kernel, shared
from .outcomes import ABOVE_LEAST, CHANCE, COLUMNS, ENOUGH
from .structs import Struct, struct
from .sweep import Sweep
from .weigh import Weights, chance_mined

count_neighbours = shared(maps.count_neighbours)
find_early_guess = kernel(maps.find_early_guess)
list_candidates = shared(candidates.list_candidates)
describe_candidate = shared(candidates.describe_candidate)
add_uncertain_cells = shared(outcomes.add_uncertain_cells)
add_safe_cells = shared(outcomes.add_safe_cells)
add_fifty_fifties = shared(outcomes.add_fifty_fifties)


@struct
class Map(Struct):
    mine: Floats
    room: Int8s
    clues: Int8s


@struct
class Outlook(Struct):
    cells: Int32s  # the candidates
    glances: Floats  # a row for each of them
    seen: Int8s
    outcomes: Floats  # a row for each outcome of one guess


def new_map(f: Field) -> Map:
    m = Map()
    m.allocate(f.size, "mine", "room", "clues")
    m.mine[:] = 1.0
    return m


def new_outlook(f: Field) -> Outlook:
    o = Outlook()
    o.allocate(f.size, "cells")
    o.allocate(f.size * candidates.COLUMNS, "glances")
    o.allocate(candidates.FAR_KINDS, "seen")
    o.allocate(9 * COLUMNS, "outcomes")
    return o


@shared
def fill_map(f: Field, s: Sweep, w: Weights, m: Map) -> None:
    """Map a weighed position. A safe cell with no number counts as open, unless it is pending."""
    mine = m.mine
    for row in range(f.rows):
        first = (row + 2) * f.width + 2
        for cell in range(first, first + f.cols):
            known = f.state[cell]
            mine[cell] = (
                chance_mined(s, w, cell) if known == UNKNOWN else 1.0 if known == MINED else maps.OPENED
            )
    for k in range(f.n_pending):
        mine[f.pending[k]] = 0.0
    count_neighbours(mine, f.width, f.size, m.room, m.clues)


@entry
def survey(f: Field, s: Sweep, w: Weights, m: Map) -> int:
    """Count a loaded position, and map it."""
    status = count(f, s, w)
    if status == OK:
        fill_map(f, s, w, m)
    return status


@entry
def early_guess(f: Field, m: Map) -> int:
    return find_early_guess(m.mine, f.width, f.size)


@entry
def glance(f: Field, m: Map, o: Outlook) -> int:
    """Fill in ``cells`` and ``glances``. Returns how many there are."""
    found = list_candidates(m.mine, f.width, f.size, m.room, m.clues, o.seen, o.cells, o.glances)
    for k in range(found):
        describe_candidate(m.mine, f.width, m.room, m.clues, o.cells[k], o.glances, k * candidates.COLUMNS)
    return found


@entry
def describe(f: Field, m: Map, o: Outlook, number: int) -> None:
    """Fill in this row of ``outcomes`` from a map."""
    row = number * COLUMNS
    for k in range(row, row + COLUMNS):
        o.outcomes[k] = 0.0
    add_uncertain_cells(m.mine, f.width, f.size, m.room, m.clues, o.outcomes, row)
    add_safe_cells(m.mine, f.width, f.size, m.room, m.clues, o.outcomes, row)
    add_fifty_fifties(m.mine, f.width, f.size, m.room, m.clues, o.outcomes, row)


@entry
def look_ahead(
    base: Field, f: Field, s: Sweep, w: Weights, m: Map, o: Outlook, cell: int, log_safe_layouts: float
) -> int:
    """Fill in ``outcomes`` for a guess in ``base``. Returns how many there are, or 0 if one is too wide."""
    found, covered, known = 0, 0.0, -base.need[cell]
    for number in range(known, known + BITS[base.mask[cell]] + 1):
        copy_field(base, f)
        decide(f, cell, SAFE)
        f.n_pending = 0
        show(f, cell, number)
        status = survey(f, s, w, m)
        if status == TOO_WIDE:
            return 0
        if status != OK:
            continue
        describe(f, m, o, found)
        chance = exp(w.log_layouts - log_safe_layouts)
        is_last = covered + chance >= ENOUGH
        o.outcomes[found * COLUMNS + CHANCE] = 1 - covered if is_last else chance
        o.outcomes[found * COLUMNS + ABOVE_LEAST] = found
        found, covered = found + 1, covered + chance
        if is_last:
            break
    return found

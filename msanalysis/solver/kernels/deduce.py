"""Complete deduction, the cheapest rule first. Nothing here sees a layout: only what a player knows."""

from ...model.grades import MANY_CLUES, TWO_CLUES, WITH_TOTAL
from .field import IMPOSSIBLE, MINED, OK, PAUSED, SAFE, UNKNOWN, Field, apply_pair, apply_singles, decide
from .jit import entry, kernel, shared
from .sweep import NO_BOX, NO_CELL, Sweep, build, find_box_counts
from .total import weigh
from .weigh import Weights, chance_mined


@kernel
def _decide_by_counter(f: Field) -> bool:
    """Decide every unknown cell, if no mines are left or only mines are."""
    if not f.has_total or (f.mines_left != 0 and f.mines_left != f.unknowns):
        return False
    known = MINED if f.mines_left else SAFE
    for cell in range(f.size):
        if f.state[cell] == UNKNOWN:
            decide(f, cell, known)
    return True


@kernel
def _decide_box(f: Field, s: Sweep, box: int, known: int) -> None:
    cell = s.box_cell[box]
    while cell != NO_CELL:
        decide(f, cell, known)
        cell = s.next_in_box[cell]


@kernel
def decide_by_parts(f: Field, s: Sweep) -> bool:
    """Decide each box that is empty in all of its part's arrangements, or full in all."""
    find_box_counts(s)
    before = f.unknowns
    for box in range(s.n_boxes):
        if s.box_counts[box] == 1:
            _decide_box(f, s, box, SAFE)
        elif s.box_counts[box] == 1 << s.box_size[box]:
            _decide_box(f, s, box, MINED)
    return f.unknowns < before


@kernel
def decide_by_total(f: Field, s: Sweep, w: Weights) -> bool:
    before = f.unknowns
    for box in range(s.n_boxes):
        if w.mined[box] == 0 or w.clear[box] == 0:
            _decide_box(f, s, box, MINED if w.clear[box] == 0 else SAFE)
    if s.n_free and (w.free_mined == 0 or w.free_clear == 0):
        for cell in range(f.size):
            if f.state[cell] == UNKNOWN and s.box_of[cell] == NO_BOX:
                decide(f, cell, MINED if w.free_clear == 0 else SAFE)
    return f.unknowns < before


@kernel
def deduce(f: Field, s: Sweep, w: Weights, hardest: int) -> int:
    """Deduce until some cell is proved safe, or nothing more follows by steps up to ``hardest``.

    If cells stay unknown with none pending, and every step was allowed, ``s`` and ``w`` describe them.
    """
    while True:
        apply_singles(f)
        if f.broken:
            return IMPOSSIBLE
        if f.n_pending or f.unknowns == 0:
            return OK
        if _decide_by_counter(f):
            continue
        if hardest >= TWO_CLUES and apply_pair(f):
            f.grade = max(f.grade, TWO_CLUES)
            continue
        if hardest < MANY_CLUES:
            return OK
        if f.fuel <= 0:
            return PAUSED
        status = build(f, s)
        if status != OK:
            return status
        if decide_by_parts(f, s):
            f.grade = max(f.grade, MANY_CLUES)
            continue
        if hardest < WITH_TOTAL:
            return OK
        status = weigh(f, s, w)
        if status != OK or not decide_by_total(f, s, w):
            return status
        f.grade = WITH_TOTAL


@shared
def count(f: Field, s: Sweep, w: Weights) -> int:
    """Make the cheap deductions, then weigh all that is still unknown."""
    apply_singles(f)
    while not f.broken and apply_pair(f):
        apply_singles(f)
    if f.broken:
        return IMPOSSIBLE
    status = build(f, s)
    return weigh(f, s, w) if status == OK else status


@entry
def write_chances(f: Field, s: Sweep, w: Weights) -> None:
    """Fill ``chances`` with each cell's P(mine), for a weighed position."""
    state, chances, cols = f.state, f.chances, f.cols
    for row in range(f.rows):
        first = (row + 2) * f.width + 2
        for col in range(cols):
            known = state[first + col]
            chances[row * cols + col] = (
                chance_mined(s, w, first + col) if known == UNKNOWN else known == MINED
            )


@entry
def posteriors(f: Field, s: Sweep, w: Weights) -> int:
    """Weigh a loaded position, and `write_chances`."""
    status = count(f, s, w)
    if status == OK:
        write_chances(f, s, w)
    return status

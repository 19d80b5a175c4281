"""Complete deduction, cheapest rule first. Nothing here sees a layout: only what a player knows."""

import numpy as np

from ...model.grid import Array
from .field import (
    BROKEN,
    COLS,
    GRADE,
    HAS_TOTAL,
    LEFT,
    MINED,
    PENDING,
    ROWS,
    UNKNOWN,
    UNKNOWNS,
    WIDTH,
    Field,
    apply_pair,
    apply_singles,
    decide,
    load,
)
from .jit import inner, kernel
from .sweep import BOXES, CELL, IMPOSSIBLE, OK, SEEN, SIZE, Sweep, build, find_seen
from .weigh import Weights, chances, weigh

# The scale of difficulty.
ONE_CLUE, TWO_CLUES, MANY_CLUES, WITH_TOTAL = 1, 2, 3, 4


@inner
def _decide_by_counter(f: Field) -> bool:
    """With no mines left, or only mines, the total is a clue like any other."""
    if not f.n[HAS_TOTAL] or f.n[UNKNOWNS] == 0 or (f.n[LEFT] != 0 and f.n[LEFT] != f.n[UNKNOWNS]):
        return False
    mined = f.n[LEFT] > 0
    for cell in range(len(f.state)):
        if f.state[cell] == UNKNOWN:
            decide(f, cell, mined)
    return True


@inner
def _decide_by_components(f: Field, s: Sweep) -> bool:
    find_seen(s)
    before = f.n[UNKNOWNS]
    for box in range(s.n[BOXES]):
        seen, cell = s.box[box, SEEN], s.box[box, CELL]
        while cell and (seen == 1 or seen == 1 << s.box[box, SIZE]):
            decide(f, cell, seen > 1)
            cell = s.next_in_box[cell]
    return f.n[UNKNOWNS] < before


@inner
def _decide_by_total(f: Field, s: Sweep, w: Weights) -> bool:
    before = f.n[UNKNOWNS]
    for cell in range(len(f.state)):
        if f.state[cell] == UNKNOWN:
            mined, clear = chances(s, w, cell)
            if mined == 0 or clear == 0:
                decide(f, cell, clear == 0)
    return f.n[UNKNOWNS] < before


@kernel
def deduce(f: Field, s: Sweep, w: Weights, hardest: int) -> int:
    """Deduce until some cell is pending, or nothing more follows by steps up to ``hardest``.

    If cells stay unknown with none pending, and every step was allowed, ``s`` and ``w`` describe them.
    """
    while True:
        apply_singles(f)
        if f.n[BROKEN]:
            return IMPOSSIBLE
        if f.n[PENDING] or f.n[UNKNOWNS] == 0:
            return OK
        if _decide_by_counter(f):
            continue
        if hardest >= TWO_CLUES and apply_pair(f):
            f.n[GRADE] = max(f.n[GRADE], TWO_CLUES)
            continue
        if hardest < MANY_CLUES:
            return OK
        status = build(f, s)
        if status != OK:
            return status
        if _decide_by_components(f, s):
            f.n[GRADE] = max(f.n[GRADE], MANY_CLUES)
            continue
        if hardest < WITH_TOTAL:
            return OK
        status = weigh(f, s, w)
        if status != OK or not _decide_by_total(f, s, w):
            return status
        f.n[GRADE] = WITH_TOTAL


@inner
def count(f: Field, s: Sweep, w: Weights) -> int:
    """Make the cheap deductions, then weigh all that is still unknown."""
    apply_singles(f)
    while not f.n[BROKEN] and apply_pair(f):
        apply_singles(f)
    if f.n[BROKEN]:
        return IMPOSSIBLE
    status = build(f, s)
    return weigh(f, s, w) if status == OK else status


@kernel
def posteriors(f: Field, s: Sweep, w: Weights, codes: Array, total: int, out: Array) -> int:
    load(f, codes, total)
    status = count(f, s, w)
    for row in range(f.n[ROWS] if status == OK else 0):
        for col in range(f.n[COLS]):
            cell = (row + 2) * f.n[WIDTH] + col + 2
            out[row, col] = (
                chances(s, w, cell)[0] if f.state[cell] == UNKNOWN else np.float64(f.state[cell] == MINED)
            )
    return status

"""Making layouts that logic clears: by dealing until one is, or by repairing one that is not."""

from typing import NamedTuple

import numpy as np

from ...model.grid import Array
from .deal import below, deal
from .field import COLS, GRADE, LEFT, MINED, OPEN, ROWS, UNKNOWN, UNKNOWNS, WIDTH, Field
from .jit import inner, kernel
from .referee import Truth, advance, begin
from .sweep import OK, Sweep
from .weigh import Weights

# Entries of Order.n.
START, MINES, HARDEST, SPARED, SITES, FAR = range(6)


class Order(NamedTuple):
    """Deal MINES on the cells that are not ``barred``, so that logic decides all but SPARED cells."""

    rng: Array
    barred: Array
    layout: Array
    trial: Array
    sites: Array  # cells where a change might let logic go on
    far: Array  # unknown cells that no clue touches
    n: Array


def new_order(barred: Array, start: int, mines: int, hardest: int) -> Order:
    layout, trial = np.zeros((2, len(barred)), np.uint8)
    sites, far = np.zeros((2, len(barred)), np.int64)
    n = np.array([start, mines, hardest, 0, 0, 0], np.int64)
    return Order(np.zeros(1, np.uint64), barred, layout, trial, sites, far, n)


@kernel
def deal_until(f: Field, s: Sweep, w: Weights, t: Truth, o: Order, grade: int, tries: int) -> bool:
    """Deal until a layout is no-guess at this grade (0 for any), or is too hard to tell."""
    for _ in range(tries):
        deal(o.rng, o.barred, o.n[MINES], o.layout)
        begin(f, t, o.layout, o.n[START])
        if advance(f, s, w, t, o.n[HARDEST]) != OK:
            return True
        if f.n[UNKNOWNS] == f.n[LEFT] and grade in (0, f.n[GRADE]):
            return True
    return False


@inner
def _survey(f: Field, o: Order) -> None:
    """List the edge of the unknown: its cells beside a clue, and the known mines that wall it in."""
    o.n[SITES] = o.n[FAR] = 0
    for row in range(f.n[ROWS]):
        for col in range(f.n[COLS]):
            index, cell = row * f.n[COLS] + col, (row + 2) * f.n[WIDTH] + col + 2
            if o.barred[index] or f.state[cell] == OPEN or (f.state[cell] == MINED and not f.mask[cell]):
                continue
            seen = False
            for k in range(8):
                seen |= f.state[cell + f.steps[k]] == OPEN
            if seen:
                o.sites[o.n[SITES]] = index
                o.n[SITES] += 1
            elif f.state[cell] == UNKNOWN:
                o.far[o.n[FAR]] = index
                o.n[FAR] += 1


@inner
def _swap(o: Order) -> None:
    """Move a mine between a site and, if one can be found, a far cell; otherwise any cell."""
    size = len(o.trial)
    site = o.sites[below(o.rng, o.n[SITES])] if o.n[SITES] and below(o.rng, 16) else below(o.rng, size)
    for attempt in range(0 if o.barred[site] else 200):
        other = o.far[below(o.rng, o.n[FAR])] if attempt < min(o.n[FAR], 20) else below(o.rng, size)
        if not o.barred[other] and o.trial[other] != o.trial[site]:
            o.trial[site], o.trial[other] = o.trial[other], o.trial[site]
            return


@kernel
def repair(f: Field, s: Sweep, w: Weights, t: Truth, o: Order, tries: int) -> int:
    """Move mines where logic gives out, keeping each change that leaves no more cells unknown.

    Every trial is replayed from the start, so a change cannot spoil an earlier deduction unseen.
    Returns how many cells too many are still unknown.
    """
    best = len(o.layout) + 1
    o.n[SITES] = o.n[FAR] = 0
    for attempt in range(tries):
        for cell in range(len(o.layout)):
            o.trial[cell] = o.layout[cell]
        for _ in range(1 + below(o.rng, 1 + o.n[SITES] // 24) if attempt else 0):
            _swap(o)
        begin(f, t, o.trial, o.n[START])
        if advance(f, s, w, t, o.n[HARDEST]) == OK and 0 <= f.n[UNKNOWNS] - o.n[SPARED] <= best:
            best = f.n[UNKNOWNS] - o.n[SPARED]
            for cell in range(len(o.layout)):
                o.layout[cell] = o.trial[cell]
            if best == 0:
                break
            _survey(f, o)
    return best

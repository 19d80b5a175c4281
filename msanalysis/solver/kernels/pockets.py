"""From factors to pockets: the compiled version of the second half of `guesses.pockets`.

A factor's *closure* is the smallest set of factors around it that no cell outside can resolve. A closure is
a pocket if it is also the closure of each of its factors.
"""

from .arrays import Int8s, Int32s
from .factors import LARGEST, RULED_OUT, Factors, find_factors
from .field import OK, OPEN, TOO_WIDE, UNKNOWN, Field, are_neighbours, index_of
from .jit import entry, kernel, popcount, shared
from .referee import Truth
from .structs import Struct, struct
from .sweep import NO_CELL, Sweep
from .weigh import Weights

_TOO_LARGE = LARGEST + 1


@struct
class Pockets(Struct):
    # The set being tried. Bit k of an arrangement, or of a mask, stands for ``cells[k]``.
    cells: Int32s  # in reading order
    n_cells: int
    clue_masks: Int32s
    arrangements: Int32s
    n_arrangements: int

    closure_size: Int8s  # for a label; 0 until it is known
    is_reported: Int8s  # for a label

    # For each pocket: the guess, its numbers of cells and of arrangements, the cells' indices, and the
    # arrangements.
    guess: int
    report: Int32s
    report_length: int
    report_capacity: int


def new_pockets(f: Field) -> Pockets:
    q = Pockets(report_capacity=100_000 + 2 * f.size)
    q.allocate(LARGEST, "cells")
    q.allocate(8 * LARGEST, "clue_masks")
    q.allocate(1 << 14, "arrangements")  # more than C(16, 8)
    q.allocate(f.size, "closure_size", "is_reported")
    q.allocate(q.report_capacity, "report")
    return q


@kernel
def _seen_by(f: Field, q: Pockets, watcher: int) -> int:
    """The mask of the cells around a watcher; 0 if the watcher is itself in the set."""
    mask = 0
    for k in range(q.n_cells):
        if q.cells[k] == watcher:
            return 0
        mask |= are_neighbours(f, q.cells[k], watcher) << k
    return mask


@kernel
def _next_with_as_many_bits(bits: int) -> int:
    """The next larger integer with as many bits set, by Gosper's hack."""
    lowest = bits & -bits
    carried = bits + lowest
    return carried | (((carried ^ bits) >> 2) // lowest)


@kernel
def _list_arrangements(f: Field, t: Truth, q: Pockets) -> None:
    """List the set's arrangements. Each gives every clue, and the total, as many mines as the true one."""
    true = clues = 0
    for k in range(q.n_cells):
        true |= t.mine[q.cells[k]] << k
        for j in range(8):
            clue = q.cells[k] + f.steps[j]
            if f.state[clue] == OPEN:
                mask = _seen_by(f, q, clue)
                if mask & -mask == 1 << k:  # so that each clue is listed once, at its first cell
                    q.clue_masks[clues] = mask
                    clues += 1
    q.n_arrangements = 0
    trial = (1 << popcount(true)) - 1
    while 0 < trial < 1 << q.n_cells:
        met = 0
        while met < clues and popcount(trial & q.clue_masks[met]) == popcount(true & q.clue_masks[met]):
            met += 1
        if met == clues:
            q.arrangements[q.n_arrangements] = trial
            q.n_arrangements += 1
        trial = _next_with_as_many_bits(trial)


@kernel
def _find_onlooker(f: Field, q: Pockets) -> int:
    """An unknown cell outside the set whose number would tell its arrangements apart, or NO_CELL."""
    for k in range(q.n_cells):
        for j in range(8):
            watcher = q.cells[k] + f.steps[j]
            if f.state[watcher] == UNKNOWN:
                mask = _seen_by(f, q, watcher)
                for i in range(1, q.n_arrangements):
                    if popcount(q.arrangements[i] & mask) != popcount(q.arrangements[0] & mask):
                        return watcher
    return NO_CELL


@kernel
def _add_factor(f: Field, p: Factors, q: Pockets, label: int) -> bool:
    """Put a factor's cells into the set. False if that makes it too large."""
    f.fuel -= p.n_members
    for k in range(p.n_members):
        cell = p.members[k]
        if p.label[cell] == label:
            if q.n_cells == LARGEST:
                return False
            at = q.n_cells
            while at and q.cells[at - 1] > cell:
                q.cells[at] = q.cells[at - 1]
                at -= 1
            q.cells[at] = cell
            q.n_cells += 1
    return True


@kernel
def _close(f: Field, t: Truth, p: Factors, q: Pockets, label: int) -> int:
    """Make the set a factor's closure, by taking in each onlooker's factor. Returns its size."""
    q.n_cells = 0
    while label != RULED_OUT and _add_factor(f, p, q, label):
        _list_arrangements(f, t, q)
        watcher = _find_onlooker(f, q)
        if watcher == NO_CELL:
            return q.n_cells
        label = p.label[watcher]
    return _TOO_LARGE


@kernel
def _report_if_minimal(f: Field, p: Factors, q: Pockets) -> bool:
    """Report the set, unless one of its factors has a smaller closure. False if the report is full."""
    for k in range(q.n_cells):
        if q.closure_size[p.label[q.cells[k]]] != q.n_cells:
            return True
    at = q.report_length
    q.report_length += 3 + q.n_cells + q.n_arrangements
    if q.report_length > q.report_capacity:
        return False
    q.report[at], q.report[at + 1], q.report[at + 2] = q.guess, q.n_cells, q.n_arrangements
    for k in range(q.n_cells):
        q.report[at + 3 + k] = index_of(f, q.cells[k])
        q.is_reported[p.label[q.cells[k]]] = True
    for k in range(q.n_arrangements):
        q.report[at + 3 + q.n_cells + k] = q.arrangements[k]
    return True


@shared
def add_pockets(f: Field, s: Sweep, w: Weights, t: Truth, p: Factors, q: Pockets) -> int:
    """Add the pockets at a forced guess to the report. Answers TOO_WIDE if the fuel runs out."""
    if find_factors(f, s, w, p) != OK:
        return TOO_WIDE
    for k in range(p.n_members):
        q.closure_size[p.label[p.members[k]]] = q.is_reported[p.label[p.members[k]]] = 0
    for k in range(p.n_members):
        label = p.label[p.members[k]]
        if q.closure_size[label] == 0:
            q.closure_size[label] = _close(f, t, p, q, label)
            if f.fuel <= 0:
                return TOO_WIDE
    for k in range(p.n_members):
        label = p.label[p.members[k]]
        if q.closure_size[label] <= LARGEST and not q.is_reported[label]:
            _close(f, t, p, q, label)
            if not _report_if_minimal(f, p, q):
                return TOO_WIDE
    return OK


@entry
def find_pockets(f: Field, s: Sweep, w: Weights, t: Truth, p: Factors, q: Pockets, fuel: int) -> int:
    """Report afresh the pockets at the forced guess that `advance` has reached."""
    f.fuel, q.report_length = fuel, 0
    return add_pockets(f, s, w, t, p, q)

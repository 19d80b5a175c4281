"""The compiled twin of the first half of `guesses.pockets`: small independent groups of cells.

Covariances are taken over each component's feasible arrangements, in whole numbers.
"""

from typing import NamedTuple

import numpy as np

from ...model.grid import Array
from .field import BITS, OPEN, UNKNOWN, Field, popcount
from .jit import inner, int64
from .sweep import CELL, END, FIRST_BOX, FREE, HARD, LOW, OK, PART, PARTS, SIZE, Sweep
from .weigh import FREE_MINED, FREE_VARIES, Weights, backward, end_of, forward

LARGEST = 16
# With this many free cells, they can make up for any change in a group's number of mines.
_PLENTY = 2 * LARGEST
_EXACT_SUMS = 2.0**46
_EXACT_PRODUCTS = 2.0**23
_MOST_LOOSE = 12


class Factors(NamedTuple):
    group: Array  # for a cell: 0 if it is in no pocket, -1 if it may be, else a cell that names its factor
    stack: Array
    first: Array  # for a box: its mines summed over the arrangements
    second: Array  # the same, weighted by the mines of the marked box
    unused: Array
    means: Array  # for a group whose number of mines varies: the mean of that number
    boxes: Array
    cells: Array  # of the pocket being tried
    sizes: Array  # for a factor: the size of the smallest closed set around it
    sums: Array
    arrangements: Array


def new_factors(f: Field) -> Factors:
    size = len(f.state)
    group, stack, boxes, cells, sizes = np.zeros((5, size), np.int64)
    sums, arrangements = np.zeros(9 * LARGEST, np.int64), np.zeros(1 << 14, np.int64)
    first, second, unused, means = np.zeros((4, size))
    return Factors(group, stack, first, second, unused, means, boxes, cells, sizes, sums, arrangements)


@inner
def _peel(f: Field, s: Sweep, p: Factors) -> int:
    """Rule out a cell if an undecided cell that is ruled out sees it alone. Returns how many remain."""
    height = remaining = 0
    for cell in range(len(f.state)):
        unknown = f.state[cell] == UNKNOWN
        p.group[cell] = -1 if unknown and (s.box_of[cell] >= 0 or s.n[FREE] <= LARGEST) else 0
        if p.group[cell]:
            p.stack[height], height = cell, height + 1
    changed = True
    while changed:
        changed, remaining = False, 0
        for k in range(height):
            cell = p.stack[k]
            if p.group[cell] and _seen_alone(f, p, cell):
                changed, p.group[cell] = True, 0
                mate = s.box[s.box_of[cell], CELL] if s.box_of[cell] >= 0 else 0
                while mate:
                    p.group[mate], mate = 0, s.next_in_box[mate]
            remaining += p.group[cell] != 0
    return remaining


@inner
def _seen_alone(f: Field, p: Factors, cell: int) -> bool:
    for k in range(8):
        watcher, seen = cell + f.steps[k], 0
        if p.group[watcher] == 0 and f.state[watcher] in (UNKNOWN, OPEN) and BITS[f.mask[watcher]]:
            for j in range(8):
                seen += p.group[watcher + f.steps[j]] != 0
            if seen == 1:
                return True
    return False


@inner
def _label(s: Sweep, p: Factors, boxes: int, name: int) -> None:
    for k in range(boxes):
        cell = s.box[p.boxes[k], CELL]
        while cell:
            p.group[cell], cell = name, s.next_in_box[cell]


@inner
def _moments(s: Sweep, w: Weights, part: int) -> tuple[int, int, int]:
    """The sums of 1, k and k squared over feasible arrangements, where k is their number of mines."""
    at, length = end_of(s, part)
    whole = first = second = 0
    for k in range(length):
        ways, mines = int64(w.forward[at + k] * w.backward[at + k]), s.node[s.part[part, END], LOW] + k
        whole, first, second = whole + ways, first + ways * mines, second + ways * mines * mines
    return whole, first, second


@inner
def _grow(s: Sweep, w: Weights, p: Factors, seed: int, whole: int) -> tuple[int, bool, int]:
    """Close a box under covariance. Returns the boxes, whether all may be in a pocket, and the variance.

    Products may wrap around. A difference that is not zero modulo 2^64 is still not zero.
    """
    part, boxes, done, cells, variance = s.box[seed, PART], 1, 0, s.box[seed, SIZE], 0
    p.boxes[0] = seed
    while done < boxes:
        box, done = p.boxes[done], done + 1
        forward(s, w.forward, part, box)
        backward(s, w, part, box, p.second, p.unused)
        for other in range(s.part[part, FIRST_BOX], s.part[part + 1, FIRST_BOX]):
            covariance = whole * int64(p.second[other]) - int64(p.first[box]) * int64(p.first[other])
            variance += covariance
            known = covariance == 0
            for k in range(boxes):
                known |= p.boxes[k] == other
            if not known:
                p.boxes[boxes], boxes, cells = other, boxes + 1, cells + s.box[other, SIZE]
                if cells > LARGEST or p.group[s.box[other, CELL]] == 0:
                    return boxes, False, 0
    return boxes, True, variance


@inner
def _may_split(p: Factors, groups: int, elsewhere: bool) -> bool:
    """Whether some loose groups might make a constant sum apart from the rest. Its mean would be whole."""
    if groups > _MOST_LOOSE:
        return True
    for subset in range(3, 1 << groups if elsewhere else (1 << groups) - 1):
        mean, members = 0.0, popcount(subset)
        for k in range(groups):
            mean += p.means[k] * (subset >> k & 1)
        if members >= 2 and (elsewhere or groups - members >= 2) and abs(mean - round(mean)) < 1e-9:
            return True
    return False


@inner
def find_factors(f: Field, s: Sweep, w: Weights, p: Factors) -> tuple[int, bool]:
    """Name the factors in ``group``, and say if any cell was in question. It spends the weights' passes."""
    if _peel(f, s, p) == 0:
        return OK, False
    # Groups whose number of mines varies are tied together by the total, under the one name ``loose``.
    loose, loose_groups, loose_elsewhere = len(f.state) - 1, 0, False
    for part in range(s.n[PARTS]):
        at, length = end_of(s, part)
        size, feasible, asked = 0.0, 0, False
        for k in range(at, at + length):
            w.backward[k] = w.backward[k] > 0 and w.forward[k] > 0
            size, feasible = size + w.backward[k] * w.forward[k], feasible + int64(w.backward[k])
        for box in range(s.part[part, FIRST_BOX], s.part[part + 1, FIRST_BOX]):
            asked |= p.group[s.box[box, CELL]] != 0
        if not asked:
            loose_elsewhere |= feasible > 1
            continue
        if size > _EXACT_SUMS:
            return HARD, True
        whole, first, second = _moments(s, w, part)
        unexplained = whole * second - first * first
        backward(s, w, part, int64(-1), p.first, p.unused)
        for box in range(s.part[part, FIRST_BOX], s.part[part + 1, FIRST_BOX]):
            if p.group[s.box[box, CELL]] != -1:
                continue
            boxes, possible, variance = _grow(s, w, p, box, whole)
            if not possible or (variance != 0 and s.n[FREE] >= _PLENTY):
                _label(s, p, boxes, int64(0))
                continue
            if size > _EXACT_PRODUCTS:
                return HARD, True
            _label(s, p, boxes, loose if variance else s.box[box, CELL])
            p.means[loose_groups] = 0.0
            for k in range(boxes):
                p.means[loose_groups] += w.mined[p.boxes[k]] * s.box[p.boxes[k], SIZE]
            loose_groups, unexplained = loose_groups + (variance != 0), unexplained - variance
        loose_elsewhere |= unexplained != 0 or (feasible > 1 and size > _EXACT_PRODUCTS)

    free, free_name = 0, loose if w.of[FREE_VARIES] else len(f.state) - 2
    for cell in range(len(f.state)):
        free += p.group[cell] == -1
    if free < s.n[FREE]:
        free_name, loose_elsewhere = 0, loose_elsewhere or w.of[FREE_VARIES] > 0
    p.means[loose_groups] = free * w.of[FREE_MINED]
    loose_groups += free > 0 and free_name == loose
    if _may_split(p, loose_groups, loose_elsewhere):
        return HARD, True
    for cell in range(len(f.state)):
        name = free_name if p.group[cell] == -1 else p.group[cell]
        p.group[cell] = 0 if name == loose and loose_elsewhere else name
    return OK, True

"""Float posteriors from a sweep, the mine total included.

Within a component the floats are plain counts. Across components they are rescaled, and tilted so that
the likely numbers of mines are the large ones. A positive number is never let fall below TINY, so a
weight is zero only where no layout exists, and deductions from these floats are exact.
"""

from math import comb, exp, lgamma, log
from typing import NamedTuple

import numpy as np

from ...model.grid import Array
from .field import HAS_TOTAL, LEFT, Field
from .jit import inner, int64
from .sweep import (
    AT,
    END,
    FIRST_BOX,
    FIRST_EDGE,
    FIRST_NODE,
    FREE,
    FROM,
    HARD,
    HIGH,
    IMPOSSIBLE,
    LOW,
    MINES,
    NODES,
    OK,
    PARTS,
    SIZE,
    TO,
    Sweep,
)

TINY = 1e-140
WAYS = np.array([[comb(n, k) for k in range(9)] for n in range(9)], np.float64)
# Entries of Weights.of.
LOG_LAYOUTS, FREE_MINED, FREE_CLEAR, FREE_VARIES = range(4)


class Weights(NamedTuple):
    forward: Array  # for a node and a number of mines: the ways to get there
    backward: Array  # and the weight of going on from there
    spare: Array
    mined: Array  # for a box: P(mine) of each of its cells
    clear: Array  # and P(safe), summed apart so that its zero is exact too
    up: Array  # the tree that multiplies the components
    down: Array
    span: Array  # for a node of that tree: its first place, its length, and its component
    of: Array


def new_weights(f: Field, s: Sweep) -> Weights:
    size = len(f.state)
    ahead, back, spare = np.empty((3, 12 * len(s.node)))
    (mined, clear), (up, down) = np.zeros((2, size)), np.empty((2, 40 * size))
    return Weights(ahead, back, spare, mined, clear, up, down, np.zeros((2 * size, 3), np.int64), np.zeros(4))


@inner
def _nodes_of(s: Sweep, part: int) -> tuple[int, int]:
    return s.box[s.part[part, FIRST_BOX], FIRST_NODE] - 1, s.part[part, END]


@inner
def end_of(s: Sweep, part: int) -> tuple[int, int]:
    """Where a component's counts lie, and how many there are."""
    end = s.part[part, END]
    return s.node[end, AT], s.node[end, HIGH] - s.node[end, LOW] + 1


@inner
def _ends(s: Sweep, edge: int) -> tuple[int, int, int]:
    """Where an edge reads, where it writes, and how many values it carries."""
    source, target = s.edge[edge, FROM], s.edge[edge, TO]
    shift = s.node[source, LOW] + s.edge[edge, MINES] - s.node[target, LOW]
    return s.node[source, AT], s.node[target, AT] + shift, s.node[source, HIGH] - s.node[source, LOW] + 1


@inner
def forward(s: Sweep, values: Array, part: int, marked: int) -> None:
    """Count a component's arrangements; each as often as it has mines in box ``marked``, if that is one."""
    first, (at, length) = _nodes_of(s, part)[0], end_of(s, part)
    for k in range(s.node[first, AT], at + length):
        values[k] = 0.0
    values[s.node[first, AT]] = 1.0
    for box in range(s.part[part, FIRST_BOX], s.part[part + 1, FIRST_BOX]):
        for edge in range(s.box[box, FIRST_EDGE], s.box[box + 1, FIRST_EDGE]):
            mines = s.edge[edge, MINES]
            ways = WAYS[s.box[box, SIZE], mines] * (mines if box == marked else 1)
            source, target, length = _ends(s, edge)
            for k in range(length):
                values[target + k] += ways * values[source + k]


@inner
def backward(s: Sweep, w: Weights, part: int, marked: int, mined: Array, clear: Array) -> None:
    """From the weights at a component's end, sum each box's mines and its safe cells."""
    for k in range(s.node[_nodes_of(s, part)[0], AT], end_of(s, part)[0]):
        w.backward[k] = 0.0
    for box in range(s.part[part + 1, FIRST_BOX] - 1, s.part[part, FIRST_BOX] - 1, -1):
        size, with_mine, without = s.box[box, SIZE], 0.0, 0.0
        for edge in range(s.box[box, FIRST_EDGE], s.box[box + 1, FIRST_EDGE]):
            mines, through = s.edge[edge, MINES], 0.0
            ways = WAYS[size, mines] * (mines if box == marked else 1)
            source, target, length = _ends(s, edge)
            for k in range(length):
                onward = ways * w.backward[target + k]
                w.backward[source + k] += onward
                through += onward * w.forward[source + k]
            with_mine += through * mines
            without += through * (size - mines)
        mined[box], clear[box] = with_mine, without


@inner
def _normalise(values: Array, at: int, length: int, tilt: float) -> float:
    """Multiply value k by exp(k tilt), scale the greatest to 1, and return the log of that scale."""
    top = -np.inf
    if tilt == 0.0:
        for k in range(at, at + length):
            top = max(top, values[k])
        for k in range(at, at + length):
            values[k] = max(values[k] / top, TINY) if values[k] > 0 else 0.0
        return log(top)
    for k in range(length):
        if values[at + k] > 0:
            top = max(top, log(values[at + k]) + k * tilt)
    for k in range(length):
        if values[at + k] > 0:
            values[at + k] = max(exp(log(values[at + k]) + k * tilt - top), TINY)
    return top


@inner
def _absorb(w: Weights, above: int, node: int, other: int) -> None:
    at, length, source = w.span[node, 0], w.span[node, 1], w.span[above, 0]
    for k in range(length):
        w.down[at + k] = 0.0
    for j in range(w.span[other, 1]):
        count, out, weights = w.up[w.span[other, 0] + j], w.down[at:], w.down[source + j :]
        for k in range(length):
            out[k] += count * weights[k]
    _normalise(w.down, at, length, 0.0)


@inner
def _multiply_up(w: Weights, leaves: int, at: int) -> float:
    """Node leaves + j is the product of nodes 2j and 2j + 1. Returns the log of the scale taken out."""
    scale = 0.0
    for j in range(leaves - 1):
        a, b, length = 2 * j, 2 * j + 1, w.span[2 * j, 1] + w.span[2 * j + 1, 1] - 1
        w.span[leaves + j, 0], w.span[leaves + j, 1] = at, length
        for k in range(length):
            w.up[at + k] = 0.0
        for i in range(w.span[a, 1]):
            count, out, others = w.up[w.span[a, 0] + i], w.up[at + i :], w.up[w.span[b, 0] :]
            for k in range(w.span[b, 1]):
                out[k] += count * others[k]
        scale += _normalise(w.up, at, length, 0.0)
        at += length
    return scale


@inner
def _weigh_free(w: Weights, root: int, free: int, left: int, tilt: float) -> float:
    """Give the root the weights C(free, left - k), untilted. Returns the tilted total's log, or -inf."""
    at, length = w.span[root, 0], w.span[root, 1]
    first, last = max(0, left - free), min(length - 1, left)
    if first > last:
        return -np.inf
    level = lgamma(free + 1.0) - lgamma(left - first + 1.0) - lgamma(free - left + first + 1.0) - first * tilt
    relative = top = 0.0
    for k in range(first, last + 1):
        w.down[at + k], top = relative, max(top, relative)
        if k < last:
            relative += log((left - k) / (free - left + k + 1)) - tilt
    whole = mined = clear = 0.0
    terms = 0
    for k in range(length):
        w.down[at + k] = max(exp(w.down[at + k] - top), TINY) if first <= k <= last else 0.0
        term = w.down[at + k] * w.up[at + k]
        whole, mined, clear = whole + term, mined + term * (left - k), clear + term * (free - left + k)
        terms += term > 0
    if whole == 0:
        return -np.inf
    w.of[FREE_MINED], w.of[FREE_CLEAR] = mined / whole / max(free, 1), clear / whole / max(free, 1)
    w.of[FREE_VARIES] = terms > 1
    return log(whole) + level + top if whole > 1e-100 else np.nan


@inner
def _tie(f: Field, s: Sweep, w: Weights) -> int:
    """Weigh the end of each component by the ways to finish the rest of the board."""
    leaves, at, left, spread, scale = 0, 0, f.n[LEFT], 0, 0.0
    for part in range(s.n[PARTS]):
        start, length = end_of(s, part)
        left -= s.node[s.part[part, END], LOW]
        whole = 0.0
        for k in range(start, start + length):
            w.backward[k], whole = 1.0, whole + w.forward[k]
        if not whole < 1e250:
            return HARD
        if length == 1 or not f.n[HAS_TOTAL]:
            scale += log(whole)
            continue
        w.span[leaves, 0], w.span[leaves, 1], w.span[leaves, 2] = at, length, part
        for k in range(length):
            w.up[at + k] = w.forward[start + k]
        leaves, at, spread = leaves + 1, at + length, spread + length - 1
    free = s.n[FREE]
    if not f.n[HAS_TOTAL]:
        w.of[LOG_LAYOUTS], w.of[FREE_MINED], w.of[FREE_CLEAR] = scale + free * log(2.0), 0.5, 0.5
        return OK

    # The odds of a mine, were the mines that are left spread evenly.
    tilt = log((max(left, 0) + 0.5) / (max(free + spread - left, 0) + 0.5)) if spread > 30 else 0.0
    for leaf in range(leaves):
        scale += _normalise(w.up, w.span[leaf, 0], w.span[leaf, 1], tilt)
    if leaves == 0:
        w.span[0, 0], w.span[0, 1], w.up[0] = 0, 1, 1.0
    scale += _multiply_up(w, leaves, at)
    w.of[LOG_LAYOUTS] = scale + _weigh_free(w, max(2 * leaves - 2, 0), free, left, tilt)
    if not w.of[LOG_LAYOUTS] > -np.inf:
        return IMPOSSIBLE if w.of[LOG_LAYOUTS] == -np.inf else HARD
    for j in range(leaves - 2, -1, -1):
        _absorb(w, leaves + j, 2 * j, 2 * j + 1)
        _absorb(w, leaves + j, 2 * j + 1, 2 * j)
    for leaf in range(leaves):
        start, length = end_of(s, w.span[leaf, 2])
        for k in range(length):
            w.backward[start + k] = w.down[w.span[leaf, 0] + k]
        _normalise(w.backward, start, length, tilt)
        whole = weighted = 0.0
        for k in range(start, start + length):
            whole, weighted = whole + w.forward[k], weighted + w.forward[k] * w.backward[k]
        if weighted < 1e-100 * whole:
            return HARD
    return OK


@inner
def weigh(f: Field, s: Sweep, w: Weights) -> int:
    """Fill ``mined``, ``clear`` and ``of`` for a sweep that has been built."""
    at = 0
    for node in range(s.n[NODES]):
        s.node[node, AT] = at
        at += s.node[node, HIGH] - s.node[node, LOW] + 1
    if at > len(w.forward):
        return HARD
    for part in range(s.n[PARTS]):
        forward(s, w.forward, part, int64(-1))
    status = _tie(f, s, w)
    if status != OK:
        return status
    for part in range(s.n[PARTS]):
        backward(s, w, part, int64(-1), w.mined, w.clear)
        for box in range(s.part[part, FIRST_BOX], s.part[part + 1, FIRST_BOX]):
            whole = w.mined[box] + w.clear[box]
            w.mined[box], w.clear[box] = w.mined[box] / whole, w.clear[box] / whole
    return OK


@inner
def chances(s: Sweep, w: Weights, cell: int) -> tuple[float, float]:
    """P(mine) and P(safe) of a cell that was unknown when the sweep was built."""
    box = s.box_of[cell]
    return (w.mined[box], w.clear[box]) if box >= 0 else (w.of[FREE_MINED], w.of[FREE_CLEAR])

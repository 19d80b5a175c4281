"""The frontier's components as layered graphs: a layer for each box, a node for each set of partial sums.

Played positions are narrow, so a sweep along each component is enough here. Anything wide is HARD, and
goes to the exact engine's tree.
"""

from typing import NamedTuple

import numpy as np

from ...model.grid import Array
from .field import BITS, OPEN, UNKNOWN, Field
from .jit import inner, int64

OK, HARD, IMPOSSIBLE = range(3)
# Entries of Sweep.n.
BOXES, PARTS, FREE, NODES, EDGES = range(5)
# Columns of Sweep.box, .part, .node and .edge. Each FIRST column has one more row, to end the last range.
CELL, SIZE, PART, FIRST_NODE, FIRST_EDGE, SEEN = range(6)
FIRST_BOX, END = range(2)
KEY, LOW, HIGH, AT = range(4)
FROM, TO, MINES = range(3)
_SLOTS = 15


class Sweep(NamedTuple):
    box: Array
    part: Array  # a component's boxes, and its last node
    node: Array  # the packed sums, the range of mines so far, and where its values lie
    edge: Array
    box_of: Array  # for a cell; -1 if it has none
    next_in_box: Array  # for a cell; 0 after the last
    todo: Array  # for a clue: the neighbours that are in no box yet
    slot: Array  # for a clue: its place in a node's key, or -1
    slots: Array
    table: Array  # a hash table of the layer being made
    n: Array


def new_sweep(f: Field) -> Sweep:
    size = len(f.state)
    nodes = 20_000 + 20 * size
    box, part = np.zeros((size + 1, 6), np.int64), np.zeros((size + 1, 2), np.int64)
    node, edge = np.empty((nodes, 4), np.int64), np.empty((2 * nodes, 3), np.int32)
    box_of, next_in_box, todo, slot = np.zeros((4, size), np.int32)
    slots, table = np.zeros(_SLOTS, np.int64), np.empty(1 << 16, np.int32)
    return Sweep(box, part, node, edge, box_of, next_in_box, todo, slot, slots, table, np.zeros(5, np.int64))


@inner
def _same_clues(f: Field, cell: int, other: int, clues: int) -> bool:
    width = f.steps[6]
    for k in range(8):
        clue = other + f.steps[k]
        if f.state[clue] == OPEN:
            gap = abs(clue - cell)
            if gap != 1 and not width - 1 <= gap <= width + 1:
                return False
            clues -= 1
    return clues == 0


@inner
def _make_box(f: Field, s: Sweep, clue: int) -> int:
    """Gather the clue's first waiting neighbour, and those that touch just the same clues."""
    box, cell, size, clues = s.n[BOXES], 0, 0, 0
    for k in range(8):
        other = clue + f.steps[k]
        if not s.todo[clue] >> k & 1:
            continue
        if size == 0:
            for j in range(8):
                clues += f.state[other + f.steps[j]] == OPEN
        elif not _same_clues(f, cell, other, clues):
            continue
        s.box_of[other], s.next_in_box[other] = box, cell
        cell, size = other, size + 1
        for j in range(8):
            s.todo[other + f.steps[j]] &= ~(128 >> j)
    s.box[box, CELL], s.box[box, SIZE], s.box[box, PART] = cell, size, s.n[PARTS]
    s.n[BOXES] += 1
    s.n[FREE] -= size
    return box


@inner
def _add_layer(f: Field, s: Sweep, box: int, first: int) -> int:
    """Extend the nodes from ``first`` on by each number of mines that the box's clues allow."""
    cell, size = s.box[box, CELL], s.box[box, SIZE]
    # A key holds what each unfinished clue still needs. ``touched`` lists this box's: slot, then room.
    step, fresh, touched, count = 0, 0, 0, 0
    for k in range(8):
        clue = cell + f.steps[k]
        if f.state[clue] != OPEN:
            continue
        if s.slot[clue] < 0:
            slot = 0
            while slot < _SLOTS and s.slots[slot]:
                slot += 1
            if slot == _SLOTS:
                return HARD
            s.slot[clue], s.slots[slot] = slot, clue
            fresh += int64(f.need[clue]) << 4 * slot
        step += 1 << 4 * s.slot[clue]
        touched = touched << 7 | s.slot[clue] << 3 | BITS[s.todo[clue]]
        count += 1

    last = nodes = s.n[NODES]
    edges, most = s.n[EDGES], (last - first) * (size + 1)
    if nodes + most >= len(s.node) or edges + most >= len(s.edge) or 2 * most > len(s.table):
        return HARD
    buckets = 4
    while buckets < 2 * most:
        buckets *= 2
    for bucket in range(buckets):
        s.table[bucket] = -1
    s.box[box, FIRST_NODE], s.box[box, FIRST_EDGE] = nodes, edges
    for source in range(first, last):
        key, low, high = s.node[source, KEY] + fresh, 0, size
        for k in range(count):
            need = key >> 4 * (touched >> 7 * k + 3 & 15) & 15
            low, high = max(low, need - (touched >> 7 * k & 7)), min(high, need)
        for mines in range(low, high + 1):
            after = key - mines * step
            bucket = (after * 0x2545F4914F6CDD1D) >> 44 & buckets - 1
            while s.table[bucket] >= 0 and s.node[s.table[bucket], KEY] != after:
                bucket = bucket + 1 & buckets - 1
            if s.table[bucket] < 0:
                s.table[bucket] = nodes
                s.node[nodes, KEY], s.node[nodes, LOW], s.node[nodes, HIGH] = after, 1 << 30, -1
                nodes += 1
            target = s.table[bucket]
            s.node[target, LOW] = min(s.node[target, LOW], s.node[source, LOW] + mines)
            s.node[target, HIGH] = max(s.node[target, HIGH], s.node[source, HIGH] + mines)
            s.edge[edges, FROM], s.edge[edges, TO], s.edge[edges, MINES] = source, target, mines
            edges += 1
    s.n[NODES], s.n[EDGES] = nodes, edges
    s.box[box + 1, FIRST_EDGE] = edges
    return OK if nodes > last else IMPOSSIBLE


@inner
def _next_clue(s: Sweep) -> int:
    """Free the slots of finished clues, and pick the clue nearest to finished; 0 if there is none."""
    best, fewest = 0, 9
    for slot in range(_SLOTS):
        clue = s.slots[slot]
        if clue and s.todo[clue] == 0:
            s.slots[slot] = 0
        elif clue and BITS[s.todo[clue]] < fewest:
            best, fewest = clue, BITS[s.todo[clue]]
    return best


@inner
def build(f: Field, s: Sweep) -> int:
    """Lay out every component. No single clue may be waiting."""
    for k in range(len(s.n)):
        s.n[k] = 0
    for slot in range(_SLOTS):
        s.slots[slot] = 0
    free = 0
    for cell in range(len(f.state)):
        s.todo[cell] = f.mask[cell] if f.state[cell] == OPEN else 0
        s.box_of[cell] = s.slot[cell] = -1
        free += f.state[cell] == UNKNOWN
    s.n[FREE] = free
    for start in range(len(f.state)):
        if s.todo[start] == 0:
            continue
        clue, first = start, s.n[NODES]
        s.part[s.n[PARTS], FIRST_BOX] = s.n[BOXES]
        s.node[first, KEY] = s.node[first, LOW] = s.node[first, HIGH] = 0
        s.n[NODES] += 1
        while clue:
            box = _make_box(f, s, clue)
            status = _add_layer(f, s, box, first)
            if status != OK:
                return status
            clue, first = _next_clue(s), s.box[box, FIRST_NODE]
        s.part[s.n[PARTS], END] = first
        s.n[PARTS] += 1
    s.part[s.n[PARTS], FIRST_BOX] = s.n[BOXES]
    return OK


@inner
def find_seen(s: Sweep) -> None:
    """Set bit m of a box's SEEN if some arrangement of its component gives it m mines.

    Keys have done their work, and are reused to mark with -1 the nodes that reach the end.
    """
    for part in range(s.n[PARTS]):
        s.node[s.part[part, END], KEY] = -1
    for box in range(s.n[BOXES] - 1, -1, -1):
        seen = 0
        for edge in range(s.box[box, FIRST_EDGE], s.box[box + 1, FIRST_EDGE]):
            if s.node[s.edge[edge, TO], KEY] < 0:
                s.node[s.edge[edge, FROM], KEY] = -1
                seen |= 1 << s.edge[edge, MINES]
        s.box[box, SEEN] = seen

"""The frontier's components as layered graphs.

Unknown cells that touch the same clues form a *box*, and a component (a *part*) is swept box by box. After
each box comes a layer of *nodes*, one for each way in which the unfinished clues can still need mines. An
*edge* leads from a node to the next layer by putting some mines in the box. So the paths from a part's first
node to its last are its arrangements.

Played positions are narrow, and a sweep is enough for them. Anything else is TOO_WIDE.
"""

from .arrays import Int8s, Int16s, Int32s, Int64s
from .field import BITS, IMPOSSIBLE, OK, OPEN, TOO_WIDE, Field, are_neighbours
from .jit import kernel, lowest_bit, shared
from .structs import Struct, struct

NO_BOX = -1
# Cell 0 is in the wall, so it can end a list of cells, or stand for no clue.
NO_CELL = 0
# A node's *key* has a four-bit *slot* for each unfinished clue: the mines that it still needs.
_SLOTS = 15
MOST_SLOTS = 21
NO_SLOT = -1
_BUCKETS = 1 << 16
_EMPTY = -1
_MOST_NODES = 2_000_000


@struct
class Sweep(Struct):
    """The graphs of all parts. In a ``first_…`` array, item k's range runs from entry k to entry k + 1."""

    n_parts: int
    first_box: Int32s
    start_node: Int32s
    end_node: Int32s

    n_boxes: int
    box_cell: Int32s  # the head of a list that goes on in ``next_in_box``
    box_size: Int32s
    box_part: Int32s
    first_edge: Int32s
    box_counts: Int32s  # after `find_box_counts`: bit m is set if the box can hold m mines

    box_of: Int32s  # for a cell
    next_in_box: Int32s  # for a cell
    n_free: int  # unknown cells that touch no clue

    n_nodes: int
    most_nodes: int  # the capacity; that for edges is twice as much
    key: Int64s
    fewest: Int32s  # the range of mines on the paths that reach the node
    most: Int32s
    leads_on: Int8s  # after `find_box_counts`: some path goes from the node to its part's end

    n_edges: int
    source: Int32s
    target: Int32s
    edge_mines: Int32s

    # The rest is used only while building.
    unboxed: Int16s  # for a clue: a mask of its unknown neighbours that are in no box yet
    slot_of: Int8s  # for a clue
    clue_in: Int32s  # for a slot
    slots_used: int  # no slot from here on holds a clue
    shifts: Int64s  # for each clue around the box in hand: where its slot is in a key
    rooms: Int64s  # and how many cells it has beyond that box
    table: Int32s  # the new layer's nodes, hashed by key
    buckets: int  # how much of the table is in use


def new_sweep(f: Field) -> Sweep:
    s = Sweep(most_nodes=min(20_000 + 20 * f.size, _MOST_NODES))
    s.allocate(f.size + 1, "first_box", "start_node", "end_node")
    s.allocate(f.size + 1, "box_cell", "box_size", "box_part", "first_edge", "box_counts")
    s.allocate(f.size, "box_of", "next_in_box", "unboxed", "slot_of")
    s.allocate(s.most_nodes + f.size, "key", "fewest", "most", "leads_on")
    s.allocate(2 * s.most_nodes, "source", "target", "edge_mines")
    s.allocate(MOST_SLOTS, "clue_in", "shifts", "rooms")
    s.allocate(_BUCKETS, "table")
    return s


@kernel
def _clues_around(f: Field, cell: int) -> int:
    """A mask of the cell's open neighbours."""
    mask = 0
    for k in range(8):
        mask |= (f.state[cell + f.steps[k]] == OPEN) << k
    return mask


@kernel
def _same_clues(f: Field, cell: int, clues: int, other: int) -> bool:
    """Whether ``other`` touches just the clues that ``cell`` does, which are given as a mask."""
    if BITS[_clues_around(f, other)] != BITS[clues]:
        return False
    while clues:
        if not are_neighbours(f, cell + f.steps[lowest_bit(clues)], other):
            return False
        clues &= clues - 1
    return True


@kernel
def make_box(f: Field, s: Sweep, clue: int) -> int:
    """Box the clue's first unboxed neighbour, with those that touch just the same clues.

    Returns those clues, as a mask around the box's ``box_cell``.
    """
    box, head, size, clues = s.n_boxes, NO_CELL, 0, 0
    waiting = s.unboxed[clue]
    while waiting:
        cell = clue + f.steps[lowest_bit(waiting)]
        waiting &= waiting - 1
        if size and not _same_clues(f, head, clues, cell):
            continue
        s.box_of[cell], s.next_in_box[cell] = box, head
        head, size, clues = cell, size + 1, _clues_around(f, cell)
        for k in range(8):
            s.unboxed[cell + f.steps[k]] &= ~(128 >> k)
    s.box_cell[box], s.box_size[box], s.box_part[box] = head, size, s.n_parts
    s.n_boxes += 1
    s.n_free -= size
    return clues


@kernel
def take_slot(s: Sweep, clue: int, slots: int) -> bool:
    for slot in range(slots):
        if s.clue_in[slot] == NO_CELL:
            s.slot_of[clue], s.clue_in[slot] = slot, clue
            s.slots_used = max(s.slots_used, slot + 1)
            return True
    return False


@kernel
def begin_layer(s: Sweep, first: int) -> bool:
    """Get ready to extend the nodes from ``first`` on by the newest box. False if there may not be room."""
    most = (s.n_nodes - first) * (s.box_size[s.n_boxes - 1] + 1)
    if s.n_nodes + most >= s.most_nodes or s.n_edges + most >= 2 * s.most_nodes or 2 * most > _BUCKETS:
        return False
    buckets = 4
    while buckets < 2 * most:
        buckets *= 2
    for bucket in range(buckets):
        s.table[bucket] = _EMPTY
    s.buckets = buckets
    return True


@kernel
def add_edge(s: Sweep, source: int, mines: int, key: int) -> None:
    """Add an edge to the node of the new layer that has this key. That is made if need be."""
    bucket = ((key * 0x2545F4914F6CDD1D) >> 44) & (s.buckets - 1)
    while s.table[bucket] != _EMPTY and s.key[s.table[bucket]] != key:
        bucket = (bucket + 1) & (s.buckets - 1)
    target = s.table[bucket]
    if target == _EMPTY:
        target = s.n_nodes
        s.n_nodes += 1
        s.table[bucket], s.key[target] = target, key
        s.fewest[target], s.most[target] = 1 << 30, -1
    s.fewest[target] = min(s.fewest[target], s.fewest[source] + mines)
    s.most[target] = max(s.most[target], s.most[source] + mines)
    s.source[s.n_edges], s.target[s.n_edges], s.edge_mines[s.n_edges] = source, target, mines
    s.n_edges += 1


@kernel
def _add_layer(f: Field, s: Sweep, clues: int, first: int) -> int:
    """Extend the nodes from ``first`` on by each number of mines that the newest box's clues allow."""
    box, last = s.n_boxes - 1, s.n_nodes
    cell, size, n_clues = s.box_cell[box], s.box_size[box], BITS[clues]
    per_mine = 0  # what one mine in the box takes off a key
    new_needs = 0  # what the clues that start at this box add to a key
    for k in range(n_clues):
        clue = cell + f.steps[lowest_bit(clues)]
        clues &= clues - 1
        if s.slot_of[clue] == NO_SLOT:
            if not take_slot(s, clue, _SLOTS):
                return TOO_WIDE
            new_needs += f.need[clue] << (4 * s.slot_of[clue])
        s.shifts[k], s.rooms[k] = 4 * s.slot_of[clue], BITS[s.unboxed[clue]]
        per_mine += 1 << s.shifts[k]
    if not begin_layer(s, first):
        return TOO_WIDE
    for source in range(first, last):
        key, low, high = s.key[source] + new_needs, 0, size
        for k in range(n_clues):
            # The box may not give a clue too many mines, nor leave it more than its other cells can hold.
            need = (key >> s.shifts[k]) & 15
            low, high = max(low, need - s.rooms[k]), min(high, need)
        for mines in range(low, high + 1):
            add_edge(s, source, mines, key - mines * per_mine)
    s.first_edge[box + 1] = s.n_edges
    return OK if s.n_nodes > last else IMPOSSIBLE


@kernel
def _next_clue(s: Sweep) -> int:
    """Free the slots of finished clues, and pick the clue nearest to finished, or NO_CELL."""
    best, fewest = NO_CELL, 9
    for slot in range(s.slots_used):
        clue = s.clue_in[slot]
        left = BITS[s.unboxed[clue]]
        if left == 0:
            s.clue_in[slot] = NO_CELL
        elif left < fewest:
            best, fewest = clue, left
    return best


@kernel
def begin_sweep(f: Field, s: Sweep) -> None:
    s.n_parts = s.n_boxes = s.n_nodes = s.n_edges = 0
    for slot in range(MOST_SLOTS):
        s.clue_in[slot] = NO_CELL
    state, mask, unboxed, box_of, slot_of = f.state, f.mask, s.unboxed, s.box_of, s.slot_of
    for cell in range(f.size):
        unboxed[cell] = mask[cell] * (state[cell] == OPEN)
        box_of[cell], slot_of[cell] = NO_BOX, NO_SLOT
    s.n_free = f.unknowns


@kernel
def begin_part(s: Sweep) -> int:
    """Returns the part's first node."""
    node = s.n_nodes
    s.start_node[s.n_parts], s.slots_used = node, 0
    s.key[node] = s.fewest[node] = s.most[node] = 0
    s.n_nodes += 1
    return node


@kernel
def end_part(s: Sweep, layer: int) -> None:
    """With every clue met, the last layer is one node."""
    s.end_node[s.n_parts] = layer
    s.n_parts += 1
    s.first_box[s.n_parts] = s.n_boxes


@shared
def build(f: Field, s: Sweep) -> int:
    """Sweep every part. No single clue may be waiting."""
    begin_sweep(f, s)
    unboxed = s.unboxed
    for start in range(f.size):
        if not unboxed[start]:
            continue
        clue, layer = start, begin_part(s)
        while clue != NO_CELL:
            next_layer = s.n_nodes
            status = _add_layer(f, s, make_box(f, s, clue), layer)
            if status != OK:
                return status
            clue, layer = _next_clue(s), next_layer
        end_part(s, layer)
    f.fuel -= f.size + 4 * s.n_edges
    return OK


@kernel
def find_box_counts(s: Sweep) -> None:
    """Fill ``box_counts``, from the edges that lie on a whole path."""
    leads_on = s.leads_on
    for node in range(s.n_nodes):
        leads_on[node] = False
    for part in range(s.n_parts):
        leads_on[s.end_node[part]] = True
    for box in range(s.n_boxes - 1, -1, -1):
        counts = 0
        for edge in range(s.first_edge[box], s.first_edge[box + 1]):
            if leads_on[s.target[edge]]:
                leads_on[s.source[edge]] = True
                counts |= 1 << s.edge_mines[edge]
        s.box_counts[box] = counts

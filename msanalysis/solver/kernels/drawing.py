"""One layout of a weighed position, uniform to the precision of floats.

It retraces the count backward: first how many mines the parts hold in all, then down the tree to
each part, then back along the part's sweep from its last node.
"""

from .arrays import Int8s, Int32s
from .field import MINED, UNKNOWN, Field, index_of
from .jit import entry, kernel
from .splitmix import STEP, mix
from .structs import Struct, struct
from .sweep import NO_BOX, NO_CELL, Sweep
from .weigh import WAYS, Weights, end_of


@struct
class Draw(Struct):
    state: int  # of SplitMix64
    layout: Int8s  # by index
    mines_in: Int32s  # for a node of the tree: its mines, above the fewest
    part_mines: Int32s  # for a part: its mines, above the fewest


def new_draw(f: Field, w: Weights) -> Draw:
    d = Draw()
    d.allocate(f.rows * f.cols, "layout")
    d.allocate(len(w.tree_at), "mines_in")
    d.allocate(f.size, "part_mines")
    return d


@kernel
def next_random(d: Draw) -> int:
    d.state += STEP
    return mix(d.state)


@kernel
def _is_taken(d: Draw, weight: float, total: float) -> bool:
    """True with chance weight / total. With a running total, the last option taken is a fair choice."""
    return (next_random(d) & (1 << 53) - 1) * total < weight * (1 << 53)


@kernel
def _share_out_mines(s: Sweep, w: Weights, d: Draw) -> None:
    """Fill ``part_mines``."""
    for part in range(s.n_parts):
        at, length = end_of(s, w, part)
        total = 0.0
        for k in range(length):
            total += w.ahead[at + k]
            if _is_taken(d, w.ahead[at + k], total):
                d.part_mines[part] = k
    if w.n_leaves == 0:
        return
    root, total = 2 * w.n_leaves - 2, 0.0
    for k in range(w.tree_length[root]):
        weight = w.counts[w.tree_at[root] + k] * w.root_weights[k]
        total += weight
        if _is_taken(d, weight, total):
            d.mines_in[root] = k
    for j in range(w.n_leaves - 2, -1, -1):
        a, b, mines, total = 2 * j, 2 * j + 1, d.mines_in[w.n_leaves + j], 0.0
        for k in range(max(0, mines - w.tree_length[b] + 1), min(mines + 1, w.tree_length[a])):
            weight = w.counts[w.tree_at[a] + k] * w.counts[w.tree_at[b] + mines - k]
            total += weight
            if _is_taken(d, weight, total):
                d.mines_in[a], d.mines_in[b] = k, mines - k
    for leaf in range(w.n_leaves):
        d.part_mines[w.leaf_part[leaf]] = d.mines_in[leaf]


@kernel
def _draw_part(f: Field, s: Sweep, w: Weights, d: Draw, part: int) -> int:
    """Draw one part's mines into ``layout``. Returns how many there are."""
    node = s.end_node[part]
    mines = in_all = s.fewest[node] + d.part_mines[part]
    for box in range(s.first_box[part + 1] - 1, s.first_box[part] - 1, -1):
        taken, total = 0, 0.0
        for edge in range(s.first_edge[box], s.first_edge[box + 1]):
            source, before = s.source[edge], mines - s.edge_mines[edge]
            if s.target[edge] == node and s.fewest[source] <= before <= s.most[source]:
                weight = w.ahead[w.series_at[source] + before - s.fewest[source]]
                weight *= WAYS[s.box_size[box], s.edge_mines[edge]]
                total += weight
                if _is_taken(d, weight, total):
                    taken = edge
        cell, left, room = s.box_cell[box], s.edge_mines[taken], s.box_size[box]
        node, mines = s.source[taken], mines - left
        while cell != NO_CELL:
            is_mine = _is_taken(d, left, room)
            d.layout[index_of(f, cell)] = is_mine
            cell, left, room = s.next_in_box[cell], left - is_mine, room - 1
    return in_all


@entry
def draw(f: Field, s: Sweep, w: Weights, d: Draw) -> None:
    _share_out_mines(s, w, d)
    left, room = f.mines_left, s.n_free
    for part in range(s.n_parts):
        left -= _draw_part(f, s, w, d, part)
    for row in range(f.rows):
        for col in range(f.cols):
            index, cell = row * f.cols + col, (row + 2) * f.width + col + 2
            if f.state[cell] != UNKNOWN:
                d.layout[index] = f.state[cell] == MINED
            elif s.box_of[cell] == NO_BOX:
                is_mine = _is_taken(d, left, room) if f.has_total else _is_taken(d, 1, 2)
                d.layout[index] = is_mine
                left, room = left - is_mine, room - 1

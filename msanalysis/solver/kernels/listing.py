"""Every layout of a sweep, for an endgame of up to MOST_ENDGAME_CELLS unknown cells.

A layout is an integer, with a bit for each unknown cell. Layouts are grown a box at a time, and those that
cannot be finished are dropped as soon as that is known.
"""

from .arrays import Int32s, Int64s
from .field import UNKNOWN, Field
from .jit import entry, kernel, popcount
from .maps import MOST_ENDGAME_CELLS
from .structs import Struct, struct
from .sweep import NO_BOX, NO_CELL, Sweep
from .weigh import Weights


@struct
class Listing(Struct):
    cells: Int32s  # the cell of each bit, in reading order
    n_cells: int
    bit_of: Int64s  # for a cell

    # The layouts so far are a run in a queue, and each step writes the next run after it.
    capacity: int
    layouts: Int64s
    nodes: Int32s  # for a layout: where it has got to in its part's sweep
    first: int
    end: int


def new_listing(f: Field, most_layouts: int) -> Listing:
    e = Listing(capacity=200 * most_layouts)
    e.allocate(MOST_ENDGAME_CELLS, "cells")
    e.allocate(f.size, "bit_of")
    e.allocate(e.capacity, "layouts", "nodes")
    return e


@kernel
def _extend(e: Listing, layout: int, bits: int, mines: int, node: int) -> None:
    """Queue the layout with each choice of this many of the bits. Past the capacity it only counts."""
    subset = bits
    while True:
        if popcount(subset) == mines:
            if e.end < e.capacity:
                e.layouts[e.end], e.nodes[e.end] = layout | subset, node
            e.end += 1
        if subset == 0:
            return
        subset = (subset - 1) & bits


@kernel
def _grow_part(s: Sweep, w: Weights, e: Listing, part: int, fewest: int, most: int) -> bool:
    """Extend the layouts by a part, keeping those with ``fewest`` to ``most`` mines. False on overflow."""
    part_bits = 0
    for k in range(e.first, e.end):
        e.nodes[k] = s.start_node[part]
    for box in range(s.first_box[part], s.first_box[part + 1]):
        bits, cell = 0, s.box_cell[box]
        while cell != NO_CELL:
            bits, cell = bits | e.bit_of[cell], s.next_in_box[cell]
        is_last, end = box + 1 == s.first_box[part + 1], e.end
        for k in range(e.first, end):
            layout = e.layouts[k]
            for edge in range(s.first_edge[box], s.first_edge[box + 1]):
                if s.source[edge] != e.nodes[k]:
                    continue
                mines, node = s.edge_mines[edge], s.target[edge]
                leads_on = (
                    w.behind[w.series_at[node] + popcount(layout & part_bits) + mines - s.fewest[node]] > 0
                )
                if (
                    leads_on
                    and popcount(layout) + mines <= most
                    and (popcount(layout) + mines >= fewest or not is_last)
                ):
                    _extend(e, layout, bits, mines, node)
        e.first, part_bits = end, part_bits | bits
        if e.end > e.capacity:
            return False
    return True


@kernel
def _list_cells(f: Field, e: Listing) -> bool:
    e.n_cells = 0
    for cell in range(f.size):
        if f.state[cell] == UNKNOWN:
            if e.n_cells == MOST_ENDGAME_CELLS:
                return False
            e.cells[e.n_cells], e.bit_of[cell] = cell, 1 << e.n_cells
            e.n_cells += 1
    return True


@entry
def list_layouts(f: Field, s: Sweep, w: Weights, e: Listing) -> bool:
    """List the layouts of a weighed position that has a total. False if there is not room."""
    if not _list_cells(f, e):
        return False
    e.layouts[0], e.first, e.end = 0, 0, 1
    fewest_later, most_later = 0, s.n_free
    for part in range(s.n_parts):
        fewest_later += s.fewest[s.end_node[part]]
        most_later += s.most[s.end_node[part]]
    for part in range(s.n_parts):
        fewest_later -= s.fewest[s.end_node[part]]
        most_later -= s.most[s.end_node[part]]
        if not _grow_part(s, w, e, part, f.mines_left - most_later, f.mines_left - fewest_later):
            return False
    for k in range(e.n_cells):
        if s.box_of[e.cells[k]] == NO_BOX:
            end, most_later = e.end, most_later - 1
            for j in range(e.first, end):
                for mines in range(2):
                    if 0 <= f.mines_left - popcount(e.layouts[j]) - mines <= most_later:
                        _extend(e, e.layouts[j], 1 << k, mines, 0)
            e.first = end
            if e.end > e.capacity:
                return False
    return True

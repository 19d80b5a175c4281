"""Perfect play straight from a sweep, for an endgame of up to 62 unknown cells.

A layout is an integer, with a bit for each unknown cell. Layouts are grown a box at a time, and those that
cannot be finished are dropped as soon as that is known.
"""

from .arrays import Int32s, Int64s
from .drawing import Draw, next_random
from .field import OK, TOO_WIDE, UNKNOWN, Field, are_neighbours, index_of
from .jit import entry, kernel, popcount
from .search import CELL, CELL_BITS, MINE, PAUSED, Search, list_moves, solve, split
from .structs import Struct, struct
from .sweep import NO_BOX, NO_CELL, Sweep
from .weigh import Weights

MOST_CELLS = 62
_FUEL = 300_000_000


@struct
class PerfectPlayTables(Struct):
    cells: Int32s  # the cell of each bit, in reading order
    n_cells: int
    bit_of: Int64s  # for a cell

    # The layouts so far are a run in a queue, and each step writes the next run after it.
    capacity: int
    layouts: Int64s
    nodes: Int32s  # for a layout: where it has got to in its part's sweep
    first: int
    end: int

    wins: int
    best: int  # an index


def new_tables(f: Field, most_layouts: int) -> PerfectPlayTables:
    e = PerfectPlayTables(capacity=200 * most_layouts)
    e.allocate(MOST_CELLS, "cells")
    e.allocate(f.size, "bit_of")
    e.allocate(e.capacity, "layouts", "nodes")
    return e


@kernel
def _extend(e: PerfectPlayTables, layout: int, bits: int, mines: int, node: int) -> None:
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
def _grow_part(s: Sweep, w: Weights, e: PerfectPlayTables, part: int, fewest: int, most: int) -> bool:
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
def _list_layouts(f: Field, s: Sweep, w: Weights, e: PerfectPlayTables) -> bool:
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


@kernel
def _set_up(f: Field, e: PerfectPlayTables, g: Search, d: Draw) -> None:
    size = g.n_layouts = e.end - e.first
    d.state = 0
    for j in range(size):
        g.key_a[j], g.key_b[j], g.stack[j] = next_random(d), next_random(d), j
    shows, layouts = g.shows, e.layouts
    for k in range(e.n_cells):
        around = 0
        for other in range(e.n_cells):
            around |= are_neighbours(f, e.cells[k], e.cells[other]) << other
        for j in range(size):
            layout = layouts[e.first + j]
            shows[k * size + j] = MINE if (layout >> k) & 1 else popcount(layout & around)
        # Moves of equal safety are listed in this order, so the first cell wins a tie.
        g.stack[size + k] = k
    g.memo_length, g.fuel = 64, _FUEL
    while g.memo_length < 8 * size:
        g.memo_length *= 2
    for slot in range(g.memo_length):
        g.memo_a[slot] = g.memo_size[slot] = 0


@entry
def play_perfectly(f: Field, s: Sweep, w: Weights, e: PerfectPlayTables, g: Search, d: Draw) -> int:
    """Find ``wins`` and ``best`` at a forced guess with a total. ``g`` must have room for all its layouts."""
    e.n_cells = 0
    for cell in range(f.size):
        if f.state[cell] == UNKNOWN:
            if e.n_cells == MOST_CELLS:
                return TOO_WIDE
            e.cells[e.n_cells], e.bit_of[cell] = cell, 1 << e.n_cells
            e.n_cells += 1
    if not _list_layouts(f, s, w, e):
        return TOO_WIDE
    _set_up(f, e, g, d)
    size = g.n_layouts
    top = size + e.n_cells
    moves = list_moves(g, 0, size, size, e.n_cells, top)
    ends, e.wins, e.best = top + moves, 0, -1
    for move in range(top, ends):
        bound = g.stack[move] >> CELL_BITS
        split(g, 0, size, g.stack[move] & CELL, ends)
        start = ends + MINE + 1
        for shown in range(MINE):
            length = g.stack[ends + shown] - start
            if bound > e.wins:
                value = solve(
                    g, start, length, top, moves, ends + MINE + 1 + size, max(0, e.wins - bound + length)
                )
                if value == PAUSED:
                    return TOO_WIDE
                bound -= length - value
            start += length
        if bound > e.wins:
            e.wins, e.best = bound, index_of(f, e.cells[g.stack[move] & CELL])
    return OK if moves else TOO_WIDE

"""Perfect play straight from a sweep."""

from .drawing import Draw, next_random
from .field import OK, TOO_WIDE, Field, are_neighbours, index_of
from .jit import entry, kernel, popcount
from .listing import Listing, list_layouts
from .search import CELL, CELL_BITS, MINE, PAUSED, Search, list_moves, solve, split
from .sweep import Sweep
from .weigh import Weights

_FUEL = 300_000_000


@kernel
def _set_up(f: Field, e: Listing, g: Search, d: Draw) -> None:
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


@kernel
def _first_safest(e: Listing) -> int:
    best, fewest = 0, e.end
    for k in range(e.n_cells):
        mined = 0
        for j in range(e.first, e.end):
            mined += e.layouts[j] >> k & 1
        if mined < fewest:
            best, fewest = k, mined
    return best


@entry
def play_perfectly(f: Field, s: Sweep, w: Weights, e: Listing, g: Search, d: Draw) -> int:
    """Find ``wins`` and ``best`` at a forced guess with a total. ``g`` must have room for its layouts."""
    if not list_layouts(f, s, w, e):
        return TOO_WIDE
    _set_up(f, e, g, d)
    size = g.n_layouts
    top = size + e.n_cells
    moves = list_moves(g, 0, size, size, e.n_cells, top)
    if not moves:
        # No cell can tell anything, so only one layout can be won.
        g.wins, g.best = 1, index_of(f, e.cells[_first_safest(e)])
        return OK
    ends, g.wins, g.best = top + moves, 0, -1
    for move in range(top, ends):
        bound = g.stack[move] >> CELL_BITS
        split(g, 0, size, g.stack[move] & CELL, ends)
        start = ends + MINE + 1
        for shown in range(MINE):
            length = g.stack[ends + shown] - start
            if bound > g.wins:
                value = solve(
                    g, start, length, top, moves, ends + MINE + 1 + size, max(0, g.wins - bound + length)
                )
                if value == PAUSED:
                    return TOO_WIDE
                bound -= length - value
            start += length
        if bound > g.wins:
            g.wins, g.best = bound, index_of(f, e.cells[g.stack[move] & CELL])
    return OK

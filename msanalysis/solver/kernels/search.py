"""The compiled version of `guesses.endgame`'s search.

All lists live on one ``stack``: a node's layouts are a run in it, and so are the cells that are still live
there. The memo is keyed by two 64-bit sums of random numbers, one pair for each layout. It survives a pause,
so the search can stop to look at the clock, and start again where it was.
"""

from functools import cache

import numpy as np

from ...model.budget import Budget
from ...model.cells import Array
from .arrays import Int8s, Int32s, Int64s
from .jit import entry, kernel
from .structs import Struct, struct

MINE = 9
PAUSED = -1
_PROBES = 4
_MOST_ENTRIES = 1 << 24
# On the stack, a move is the number of layouts in which its cell is safe, above the bits of the cell.
CELL_BITS = 16
CELL = (1 << CELL_BITS) - 1


@struct
class Search(Struct):
    n_layouts: int
    shows: Int8s  # at cell * n_layouts + layout: a number, or MINE
    key_a: Int64s  # for a layout
    key_b: Int64s
    stack: Int64s
    fuel: int  # the cells of layouts that may yet be looked at before a pause

    memo_length: int  # a power of two
    memo_a: Int64s
    memo_b: Int64s
    memo_size: Int32s  # the node's number of layouts; 0 in an empty slot
    memo_value: Int32s  # its value or, if negative, minus a bound on it

    # What `perfect_play` finds.
    wins: int
    best: int  # an index


@kernel
def _slot(g: Search, a: int, b: int) -> int:
    """Where this key is or, if it is absent, the nearby entry that is cheapest to lose."""
    home = a & (g.memo_length - _PROBES)
    best = home
    for slot in range(home, home + _PROBES):
        if g.memo_a[slot] == a and g.memo_b[slot] == b:
            return slot
        if g.memo_size[slot] < g.memo_size[best]:
            best = slot
    return best


@kernel
def list_moves(g: Search, layouts: int, size: int, cells: int, n_cells: int, top: int) -> int:
    """Write the moves of the live cells at ``top``, safest first. Returns how many."""
    stack, shows, moves = g.stack, g.shows, 0
    for k in range(cells, cells + n_cells):
        cell, seen, safe = stack[k] & CELL, 0, 0
        column = cell * g.n_layouts
        for j in range(layouts, layouts + size):
            shown = shows[column + stack[j]]
            seen |= 1 << shown
            safe += shown != MINE
        numbers = seen & ~(1 << MINE)
        if numbers & (numbers - 1):
            move, at = (safe << CELL_BITS) | cell, top + moves
            while at > top and stack[at - 1] >> CELL_BITS < safe:
                stack[at] = stack[at - 1]
                at -= 1
            stack[at] = move
            moves += 1
    g.fuel -= size * n_cells
    return moves


@kernel
def split(g: Search, layouts: int, size: int, cell: int, ends: int) -> None:
    """Sort the layouts by what the cell shows. At ``ends`` goes the end of each run, and then the runs."""
    stack, shows, column = g.stack, g.shows, cell * g.n_layouts
    for shown in range(MINE + 1):
        stack[ends + shown] = 0
    for j in range(layouts, layouts + size):
        stack[ends + shows[column + stack[j]]] += 1
    start = ends + MINE + 1
    for shown in range(MINE + 1):
        length = stack[ends + shown]
        stack[ends + shown] = start
        start += length
    for j in range(layouts, layouts + size):
        run = ends + shows[column + stack[j]]
        stack[stack[run]] = stack[j]
        stack[run] += 1


@kernel
def _solve(g: Search, layouts: int, size: int, cells: int, n_cells: int, top: int, floor: int) -> int:
    """The node's value if it is above ``floor``, or else an upper bound that is not. May answer PAUSED."""
    if size <= 1 or size <= floor:
        return size
    a = b = 0
    for j in range(layouts, layouts + size):
        a += g.key_a[g.stack[j]]
        b += g.key_b[g.stack[j]]
    slot = _slot(g, a, b)
    if g.memo_a[slot] == a and g.memo_b[slot] == b and g.memo_value[slot] >= -floor:
        return abs(g.memo_value[slot])
    if g.fuel < 0:
        return PAUSED

    moves, best = list_moves(g, layouts, size, cells, n_cells, top), 1
    ends = top + moves
    for move in range(top, ends):
        # The bound starts as if every safe layout were won, and falls as each run is solved.
        bound, to_beat = g.stack[move] >> CELL_BITS, max(best, floor)
        is_safe = bound == size
        if bound <= to_beat:
            best = max(best, bound)
            break
        split(g, layouts, size, g.stack[move] & CELL, ends)
        start = ends + MINE + 1
        free = start + size
        for shown in range(MINE):
            length = g.stack[ends + shown] - start
            if length > 1 and bound > to_beat:
                value = _solve(g, start, length, top, moves, free, max(0, to_beat - bound + length))
                if value == PAUSED:
                    return PAUSED
                bound -= length - value
            start += length
        best = max(best, bound)
        if is_safe:
            break
    slot = _slot(g, a, b)
    g.memo_a[slot], g.memo_b[slot], g.memo_size[slot] = a, b, size
    g.memo_value[slot] = best if best > floor else -best
    return best


@entry
def solve(g: Search, layouts: int, size: int, cells: int, n_cells: int, top: int, floor: int) -> int:
    """`_solve` as a unit, which cannot call itself."""
    return _solve(g, layouts, size, cells, n_cells, top, floor)


_MEMO = ("memo_a", "memo_b", "memo_size", "memo_value")


@cache
def _keys(bits: int) -> Array:
    return np.random.default_rng(0).integers(-(1 << 63), (1 << 63) - 1, (2, 1 << bits))


def new_search(layouts: int, cells: int, memo_length: int) -> Search:
    """A search with room for this many layouts and cells. No path down the tree is longer than either."""
    g = Search(n_layouts=layouts, memo_length=memo_length)
    g.attach("key_a", _keys(layouts.bit_length())[0])
    g.attach("key_b", _keys(layouts.bit_length())[1])
    g.allocate(layouts * cells, "shows")
    g.allocate((layouts + cells + MINE + 1) * (min(cells, layouts) + 2), "stack")
    g.allocate(memo_length, *_MEMO)
    return g


class CompiledSearch:
    def __init__(self, shows: Array) -> None:
        layouts, self._cells = shows.shape
        self._search = new_search(layouts, self._cells, 8 << layouts.bit_length())
        self._search.shows[:] = shows.T.ravel()

    def value(self, layouts: Array, floor: int, budget: Budget) -> int:
        g, size, cells = self._search, len(layouts), self._cells
        g.stack[:size], g.stack[size : size + cells] = layouts, np.arange(cells)
        while True:
            budget.check()
            g.fuel = min(50_000_000, 400 * g.memo_length)
            if (value := solve(g, 0, size, size, cells, size + cells, floor)) != PAUSED:
                return value
            if g.memo_length < _MOST_ENTRIES:
                self._grow()

    def _grow(self) -> None:
        """Enlarge the memo. It starts small, since touching a large one takes longer than a short search."""
        g = self._search
        used = g.memo_size > 0
        kept = {name: getattr(g, name)[used] for name in _MEMO}
        g.memo_length = min(_MOST_ENTRIES, 8 * g.memo_length)
        g.allocate(g.memo_length, *_MEMO)
        slots = (kept["memo_a"] & (g.memo_length - _PROBES)) + np.flatnonzero(used) % _PROBES
        for name, values in kept.items():
            getattr(g, name)[slots] = values

"""The compiled twin of `guesses.endgame`'s search, with bounds passed down the tree.

A node's layouts are a run in ``stack``. The memo is keyed by two 64-bit sums of random numbers, one for
each layout. It survives a pause, so the search can stop to look at the clock and start again.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from ...model.budget import Budget
from ...model.grid import Array
from .jit import inner, kernel

_MINE = 9
_PAUSED = -1
_PROBES = 4
_MOST_ENTRIES = 1 << 24


class Search(NamedTuple):
    shows: Array  # by cell, then layout
    keys: Array
    memo: Array  # two key words, then: size << 32 | value << 1 | exact
    stack: Array
    work: Array  # what is left before the next pause


@inner
def _slot(memo: Array, a: int, b: int) -> int:
    """Where this key is or, if it is absent, the nearby entry that is cheapest to lose."""
    home = a & len(memo) - _PROBES
    best = home
    for slot in range(home, home + _PROBES):
        if memo[slot, 0] == a and memo[slot, 1] == b:
            return slot
        if memo[slot, 2] < memo[best, 2]:
            best = slot
    return best


@inner
def _list_moves(g: Search, at: int, size: int, cells: int, n_cells: int, top: int) -> int:
    """Write the live cells at ``top`` as safe layouts << 16 | cell, safest first. Returns how many."""
    moves = 0
    for k in range(n_cells):
        cell, seen, safe = g.stack[cells + k] & 0xFFFF, 0, 0
        shows = g.shows[cell]
        for j in range(at, at + size):
            shown = shows[g.stack[j]]
            seen |= 1 << shown
            safe += shown != _MINE
        seen &= ~(1 << _MINE)
        if seen & seen - 1:
            entry, j = safe << 16 | cell, top + moves
            while j > top and g.stack[j - 1] < entry:
                g.stack[j], j = g.stack[j - 1], j - 1
            g.stack[j], moves = entry, moves + 1
    g.work[0] -= size * n_cells
    return moves


@inner
def _split(g: Search, at: int, size: int, cell: int, ends: int) -> None:
    """Sort the layouts by what the cell shows, to just after ten entries at ``ends`` that end each run."""
    shows, position = g.shows[cell], ends + 10
    for shown in range(10):
        g.stack[ends + shown] = 0
    for j in range(at, at + size):
        g.stack[ends + shows[g.stack[j]]] += 1
    for shown in range(10):
        g.stack[ends + shown], position = position, position + g.stack[ends + shown]
    for j in range(at, at + size):
        run = ends + shows[g.stack[j]]
        g.stack[g.stack[run]] = g.stack[j]
        g.stack[run] += 1


@kernel
def solve(g: Search, at: int, size: int, cells: int, n_cells: int, top: int, floor: int) -> int:
    """The node's value if that is above ``floor``; otherwise a bound on it that is not."""
    if size <= 1 or size <= floor:
        return size
    a = b = 0
    for j in range(at, at + size):
        a, b = a + g.keys[g.stack[j], 0], b + g.keys[g.stack[j], 1]
    slot = _slot(g.memo, a, b)
    if g.memo[slot, 0] == a and g.memo[slot, 1] == b:
        value = (g.memo[slot, 2] & 0xFFFFFFFF) >> 1
        if g.memo[slot, 2] & 1 or value <= floor:
            return value
    if g.work[0] < 0:
        return _PAUSED

    moves, best = _list_moves(g, at, size, cells, n_cells, top), 1
    ends = top + moves
    for move in range(top, ends):
        bound, target = g.stack[move] >> 16, max(best, floor)
        free = bound == size
        if bound <= target:
            best = max(best, bound)
            break
        _split(g, at, size, g.stack[move] & 0xFFFF, ends)
        first = ends + 10
        for shown in range(_MINE):
            run = g.stack[ends + shown] - first
            if run > 1 and bound > target:
                value = solve(g, first, run, top, moves, ends + 10 + size, target - bound + run)
                if value == _PAUSED:
                    return _PAUSED
                bound -= run - value
            first += run
        best = max(best, bound)
        if free:
            break
    slot = _slot(g.memo, a, b)
    g.memo[slot, 0], g.memo[slot, 1], g.memo[slot, 2] = a, b, size << 32 | best << 1 | (best > floor)
    return best


@cache
def _keys(bits: int) -> Array:
    return np.random.default_rng(0).integers(-(1 << 63), (1 << 63) - 1, (1 << bits, 2))


class CompiledSearch:
    def __init__(self, shows: Array, budget: Budget) -> None:
        layouts, cells = shows.shape
        keys = _keys(layouts.bit_length())
        stack = np.empty((layouts + cells + 10) * (min(cells, layouts) + 2), np.int64)
        memo = np.zeros((8 << layouts.bit_length(), 3), np.int64)
        self.search = Search(np.ascontiguousarray(shows.T), keys, memo, stack, np.zeros(1, np.int64))
        self.budget = budget

    def value(self, layouts: Array) -> int:
        g, size, cells = self.search, len(layouts), len(self.search.shows)
        g.stack[:size], g.stack[size : size + cells] = layouts, np.arange(cells)
        while True:
            self.budget.check()
            g.work[0] = min(50_000_000, 400 * len(g.memo))
            value = solve(g, 0, size, size, cells, size + cells, 0)
            if value != _PAUSED:
                return value
            # A large memo costs more to touch than a short search takes, so it grows only on need.
            if len(g.memo) < _MOST_ENTRIES:
                entries = g.memo[g.memo[:, 2] > 0]
                g = self.search = g._replace(
                    memo=np.zeros((min(_MOST_ENTRIES, 8 * len(g.memo)), 3), np.int64)
                )
                g.memo[(entries[:, 0] & len(g.memo) - _PROBES) + np.arange(len(entries)) % _PROBES] = entries

"""The walk: how many guesses a layout forces, and which pockets they meet."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np

from ..model.board import Board, Layout
from ..model.budget import DEFAULT_SECONDS, Budget
from ..model.errors import BudgetError
from ..model.grid import Array
from ..solver.guesses.patterns import Pattern, Pocket
from ..solver.guesses.pockets import describe, find_pockets
from ..solver.playthrough import Playthrough
from .checking import stack

# For each pocket's cells: the number of the guess at which it was first seen, from 1, and its pattern.
Sightings = dict[tuple[int, ...], tuple[int, Pattern]]
Trace = tuple[int, Sightings]


@dataclass(frozen=True)
class Walk:
    layout: Layout = field(repr=False)
    guesses: int
    _sightings: Sightings = field(repr=False)
    _budget: float = field(repr=False)

    @property
    def verdict(self) -> str:
        return "forced-guess" if self.guesses else "no-guess"

    @cached_property
    def pockets(self) -> list[Pocket] | None:
        """Each pocket that stood at a forced guess, once. None under ranked clues, which have no pockets."""
        if self.layout.clues != "classic":
            return None
        budget = Budget(self._budget)
        ordered = sorted((guess, cells, pattern) for cells, (guess, pattern) in self._sightings.items())
        return [describe((cells, pattern), self.layout.cols, budget) for _, cells, pattern in ordered]

    def shows(self, pattern: str) -> bool:
        """Whether it meets a pocket with this name or key."""
        return any(pattern in (found.name, found.key) for _, found in self._sightings.values())

    def positions(self, pattern: str | None = None) -> Iterator[tuple[int, Board]]:
        """The position at each forced guess, numbered from 1; with ``pattern``, where one first shows."""
        wanted = {guess for guess, found in self._sightings.values() if pattern in (found.name, found.key)}
        if self.guesses and (pattern is None or wanted):
            play = Playthrough(self.layout, Budget(self._budget))
            for number, _ in enumerate(play.forced_guesses(), 1):
                if pattern is None or number in wanted:
                    yield number, play.board


def walk(layout: Layout, *, budget: float = DEFAULT_SECONDS) -> Walk:
    """Play a layout by logic, opening at each forced guess the safest cell that is in truth safe."""
    if not isinstance(layout, Layout):
        raise TypeError("walk takes a Layout; for a position, see analyze()")
    trace = next(trace_all(*stack([layout]), layout, lambda _: layout, budget))
    if isinstance(trace, BudgetError):
        raise trace
    return Walk(layout, *trace, budget)


def trace_all(
    layouts: Array, starts: Array, like: Layout, layout_at: Callable[[int], Layout], seconds: float
) -> Iterator[Trace | BudgetError]:
    """Walk stacked layouts that are all ``like`` one. ``layout_at`` is asked only for the hard ones."""
    if like.clues != "classic":
        yield from (trace_exactly(layout_at(k), seconds) for k in range(len(layouts)))
        return
    opened = np.zeros_like(layouts)
    opened[np.arange(len(layouts)), starts] = 1
    for k, (done, trace) in enumerate(_compiled(layouts, opened, like)):
        yield trace if done else _finish(layout_at(k), opened[k], trace, seconds)


def _compiled(layouts: Array, opened: Array, like: Layout) -> Iterator[tuple[bool, Trace]]:
    """As far as the kernels get with each, and whether that is the end."""
    from ..solver.kernels import solver

    out, entries = solver.solver_for(like.rows, like.cols).walk(layouts, opened)
    log, at = entries.tolist(), 0
    for row in out.tolist():
        sightings: Sightings = {}
        while at < row[solver.LOG_END]:
            guess, size, count = log[at : at + 3]
            cells, at = tuple(log[at + 3 : at + 3 + size]), at + 3 + size + count
            if cells not in sightings:
                shift = cells[0] - cells[0] % like.cols
                moved = tuple([cell - shift for cell in cells])
                sightings[cells] = guess, _pattern(moved, tuple(log[at - count : at]), like.cols)
        yield row[solver.STATUS] == solver.OK, (row[solver.GUESSES], sightings)


def _finish(layout: Layout, opened: Array, trace: Trace, seconds: float) -> Trace | BudgetError:
    """The exact engine makes one guess, and hands the walk back to the kernels."""
    (guesses, sightings), play, done = trace, Playthrough(layout, Budget(seconds)), False
    try:
        while not done:
            play.open(np.flatnonzero(opened).tolist())
            if (guess := next(play.forced_guesses(), None)) is None:
                break
            _note_pockets(play, guesses + 1, sightings)
            opened = (~play.board.hidden).astype(np.uint8).reshape(1, -1)
            opened[0, guess] = 1
            done, (more, later) = next(_compiled(stack([layout])[0], opened, layout))
            for cells, (number, pattern) in later.items():
                sightings.setdefault(cells, (guesses + 1 + number, pattern))
            guesses += 1 + more
    except BudgetError as error:
        return error
    return guesses, sightings


def _note_pockets(play: Playthrough, guess: int, sightings: Sightings) -> None:
    for cells, pattern in find_pockets(play.board, play.knowledge.solution(play.budget), play.budget):
        sightings.setdefault(cells, (guess, pattern))


@lru_cache(maxsize=2048)
def _pattern(cells: tuple[int, ...], arrangements: tuple[int, ...], cols: int) -> Pattern:
    return Pattern.of([divmod(cell, cols) for cell in cells], arrangements)


def trace_exactly(layout: Layout, seconds: float) -> Trace | BudgetError:
    play, guesses = Playthrough(layout, Budget(seconds)), 0
    sightings: Sightings = {}
    try:
        for _ in play.forced_guesses():
            guesses += 1
            if layout.clues == "classic":
                _note_pockets(play, guesses, sightings)
    except BudgetError as error:
        return error
    return guesses, sightings

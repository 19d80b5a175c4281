"""The walk: how many guesses a layout forces, and which pockets they meet."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from .. import solver
from ..model.board import Board, Layout, start_index
from ..model.budget import DEFAULT_SECONDS, Budget, Leftover
from ..solver import Pocket, describe


@dataclass(frozen=True)
class Walk:
    """The guesses that a layout forces. Pockets and positions are found on demand, in the budget left."""

    layout: Layout = field(repr=False)
    guesses: int
    _sightings: solver.Sightings = field(repr=False)
    _budget: float = field(repr=False, compare=False)

    @cached_property
    def _leftover(self) -> Leftover:
        return Leftover(self._budget)

    @property
    def verdict(self) -> str:
        return "forced-guess" if self.guesses else "no-guess"

    @cached_property
    def pockets(self) -> list[Pocket] | None:
        """Each pocket that was present at a forced guess, once. None under ranked clues."""
        if self.layout.variant.rule.changes:
            return None
        ordered = sorted((guess, cells, pattern) for cells, (guess, pattern) in self._sightings.items())
        with self._leftover.spend() as budget:
            return [describe((cells, pattern), self.layout.cols, budget) for _, cells, pattern in ordered]

    def shows(self, pattern: str) -> bool:
        """Whether the walk meets a pocket with this name or key."""
        return any(pattern in (found.name, found.key) for _, found in self._sightings.values())

    def positions(self, pattern: str | None = None) -> Iterator[tuple[int, Board]]:
        """Yields the position at each forced guess, from 1, or only where a ``pattern`` pocket is new."""
        wanted = {guess for guess, found in self._sightings.values() if pattern in (found.name, found.key)}
        last = self.guesses if pattern is None else max(wanted, default=0)
        game, cell = solver.GameSolver.of(self.layout), start_index(self.layout)
        for number in range(1, last + 1):
            with self._leftover.spend() as budget:
                budget.check()
                game.advance([cell], budget)
                cell = game.safest(budget, truly_safe=True)
            if pattern is None or number in wanted:
                yield number, game.board


def walk(layout: Layout, *, budget: float = DEFAULT_SECONDS) -> Walk:
    """Play a layout by logic. At each forced guess, open the safest of the cells that hold no mine."""
    if not isinstance(layout, Layout):
        raise TypeError("walk takes a Layout; for a position, see analyze()")
    limit = Budget(budget)
    return Walk(layout, *solver.trace(layout, limit), limit.seconds)

"""A level that is being made, and the small changes that can be made to its mines."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from random import Random

from ..model.board import Layout
from ..model.budget import Budget
from ..model.cells import to_cells
from ..model.geometry import SQUARE_OFFSETS
from ..model.level import Level
from ..solver import LevelSolver, placer_for
from .changes import changed

_STEPS_TRIED = 30


@dataclass(frozen=True)
class Draft:
    """A layout, the cells that start ``opened``, and the ``blanks``, which give no number."""

    layout: Layout
    opened: tuple[int, ...] = ()
    blanks: frozenset[int] = frozenset()

    @property
    def zeros(self) -> int:
        """How many safe cells have no mine around them. It grows as the mines gather in clumps."""
        layout = self.layout
        return int(((layout.counts == 0) & (layout.to_array() == 0) & ~layout.geometry.hole_mask).sum())

    def game(self, opened: Iterable[int] | None = None) -> LevelSolver:
        """The level as it starts, or as it would with other cells open."""
        game = LevelSolver(self.layout, self.blanks, self.layout.mines)
        game.reveal(self.opened if opened is None else opened)
        return game

    def level(self) -> Level:
        cols = self.layout.cols
        return Level.of(self.layout, to_cells(self.opened, cols), to_cells(self.blanks, cols))

    def nudged(self, sites: Sequence[int], rng: Random, budget: Budget) -> Draft:
        """The draft with one mine moved a step, to or from one of these sites.

        Where the placements allow no such step, a patch is drawn afresh.
        """
        layout, fixed = self.layout, {*self.opened, *self.blanks}
        mines, geometry = layout.cells, layout.geometry
        for _ in range(_STEPS_TRIED):
            one = rng.choice(sites)
            other = geometry.step(one, rng.choice(SQUARE_OFFSETS))
            if other is not None and mines[one] != mines[other] and fixed.isdisjoint((one, other)):
                moved = changed(mines, ([one], [other]) if mines[one] else ([other], [one]))
                if layout.variant.allows(geometry, moved):
                    return replace(self, layout=replace(layout, cells=moved))
        if layout.variant.placements:
            placer = placer_for(layout.variant, layout.rows, layout.cols, layout.mines)
            mines = placer.redrawn(mines, rng.choice(sites), fixed, rng, budget)
        return replace(self, layout=replace(layout, cells=mines))

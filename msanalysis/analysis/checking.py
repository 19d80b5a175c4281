"""Checking whether logic alone clears a layout."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property

from .. import solver
from ..model.board import Board, Layout
from ..model.budget import DEFAULT_SECONDS, Budget
from ..model.cells import Cell, to_cells, where
from ..model.errors import MinesweeperError
from .three_bv import openings, zeros_of


@dataclass(frozen=True)
class Check:
    """A layout's ``verdict``, ``no-guess`` or ``forced-guess``, and how many cells logic ``opened``."""

    layout: Layout = field(repr=False)
    verdict: str
    opened: int
    _grade: int | None = field(repr=False)
    _budget: float = field(repr=False, compare=False)
    _game: solver.GameSolver | None = field(default=None, repr=False, compare=False)

    @property
    def grade(self) -> int | None:
        """The hardest step needed, from 1 to 4. None if a guess is needed, or clues are not plain counts."""
        return self._grade

    @cached_property
    def position(self) -> Board:
        """What a player sees when logic gives out."""
        return (self._game or solver.play_by_logic(self.layout, Budget(self._budget))).board


def check(layout: Layout, *, budget: float = DEFAULT_SECONDS) -> Check:
    """Play a layout from its start by complete logic. Raises BudgetError rather than guess a verdict."""
    if not isinstance(layout, Layout):
        raise TypeError("check takes a Layout; for a position, see analyze()")
    game = solver.play_by_logic(layout, Budget(budget))
    if not game.cleared:
        return Check(layout, "forced-guess", game.opened, None, budget, game)
    grade = game.grade if game.variant.has_plain_counts else None
    return Check(layout, "no-guess", game.opened, grade, budget, game)


def likeliest_start(layout: Layout) -> Cell:
    """A start for a layout that names none: its first zero, or else its first safe cell."""
    cells = where(zeros_of(layout)) or where((layout.to_array() == 0) & ~layout.geometry.hole_mask)
    if not cells:
        raise MinesweeperError("this layout has no safe cell to start from")
    return cells[0]


def no_guess_starts(layout: Layout, budget: Budget) -> tuple[list[Cell], int]:
    """One cell of each opening from which the layout is no-guess, and the number of openings."""
    starts, good = to_cells(openings(layout), layout.cols), []
    for cell in starts:
        budget.check()
        if check(replace(layout, start=cell), budget=budget.seconds).verdict == "no-guess":
            good.append(cell)
    return good, len(starts)

"""Checking whether logic alone clears a layout or a level."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from .. import solver
from ..model.board import Board, Layout, start_index
from ..model.budget import DEFAULT_SECONDS, Budget
from ..model.cells import Cell, to_cells, where
from ..model.errors import MinesweeperError
from ..model.grades import ONE_CLUE
from ..model.level import Level
from .three_bv import openings, zeros_of


@dataclass(frozen=True)
class Check:
    """The ``verdict`` on a layout or a level, ``no-guess`` or ``forced-guess``, and the cells ``opened``."""

    layout: Layout = field(repr=False)
    verdict: str
    opened: int
    _grade: int | None = field(repr=False)
    _budget: float = field(repr=False, compare=False)
    _game: solver.GameSolver | None = field(default=None, repr=False, compare=False)
    _level: Level | None = field(default=None, repr=False)

    @cached_property
    def grade(self) -> int | None:
        """The hardest step needed, from 1 to 4. None if a guess is needed, or clues are ranked."""
        if self._grade or self.verdict != "no-guess" or self.layout.variant.rule.changes:
            return self._grade
        moments = solver.hard_moments(self._level or self.layout, Budget(self._budget))
        return max((grade for grade, _ in moments or ()), default=ONE_CLUE)

    @cached_property
    def position(self) -> Board:
        """What a player sees when logic gives out."""
        return (self._game or solver.play_by_logic(self.layout, Budget(self._budget))).board


def check(layout: Layout | Level, *, budget: float = DEFAULT_SECONDS) -> Check:
    """Play a layout or a level by complete logic. Raises BudgetError rather than guess a verdict."""
    if isinstance(layout, Level):
        return _check_level(layout, budget)
    if not isinstance(layout, Layout):
        raise TypeError("check takes a Layout or a Level; for a position, see analyze()")
    limit = Budget(budget)
    checker = solver.checker_for(layout)
    if checker and (played := checker.check(layout.cells, start_index(layout))):
        unopened, hardest = played
        opened, grade = layout.safe_cells - unopened, None if unopened else hardest
        return Check(layout, _verdict(not unopened), opened, grade, budget)
    game = solver.play_by_logic(layout, limit)
    grade = game.grade if game.cleared and game.variant.has_plain_counts else None
    return Check(layout, _verdict(game.cleared), game.opened, grade, budget, game)


def _verdict(is_cleared: bool) -> str:
    return "no-guess" if is_cleared else "forced-guess"


def quick_record(layout: Layout) -> dict[str, Any] | None:
    """What `check` finds, with the safe cells and the 3BV, if the kernels can tell it in a moment.

    It is for batches, in which making a `Check` would take about as long as the checking does.
    """
    checker = solver.checker_for(layout) if layout.start else None
    if checker is None or (found := checker.check_with_three_bv(layout.cells, start_index(layout))) is None:
        return None
    (unopened, bbbv), safe = found, layout.cells.count(0)
    return {"verdict": _verdict(not unopened), "opened": safe - unopened, "safe_cells": safe, "bbbv": bbbv}


def _check_level(level: Level, seconds: float) -> Check:
    game = solver.play_level(level, Budget(seconds))
    return Check(level.layout, _verdict(game.cleared), game.opened, None, seconds, game, level)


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

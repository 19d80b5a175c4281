"""Is a layout no-guess? The kernels answer, and the exact engine takes over where they cannot."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ..model.board import Board, Layout
from ..model.budget import DEFAULT_SECONDS, Budget
from ..model.constraints import MINED
from ..model.display import cascade
from ..model.errors import BudgetError, MinesweeperError
from ..model.grid import Array, Cell, where
from ..solver.knowledge import Knowledge
from ..solver.playthrough import Playthrough

GRADES = {1: "one clue", 2: "two clues", 3: "three or more clues", 4: "clues and the mine total"}


@dataclass(frozen=True)
class Check:
    """``verdict`` is ``no-guess`` or ``forced-guess``; ``opened`` counts safe cells when logic gives out."""

    layout: Layout = field(repr=False)
    verdict: str
    opened: int
    _grade: int | None = field(repr=False)
    _budget: float = field(repr=False)

    @cached_property
    def grade(self) -> int | None:
        """The hardest step needed, from 1 to 4 as in `GRADES`; None unless no-guess under classic clues."""
        if self.layout.clues != "classic" or self.verdict != "no-guess":
            return None
        return self._grade or _grade_exactly(self.layout, Budget(self._budget))

    @cached_property
    def position(self) -> Board:
        """What a player sees when logic gives out."""
        play = Playthrough(self.layout, Budget(self._budget))
        play.advance()
        return play.remembered


def stack(layouts: Sequence[Layout]) -> tuple[Array, Array]:
    """Layouts of one size as the kernels take them."""
    starts = []
    for layout in layouts:
        if layout.start is None:
            raise MinesweeperError("this layout has no start cell; give one with --start ROW,COL")
        starts.append(layout.start[0] * layout.cols + layout.start[1])
    cells = np.frombuffer(bytearray(b"".join([layout.cells for layout in layouts])), np.uint8)
    return cells.reshape(len(layouts), -1), np.array(starts, np.int64)


def check(layout: Layout, *, budget: float = DEFAULT_SECONDS) -> Check:
    """Play a layout from its start by complete logic. Raises BudgetError rather than guess a verdict."""
    if not isinstance(layout, Layout):
        raise TypeError("check takes a Layout; for a position, see analyze()")
    result = check_all([layout], budget)[0]
    if isinstance(result, BudgetError):
        raise result
    return result


def check_all(layouts: Sequence[Layout], seconds: float) -> list[Check | BudgetError]:
    """Check layouts that share a size and a clue rule."""
    if layouts[0].clues != "classic":
        return [_check_exactly(layout, seconds) for layout in layouts]
    from ..solver.kernels import solver

    rows = solver.solver_for(layouts[0].rows, layouts[0].cols).check(*stack(layouts)).tolist()
    results: list[Check | BudgetError] = []
    for layout, row in zip(layouts, rows, strict=True):
        if row[solver.STATUS] != solver.OK:
            results.append(_check_exactly(layout, seconds))
            continue
        verdict = "forced-guess" if row[solver.UNOPENED] else "no-guess"
        results.append(
            Check(layout, verdict, layout.cells.count(0) - row[solver.UNOPENED], row[solver.HARDEST], seconds)
        )
    return results


def _check_exactly(layout: Layout, seconds: float) -> Check | BudgetError:
    play = Playthrough(layout, Budget(seconds))
    try:
        return Check(layout, "no-guess" if play.advance() else "forced-guess", play.opened, None, seconds)
    except BudgetError as error:
        return error


def _grade_exactly(layout: Layout, budget: Budget) -> int:
    """For a no-guess layout too wide for the kernels, which shows that two clues were not enough."""
    play = Playthrough(layout, budget)
    while not play.cleared:
        knowledge = Knowledge(replace(play.board, mines=None))
        if not (safe := knowledge.safe_cells(budget)):
            return 3 if (knowledge.solution(budget).state == MINED).sum() == layout.mines else 4
        play.open(safe)
    return 3


def no_guess_starts(layout: Layout, *, budget: float = DEFAULT_SECONDS) -> tuple[list[Cell], int]:
    """One cell of each opening from which the layout is no-guess, and the number of openings."""
    counts, covered = layout.counts, bytearray(len(layout.cells))
    flat, starts = counts.tobytes(), []
    for cell in where((counts == 0) & (layout.to_array() == 0)):
        if not covered[layout.index(cell)]:
            cascade(flat, covered, layout.index(cell), layout.rows, layout.cols)
            starts.append(cell)
    limit, good = Budget(budget), []
    for cell in starts:
        limit.check()
        if check(replace(layout, start=cell), budget=limit.seconds).verdict == "no-guess":
            good.append(cell)
    return good, len(starts)

"""From constraints to all that can be known of them within a budget.

Narrow components are counted at once. Wide ones are first shrunk by their SAT backbone. If counting still
fails, the cells are settled by logic alone, the total included.
"""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np

from ..model.board import Board
from ..model.budget import Budget
from ..model.constraints import MINED, SAFE, UNDECIDED, Problem, state_of
from ..model.errors import BudgetError
from ..model.grid import Array
from ..model.rule import rule_of
from .counting.count import Count, Odds
from .counting.tally import Tally, tally
from .graph import Component, Shape, components, part_of
from .logic.backbone import Backbone

# A component whose tables outgrow this, for each box, is worth a SAT solver's time.
_NARROW_BYTES = 12_000
_GRACE_SECONDS = 0.05


@dataclass
class Solution:
    """``state`` has all that was proved, and ``complete`` says that nothing more could be.

    Without a ``count``, ``reason`` says why, and unless ``complete`` the problem may even be inconsistent.
    """

    problem: Problem
    state: Array
    complete: bool
    count: Count | None = None
    odds: list[Odds] = field(default_factory=list)
    reason: str = ""

    def counted(self) -> Solution:
        """This solution, if it has its count. Raises BudgetError otherwise."""
        if self.count is None:
            raise BudgetError(f"this needs the exact count, and {self.reason}")
        return self

    @property
    def tables(self) -> Count:
        """The count, for a caller that cannot do without. Raises BudgetError."""
        count = self.counted().count
        assert count is not None
        return count

    @property
    def layouts(self) -> int:
        return self.tables.layouts

    def probabilities(self) -> Array:
        """P(mine) for every cell, NaN where it is not known."""
        chances = np.array([0.0, 1.0, np.nan])[self.state]
        if self.odds:
            *boxes, last = self.odds
            cells = [cell for odds in boxes for cell in odds.cells]
            sizes = [len(odds.cells) for odds in boxes]
            chances[cells] = np.repeat([int(odds.mined) / int(odds.of) for odds in boxes], sizes)
            chances[last.cells] = int(last.mined) / int(last.of)
        return chances

    def safest(self, among: Array, chances: Array) -> list[int]:
        """Those of the marked cells that are least likely to be mines, with ties compared exactly."""
        safe = among & (self.state == SAFE)
        undecided = among & (self.state == UNDECIDED)
        if safe.any() or not undecided.any():
            return np.flatnonzero(safe).tolist()
        # Correct rounding keeps order, so the exact least is among those with the least float.
        least = chances[undecided].min()
        near = [odds for odds in self.odds if chances[odds.cells[0]] == least and among[odds.cells].any()]
        exact = [odds.fraction() if len(near) > 1 else 0 for odds in near]
        best = min(exact)
        tied = [cell for odds, value in zip(near, exact, strict=True) if value == best for cell in odds.cells]
        return sorted(np.array(tied)[among[tied]].tolist())

    def settled(self, budget: Budget) -> Problem:
        """The problem with everything that was proved filled in."""
        newly_proved = _newly_proved(self.problem, self.state)
        return self.problem.assuming(newly_proved, budget) if newly_proved else self.problem


def _newly_proved(problem: Problem, state: Array) -> dict[int, int]:
    cells = np.flatnonzero(np.frombuffer(problem.state, np.uint8) != state)
    return dict(zip(cells.tolist(), state[cells].tolist(), strict=True))


def solve_board(board: Board, budget: Budget) -> Solution:
    """`solve` for a position. If even its constraints take too long to write down, nothing is proved."""
    try:
        problem = rule_of(board).problem(board, budget)
    except BudgetError as error:
        unread = Problem(state_of(board), {}, [], board.mines)
        return Solution(unread, np.frombuffer(unread.state, np.uint8), False, reason=str(error))
    return solve(problem, budget)


def forced_cells(problem: Problem, budget: Budget) -> dict[int, int]:
    """Undecided cells that a propagated problem forces, with their values; none only if there are none."""
    solution = solve(problem, budget)
    forced = _newly_proved(problem, solution.state)
    if not forced and not solution.complete:
        raise BudgetError(solution.reason)
    return forced


def solve(problem: Problem, budget: Budget) -> Solution:
    """Count a propagated problem or, failing that, prove what can be. Raises InconsistentError."""
    counter = _Counter(problem)
    try:
        count = counter.count(budget, 0.6)
        odds = count.odds(budget.share(0.8))
    except BudgetError as error:
        return _prove(counter, budget, str(error))
    state = np.frombuffer(count.problem.state, np.uint8).copy()
    for cells, mined, of in odds:
        if not mined or mined == of:
            state[cells] = MINED if mined else SAFE
    return Solution(count.problem, state, True, count, odds)


def count_layouts(problem: Problem, budget: Budget) -> Count:
    """Only the count, for sampling. Raises InconsistentError or BudgetError."""
    return _Counter(problem).count(budget, 1.0)


class _Counter:
    """Counts a problem. What SAT proves on the way is kept, in case counting fails."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.backbone = Backbone()

    def count(self, budget: Budget, share: float) -> Count:
        parts = components(self.problem, budget)
        tallies: dict[Shape, Tally] = {}
        wide = []
        memory = budget.memory
        for part in budget.pace(parts):
            allowance = min(memory, _NARROW_BYTES * (len(part.boxes) + 10))
            trial = budget.share(share, allowance)
            try:
                tallies[part.shape] = tally(part.shape, trial)
                memory -= allowance - trial.memory
            except BudgetError:
                budget.check()
                wide.append(part)
        if not wide:
            return Count(
                self.problem, parts, [tallies[part.shape] for part in parts], budget.share(share, memory)
            )
        self._shrink(wide, budget)
        parts, rest = components(self.problem, budget), budget.share(share, memory)
        return Count(self.problem, parts, [tallies.get(p.shape) or tally(p.shape, rest) for p in parts], rest)

    def _shrink(self, wide: list[Component], budget: Budget) -> None:
        for part in wide:
            self.backbone.find(part_of(self.problem, [part]), budget)
        self.problem = self.problem.assuming(self.backbone.cells, budget, self.backbone.domains)
        self.backbone = Backbone()


def _prove(counter: _Counter, budget: Budget, reason: str) -> Solution:
    problem, backbone, complete = counter.problem, counter.backbone, False
    with suppress(BudgetError):
        backbone.find(problem, budget)
        if problem.total is not None:
            from .logic.total import find_forced

            find_forced(problem.assuming(backbone.cells, budget, backbone.domains), budget, backbone.cells)
        complete = True
    state = np.frombuffer(problem.state, np.uint8).copy()
    state[list(backbone.cells)] = list(backbone.cells.values())
    # What follows at once from the cells proved is worth a moment, even past the deadline.
    with suppress(BudgetError):
        problem = problem.assuming(backbone.cells, Budget(budget.seconds + _GRACE_SECONDS), backbone.domains)
        state = np.frombuffer(problem.state, np.uint8)
    return Solution(problem, state, complete, reason=reason)

"""Solving constraints: all that can be known of them within a budget.

Components with small tables are counted at once. *Wide* ones are first shrunk by SAT. If counting still
fails, the cells are settled by logic alone, the total included.
"""

from __future__ import annotations

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np

from ...model.board import Board
from ...model.budget import Budget
from ...model.cells import Array
from ...model.constraints import MINED, SAFE, UNDECIDED, Problem, state_of, undecided_in
from ...model.errors import BudgetError
from .components import Component, components, part_of
from .counting.count import Count, Odds
from .counting.tally import Tally, tally
from .local_deduction import after_easy_steps
from .logic.backbone import Backbone

# A component is wide if its tables take more than this for each box, or if it has more boxes than this.
_NARROW_BYTES = 12_000
_MANY_BOXES = 500
# Logic is slow under a placement, so there counting is worth more.
_NARROW_BYTES_IF_PLACED = 200_000
# With this few sums, counting at once is faster than first comparing them in pairs.
_FEW_SUMS = 30
_GRACE_SECONDS = 0.05


@dataclass
class Solution:
    """What is known of a problem. ``state`` has all that was proved; if ``complete``, no more can be.

    If there is no ``count``, ``reason`` says why. Unless it is complete, the problem may even be
    inconsistent.
    """

    problem: Problem
    state: Array
    complete: bool
    count: Count | None = None
    odds: list[Odds] = field(default_factory=list)
    reason: str = ""

    @property
    def is_counted(self) -> bool:
        return self.count is not None

    def counted(self) -> Solution:
        """This solution, if it has its count. Raises BudgetError otherwise."""
        if not self.is_counted:
            raise BudgetError(f"this needs the exact count, and {self.reason}")
        return self

    @property
    def tables(self) -> Count:
        """The `Count`. Raises BudgetError if there is none."""
        count = self.counted().count
        assert count is not None
        return count

    @property
    def layouts(self) -> int:
        return self.tables.layouts

    @property
    def undecided(self) -> list[int]:
        return undecided_in(self.state.tobytes())

    def probabilities(self) -> Array:
        """P(mine) for every cell, NaN where it is not known."""
        if not self.odds:
            return np.array([0.0, 1.0, np.nan])[self.state]
        # The last odds are those of the free cells, if there are any. They are most cells, so fill with them.
        *boxes, last = self.odds
        chances = np.array([0.0, 1.0, last.chance()])[self.state]
        for odds in boxes:
            chance = odds.chance()
            for cell in odds.cells:
                chances[cell] = chance
        return chances

    def safest(self, among: Array, chances: Array) -> list[int]:
        """The cells of the mask ``among`` that are least likely to be mines, with ties compared exactly."""
        if safe := (among & (self.state == SAFE)).nonzero()[0].tolist():
            return safe
        undecided = among & (self.state == UNDECIDED)
        if not undecided.any():
            return []
        # Correct rounding keeps order, so the exact least is among those with the least float.
        least = chances[undecided].min()
        least_odds = ((odds, np.array(odds.cells)) for odds in self.odds if chances[odds.cells[0]] == least)
        near = [(odds, marked) for odds, cells in least_odds if len(marked := cells[among[cells]])]
        exact = [odds.fraction() if len(near) > 1 else 0 for odds, _ in near]
        best = min(exact)
        tied = [cells for (_, cells), value in zip(near, exact, strict=True) if value == best]
        return np.sort(np.concatenate(tied)).tolist()

    def settled(self, budget: Budget) -> Problem:
        """The problem with everything that was proved filled in."""
        newly_proved = _newly_proved(self.problem, self.state)
        return self.problem.assuming(newly_proved, budget) if newly_proved else self.problem


def _newly_proved(problem: Problem, state: Array) -> dict[int, int]:
    cells = np.flatnonzero(np.frombuffer(problem.state, np.uint8) != state)
    return dict(zip(cells.tolist(), state[cells].tolist(), strict=True))


def solve_board(board: Board, budget: Budget, safe: Collection[int] = ()) -> Solution:
    """`solve` for a position, with any cells that are known to be ``safe``.

    If even its constraints take too long to write down, nothing is proved.
    """
    try:
        problem = board.variant.problem(board, budget)
        if safe:
            problem = problem.assuming(dict.fromkeys(safe, SAFE), budget)
    except BudgetError as error:
        unread = Problem(state_of(board), {}, [], board.mines)
        return Solution(unread, np.frombuffer(unread.state, np.uint8), False, reason=str(error))
    return solve(problem, budget)


def forced_cells(problem: Problem, budget: Budget, *, only_if_narrow: bool = False) -> dict[int, int]:
    """Cells that a propagated problem forces, with their values. It is empty only if none is forced."""
    solution = solve(problem, budget, only_if_narrow=only_if_narrow)
    forced = _newly_proved(problem, solution.state)
    if not forced and not solution.complete:
        raise BudgetError(solution.reason)
    return forced


def solve(problem: Problem, budget: Budget, *, only_if_narrow: bool = False) -> Solution:
    """Count a propagated problem or, failing that, prove what can be. Raises InconsistentError.

    ``only_if_narrow`` is for a caller that needs no count: logic then takes over as soon as it is quicker.
    """
    counter = _Counter(problem)
    try:
        count = counter.count(budget, 0.6, only_if_narrow)
        odds = count.odds(budget.share(0.8))
    except BudgetError as error:
        return _prove(counter, budget, str(error))
    state = bytearray(count.problem.state)
    for cells, mined, of in odds:
        if not mined or mined == of:
            for cell in cells:
                state[cell] = MINED if mined else SAFE
    return Solution(count.problem, np.frombuffer(state, np.uint8), True, count, odds)


def count_layouts(problem: Problem, budget: Budget) -> Count:
    """Counts layouts but not odds, which is enough for sampling. Raises InconsistentError or BudgetError."""
    return _Counter(problem).count(budget, 1.0)


class _Counter:
    """Counts a problem. What is proved on the way is kept, in case counting fails."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.backbone = Backbone()
        self._memory = 0  # the bytes that the narrow components have not used

    def count(self, budget: Budget, share: float, only_if_narrow: bool = False) -> Count:
        if len(self.problem.sums) > _FEW_SUMS:
            self.problem = after_easy_steps(self.problem, budget)
        parts, self._memory = components(self.problem, budget), budget.memory
        trials = [self._if_narrow(part, budget, share) for part in budget.pace(parts)]
        tallies = [found for found in trials if found]
        if len(tallies) == len(parts):
            return Count(self.problem, parts, tallies, budget.share(share, self._memory))
        if only_if_narrow:
            raise BudgetError("the position was not counted")
        self._shrink([part for part, found in zip(parts, trials, strict=True) if not found], budget)
        parts, rest = components(self.problem, budget), budget.share(share, self._memory)
        known = {found.shape: found for found in tallies}
        tallies = [known.get(part.shape) or tally(part.shape, rest) for part in parts]
        return Count(self.problem, parts, tallies, rest)

    def _if_narrow(self, part: Component, budget: Budget, share: float) -> Tally | None:
        if len(part.boxes) > _MANY_BOXES:
            return None
        per_box = _NARROW_BYTES_IF_PLACED if part.shape.reading_order else _NARROW_BYTES
        trial = budget.share(share, min(self._memory, per_box * (len(part.boxes) + 10)))
        allowance = trial.memory
        try:
            found = tally(part.shape, trial)
        except BudgetError:
            budget.check()
            return None
        self._memory -= allowance - trial.memory
        return found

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
    # What one or two clues then prove is worth a moment, even past the deadline.
    with suppress(BudgetError):
        grace = Budget(budget.seconds + _GRACE_SECONDS)
        problem = problem.assuming(backbone.cells, grace, backbone.domains)
        state = np.frombuffer(problem.state, np.uint8)
        if not complete:
            problem = after_easy_steps(problem, grace)
            state = np.frombuffer(problem.state, np.uint8)
    return Solution(problem, state, complete, reason=reason)

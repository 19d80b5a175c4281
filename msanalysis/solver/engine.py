"""From constraints to all that can be known of them within a budget.

Narrow components are counted at once. Wide ones are first shrunk by their SAT backbone. If counting still
fails, the cells are settled by logic alone, the total included.
"""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction

import numpy as np

from ..model.budget import Budget
from ..model.constraints import MINED, SAFE, UNDECIDED, Problem
from ..model.errors import BudgetError
from ..model.grid import Array
from .counting.count import Count, Odds
from .counting.tally import Tally, tally
from .graph import Component, Shape, components, part_of

# A component whose tables outgrow this, for each box, is worth a SAT solver's time.
_NARROW_BYTES = 12_000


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
        exact = [Fraction(int(odds.mined), int(odds.of)) if len(near) > 1 else 0 for odds in near]
        best = min(exact)
        tied = [cell for odds, value in zip(near, exact, strict=True) if value == best for cell in odds.cells]
        return sorted(np.array(tied)[among[tied]].tolist())

    def settled(self) -> Problem:
        """The problem with everything that was proved filled in."""
        before = np.frombuffer(self.problem.state, np.uint8)
        changed = np.flatnonzero(before != self.state).tolist()
        return (
            self.problem.assuming({cell: int(self.state[cell]) for cell in changed})
            if changed
            else self.problem
        )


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
    """Counts a problem, keeping in ``problem`` what SAT proves on the way, in case counting fails."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem

    def count(self, budget: Budget, share: float) -> Count:
        parts = components(self.problem)
        tallies: dict[Shape, Tally] = {}
        wide = []
        memory = budget.memory
        for part in parts:
            allowance = min(memory, _NARROW_BYTES * (len(part.boxes) + 10))
            trial = budget.share(share, allowance)
            try:
                tallies[part.shape] = tally(part.shape, trial)
                memory -= allowance - trial.memory
            except BudgetError:
                wide.append(part)
        if not wide:
            return Count(self.problem, parts, [tallies[part.shape] for part in parts])
        self._shrink(wide, budget)
        parts, rest = components(self.problem), budget.share(share, memory)
        return Count(self.problem, parts, [tallies.get(p.shape) or tally(p.shape, rest) for p in parts])

    def _shrink(self, wide: list[Component], budget: Budget) -> None:
        from .logic.sat import Backbone

        backbone = Backbone()
        try:
            for part in wide:
                backbone.find(part_of(self.problem, [part]), budget)
        finally:
            self.problem = self.problem.assuming(backbone.cells, backbone.domains)


def _prove(counter: _Counter, budget: Budget, reason: str) -> Solution:
    from .logic.sat import Backbone

    problem, backbone, complete = counter.problem, Backbone(), False
    with suppress(BudgetError):
        backbone.find(problem, budget)
        if problem.total is not None:
            from .logic.total import find_forced

            find_forced(problem.assuming(backbone.cells, backbone.domains), budget, backbone.cells)
        complete = True
    problem = problem.assuming(backbone.cells, backbone.domains)
    return Solution(problem, np.frombuffer(problem.state, np.uint8), complete, reason=reason)

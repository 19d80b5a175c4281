"""Estimated posteriors for positions too wide to count, by block Gibbs sampling.

A step frees a window of cells, holds the rest of the wide components still, counts what is left exactly,
and draws from that. Each step adds the exact posteriors of its window to the averages. Several chains
start from unrelated layouts, and the error bar is the spread between them. A region that no chain can
reach is in no error bar, which is one reason why this is never called exact.
"""

from collections import defaultdict
from contextlib import suppress
from random import Random

import numpy as np

from .budget import Budget
from .constraints.problem import Problem
from .counting.sampling import Sampler
from .engine import solve
from .errors import BudgetError
from .grid import Array
from .logic.cpsat import find_layout

_CHAINS = 8
_T_95 = 2.365  # Student's t for 7 degrees of freedom
_WINDOW = 70
_BURN_IN = 2
_TARGET_ERROR = 0.01


def estimate(problem: Problem, budget: Budget, seed: int = 0, window: int = _WINDOW) -> tuple[Array, Array]:
    """P(mine) of every cell, and the half-width of its 95% interval. Raises BudgetError if too little ran."""
    rng = Random(seed)
    near: dict[int, set[int]] = defaultdict(set)
    for clues in [*([clue] for clue in problem.sums), *(relation.sums for relation in problem.relations)]:
        cells = {cell for clue in clues for cell in problem.sums[clue].cells}
        for cell in cells:
            near[cell] |= cells
    chains = [_Chain(problem, near, window, rng, budget) for _ in range(_CHAINS)]
    sweeps = 0
    with suppress(BudgetError):
        while sweeps < 20 or _summary(chains)[1].max() > _TARGET_ERROR:
            for chain in chains:
                chain.sweep(record=sweeps >= _BURN_IN)
            sweeps += 1
    if sweeps < 2 * _BURN_IN:
        raise BudgetError("the time budget ran out before the sampler had an estimate")
    return _summary(chains)


def _summary(chains: list["_Chain"]) -> tuple[Array, Array]:
    means = np.array([chain.total / chain.visits for chain in chains])
    return means.mean(axis=0), _T_95 * means.std(axis=0, ddof=1) / np.sqrt(len(chains))


class _Chain:
    def __init__(
        self, problem: Problem, near: dict[int, set[int]], window: int, rng: Random, budget: Budget
    ) -> None:
        self.problem, self.near, self.window, self.rng, self.budget = problem, near, window, rng, budget
        self.values = find_layout(problem, budget, {cell: rng.getrandbits(1) for cell in near})
        self.total, self.visits = np.zeros((2, len(problem.state)))

    def sweep(self, record: bool) -> None:
        """Steps enough to free every cell once. The windows do not depend on the chain's values."""
        waiting = set(self.near)
        while True:
            window = self._around(self.rng.choice(sorted(waiting)), self.window) if waiting else set()
            waiting -= window
            if self.problem.total is not None and self.near:
                # A second, small window lets mines cross the board even when there are no free cells.
                window |= self._around(self.rng.choice(list(self.near)), self.window // 4)
            held = {cell: value for cell, value in self.values.items() if cell not in window}
            solution = solve(self.problem.assuming(held), self.budget)
            if solution.count is None:
                raise BudgetError(solution.reason)
            layout = Sampler(solution.count).draw(self.rng)
            self.values.update({cell: layout[cell] for cell in window})
            if record:
                loose = np.ones(len(layout))
                loose[list(held)] = 0
                self.total += loose * solution.probabilities()
                self.visits += loose
            if not waiting:
                return

    def _around(self, centre: int, size: int) -> set[int]:
        queue, seen = [centre], {centre}
        for cell in queue:
            if len(queue) >= size:
                break
            fresh = sorted(self.near[cell] - seen)
            seen.update(fresh)
            queue += fresh
        return seen

"""Estimated mine probabilities for positions too wide to count, by block Gibbs sampling.

A step frees a *window* of cells, holds the other cells that clues touch, counts what is left exactly, and
draws from that. It adds the window's exact probabilities to the averages. Several chains start from unrelated
layouts, and the error bar is the spread between them. The error bar misses any layouts that no chain can
reach, which is one reason why the result is never called exact.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from random import Random
from typing import NamedTuple

import numpy as np

from ..model.budget import Budget
from ..model.cells import Array
from ..model.constraints import UNDECIDED, Problem, Relation, Sum, propagate
from ..model.errors import BudgetError
from .exact.counting.sampling import Sampler
from .exact.engine import solve
from .exact.logic.total import find_layouts

_CHAINS = 8
_T_95 = 2.365  # Student's t for 7 degrees of freedom
# Cells freed at a time. Relations tie far more cells together than sums do.
_WINDOW, _RELATED_WINDOW = 70, 15
_BURN_IN = 2
_TARGET_ERROR = 0.01


class _Window(NamedTuple):
    """Cells to free, and the only constraints that they can break."""

    cells: list[int]
    sums: dict[int, Sum]
    relations: list[Relation]


def estimate(problem: Problem, budget: Budget, seed: int = 0, window: int = 0) -> tuple[Array, Array]:
    """P(mine) of each cell, and its 95% error. Raises BudgetError if time ends before any estimate."""
    window = window or (_RELATED_WINDOW if problem.relations else _WINDOW)
    rng, windows = Random(seed), _Windows(problem, budget)
    leanings = ({cell: rng.getrandbits(1) for cell in windows.near} for _ in range(_CHAINS))
    chains = [_Chain(problem, values) for values in find_layouts(problem, budget, leanings)]
    sweeps = 0
    with suppress(BudgetError):
        while sweeps < 20 or _summary(chains)[1].max() > _TARGET_ERROR:
            for part in windows.sweep(window, rng):
                for chain in chains:
                    chain.step(part, rng, budget, record=sweeps >= _BURN_IN)
            sweeps += 1
    if sweeps <= _BURN_IN:
        raise BudgetError("the time budget ran out before the sampler had an estimate")
    return _summary(chains)


def _summary(chains: list["_Chain"]) -> tuple[Array, Array]:
    means = np.array([chain.total / chain.visits for chain in chains])
    return means.mean(axis=0), _T_95 * means.std(axis=0, ddof=1) / np.sqrt(len(chains))


class _Windows:
    """Chooses windows. They depend on the constraints alone, never on a chain's values."""

    def __init__(self, problem: Problem, budget: Budget) -> None:
        self.problem = problem
        self.near: dict[int, set[int]] = defaultdict(set)
        self._scopes = [(clue,) for clue in problem.sums] + [relation.sums for relation in problem.relations]
        self._scopes_at: dict[int, list[int]] = defaultdict(list)
        for number, clues in budget.pace(enumerate(self._scopes)):
            cells = {cell for clue in clues for cell in problem.sums[clue].cells}
            for cell in cells:
                self.near[cell] |= cells
                self._scopes_at[cell].append(number)

    def sweep(self, size: int, rng: Random) -> Iterator[_Window]:
        """Yields windows until every cell has been in one."""
        centres, covered = rng.sample(list(self.near), len(self.near)), set[int]()
        if not centres:
            yield _Window([], {}, [])
        for centre in centres:
            if centre not in covered:
                cells = self._around(centre, size)
                if self.problem.total is not None:
                    # A second, small window lets mines cross the board even when there are no free cells.
                    cells |= self._around(rng.choice(centres), size // 4)
                covered |= cells
                yield self._window(sorted(cells))

    def _window(self, cells: list[int]) -> _Window:
        numbers, first = sorted({n for cell in cells for n in self._scopes_at[cell]}), len(self.problem.sums)
        sums = {clue: self.problem.sums[clue] for n in numbers for clue in self._scopes[n]}
        return _Window(cells, sums, [self.problem.relations[n - first] for n in numbers if n >= first])

    def _around(self, centre: int, size: int) -> set[int]:
        queue, seen = [centre], {centre}
        for cell in queue:
            if len(queue) >= size:
                break
            fresh = sorted(self.near[cell] - seen)
            seen.update(fresh)
            queue += fresh
        return seen


class _Chain:
    """One Markov chain. ``state`` has a value for each cell beside a clue; the rest are counted exactly."""

    def __init__(self, problem: Problem, values: dict[int, int]) -> None:
        self.mines = problem.total
        self.state = np.frombuffer(problem.state, np.uint8).copy()
        self.state[list(values)] = list(values.values())
        self._never_held = np.ones(len(self.state))
        self._never_held[list(values)] = 0
        self.total, self.visits = np.zeros((2, len(self.state)))

    def step(self, window: _Window, rng: Random, budget: Budget, record: bool) -> None:
        state = self.state.copy()
        state[window.cells] = UNDECIDED
        problem = propagate(bytearray(state), dict(window.sums), window.relations, self.mines, budget)
        solution = solve(problem, budget)
        self.state[window.cells] = np.frombuffer(Sampler(solution.tables).draw(rng), np.uint8)[window.cells]
        if record:
            loose = self._never_held.copy()
            loose[window.cells] = 1
            self.total += loose * solution.probabilities()
            self.visits += loose
        budget.check()

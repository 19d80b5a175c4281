"""Reasoning with the mine total, on whichever solver suits the clues."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, TypeAlias

from ....model.budget import Budget
from ....model.constraints import MINED, SAFE, Problem
from ....model.errors import InconsistentError
from .sat import SatSolver

if TYPE_CHECKING:
    from .cpsat import TotalSolver

AnySolver: TypeAlias = "SatSolver | TotalSolver"

# Past this many sums, a total spelt out in clauses is too large.
_MOST_SUMS = 1500


def total_solver(
    problem: Problem, budget: Budget, *, optional: bool = False, watch: Iterable[int] = ()
) -> AnySolver:
    """A solver that knows the total: CP-SAT for counts, or Glucose, some twenty times faster, for tests.

    ``watch`` names cells that need a variable even if no clue touches them.
    """
    if problem.has_global_test or (problem.relations and len(problem.sums) <= _MOST_SUMS):
        return SatSolver(problem, budget, optional=optional, watch=watch, with_total=True)
    from .cpsat import TotalSolver

    return TotalSolver(problem, budget, optional=optional, watch=watch)


def find_forced(problem: Problem, budget: Budget, proved: dict[int, int]) -> None:
    """Put every cell that the clues and the total force into ``proved``.

    Each round asks for a layout that flips at least one cell on which all layouts so far agree, and as
    many as it can. When there is none, those cells are the answer.
    """
    free = problem.free
    solver = total_solver(problem, budget, watch=free[:1])
    if not solver.solve():
        raise InconsistentError
    flips = {cell: -v if solver.holds(v) else v for cell, v in solver.formula.mine.items()}
    while flips:
        solver.add(list(flips.values()))
        if not solver.solve(most=list(flips.values()), effort=0.2):
            break
        flips = {cell: flip for cell, flip in flips.items() if not solver.holds(flip)}
    for cell, flip in flips.items():
        proved.update(dict.fromkeys(free if cell in free[:1] else [cell], SAFE if flip > 0 else MINED))


def find_layouts(
    problem: Problem, budget: Budget, leanings: Iterable[dict[int, int]]
) -> Iterator[dict[int, int]]:
    """For each dict of preferred values, a consistent layout near it. Only cells beside clues are given."""
    solver = total_solver(problem, budget)
    mine = solver.formula.mine
    for leaning in leanings:
        near = [v if leaning[cell] else -v for cell, v in mine.items() if cell in leaning]
        if not solver.solve(most=near, effort=0.05):
            raise InconsistentError
        yield {cell: int(solver.holds(v)) for cell, v in mine.items()}

"""Two layouts that show a cell to be undecided."""

from random import Random

from ..model.budget import Budget
from ..model.constraints import MINED, SAFE, Problem
from ..solver import Sampler, Solution, components, count_layouts
from ..solver.exact.logic.total import find_layouts


def two_layouts(solution: Solution, cell: int, budget: Budget) -> tuple[bytes, bytes]:
    """A layout with a mine at the cell, and a similar one without."""
    mined, clear = (_any_layout(solution, {cell: value}, budget) for value in (MINED, SAFE))
    return mined, _closer(solution.problem, cell, mined, clear, budget)


def _any_layout(solution: Solution, held: dict[int, int], budget: Budget) -> bytes:
    budget.check()
    problem = solution.problem.assuming(held, budget)
    if solution.count is None:
        problem = problem.assuming(next(find_layouts(problem, budget, [{}])), budget)
    return Sampler(count_layouts(problem, budget)).draw(Random(0))


def _closer(problem: Problem, cell: int, model: bytes, layout: bytes, budget: Budget) -> bytes:
    """Copies from ``model`` into ``layout`` all that does not depend on the cell, so that little differs."""
    budget.check()
    groups = [part.cells for part in components(problem, budget)]
    free = [other for other in problem.free if other != cell]
    result, spare = bytearray(layout), sum(layout[other] for other in free)
    for cells in groups:
        gain = 0 if problem.total is None else sum(model[other] - layout[other] for other in cells)
        if cell not in cells and 0 <= spare - gain <= len(free):
            spare -= gain
            for other in cells:
                result[other] = model[other]
    if problem.total is None:
        spare = sum(model[other] for other in free)
    for place, other in enumerate(sorted(free, key=lambda other: -model[other])):
        result[other] = place < spare
    return bytes(result)

"""Sets of undecided cells that cannot all be mines. Cells are indices."""

from collections.abc import Iterator

from ...model.budget import Budget
from ...model.constraints import MINED, Problem
from ...model.errors import InconsistentError
from .engine import count_layouts


def not_all_mines(problem: Problem, cells: list[int], budget: Budget) -> Iterator[list[int]]:
    """Yields disjoint sets of these cells that cannot all be mines, until the rest can. Raises BudgetError.

    First come sets that are too many for one clue, each with all its cells. Every later set is minimal.
    """
    rest = set(cells)
    for count in budget.pace(problem.sums.values()):
        around, most = rest.intersection(count.cells), count.domain.bit_length() - 1
        if count.base + len(around) > most:
            rest -= around
            yield sorted(around)
    while rest and not _can_be_mines(problem, rest, budget):
        clash = set(rest)
        for cell in sorted(rest):
            if not _can_be_mines(problem, clash - {cell}, budget):
                clash.remove(cell)
        rest -= clash
        yield sorted(clash)


def _can_be_mines(problem: Problem, cells: set[int], budget: Budget) -> bool:
    try:
        count_layouts(problem.assuming(dict.fromkeys(cells, MINED), budget), budget)
    except InconsistentError:
        return False
    return True

"""The cells and counts on which every solution of the clues agrees."""

from dataclasses import replace

from ....model.budget import Budget
from ....model.constraints import MINED, SAFE, Problem
from ....model.errors import InconsistentError


class Backbone:
    """What every solution agrees on. ``cells`` and ``domains`` keep what was proved if time runs out."""

    def __init__(self) -> None:
        self.cells: dict[int, int] = {}
        self.domains: dict[int, int] = {}

    def find(self, problem: Problem, budget: Budget) -> None:
        """Raises InconsistentError or BudgetError. Global tests are slow, so it first does without them."""
        if problem.has_global_test:
            local = [relation for relation in problem.relations if not relation.test.is_global]
            self._search(replace(problem, relations=local), budget)
            before, problem = problem.state, problem.assuming(self.cells, budget)
            self.cells |= {cell: value for cell, value in enumerate(problem.state) if value != before[cell]}
        self._search(problem, budget)

    def _search(self, problem: Problem, budget: Budget) -> None:
        """Try to flip each literal of one model. Any literal that a new model flips needs no try itself."""
        from .sat import SatSolver  # most positions never need it

        budget.check()
        solver = SatSolver(problem, budget)
        if not solver.solve():
            raise InconsistentError
        cell_of = {variable: cell for cell, variable in solver.formula.mine.items()}
        counts = solver.formula.counts.items()
        count_of = {v: (clue, k) for clue, count in counts for k, v in count.items() if abs(v) not in cell_of}
        suspects = {solver.model[v - 1] for v in cell_of} | {-v for v in count_of if solver.holds(-v)}
        while suspects:
            literal = suspects.pop()
            solver.prefer(-other for other in suspects)
            if solver.solve([-literal]):
                suspects.intersection_update(solver.model)
                continue
            solver.add([literal])
            if abs(literal) in cell_of:
                self.cells[cell_of[abs(literal)]] = MINED if literal > 0 else SAFE
            else:
                clue, k = count_of[-literal]
                self.domains[clue] = self.domains.get(clue, -1) & ~(1 << k)

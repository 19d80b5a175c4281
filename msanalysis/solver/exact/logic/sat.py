"""The clues as clauses, on python-sat's Glucose."""

from collections.abc import Iterable, Sequence

from pysat.card import CardEnc, EncType
from pysat.solvers import Solver

from ....model.budget import Budget
from ....model.constraints import UNDECIDED, Problem
from .cnf import Formula

# The number of conflicts between budget checks.
_SLICE = 2000


class SatSolver:
    """An incremental solver. After `solve`, there is either a ``model`` or a ``core``."""

    def __init__(
        self,
        problem: Problem,
        budget: Budget,
        *,
        optional: bool = False,
        watch: Iterable[int] = (),
        with_total: bool = False,
    ) -> None:
        self.formula = Formula(problem, budget.share(), optional=optional, lazy=True)
        self.formula.watch(watch)
        if with_total and problem.mines_left is not None:
            free = problem.state.count(UNDECIDED) - len(self.formula.mine)
            self._limit_mines(problem.mines_left - free, problem.mines_left)
        self.budget = budget
        self.model: list[int] = []
        self.core: list[int] = []
        self._solver = Solver(name="glucose4")
        # The tautology makes every variable known to the solver, and so present in its models.
        last = self.formula.fresh()
        for clause in budget.pace([*self.formula.clauses, [last, -last]]):
            self._solver.add_clause(clause)

    def _limit_mines(self, least: int, most: int) -> None:
        formula, mines = self.formula, list(self.formula.mine.values())
        for literals, bound in ((mines, most), ([-v for v in mines], len(mines) - least)):
            if bound < 0:
                formula.clauses.append([])
            elif bound < len(literals):
                encoding = CardEnc.atmost(literals, bound, formula.size, encoding=EncType.kmtotalizer)
                formula.clauses += encoding.clauses
                formula.size = max(formula.size, encoding.nv)

    def add(self, clause: Sequence[int]) -> None:
        self._solver.add_clause(clause)

    def prefer(self, literals: Iterable[int]) -> None:
        self._solver.set_phases(list(literals))

    def solve(self, assumptions: Sequence[int] = (), *, most: Sequence[int] = (), effort: float = 0) -> bool:
        """Solve with the assumptions true, preferring ``most`` true too. Only CP-SAT uses ``effort``."""
        if most:
            self.prefer(most)
        while True:
            self.budget.check()
            self._solver.conf_budget(_SLICE)
            # With expect_interrupt, python-sat leaves Ctrl-C to Python.
            verdict = self._solver.solve_limited(assumptions, expect_interrupt=True)
            if verdict:
                self.model = self._solver.get_model()
                if not (cuts := self.formula.cuts(self.holds)):
                    return True
                for cut in cuts:
                    self.add(cut)
            elif verdict is not None:
                self.core = self._solver.get_core() or []
                return False

    def holds(self, literal: int) -> bool:
        return self.model[abs(literal) - 1] == literal

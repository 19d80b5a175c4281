"""The clues with the mine total, on OR-Tools' CP-SAT, whose linear reasoning suits one long sum.

Importing it takes almost half a second, so import this module only when it is needed.
"""

from collections.abc import Iterable, Sequence
from concurrent.futures import Future, wait
from threading import Thread
from typing import Any

from ortools.sat.python import cp_model

from ....model.budget import Budget
from ....model.constraints import UNDECIDED, Problem
from ....model.errors import BudgetError
from .cnf import Formula

LISTEN_EVERY = 0.05  # Seconds. A wait with no end can sleep through a signal.


def new_solver(budget: Budget) -> Any:
    """A solver that gives the same answer every time, stops at the deadline, and leaves Ctrl-C alone."""
    budget.check()
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    solver.parameters.max_time_in_seconds = min(budget.seconds, 1e9)
    solver.parameters.catch_sigint_signal = False
    return solver


def run(solver: Any, model: Any, *callback: Any) -> Any:
    """Solve in another thread, so that Ctrl-C reaches this one. CP-SAT blocks its thread until it is done.

    A thread pool will not do: interrupted while it starts a thread, it leaves the search running.
    """
    search: Future[Any] = Future()

    def solve() -> None:
        if search.set_running_or_notify_cancel():
            try:
                search.set_result(solver.solve(model, *callback))
            except BaseException as error:
                search.set_exception(error)

    try:
        Thread(target=solve).start()
        while not search.done():
            wait([search], LISTEN_EVERY)
        return search.result()
    finally:
        search.cancel()
        while not search.done():
            solver.stop_search()
            wait([search], LISTEN_EVERY)


def verdict(status: Any) -> bool:
    if status == cp_model.INFEASIBLE:
        return False
    if status in (cp_model.OPTIMAL, cp_model.FEASIBLE):
        return True
    raise BudgetError("the time budget ran out")


class TotalSolver:
    """A CP-SAT solver like `SatSolver`, for a problem with a total. One integer stands for the free cells."""

    def __init__(
        self, problem: Problem, budget: Budget, *, optional: bool = False, watch: Iterable[int] = ()
    ) -> None:
        formula = self.formula = Formula(problem, budget.share(), optional=optional, spell_sums=False)
        self.budget = budget
        formula.watch(watch)
        model = self._model = cp_model.CpModel()
        self._variables = [model.new_bool_var("") for _ in budget.pace(range(formula.size))]
        for clause in budget.pace(formula.clauses):
            self.add(clause)
        for clue, literals, low, high in budget.pace(formula.linear):
            constraint = model.add_linear_constraint(self._sum(literals), low, high)
            if clue in formula.switches:
                constraint.only_enforce_if(self._literal(formula.switches[clue]))
        if (left := problem.mines_left) is not None:
            free = model.new_int_var(0, problem.state.count(UNDECIDED) - len(formula.mine), "")
            model.add(self._sum(formula.mine.values()) + free == left)
        self._values: list[int] = []
        self.core: list[int] = []

    def _literal(self, literal: int) -> Any:
        return self._variables[literal - 1] if literal > 0 else ~self._variables[-literal - 1]

    def _sum(self, literals: Iterable[int]) -> Any:
        return cp_model.LinearExpr.sum([self._literal(literal) for literal in literals])

    def model_and_variables(self) -> tuple[Any, dict[int, Any]]:
        return self._model, {cell: self._literal(literal) for cell, literal in self.formula.mine.items()}

    def add(self, clause: Sequence[int]) -> None:
        self._model.add_bool_or([self._literal(literal) for literal in clause])

    def solve(self, assumptions: Sequence[int] = (), *, most: Sequence[int] = (), effort: float = 0) -> bool:
        """Solve with the assumptions true, then spend ``effort`` on making many of ``most`` true too.

        Assumptions go in as facts, as CP-SAT's own would turn off its presolve. So the core is all of them.
        """
        model = self._model.clone()
        model.add_bool_and([self._literal(literal) for literal in assumptions])
        solver = new_solver(self.budget)
        status = run(solver, model)
        self.core = list(assumptions)
        if not verdict(status):
            return False
        self._values = list(solver.response_proto.solution)
        if most:
            model.maximize(self._sum(most))
            for variable, value in zip(self._variables, self._values, strict=False):
                model.add_hint(variable, value)
            solver = new_solver(self.budget)
            solver.parameters.max_deterministic_time = effort
            if run(solver, model) in (cp_model.OPTIMAL, cp_model.FEASIBLE):
                self._values = list(solver.response_proto.solution)
        return True

    def holds(self, literal: int) -> bool:
        return self._values[abs(literal) - 1] == (literal > 0)


def smallest_hitting_set(sets: Sequence[Sequence[int]], most: int, budget: Budget) -> list[int] | None:
    """The fewest items that include one of each set; None if that takes more than ``most``."""
    model = cp_model.CpModel()
    taken = {item: model.new_bool_var("") for item in sorted({item for items in sets for item in items})}
    for items in sets:
        model.add_bool_or([taken[item] for item in items])
    model.add(sum(taken.values()) <= most)
    model.minimize(sum(taken.values()))
    solver = new_solver(budget)
    solver.parameters.linearization_level = 2
    if not verdict(status := run(solver, model)):
        return None
    if status != cp_model.OPTIMAL:
        raise BudgetError("the time budget ran out")
    return [item for item, variable in taken.items() if solver.value(variable)]


def all_solutions(model: Any, variables: dict[int, Any], budget: Budget) -> list[list[int]]:
    """For each solution of a model, the keys of its true variables."""
    found: list[list[int]] = []

    class Collector(cp_model.CpSolverSolutionCallback):
        def on_solution_callback(self) -> None:
            found.append([key for key, variable in variables.items() if self.value(variable)])

    solver = new_solver(budget)
    solver.parameters.enumerate_all_solutions = True
    solver.parameters.linearization_level = 0
    if run(solver, model, Collector()) not in (cp_model.OPTIMAL, cp_model.INFEASIBLE):
        raise BudgetError("the time budget ran out")
    return found

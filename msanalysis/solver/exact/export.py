"""A position's constraints, for other tools: as components, as CNF and as a CP-SAT model."""

from __future__ import annotations

from contextlib import suppress
from typing import Any, NamedTuple

from ...model.board import Board
from ...model.budget import DEFAULT_SECONDS, Budget
from ...model.cells import Cell, to_cells
from ...model.constraints import FIRST_HELPER, Clause, Problem, undecided_in
from ...model.errors import BudgetError
from ...model.level import AnyBoard, as_position
from .components import Component, components
from .counting.tally import tally
from .engine import Solution
from .logic.cnf import Formula


class Part(NamedTuple):
    """A component of the constraint graph.

    ``arrangements``, ``fewest`` and ``most`` ignore the mine total, and are None if the budget ended first.
    """

    cells: list[Cell]
    clues: list[Cell]
    arrangements: int | None = None
    fewest: int | None = None
    most: int | None = None


class Cnf(NamedTuple):
    variables: int
    clauses: list[Clause]
    cells: dict[Cell, int]  # each hidden cell's variable, which is true for a mine


def undecided_problem(solution: Solution, budget: Budget) -> Problem:
    """The constraints on just the cells that cannot be decided. That needs every proof, but no count."""
    if not solution.complete:
        raise BudgetError(f"the undecided cells are not known, because {solution.reason}")
    return solution.settled(budget)


def parts_of(board: Board, solution: Solution, budget: Budget) -> list[Part]:
    found = components(problem := undecided_problem(solution, budget), budget)
    parts = [
        Part(to_cells(one.cells, board.cols), to_cells(_clues_of(one, problem), board.cols)) for one in found
    ]
    # The smallest go first, so that a wide one cannot take their time.
    for k in sorted(range(len(found)), key=lambda k: len(found[k].boxes)):
        with suppress(BudgetError):
            budget.check()
            counts = tally(found[k].shape, budget.share()).counts
            ways = sum(int(counts.at(mines)) for mines in range(counts.low, counts.high + 1))
            parts[k] = parts[k]._replace(arrangements=ways, fewest=counts.low, most=counts.high)
    return parts


def _clues_of(part: Component, problem: Problem) -> set[int]:
    """The open cells among a component's sums and relations."""
    ids = set(part.clues)
    if max(ids) >= FIRST_HELPER:
        ids |= {relation.clue for relation in problem.relations if relation.sums[0] in ids}
    return {one for one in ids if 0 <= one < FIRST_HELPER}


def cnf_of(board: Board, budget: Budget) -> Cnf:
    """A position as CNF. Nothing is deduced first, so another solver's answer owes nothing to ours."""
    from pysat.card import CardEnc, EncType

    problem = board.variant.constraints(board, budget)
    formula = Formula(problem, budget)
    formula.watch(undecided_in(problem.state))
    size, clauses, mines = formula.size, formula.clauses, list(formula.mine.values())
    if (left := problem.mines_left) is not None and not 0 <= left <= len(mines):
        clauses.append([])
    elif left is not None and mines:
        encoding = EncType.totalizer if len(mines) < 100 else EncType.cardnetwrk
        total = CardEnc.equals(mines, left, size, encoding=encoding)
        size, clauses = max(size, total.nv), clauses + total.clauses
    return Cnf(size, clauses, {divmod(cell, board.cols): formula.mine[cell] for cell in sorted(formula.mine)})


def cp_sat_model(board: AnyBoard, *, budget: float = DEFAULT_SECONDS) -> tuple[Any, dict[Cell, Any]]:
    """An OR-Tools model of the clues and the total, and each hidden cell's variable (true for a mine)."""
    from .logic.cpsat import TotalSolver

    board, limit = as_position(board), Budget(budget)
    problem = board.variant.constraints(board, limit)
    model, mines = TotalSolver(problem, limit, watch=undecided_in(problem.state)).model_and_variables()
    return model, {divmod(cell, board.cols): mines[cell] for cell in sorted(mines)}

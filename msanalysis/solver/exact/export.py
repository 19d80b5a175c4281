"""A position's constraints, for other tools: as a graph, as CNF and as a CP-SAT model."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

from ...model.board import Board, Layout, as_position
from ...model.budget import DEFAULT_SECONDS, Budget
from ...model.cells import Cell, to_cells
from ...model.constraints import Clause, Problem, undecided_in, values
from ...model.errors import BudgetError
from .components import components
from .counting.tally import tally
from .engine import Solution, solve_board
from .logic.cnf import Formula

if TYPE_CHECKING:
    import networkx as nx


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


def _undecided_problem(solution: Solution, budget: Budget) -> Problem:
    """The constraints on just the cells that cannot be decided. That needs every proof, but no count."""
    if not solution.complete:
        raise BudgetError(f"the undecided cells are not known, because {solution.reason}")
    return solution.settled(budget)


def parts_of(board: Board, solution: Solution, budget: Budget) -> list[Part]:
    found = components(_undecided_problem(solution, budget), budget)
    parts = [Part(to_cells(sorted(one.cells), board.cols), to_cells(one.clues, board.cols)) for one in found]
    # The smallest go first, so that a wide one cannot take their time.
    for k in sorted(range(len(found)), key=lambda k: len(found[k].boxes)):
        with suppress(BudgetError):
            budget.check()
            counts = tally(found[k].shape, budget.share()).counts
            ways = sum(int(counts.at(mines)) for mines in range(counts.low, counts.high + 1))
            parts[k] = parts[k]._replace(arrangements=ways, fewest=counts.low, most=counts.high)
    return parts


def constraint_graph(board: Board | Layout, *, budget: float = DEFAULT_SECONDS) -> nx.Graph:
    """A graph that joins each clue to the undecided cells that it touches.

    Nodes are ``(row, col)``, of ``kind`` ``clue`` or ``cell``. A clue has its ``number``, and the ``fewest``
    and ``most`` mines that its cells may hold. Used-up clues are left out, and ranked clues that are compared
    are joined. Undecided cells that no clue touches are listed in ``graph["free"]``, beside
    ``graph["mines_left"]``. Raises InconsistentError or BudgetError.
    """
    import networkx as nx

    board, limit = as_position(board), Budget(budget)
    problem = _undecided_problem(solve_board(board, limit), limit)
    graph = nx.Graph(free=to_cells(problem.free, board.cols), mines_left=problem.mines_left)
    for clue, count in limit.pace(sorted(problem.sums.items())):
        node, cells = divmod(clue, board.cols), to_cells(count.cells, board.cols)
        held = values(count.domain >> count.base)
        graph.add_node(node, kind="clue", number=board.cells[clue], fewest=held[0], most=held[-1])
        graph.add_nodes_from(cells, kind="cell")
        graph.add_edges_from((node, cell) for cell in cells)
    for relation in problem.relations:
        nx.add_star(graph, to_cells(relation.sums, board.cols))
    return graph


def cnf_of(board: Board, budget: Budget) -> Cnf:
    """A position as CNF. Nothing is deduced first, so another solver's answer owes nothing to ours."""
    from pysat.card import CardEnc, EncType

    problem = board.variant.rule.constraints(board, budget)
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


def cp_sat_model(board: Board | Layout, *, budget: float = DEFAULT_SECONDS) -> tuple[Any, dict[Cell, Any]]:
    """An OR-Tools model of the clues and the total, and each hidden cell's variable (true for a mine)."""
    from .logic.cpsat import TotalSolver

    board, limit = as_position(board), Budget(budget)
    problem = board.variant.rule.constraints(board, limit)
    model, mines = TotalSolver(problem, limit, watch=undecided_in(problem.state)).model_and_variables()
    return model, {divmod(cell, board.cols): mines[cell] for cell in sorted(mines)}

"""`analyze_graph`: the exact analysis of any cells and clues, with no grid."""

from __future__ import annotations

from collections.abc import Hashable
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from .. import solver
from ..model.budget import DEFAULT_SECONDS, Budget
from ..model.constraints import MINED, SAFE, UNDECIDED
from ..model.errors import BudgetError, InconsistentError, MinesweeperError
from .position import status_from

if TYPE_CHECKING:
    import networkx as nx


class GraphAnalysis:
    """All that follows from a graph. Its fields mean what an `Analysis`'s do, with nodes for cells."""

    def __init__(self, cells: list[Hashable], solution: solver.Solution | None) -> None:
        self._cells, self._solution = cells, solution
        state = np.full(len(cells), UNDECIDED) if solution is None else solution.state
        self.safe = [cells[k] for k in np.flatnonzero(state == SAFE)]
        self.certain_mines = [cells[k] for k in np.flatnonzero(state == MINED)]
        self.exact = solution is None or solution.count is not None
        self.reason = solution.reason if solution else ""
        self.layouts = 0 if solution is None else solution.count.layouts if solution.count else None

    @property
    def status(self) -> str:
        return status_from(self._solution, bool(self.safe))

    def fraction(self, node: Hashable) -> Fraction:
        """The exact P(mine) of a cell. Raises InconsistentError, or BudgetError unless it is ``exact``."""
        if node not in (fractions := self._fractions):
            raise MinesweeperError(f"{node!r:.40} is no cell of this graph")
        return fractions[node]

    @cached_property
    def _fractions(self) -> dict[Hashable, Fraction]:
        if self._solution is None:
            raise InconsistentError("no layout fits this graph")
        found = dict.fromkeys(self.safe, Fraction(0)) | dict.fromkeys(self.certain_mines, Fraction(1))
        for odds in self._solution.counted().odds:
            found |= dict.fromkeys([self._cells[k] for k in odds.cells], odds.fraction())
        return found

    def __repr__(self) -> str:
        return f"<GraphAnalysis of {len(self._cells):,} cells: {self.status}>"


def analyze_graph(
    graph: nx.Graph, mines: int | None = None, *, budget: float = DEFAULT_SECONDS
) -> GraphAnalysis:
    """Analyse a networkx graph of cells and clues, such as `constraint_graph` gives.

    A node of ``kind`` ``clue`` has from ``fewest`` to ``most`` mines among the nodes that it is joined to
    and, if it lists the counts that are ``allowed``, one of those. Every other node is a cell. ``mines`` is
    the total among the cells; by default it is the graph's ``mines_left``, if it has that.
    """
    limit = Budget(budget)
    raw, cells = solver.problem_of_graph(graph, mines)
    try:
        solution = solver.solve(raw.assuming({}, limit), limit)
    except InconsistentError:
        return GraphAnalysis(cells, None)
    except BudgetError as error:
        solution = solver.Solution(raw, np.frombuffer(raw.state, np.uint8), False, reason=str(error))
    return GraphAnalysis(cells, solution)

"""Questions on one known layout, for many sets of open cells, with one incremental SAT solver.

A *rival* is another layout that fits what is known. A cell is proved just when no rival differs there. Each
clue has a switch, so the solver keeps what it learns as cells open and close again.
"""

from collections.abc import Iterable

from ....model.board import Layout
from ....model.budget import Budget
from ....model.constraints import SAFE, UNDECIDED, Problem, state_of, undecided_in
from ....model.pieces import add_pieces
from .sat import SatSolver


class Rivals:
    """The rivals of a layout. Its placements always bind, and so does the ``total``, if there is one.

    Each ``numbered`` cell has a clue, which binds only while it is open.
    """

    def __init__(self, layout: Layout, numbered: Iterable[int], total: int | None, budget: Budget) -> None:
        variant, geometry, mines = layout.variant, layout.geometry, layout.cells
        blank = state_of(layout.position([]))
        clues = [(cell, variant.rule.piece(geometry, cell, layout.faces.clue_at(cell))) for cell in numbered]
        placed = variant.placement_pieces(geometry, total)
        problem = add_pieces(Problem(blank, {}, [], total), [*clues, *placed])
        self._solver = SatSolver(problem, budget, optional=True, watch=undecided_in(blank), with_total=True)
        formula = self._solver.formula
        # For each cell, the literal that holds in the true layout.
        self._truth = {cell: mine if mines[cell] else -mine for cell, mine in formula.mine.items()}
        self._switches = {cell: formula.switches.get(cell) or formula.fresh() for cell, _ in clues}
        for cell, switch in self._switches.items():
            self._solver.add([-switch, self._truth[cell]])
        for placement in formula.switches.keys() - self._switches.keys():
            self._solver.add([formula.switches[placement]])
        self._differs = formula.fresh()
        self._solver.add([-self._differs, *(-literal for literal in self._truth.values())])

    def mines_of_one(self, clues: Iterable[int]) -> int | None:
        """The number of mines in some rival that fits just these clues, or None if there is no rival."""
        solver = self._solver
        solver.prefer(self._truth.values())
        if not solver.solve([self._differs, *(self._switches[clue] for clue in clues)]):
            return None
        return sum(map(solver.holds, solver.formula.mine.values()))

    def proved(self, state: bytearray, budget: Budget) -> set[int]:
        """The undecided cells on which every rival agrees with the layout."""
        solver, truth = self._solver, self._truth
        solver.budget = budget
        known = [literal for cell, literal in truth.items() if state[cell] != UNDECIDED]
        known += [switch if state[clue] == SAFE else -switch for clue, switch in self._switches.items()]
        suspects, found = dict.fromkeys(undecided_in(state)), set()
        while suspects:
            cell, _ = suspects.popitem()
            solver.prefer(-truth[other] for other in suspects)
            if solver.solve([*known, -truth[cell]]):
                suspects = {other: None for other in suspects if solver.holds(truth[other])}
            else:
                found.add(cell)
                known.append(truth[cell])
        return found

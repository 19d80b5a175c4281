"""Why no layout fits: a minimal set of clashing clues."""

from __future__ import annotations

from typing import NamedTuple

from ....model.board import Board
from ....model.budget import Budget
from ....model.constraints import UNDECIDED, reach, source_of
from ....model.errors import BudgetError
from .sat import SatSolver
from .total import AnySolver, total_solver


class Core(NamedTuple):
    """The sources that clash. They are ``minimal`` unless the budget ended before each had been tried."""

    clues: list[int]
    uses_total: bool
    minimal: bool


def find_conflict(board: Board, budget: Budget) -> Core:
    """The clashing clues of a position that is known to be inconsistent."""
    try:
        raw = board.variant.constraints(board, budget)
    except BudgetError:
        return Core(board.clue_cells(), board.mines is not None, False)
    for clue, count in sorted(raw.sums.items()):
        if not count.domain & reach(count):
            return Core([source_of(clue)], False, True)
    left = raw.mines_left
    if left is not None and not 0 <= left <= raw.state.count(UNDECIDED):
        return Core([], True, True)
    try:
        solver: AnySolver = SatSolver(raw, budget, optional=True)
        uses_total = solver.solve(list(solver.formula.switches.values()))
        if uses_total:
            solver = total_solver(raw, budget, optional=True)
    except BudgetError:
        return Core(raw.clues, left is not None, False)
    needed = set(solver.core)
    clues = [clue for clue, switch in solver.formula.switches.items() if uses_total or switch in needed]
    clues, minimal = shrink(solver, clues, [])
    return Core(clues, uses_total, minimal)


def shrink(solver: AnySolver, clues: list[int], facts: list[int]) -> tuple[list[int], bool]:
    """Drop clues, from the end and in growing runs, while the rest still clash with the facts."""
    switches = solver.formula.switches
    needed: list[int] = []
    untried, run = list(clues), 1
    try:
        while untried:
            if not solver.solve(facts + [switches[clue] for clue in needed + untried[:-run]]):
                core = set(solver.core)
                untried, run = [clue for clue in untried[:-run] if switches[clue] in core], run * 2
            elif run > 1:
                run = 1
            else:
                needed.append(untried.pop())
    except BudgetError:
        return sorted(needed + untried), False
    return sorted(needed), True

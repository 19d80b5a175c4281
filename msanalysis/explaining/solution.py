"""A whole solution, step by step."""

from dataclasses import dataclass, replace

import numpy as np

from ..analysis import analyze
from ..board import Board, Layout
from ..budget import DEFAULT_SECONDS, Budget
from ..constraints import constraints_of
from ..constraints.problem import MINED, SAFE
from ..display import MINE
from ..errors import BudgetError, InconsistentError
from ..playthrough import Playthrough
from .arguments import argue
from .smallest import Prover
from .stepper import steps
from .steps import Notes, Step


@dataclass(frozen=True)
class Solved:
    """``end`` is ``cleared``, ``stuck`` (nothing more can be proved) or ``budget``.

    ``board`` is the position after the last step. A layout's has the mines that were proved marked.
    """

    steps: list[Step]
    end: str
    board: Board


def solve_steps(board: Board | Layout, *, budget: float = DEFAULT_SECONDS) -> Solved:
    """Every deduction, the easiest first. In a layout, safe cells are opened as they are proved."""
    if isinstance(board, Layout):
        return _play(board, Budget(budget))
    limit, taken = Budget(budget), []
    if analyze(board, budget=budget / 2, estimate=False).status == "inconsistent":
        raise InconsistentError
    notes = Notes(board, constraints_of(board))
    try:
        for step in steps(notes, limit):
            taken.append(step)
    except BudgetError:
        return Solved(taken, "budget", board)
    return Solved(taken, "stuck" if notes.undecided() else "cleared", board)


def _play(layout: Layout, budget: Budget) -> Solved:
    play, taken = Playthrough(layout, budget, helped=False), []
    found = np.zeros(len(layout.cells), bool)

    def position() -> Board:
        cells = np.where(found, MINE, play.board.to_array().ravel()).astype(np.uint8).tobytes()
        return replace(play.remembered, cells=cells)

    try:
        while not play.cleared:
            board = position()
            notes = Notes(board, constraints_of(board))
            # Ranks depend on the order of opening, so there it must be the order that `check` uses.
            safe = play.next_safe() if layout.clues == "ranked" else []
            if layout.clues == "ranked" and not safe:
                return Solved(taken, "stuck", board)
            safe = _until_safe(notes, budget, taken, safe)
            found |= np.frombuffer(notes.state, np.uint8) == MINED
            if not safe:
                return Solved(taken, "stuck", position())
            play.open(safe)
    except BudgetError:
        return Solved(taken, "budget", position())
    return Solved(taken, "cleared", position())


def _until_safe(notes: Notes, budget: Budget, taken: list[Step], wanted: list[int]) -> list[int]:
    """Take steps until there are cells to open, and return those."""
    if wanted:
        problem = notes.problem()
        proof = Prover(problem, notes.board.cols, budget).fewest(wanted[0], SAFE, 0)
        taken.append(argue(notes, wanted[0], SAFE, proof, budget))
        return wanted
    safe: list[int] = []
    for step in steps(notes, budget, go_on=lambda: not safe):
        taken.append(step)
        safe += map(notes.board.index, step.safe)
    return safe

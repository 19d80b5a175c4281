"""A drill: a position, the step that is the easiest way on, and how an answer is marked."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..analysis.best.evaluation import Effort, error_for
from ..analysis.best.move import find_best
from ..analysis.best.verdict import MISTAKES, judge
from ..analysis.position import Analysis, analyze
from ..explaining import Explanation
from ..explaining.asking import hint
from ..explaining.difficulty import rounds
from ..explaining.proofs import easiest_proof
from ..explaining.steps import GRADE_OF, Notes
from ..model.board import Board, with_mines_known
from ..model.budget import OUT_OF_TIME, Budget
from ..model.cells import Array, Cell, label
from ..model.constraints import MINED, SAFE
from ..model.errors import BudgetError, MinesweeperError
from ..model.grades import WITH_TOTAL
from ..model.words import article, percents
from ..reviewing.pace import GUESS


class Mark(NamedTuple):
    is_right: bool
    text: str


def _check_hidden(board: Board, cell: Cell) -> None:
    if not board.hidden.flat[board.index(cell)]:
        raise MinesweeperError(f"{label(cell)} is not a hidden cell")


@dataclass(frozen=True)
class StepDrill:
    """Asks for a safe cell. ``step`` is the hardest step of the ``proof``, and no easier step finds one."""

    step: str
    analysis: Analysis = field(repr=False)
    proof: Explanation = field(repr=False)
    question = "Which cell is safe?"

    def mark(self, cell: Cell) -> Mark:
        """Only a cell that can be proved safe is right. A lucky guess is not."""
        _check_hidden(self.analysis.board, cell)
        risk = self.analysis.fraction(cell)
        if risk in (0, 1):
            return Mark(risk == 0, f"{label(cell)} is {'a mine' if risk else 'safe'}.")
        percent = percents([risk], 0)[0]
        return Mark(False, f"{label(cell)} is a guess, with {article(percent)} {percent} risk.")


@dataclass(frozen=True)
class GuessDrill:
    """Asks for the best guess, where no cell is safe. ``step`` is `GUESS`, or the name of a pocket."""

    step: str
    analysis: Analysis = field(repr=False)
    by_safety: bool
    budget: float
    question = "No cell is safe. Which is the best guess?"

    @property
    def proof(self) -> Explanation:
        return hint(self.analysis.board, self.budget, self.by_safety)

    @cached_property
    def best(self) -> list[Cell]:
        """Every best guess or, where win chances are estimated, the one that looks best."""
        if self.by_safety:
            return self.analysis.optimal
        found = find_best(self.analysis, self._effort, Budget(self.budget))
        assert found.cell is not None
        most = max(found.win.values(), default=None)
        return [cell for cell, chance in sorted(found.win.items()) if chance == most] or [found.cell]

    @property
    def _effort(self) -> Effort:
        return Effort(error=error_for(self.budget))

    def mark(self, cell: Cell) -> Mark:
        """A guess is right if a review would call it no mistake."""
        _check_hidden(self.analysis.board, cell)
        targets, budget = [self.analysis.board.index(cell)], Budget(self.budget)
        verdict = judge(self.analysis, cell, targets, budget, effort=self._effort, by_safety=self.by_safety)
        if verdict.kind == "unknown":
            raise BudgetError(str(verdict))
        return Mark(verdict.kind not in MISTAKES, str(verdict))


Drill = StepDrill | GuessDrill


class WayOn(NamedTuple):
    """The easiest way to a safe cell: the ``grade`` of its hardest step, and the ``board`` just before that.

    On that board, all the mines that earlier steps prove are known. ``safe`` is where the way leads.
    """

    grade: int
    board: Board
    safe: list[int]


def way_on(board: Board, budget: Budget) -> WayOn | None:
    """Returns None if no cell is safe."""
    notes = Notes.of(board, budget)
    hardest, known = 0, b""
    for grade, found in rounds(notes, WITH_TOTAL, budget):
        if grade >= hardest:
            hardest, known = grade, bytes(notes.state)
        if safe := [cell for cell, value in found.items() if value == SAFE]:
            return WayOn(hardest, with_mines_known(board, np.frombuffer(known, np.uint8) == MINED), safe)
    return None


def guess_drill(board: Board, state: Array, by_safety: bool, budget: float) -> GuessDrill:
    """The drill on a forced guess. The mines in the proved ``state`` are shown, except under ranked clues."""
    if not board.variant.rule.changes:
        board = with_mines_known(board, state.ravel() == MINED)
    return GuessDrill(GUESS, analyze(board, budget=budget, estimate=False), by_safety, budget)


def drill_on(board: Board, by_safety: bool, seconds: float) -> Drill:
    """The drill that a position poses: for a safe cell if it has one, and else for the best guess."""
    result = analyze(board, budget=seconds, estimate=False)
    if result.status == "forced-guess" and result.exact:
        return GuessDrill(GUESS, result, by_safety, seconds)
    drill = step_drill(board, None, Budget(seconds)) if result.safe else None
    if drill is None:
        raise MinesweeperError("this position has no move to ask for")
    return drill


def step_drill(board: Board, grade: int | None, budget: Budget) -> StepDrill | None:
    """The drill on a board that has a safe cell. None if its proof is not of the ``grade`` that is given."""
    result = analyze(board, budget=budget.seconds, estimate=False)
    if not result.exact:
        raise BudgetError(result.reason)
    proof = easiest_proof(board, result, result.safe, budget)
    step = proof.hardest_step
    if proof.cut_short:
        raise BudgetError(OUT_OF_TIME)
    if step is None or grade not in (None, GRADE_OF[step]):
        return None
    return StepDrill(step, result, proof)

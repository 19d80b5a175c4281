"""How hard a board is: its grade, and a score that sorts boards of one grade.

A *hard moment* is one at which no single clue, nor the mine counter, proves anything. Its grade is that of
the easiest steps that do prove something, and its *moves* are all the cells that those steps prove.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from ..model.board import Board, Layout, start_index, with_mines_known
from ..model.budget import DEFAULT_SECONDS, Budget
from ..model.constraints import MINED, SAFE
from ..model.errors import MinesweeperError
from ..model.grades import ONE_CLUE, WITH_TOTAL
from ..model.level import AnyBoard
from ..solver import GameSolver, hard_moments
from . import named_steps
from .piece_steps import reasoner_of
from .stepper import provable
from .steps import Notes

_POINTS = {2: 1, 3: 4, 4: 6}


@dataclass(frozen=True)
class Difficulty:
    """How hard a board is. ``moments`` has each hard moment's grade, and how many cells it could prove."""

    moments: list[tuple[int, int]]

    @property
    def grade(self) -> int:
        return max((grade for grade, _ in self.moments), default=ONE_CLUE)

    @property
    def score(self) -> float:
        """The sum of the hard moments' points, each multiplied by up to 3 if it offered few moves."""
        return round(sum((_POINTS[grade] * (1 + 2 / moves) for grade, moves in self.moments), 0.0), 1)


def difficulty(board: AnyBoard, *, budget: float = DEFAULT_SECONDS) -> Difficulty | None:
    """Grades a no-guess layout or level, or a puzzle with one solution; None for any other."""
    if board.variant.rule.changes:
        raise MinesweeperError("grades are for classic clues and the other variants; not for ranked clues")
    limit = Budget(budget)
    if isinstance(board, Board):
        return of_puzzle(board, WITH_TOTAL, limit)
    if isinstance(board, Layout) and board.variant.has_plain_counts:
        return _of_layout(board, limit)
    moments = hard_moments(board, limit)
    return None if moments is None else Difficulty(moments)


def of_puzzle(board: Board, hardest: int, budget: Budget) -> Difficulty | None:
    """A pencil puzzle's difficulty; None if steps up to grade ``hardest`` do not solve it."""
    notes = Notes.of(board, budget)
    moments = [(grade, len(found)) for grade, found in rounds(notes, hardest, budget) if grade > ONE_CLUE]
    return None if notes.undecided() else Difficulty(moments)


def solved_as_far_as(board: Board, hardest: int, budget: Budget) -> bytes:
    """Each cell's state, once steps up to grade ``hardest`` prove nothing more."""
    notes = Notes.of(board, budget)
    for _ in rounds(notes, hardest, budget):
        pass
    return bytes(notes.state)


def _of_layout(layout: Layout, budget: Budget) -> Difficulty | None:
    game, clicks, moments = GameSolver.of(layout), [start_index(layout)], []
    mines: list[int] = []
    while not game.advance(clicks, budget, ONE_CLUE):
        board = with_mines_known(game.board, mines)
        for grade, found in rounds(Notes.of(board, budget), WITH_TOTAL, budget):
            moments += [(grade, len(found))] if grade > ONE_CLUE else []
            mines += [cell for cell, value in found.items() if value == MINED]
            if clicks := [cell for cell, value in found.items() if value == SAFE]:
                break
        else:
            return None
    return Difficulty(moments)


def rounds(notes: Notes, hardest: int, budget: Budget) -> Iterator[tuple[int, dict[int, int]]]:
    """Yields, round after round, the easiest grade that proves anything and all the cells that it proves."""
    grade = ONE_CLUE
    while grade <= hardest and notes.undecided():
        budget.check()
        if found := _provable(notes, grade, budget):
            yield grade, found
            for cell, value in found.items():
                notes.decide([cell], value)
        grade = ONE_CLUE if found else grade + 1


def _provable(notes: Notes, grade: int, budget: Budget) -> dict[int, int]:
    if grade > 2:
        return provable(notes, grade == WITH_TOTAL, budget)
    if not notes.variant.has_plain_counts:
        reasoner = reasoner_of(notes, budget)
        if grade == ONE_CLUE:
            return reasoner.by_one_fact() or reasoner.by_a_global_fact()
        return {cell: value for _, _, forced in reasoner.by_two_facts(budget) for cell, value in forced}
    if grade == ONE_CLUE:
        found = [*named_steps.every_one_clue(notes, budget), named_steps.mine_counter(notes)]
    else:
        found = [*named_steps.every_two_clues(notes, budget)]
    return {
        notes.board.index(cell): value
        for step in filter(None, found)
        for cells, value in ((step.safe, SAFE), (step.mines, MINED))
        for cell in cells
    }

"""Boards made ready for print."""

from dataclasses import replace
from typing import NamedTuple

from ..analysis.checking import check, likeliest_start
from ..analysis.position import analyze, proved_state_of
from ..explaining.difficulty import Difficulty, difficulty
from ..model.board import Board, with_mines_known
from ..model.budget import Budget
from ..model.constraints import MINED
from ..model.errors import BudgetError, InconsistentError, MinesweeperError
from ..model.level import AnyBoard, Level
from .paper import on_paper

MOST_SIDE = 50
# The grade at which to print a board that has none, because it needs a guess or has no start.
_USUAL_GRADE = 2


class Printable(NamedTuple):
    """A puzzle for a booklet. ``played_grade`` is the grade of the layout or level it was made from, if any.

    The ``solution`` has the puzzle's clues, or all of a level's. A level also has its ``start``.
    """

    puzzle: Board
    solution: Board
    difficulty: Difficulty
    played_grade: int | None = None
    start: Board | None = None


def printable(board: AnyBoard, budget: Budget) -> Printable:
    """A puzzle that can be solved from the page.

    No cell opens on paper, so a layout or a level is given the clues it needs, and keeps its grade if it can.
    """
    if board.variant.rule.changes:
        raise MinesweeperError("booklets are not for ranked clues")
    if max(board.rows, board.cols) > MOST_SIDE:
        raise MinesweeperError(f"a booklet's boards have at most {MOST_SIDE} cells a side")
    if isinstance(board, Board):
        return _as_it_is(replace(board.without_flags(), clicked=None), budget)
    if isinstance(board, Level):
        grade = check(board, budget=budget.seconds).grade
        ready = _as_it_is(on_paper(board, grade or _USUAL_GRADE, budget, keeps_start=True), budget)
        return ready._replace(played_grade=grade, solution=board.all_open, start=board.position)
    grade = check(board, budget=budget.seconds).grade if board.start else None
    level = Level.of(replace(board, start=board.start or likeliest_start(board)))
    ready = _as_it_is(on_paper(level, grade or _USUAL_GRADE, budget, keeps_start=False), budget)
    return ready._replace(played_grade=grade)


def _as_it_is(puzzle: Board, budget: Budget) -> Printable:
    result = analyze(puzzle, budget=budget.seconds)
    if result.status == "inconsistent":
        raise InconsistentError
    if result.unique is None:
        raise BudgetError(result.reason)
    if not result.unique or (graded := difficulty(puzzle, budget=budget.seconds)) is None:
        raise MinesweeperError(
            "this puzzle has several solutions, so it cannot be solved from the page; see msa mend"
        )
    return Printable(puzzle, with_mines_known(puzzle, proved_state_of(result).ravel() == MINED), graded)

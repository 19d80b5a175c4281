"""Boards made ready for print."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..analysis.checking import check
from ..analysis.position import analyze, proved_state_of
from ..explaining.difficulty import Difficulty, difficulty
from ..model.board import Board, Layout
from ..model.budget import Budget
from ..model.errors import BudgetError, InconsistentError, MinesweeperError
from .paper import on_paper

MOST_SIDE = 50
# The grade at which to print a layout that has none, because it needs a guess or has no start.
_USUAL_GRADE = 2


class Printable(NamedTuple):
    """A puzzle for a booklet. ``layout_grade`` is the grade of the layout it was made from, if any."""

    puzzle: Board
    solution: Layout
    difficulty: Difficulty
    layout_grade: int | None = None


def printable(board: Board | Layout, budget: Budget) -> Printable:
    """A puzzle that can be solved from the page.

    No cell opens on paper, so a layout is given the clues it needs, and keeps its grade if it can.
    """
    if not board.variant.is_standard:
        raise MinesweeperError(
            f"booklets are for the standard game only; not for {board.variant.description}"
        )
    if max(board.rows, board.cols) > MOST_SIDE:
        raise MinesweeperError(f"a booklet's boards have at most {MOST_SIDE} cells a side")
    if isinstance(board, Layout):
        grade = check(board, budget=budget.seconds).grade if board.start else None
        puzzle = on_paper(board, grade or _USUAL_GRADE, budget)
    else:
        grade, puzzle = None, replace(board.without_flags(), clicked=None)
    result = analyze(puzzle, budget=budget.seconds)
    if result.status == "inconsistent":
        raise InconsistentError
    if result.unique is None:
        raise BudgetError(result.reason)
    if not result.unique or (graded := difficulty(puzzle, budget=budget.seconds)) is None:
        raise MinesweeperError(
            "this puzzle has several solutions, so it cannot be solved from the page; see msa mend"
        )
    mines = proved_state_of(result).astype(np.uint8).tobytes()
    solution = Layout(puzzle.rows, puzzle.cols, mines, variant=puzzle.variant)
    return Printable(puzzle, solution, graded, grade)

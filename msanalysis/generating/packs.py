"""Boards made ready for print."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..analysis.position import analyze, state_of
from ..explaining.difficulty import Difficulty, difficulty
from ..model.board import Board, Layout
from ..model.budget import Budget
from ..model.errors import BudgetError, InconsistentError, MinesweeperError
from ..model.rule import rule_of
from .clueing import on_paper

MOST_SIDE = 50


class Printable(NamedTuple):
    puzzle: Board
    solution: Layout
    difficulty: Difficulty


def printable(board: Board | Layout, budget: Budget) -> Printable:
    """A puzzle that can be solved from the page.

    No cell opens on paper, so a layout is given the clues it needs.
    """
    if not rule_of(board).shows_counts:
        raise MinesweeperError("booklets are for classic clues only")
    if max(board.rows, board.cols) > MOST_SIDE:
        raise MinesweeperError(f"a booklet's boards have at most {MOST_SIDE} cells a side")
    puzzle = (
        on_paper(board, budget) if isinstance(board, Layout) else replace(board.without_flags(), clicked=None)
    )
    result = analyze(puzzle, budget=budget.seconds)
    if result.status == "inconsistent":
        raise InconsistentError
    if result.unique is None:
        raise BudgetError(result.reason)
    if not result.unique or (graded := difficulty(puzzle, budget=budget.seconds)) is None:
        raise MinesweeperError(
            "this puzzle has several solutions, so it cannot be solved from the page; see msa mend"
        )
    return Printable(
        puzzle, Layout(puzzle.rows, puzzle.cols, state_of(result).astype(np.uint8).tobytes()), graded
    )

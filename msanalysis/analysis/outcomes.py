"""What opening a cell may lead to, counted exactly. Cells are indices, and the clues are plain counts."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from random import Random

import numpy as np

from ..model.board import Board
from ..model.budget import Budget
from ..model.constraints import MINED, SAFE, UNDECIDED
from ..model.errors import InconsistentError
from ..solver import Sampler, Solution, count_layouts, solve_board

_SAMPLES = 16


def joint_safety(solution: Solution, cells: Sequence[int], budget: Budget) -> Fraction:
    """The chance that none of these cells is a mine. It works for any clue rule."""
    if (solution.state[list(cells)] == SAFE).all():
        return Fraction(1)
    try:
        held = solution.problem.assuming(dict.fromkeys(cells, SAFE), budget)
        return Fraction(int(count_layouts(held, budget).layouts), int(solution.counted().layouts))
    except InconsistentError:
        return Fraction(0)


def outcomes(board: Board, solution: Solution, cell: int, budget: Budget) -> Iterator[tuple[int, Solution]]:
    """Each number that a hidden cell may show, and the position that follows."""
    around = solution.state[list(board.geometry.neighbours(cell))]
    for number in range(int((around == MINED).sum()), int((around != SAFE).sum()) + 1):
        codes = board.cells[:cell] + bytes([number]) + board.cells[cell + 1 :]
        after = replace(board, cells=codes, clicked=None)
        with suppress(InconsistentError):
            yield number, solve_board(after, budget).counted()


def progress(board: Board, solution: Solution, cell: int, budget: Budget) -> float:
    """The chance that the cell is safe, and that a safe move follows or the game is won."""
    others = board.hidden.ravel().copy()
    others[cell] = False
    layouts = sum(
        after.layouts
        for _, after in outcomes(board, solution, cell, budget)
        if (after.state[others] == SAFE).any() or (after.state[others] == MINED).all()
    )
    return int(layouts) / int(solution.layouts)


def dead_cells(board: Board, solution: Solution, budget: Budget) -> list[int]:
    """The undecided cells that can show only one number. Samples rule out most; the rest are counted."""
    budget.check()
    sampler, rng = Sampler(solution.tables), Random(0)
    seen = np.zeros((board.rows, board.cols), np.uint16)
    for _ in range(_SAMPLES):
        budget.check()
        mines = np.frombuffer(sampler.draw(rng), np.uint8).reshape(seen.shape)
        numbers = board.geometry.count_around(mines).astype(np.uint16)
        seen |= np.where(mines, 0, 1 << numbers).astype(np.uint16)
    suspects = np.flatnonzero((solution.state == UNDECIDED) & (np.bitwise_count(seen.ravel()) <= 1))
    return [cell for cell in suspects.tolist() if _shows_one_number(board, solution, cell, budget)]


def _shows_one_number(board: Board, solution: Solution, cell: int, budget: Budget) -> bool:
    numbers = outcomes(board, solution, cell, budget)
    next(numbers)
    return next(numbers, None) is None

"""Two-move look-ahead."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from ...model.board import Board
from ...model.budget import Budget
from ...model.errors import InconsistentError
from .. import paths
from ..engine import solve_board
from ..kernels.kits import LOOKING_AHEAD


def look_ahead(
    board: Board, layouts: int, cells: list[int], budget: Budget
) -> list[tuple[float, float, int]]:
    """For each cell: the chances of surviving the next move too, and of having a safe one; its numbers."""
    space = paths.workspace(board.rows, board.cols, LOOKING_AHEAD)
    if space is not None and (found := space.look_ahead(board.cells, board.mines, cells)) is not None:
        return found
    with paths.standing_in():
        return [_exactly(board, layouts, cell, budget) for cell in cells]


def _exactly(board: Board, layouts: int, cell: int, budget: Budget) -> tuple[float, float, int]:
    survival, progress, numbers = 0.0, 0.0, 0
    for number in range(9):
        after = replace(board, cells=board.cells[:cell] + bytes([number]) + board.cells[cell + 1 :])
        with suppress(InconsistentError):
            solution = solve_board(after, budget).counted()
            second, best = np.sort([0, 0, *(1 - solution.probabilities()[after.hidden.ravel()])])[-2:]
            chance = solution.layouts / layouts
            survival += chance * (0.8 * best + 0.2 * (second or best) if best else 1)
            progress += chance * (best in (0, 1))
            numbers += 1
    return survival, progress, numbers

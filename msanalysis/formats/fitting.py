"""Whether any layout fits a reading. With it readers choose between readings, or know that they cannot."""

from ..model.board import Board
from ..model.budget import Budget
from ..model.errors import InconsistentError

_SECONDS = 0.5


def fits(board: Board, budget: Budget | None = None) -> bool | None:
    """None if there was no time to find out."""
    from ..solver import solve_board

    try:
        return solve_board(board, budget or Budget(_SECONDS)).complete or None
    except InconsistentError:
        return False

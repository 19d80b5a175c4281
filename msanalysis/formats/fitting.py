"""Whether any layout fits a position. Readers use this to choose between two ways of reading a grid."""

from ..model.board import Board
from ..model.budget import Budget
from ..model.errors import InconsistentError

_SECONDS = 0.5


def fits(board: Board, budget: Budget | None = None) -> bool | None:
    """True if some layout fits the position, False if none does, and None if time ran out."""
    from ..solver import solve_board

    try:
        return solve_board(board, budget or Budget(_SECONDS)).complete or None
    except InconsistentError:
        return False

"""What the kernels know of a ranked game, kept up to date from move to move."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..model.board import Board
from ..model.cells import BLANK, MINE
from . import paths
from .kernels.compile_groups import RANKED

if TYPE_CHECKING:
    from .kernels.ranked_game import RankedGame


def is_plainly_ranked(board: Board) -> bool:
    """Whether a game could reach this position from a first click. The kernels read no other."""
    if not (board.variant.rule.changes and board.variant.is_standard_or_ranked):
        return False
    return board.cascade and board.mines is not None and not (MINE in board.cells or BLANK in board.cells)


class RankedKnowledge:
    def __init__(self) -> None:
        self._game: RankedGame | None = None

    def load_kernels(self, board: Board) -> None:
        """Use the kernels however small the work is, if they can read this position."""
        if self._game is None and is_plainly_ranked(board):
            paths.use(RANKED, needed=True)

    def at(self, board: Board) -> RankedGame | None:
        """The kernels' game, brought on to this position. None if the exact engine should do the work."""
        if board.mines is None or not is_plainly_ranked(board):
            return None
        self._game = self._game or paths.new_ranked_game(board.rows, board.cols, board.mines)
        if self._game:
            self._game.see(board.history, board.cells)
        return self._game

    def __reduce__(self) -> tuple[object, ...]:
        """A copy starts afresh, since the kernels' structs hold addresses."""
        return type(self), ()

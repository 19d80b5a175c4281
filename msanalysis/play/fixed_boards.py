"""A fixed set of boards to play, in place of random deals."""

import os
from collections.abc import Iterable

from ..formats import load_all
from ..model.board import Layout
from ..model.errors import MinesweeperError
from ..model.game_rules import BAYESWEEPER
from ..model.level import kind_of
from ..model.variant import Variant
from .practice import with_a_start

Boards = Iterable[Layout] | str | os.PathLike[str]


def fixed_layouts(boards: Boards, rules: str, bias: float, variant: Variant | None = None) -> list[Layout]:
    """The layouts given, or those in a file or a folder, each with a start. Refuses what cannot be played."""
    if rules in BAYESWEEPER or bias:
        raise MinesweeperError("Bayesweeper fixes no layout, so it cannot be played on a fixed set of boards")
    if isinstance(boards, str | os.PathLike):
        found = list(load_all(boards, variant=variant, games_as_layouts=True))
    else:
        found = list(boards)
    if not found:
        raise MinesweeperError("the set of boards is empty")
    layouts = []
    for number, board in enumerate(found, 1):
        if not isinstance(board, Layout):
            raise MinesweeperError(f"board {number} is a {kind_of(board)}, and only a layout can be played")
        if board.variant.rule.changes and rules != "ranked":
            raise MinesweeperError(
                f"board {number} has ranked clues, which are played under the ranked rules"
            )
        if variant and str(variant) != str(board.variant):
            raise MinesweeperError(f"the variant of board {number} is {board.variant}, not {variant}")
        layouts.append(with_a_start(board))
    return layouts

"""Discord messages. A layout is playable, as spoilers around emoji; a position is plain emoji."""

from ..model.board import Board, Layout
from .typed.symbols import SHORTCODES

_NAMES = {symbol: code for code, symbol in reversed(SHORTCODES.items())} | dict.fromkeys(
    "?s", ":blue_square:"
)


def write(board: Board | Layout) -> str:
    head = "Minesweeper\n" if board.mines is None else f"{board.mines} mines\n"
    if isinstance(board, Board):
        return head + "".join(_NAMES.get(symbol, symbol) for symbol in str(board)) + "\n"
    hidden = board.position().hidden.tolist() if board.start else [[True] * board.cols] * board.rows
    for mines, counts, covers in zip(board.to_array().tolist(), board.counts.tolist(), hidden, strict=True):
        names = [_NAMES["*" if mine else str(count)] for mine, count in zip(mines, counts, strict=True)]
        head += (
            "".join(f"||{name}||" if cover else name for name, cover in zip(names, covers, strict=True))
            + "\n"
        )
    return head

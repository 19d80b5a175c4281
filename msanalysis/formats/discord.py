"""Discord messages. A layout is playable, as spoilers around emoji; a position is plain emoji."""

from ..model.board import Board, Layout
from ..model.cells import BLANK, HIDDEN, MINE
from .options import Written
from .text import looks_like_layout
from .typed.symbols import SHORTCODES

MOST_CHARACTERS = 2000
# Past this many in one message, users report that spoilers are dropped.
MOST_SPOILERS = 99
_NAMES = {symbol: code for code, symbol in reversed(SHORTCODES.items())}
_NAMES |= dict.fromkeys("?s", ":blue_square:")


def write(board: Board | Layout) -> Written:
    """Writes one message or, if the board is too large, several, with blank lines between them."""
    lost = []
    if isinstance(board, Layout):
        rows = _spoilers(board)
        if board.start:
            lost.append("the start, only what it opens")
    else:
        rows = ["".join(_NAMES[symbol] for symbol in row) for row in str(board).split()]
        if BLANK in board.cells:
            lost.append("safe cells with no number")
        if looks_like_layout(board) or (MINE in board.cells and set(board.cells) <= {MINE, HIDDEN, BLANK}):
            lost.append("that this is a position, since its symbols could be a layout's")
    head = ["Minesweeper" if board.mines is None else f"{board.mines} mines"]
    if _fits(whole := "\n".join(head + rows)):
        return Written(f"{whole}\n".encode(), lost)
    messages = ["\n".join([*head, f"size: {board.cols}x{board.rows}"])]
    for row in rows:
        if _fits(longer := f"{messages[-1]}\n{row}"):
            messages[-1] = longer
        else:
            messages.append(row)
    note = f"this board is too large for one Discord message; send it as {len(messages)}, split at the gaps"
    if not all(map(_fits, messages)):
        note = "this board will not fit Discord: even one row is too much for a message"
    return Written(("\n\n".join(messages) + "\n").encode(), lost, (note,))


def _fits(message: str) -> bool:
    return len(message) < MOST_CHARACTERS and message.count("||") <= 2 * MOST_SPOILERS


def _spoilers(layout: Layout) -> list[str]:
    hidden = layout.position().hidden.tolist() if layout.start else [[True] * layout.cols] * layout.rows
    rows = []
    for mines, counts, covers in zip(layout.to_array().tolist(), layout.counts.tolist(), hidden, strict=True):
        names = [_NAMES["*" if mine else str(count)] for mine, count in zip(mines, counts, strict=True)]
        cells = [f"||{name}||" if cover else name for name, cover in zip(names, covers, strict=True)]
        rows.append("".join(cells))
    return rows

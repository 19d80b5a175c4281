"""Writing our text format, version 1, and `.mine`. Both are read as typed grids."""

from typing import Any

from ..model.board import Board, Layout
from ..model.cells import BLANK, HOLE, MINE, label
from ..model.errors import BoardError
from ..model.level import AnyBoard, Level, as_position
from ..model.variant import CLUES
from ..model.words import plain
from . import literals
from .fields import Fields, to_header
from .options import Written
from .typed.headers import OWN, is_known, read_header
from .typed.lines import Role, role_of
from .typed.symbols import normalise

_LONGEST_HEADER = 1000
# With these headers, a file would be taken for a replay.
_OF_REPLAYS = ("board", "rawvf_version")


def write(board: AnyBoard, fields: Fields | None = None) -> Written:
    """Writes a board as our text. It always has a header, so boards can follow one another in a file."""
    title, lost = " ".join((board.title or "").split()), []
    lines = [f"title: {plain(title)}"] if title else []
    if plain(title) != title:
        lost.append("the title's control codes, which are spelt out")
    words, grid = str(board.variant), str(board)
    if words not in CLUES or isinstance(board, Level):
        lines.append(f"variant: {words}")
    if board.mines is not None:
        lines.append(f"mines: {board.mines}")
    if not isinstance(board, Level) and (words == "ranked" or (words == "classic" and board.mines is None)):
        lines.append(f"clues: {board.clues}")
    # Without its size, a row of holes could pass for a fence, and a column of long clues for rows of digits.
    if grid.startswith("~~~") or (board.cols == 1 and board.variant.has_long_clues):
        lines.append(f"size: {board.cols}x{board.rows}")
    if isinstance(board, Layout):
        if board.variant.rule.tells_lies:
            lines.append("kind: layout")
        if board.start:
            lines.append(f"start: {label(board.start)}")
    elif isinstance(board, Board):
        if not board.cascade:
            lines.append("cascade: no")
        if board.clicked:
            lines.append(f"clicked: {label(board.clicked)}")
        if looks_like_layout(board):
            lines.append("kind: position")
        if board.history:
            lost.append("the history of displays")
    for name, value in (fields or {}).items():
        if _reads_back(line := f"{name}: {to_header(value)}", name, value):
            lines.append(line)
        else:
            lost.append(f"the field {name[:30]!r}")
    return Written("\n".join([*lines, grid, ""]).encode(), lost)


def _reads_back(line: str, name: str, value: Any) -> bool:
    """Whether a field, written as this header line, would be read back unchanged."""
    if len(line) > _LONGEST_HEADER or plain(line) != line or is_known(name) or name.lower() in _OF_REPLAYS:
        return False
    if literals.opens(line) or role_of(normalise(line)) is not Role.HEADER:
        return False
    return read_header(normalise(line), line) == {OWN: (name, value)}


def looks_like_layout(board: Board) -> bool:
    """Whether a position is only zeros with ones, or zeros with mines, as programs print layouts."""
    return set(board.cells) - {0, HOLE} in ({1}, {MINE})


def write_mine(board: Board | Layout) -> Written:
    position, lost = shown_position(board)
    if position.mines is None:
        raise BoardError("a .mine file needs the mine total; give it with --mines")
    kinds = {MINE: "known mines, which become flags", BLANK: "safe cells with no number"}
    lost += [kind for code, kind in kinds.items() if code in position.cells]
    grid = str(position).translate(str.maketrans("?*s", "HFH"))
    return Written(f"{position.cols}x{position.rows}x{position.mines}\n{grid}\n".encode(), lost)


def shown_position(board: Board | Layout) -> tuple[Board, list[str]]:
    """Returns the position to write in a format that holds no layouts, and a list of what is lost."""
    lost = ["the layout, so this is its position after the first click"] if isinstance(board, Layout) else []
    return as_position(board), lost


def as_layout(board: Board | Layout, format: str) -> Layout:
    """Returns the board if it is a layout. Otherwise raises BoardError, naming the format that needs one."""
    if not isinstance(board, Layout):
        raise BoardError(f"{format} holds a layout, and this is a position; msa sample draws layouts from it")
    return board

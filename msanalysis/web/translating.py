"""Boards as the API has them, and as the library does."""

from dataclasses import replace
from typing import Any

from ..formats import json_levels, jsonboard
from ..formats.options import ReadOptions
from ..formats.typed.sheets import Sheet
from ..model.board import Board, Layout
from ..model.cells import Cell
from ..model.errors import BoardError
from ..model.level import AnyBoard, Level, as_position
from ..model.variant import as_variant
from ..model.words import plain
from .schemas import basics as s


def to_cell(cell: list[int]) -> Cell:
    return cell[0] - 1, cell[1] - 1


def check_side(board: AnyBoard, most: int) -> None:
    if max(board.rows, board.cols) > most:
        raise BoardError(f"{board.cols}x{board.rows} is past this page's limit of {most} cells a side")


def to_board(position: s.Position) -> Board:
    if " " in "".join(position.grid) and not as_variant(position.variant).has_long_clues:
        raise BoardError("this board has a clue of several characters, which its variant cannot show")
    board = as_position(jsonboard.from_dict(position.model_dump()))
    check_side(board, s.MOST_SIDE)
    return board


def to_playable(request: s.Playable) -> Layout | Level:
    found: AnyBoard | None
    if request.layout:
        found = jsonboard.from_dict(request.layout.model_dump() | {"kind": "layout"})
    elif request.level:
        entry = json_levels.read(request.level.model_dump(exclude_none=True), Sheet(), ReadOptions())
        if entry.error:
            raise BoardError(entry.error.cause)
        found = entry.board
    else:
        raise BoardError("give a layout or a level")
    assert isinstance(found, Layout | Level)
    check_side(found, s.MOST_GAME_SIDE)
    return found


def rows_of(board: Board) -> list[str]:
    return _unmistakable(str(board).split("\n"), board.cols)


def _unmistakable(rows: list[str], cols: int) -> list[str]:
    """In a single column, nothing but a space would tell a long clue from several cells."""
    return [f"{row} " for row in rows] if cols == 1 and max(map(len, rows)) > 1 else rows


def from_board(board: Board, *, with_history: bool = True) -> s.Position:
    """The position, with as many of its latest earlier displays as a request can bring back."""
    kept = board.history[-(s.MOST_HISTORY_CELLS // len(board.cells)) :] if with_history else ()
    fields = _fields(replace(board, history=kept) if board.history else board, s.Position)
    return s.Position.model_validate(fields | {"grid": _unmistakable(fields["grid"], board.cols)})


def from_playable(board: Layout | Level) -> s.Playable:
    """A layout must have a start."""
    if isinstance(board, Level):
        return s.Playable(level=s.Level.model_validate(_fields(board, s.Level)))
    return s.Playable(layout=s.Layout.model_validate(_fields(board, s.Layout)))


def _fields(board: AnyBoard, schema: type[s.Request]) -> dict[str, Any]:
    fields = jsonboard.to_dict(board) | {"title": board.title and plain(board.title)[:200]}
    return {name: value for name, value in fields.items() if name in schema.model_fields}

"""Our JSON, version 1: one object a board, with its grid as strings in the symbols of our text."""

import json
from typing import Any

from ..model.board import Board, Layout
from ..model.display import SYMBOLS
from ..model.errors import BoardError
from ..model.grid import check_size
from .options import NotABoardError

VERSION = 1


def to_dict(board: Board | Layout) -> dict[str, Any]:
    data: dict[str, Any] = {"version": VERSION, "kind": "layout" if isinstance(board, Layout) else "position"}
    data |= {"rows": board.rows, "cols": board.cols, "mines": board.mines, "clues": board.clues}
    if board.title:
        data["title"] = board.title
    if isinstance(board, Layout):
        data["start"] = board.start and [board.start[0] + 1, board.start[1] + 1]
    else:
        data["cascade"] = board.cascade
        if board.history:
            displays = [Board(board.rows, board.cols, cells, clues=board.clues) for cells in board.history]
            data["history"] = [str(display).split() for display in displays]
    return data | {"grid": str(board).split()}


def write(board: Board | Layout) -> str:
    return json.dumps(to_dict(board)) + "\n"


def loads(text: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise BoardError(f"this JSON is broken or cut off: {error.msg}", error.lineno, error.colno) from None
    except (RecursionError, ValueError):
        raise BoardError("this JSON is nested too deeply, or has too long a number") from None


def from_dict(data: Any) -> Board | Layout:
    if not isinstance(data, dict) or "grid" not in data:
        raise NotABoardError('a board in JSON is an object with a "grid"; msa convert --to json shows one')
    if _field(data, "version", int, VERSION) > VERSION:
        raise BoardError(f"this is version {data['version']} of the format; upgrade msanalysis to read it")
    kind = _field(data, "kind", str, "position")
    if kind not in ("position", "layout"):
        raise BoardError('"kind" is "position" or "layout"')
    rows, cols, cells = _grid(data["grid"], ".*" if kind == "layout" else SYMBOLS)
    common = {"clues": _field(data, "clues", str, "classic"), "title": _field(data, "title", str, None)}
    board: Board | Layout
    if kind == "layout":
        start = _field(data, "start", list, None)
        if start is not None and [type(n) for n in start] != [int, int]:
            raise BoardError('"start" is [row, column], counted from 1')
        board = Layout(rows, cols, cells, start and (start[0] - 1, start[1] - 1), **common)
    else:
        total, cascade = _field(data, "mines", int, None), _field(data, "cascade", bool, True)
        board = Board(rows, cols, cells, total, cascade=cascade, **common)
        history = _field(data, "history", list, [])
        board = board.with_history(Board(*_grid(grid, SYMBOLS), clues=board.clues) for grid in history)
    for name in ("rows", "cols", "mines"):
        if _field(data, name, int, getattr(board, name)) != getattr(board, name):
            raise BoardError(f'"{name}" is {data[name]}, but the grid has {getattr(board, name)}')
    return board


def _field(data: dict[str, Any], name: str, kind: type, default: Any) -> Any:
    if data.get(name) is None:
        return default
    if type(data[name]) is not kind:
        raise BoardError(f'"{name}" must be of type {kind.__name__}')
    return data[name]


def _grid(grid: Any, symbols: str) -> tuple[int, int, bytes]:
    if not isinstance(grid, list) or not grid or not all(isinstance(row, str) for row in grid):
        raise BoardError("a grid is a list of strings, one a row")
    check_size(len(grid), len(grid[0]))
    for number, row in enumerate(grid, 1):
        if len(row) != len(grid[0]) or row.strip(symbols):
            raise BoardError(f"row {number} of the grid must be {len(grid[0])} of the symbols {symbols}")
    return len(grid), len(grid[0]), bytes(map(symbols.index, "".join(grid)))

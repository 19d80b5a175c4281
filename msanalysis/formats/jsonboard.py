"""Our JSON, version 1: one object a board, with its grid as strings in the symbols of our text."""

import json
from typing import Any

from ..model.board import Board, Layout
from ..model.cells import SYMBOLS, Cell, check_size
from ..model.errors import BoardError
from .fields import Fields, is_json
from .options import Written

VERSION = 1
FIELDS = (
    "version",
    "kind",
    "rows",
    "cols",
    "mines",
    "clues",
    "title",
    "start",
    "cascade",
    "clicked",
    "history",
    "grid",
)


def to_dict(board: Board | Layout) -> dict[str, Any]:
    data: dict[str, Any] = {"version": VERSION, "kind": "layout" if isinstance(board, Layout) else "position"}
    data |= {"rows": board.rows, "cols": board.cols, "mines": board.mines, "clues": board.clues}
    if board.title:
        data["title"] = board.title
    if isinstance(board, Layout):
        data["start"] = board.start and [board.start[0] + 1, board.start[1] + 1]
    else:
        data["cascade"] = board.cascade
        if board.clicked:
            data["clicked"] = [board.clicked[0] + 1, board.clicked[1] + 1]
        if board.history:
            displays = [Board(board.rows, board.cols, cells, clues=board.clues) for cells in board.history]
            data["history"] = [str(display).split() for display in displays]
    return data | {"grid": str(board).split()}


def write(board: Board | Layout, fields: Fields | None = None) -> Written:
    data, lost = to_dict(board), []
    for name, value in (fields or {}).items():
        if name not in FIELDS and is_json(value):
            data[name] = value
        else:
            lost.append(name)
    return Written(f"{json.dumps(data)}\n".encode(), [f"the field {name[:30]!r}" for name in lost])


def is_ours(data: dict[Any, Any]) -> bool:
    """Whether an object's grid is in our own symbols. Any other grid is read as a matrix."""
    grid = data["grid"]
    if not isinstance(grid, list) or not all(isinstance(row, str) for row in grid):
        return False
    symbols = set("".join(grid))
    if "kind" in data:
        return "version" in data or symbols <= set(".*" if data["kind"] == "layout" else SYMBOLS)
    return "history" in data or (symbols <= set(SYMBOLS) and "?" in symbols and "start" not in data)


def from_dict(data: dict[str, Any]) -> Board | Layout:
    if _field(data, "version", int, VERSION) > VERSION:
        raise BoardError(f"this is version {data['version']} of the format; upgrade msanalysis to read it")
    kind = _field(data, "kind", str, "position")
    if kind not in ("position", "layout"):
        raise BoardError('"kind" is "position" or "layout"')
    rows, cols, cells = _grid(data["grid"], ".*" if kind == "layout" else SYMBOLS)
    common = {"clues": _field(data, "clues", str, "classic"), "title": _field(data, "title", str, None)}
    board: Board | Layout
    if kind == "layout":
        board = Layout(rows, cols, cells, _cell(data, "start"), **common)
    else:
        total, cascade = _field(data, "mines", int, None), _field(data, "cascade", bool, True)
        board = Board(rows, cols, cells, total, cascade=cascade, clicked=_cell(data, "clicked"), **common)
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


def _cell(data: dict[str, Any], name: str) -> Cell | None:
    cell = _field(data, name, list, None)
    if cell is not None and [type(number) for number in cell] != [int, int]:
        raise BoardError(f'"{name}" is [row, column], counted from 1')
    return cell and (cell[0] - 1, cell[1] - 1)


def _grid(grid: Any, symbols: str) -> tuple[int, int, bytes]:
    if not isinstance(grid, list) or not grid or not all(isinstance(row, str) for row in grid):
        raise BoardError("a grid is a list of strings, one a row")
    check_size(len(grid), len(grid[0]))
    for number, row in enumerate(grid, 1):
        if len(row) != len(grid[0]) or row.strip(symbols):
            raise BoardError(f"row {number} of the grid must be {len(grid[0])} of the symbols {symbols}")
    return len(grid), len(grid[0]), bytes(map(symbols.index, "".join(grid)))

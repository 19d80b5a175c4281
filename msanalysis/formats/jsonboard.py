"""Our JSON, version 1: one object a board, with its grid as strings in the symbols of our text."""

import json
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np

from ..model.board import Board, Layout
from ..model.cells import MINE, SYMBOLS, Cell, check_size, label, where
from ..model.errors import BoardError
from ..model.level import AnyBoard, Level, kind_of
from ..model.variant import CLUES, Variant, as_variant
from .fields import Fields, is_json
from .options import ReadOptions, Written
from .typed.other_rules import variant_words
from .variants import layout_showing, read_clue, variant_of

VERSION = 1
_SYMBOLS = frozenset(SYMBOLS)
FIELDS = (
    "version",
    "kind",
    "rows",
    "cols",
    "mines",
    "clues",
    "variant",
    "title",
    "start",
    "cascade",
    "clicked",
    "history",
    "grid",
)


def to_dict(board: AnyBoard) -> dict[str, Any]:
    data: dict[str, Any] = {"version": VERSION, "kind": kind_of(board)}
    data |= {"rows": board.rows, "cols": board.cols, "mines": board.mines}
    data["clues"] = "ranked" if board.variant.rule.changes else "classic"
    # A level always names its variant, so that no field of its maker's can be taken for other rules.
    if str(board.variant) not in CLUES or isinstance(board, Level):
        data["variant"] = str(board.variant)
    if board.title:
        data["title"] = board.title
    if isinstance(board, Level):
        return data | dict(zip(("grid", "solution"), board.grids(), strict=True))
    if isinstance(board, Layout):
        data["start"] = board.start and [board.start[0] + 1, board.start[1] + 1]
    else:
        data["cascade"] = board.cascade
        if board.clicked:
            data["clicked"] = [board.clicked[0] + 1, board.clicked[1] + 1]
        if board.history:
            displays = [
                Board(board.rows, board.cols, cells, variant=board.variant) for cells in board.history
            ]
            data["history"] = [str(display).split() for display in displays]
    return data | {"grid": str(board).split("\n")}


def write(board: AnyBoard, fields: Fields | None = None) -> Written:
    data, lost = to_dict(board), []
    taken = tuple(data) if isinstance(board, Level) else FIELDS
    for name, value in (fields or {}).items():
        if name not in taken and is_json(value):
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
        return "version" in data or symbols <= set(".*~" if data["kind"] == "layout" else SYMBOLS)
    return "history" in data or (symbols <= set(SYMBOLS) and "?" in symbols and "start" not in data)


def from_dict(data: dict[str, Any], options: ReadOptions | None = None) -> Board | Layout:
    if _field(data, "version", int, VERSION) > VERSION:
        raise BoardError(f"this is version {data['version']} of the format; upgrade msanalysis to read it")
    kind = _field(data, "kind", str, "position")
    if kind not in ("position", "layout"):
        raise BoardError('"kind" is "position", "layout" or "level"')
    clues = _field(data, "clues", str, "classic")
    as_variant(None).with_clues(clues)
    variant = variant_of(variant_words(data.get("variant")), clues, options or ReadOptions())
    board: Board | Layout
    if kind == "layout":
        board = replace(_layout(data["grid"], variant, data.get("cols")), start=_cell(data, "start"))
    else:
        total, cascade = _field(data, "mines", int, None), _field(data, "cascade", bool, True)
        board = replace(
            _position(data["grid"], variant, data.get("cols")),
            mines=total,
            cascade=cascade,
            clicked=_cell(data, "clicked"),
        )
        board = board.with_history(_position(grid, variant) for grid in _field(data, "history", list, []))
    if title := _field(data, "title", str, None):
        board = replace(board, title=title)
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


def _layout(grid: Any, variant: Variant, cols: int | None) -> Layout:
    """A layout. Its safe cells are dots or, if they lie, their clues."""
    if variant.rule.tells_lies:
        shown = _position([row.replace(".", "s") for row in _rows(grid)], variant, cols)
        if shown.hidden.any():
            raise BoardError("a layout has no hidden cells")
        return layout_showing(shown, (shown.to_array() == MINE).tobytes())
    rows = _checked(_rows(grid), ".*~")
    codes = np.frombuffer("".join(rows).encode(), np.uint8).reshape(len(rows), -1)
    return Layout.from_array(codes == ord("*"), variant=variant.with_holes(where(codes == ord("~"))))


def _position(grid: Any, variant: Variant, cols: int | None = None) -> Board:
    texts = _rows(grid)
    if not variant.has_long_clues:
        return _of_symbols(texts, variant)
    is_spaced = cols == 1 or any(" " in text for text in texts)
    cells = [text.split() if is_spaced else list(text) for text in texts]
    blank = _of_symbols(
        ["".join(text if text in _SYMBOLS else "s" for text in row) for row in cells], variant
    )
    symbols = enumerate(chain.from_iterable(cells))
    clues = {k: read_clue(text, variant, blank.geometry) for k, text in symbols if text not in _SYMBOLS}
    if unknown := [divmod(index, blank.cols) for index, clue in clues.items() if clue is None]:
        raise BoardError(f"{label(unknown[0])} of the grid is no clue of the variant {variant}")
    return blank.showing({index: clue for index, clue in clues.items() if clue is not None})


def _of_symbols(rows: list[str], variant: Variant) -> Board:
    cells = bytes(map(SYMBOLS.index, "".join(_checked(rows, SYMBOLS))))
    return Board(len(rows), len(rows[0]), cells, variant=variant)


def _rows(grid: Any) -> list[str]:
    if not isinstance(grid, list) or not grid or not all(isinstance(row, str) for row in grid):
        raise BoardError("a grid is a list of strings, one a row")
    return grid


def _checked(rows: list[str], symbols: str) -> list[str]:
    check_size(len(rows), len(rows[0]))
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows[0]) or row.strip(symbols):
            raise BoardError(f"row {number} of the grid must be {len(rows[0])} of the symbols {symbols}")
    return rows

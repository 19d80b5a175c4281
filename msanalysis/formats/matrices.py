"""What programs dump: matrices, lists of row strings, and objects with a grid or a list of mines."""

from typing import Any

from ..model.board import Layout
from ..model.cells import check_size
from ..model.errors import BoardError
from . import cell_lists, jsonboard
from .applying import Read
from .options import NotABoardError, ReadOptions
from .typed.headers import is_known, read_pair, standard
from .typed.meaning import interpret
from .typed.other_rules import variant_words
from .typed.sheets import Sheet
from .typed.symbols import normalise, spelling
from .typed.table import Table
from .variants import LIES_BY_CHANCE

_GRID_KEYS = ("grid", "board", "field", "cells")


def split(value: Any) -> list[Any]:
    """The boards in a parsed literal. A list of objects or of matrices holds several."""
    while isinstance(value, list) and len(value) == 1 and _depth(value) > 2 - _has_row_strings(value):
        value = value[0]
    is_several = isinstance(value, list) and value and (isinstance(value[0], dict) or _depth(value) > 2)
    return value if is_several else [value]


def _depth(value: Any) -> int:
    depth = 0
    while isinstance(value, list | tuple) and value:
        value, depth = value[0], depth + 1
    return depth


def _has_row_strings(value: Any) -> bool:
    while isinstance(value, list) and value:
        value = value[0]
    return isinstance(value, str) and len(value) > 1 and spelling(value) == value and not _is_number(value)


def _is_number(text: str) -> bool:
    return text in ("-1", "10", "11")


def read(value: Any, around: Sheet, options: ReadOptions) -> Read:
    """Reads one parsed value as a board. ``around`` has the headers and text that stood above it."""
    if not isinstance(value, dict):
        return interpret(table_of(value, sheet := around.settled(options), options), sheet, options)
    key = next((key for key in _GRID_KEYS if key in value), None)
    has_a_list = isinstance(value.get("mines"), list | tuple)
    if key is None and not has_a_list:
        raise NotABoardError('a board in JSON has a "grid" or a list of "mines", and a pack has "levels"')
    if key == "grid" and jsonboard.is_ours(value):
        board = jsonboard.from_dict(value, options)
        if isinstance(board, Layout) and board.variant.rule.tells_lies and "." in "".join(value[key]):
            around.notes.append(LIES_BY_CHANCE)
        _learn_beside_ours({name: value[name] for name in value if name not in jsonboard.FIELDS}, around)
        return around.annotate(board, options)
    if key and has_a_list:
        raise BoardError(f'there is both a "{key}" and a list of "mines"; keep one')
    learn_fields({name: value[name] for name in value if name != (key or "mines")}, around)
    sheet = around.settled(options)
    if key is None:
        return cell_lists.read_mine_list(value["mines"], sheet, options)
    table = table_of(value[key], sheet, options)
    has_text_rows = key == "grid" and isinstance(value[key][0], str)
    is_our_grid = has_text_rows and set("".join(map(str, value[key]))) <= set(".*~")
    if is_our_grid and not (sheet.speaks_of_width or options.pairs or options.count_from is not None):
        return interpret(table, sheet, options)  # our own layout, whose start counts from 1
    return cell_lists.read_matrix(table, sheet, options)


def learn_fields(fields: dict[Any, Any], sheet: Sheet) -> None:
    """Tells a sheet an object's fields, as if each were a header."""
    for name, value in fields.items():
        if standard(str(name)) == "variant":
            sheet.learn({"variant": variant_words(value)}, 0)
        elif not is_known(str(name)):
            sheet.keep_field(str(name), value, 0)
        elif value is not None:
            sheet.speaks_of_width |= str(name).lower() == "width"
            sheet.learn(read_pair(str(name), _as_text(value)), 0)


def _learn_beside_ours(fields: dict[Any, Any], sheet: Sheet) -> None:
    """Keeps the unknown keys of our own JSON as extra fields, except that a mine total is always used."""
    for name, value in fields.items():
        if standard(str(name)) in ("mines", "mines left"):
            learn_fields({name: value}, sheet)
        else:
            sheet.keep_field(str(name), value, 0)


def _as_text(fact: Any) -> str:
    if isinstance(fact, bool):
        return "yes" if fact else "no"
    if isinstance(fact, list | tuple) and len(fact) == 2:
        return ",".join(map(_as_text, fact))
    is_huge = isinstance(fact, int) and abs(fact) > 10**20
    return "…" if is_huge or isinstance(fact, list | tuple | dict) else str(fact)


def table_of(matrix: Any, sheet: Sheet, options: ReadOptions, name: str = "grid") -> Table:
    if not isinstance(matrix, list | tuple) or not matrix:
        raise NotABoardError("a grid is a list of rows, and each row a list or a string")
    check_size(len(matrix), 1)
    if sheet.variant(options).has_long_clues and any(
        isinstance(row, str) and " " in row.strip() for row in matrix
    ):
        matrix = [row.split() if isinstance(row, str) else row for row in matrix]
    table = Table([_row(row) for row in matrix], is_matrix=True, name=name)
    table.check_rectangle()
    return table


def _row(row: Any) -> list[str]:
    if isinstance(row, str):
        text = normalise(row)
        is_spaced = len(text) > 2 and not text[1::2].strip()
        return list(text[::2] if is_spaced else text)
    if not isinstance(row, list | tuple) or any(isinstance(cell, list | tuple | dict) for cell in row):
        raise BoardError("a grid is a list of rows, and each row a list of cells or a string")
    check_size(1, max(1, len(row)))
    texts = [_as_text(int(cell) if isinstance(cell, bool) else cell) for cell in row]
    return [spelling(normalise(text).strip()) for text in texts]

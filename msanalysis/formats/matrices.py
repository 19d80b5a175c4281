"""What programs dump: matrices, lists of row strings, and objects with a grid or a list of mines."""

from typing import Any

from ..model.board import Layout
from ..model.errors import BoardError
from ..model.grid import check_size
from . import jsonboard, literals
from .applying import Read
from .options import Entry, NotABoardError, ReadOptions
from .typed.headers import note_on_unknown, read_pair
from .typed.meaning import interpret
from .typed.sheets import Sheet
from .typed.symbols import normalise, spelling
from .typed.table import Table

_GRID_KEYS = ("grid", "board", "field", "cells")
# What our own commands write beside a board.
_ANNOTATIONS = {"source", "seed", "number", "grade", "score", "bbbv", "moved", "least", "added", "unsure"}


def split(text: str, first_line: int) -> list[Any]:
    """The boards of a literal: itself or, if it is a list of objects or of matrices, those."""
    value = literals.parse(text, first_line)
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
    """``around`` has the headers and text that stood above it."""
    if not isinstance(value, dict):
        return interpret(table_of(value), around.checked(), options)
    key = next((key for key in _GRID_KEYS if key in value), None)
    if key is None and not isinstance(value.get("mines"), list | tuple):
        raise NotABoardError(
            'a board in JSON has a "grid" or a list of "mines"; msa convert --to json shows one'
        )
    if key == "grid" and jsonboard.is_ours(value):
        notes = _notes_on({name: value[name] for name in value if name not in jsonboard.FIELDS})
        return around.annotate(Entry(board=jsonboard.from_dict(value), notes=notes))
    sheet = around.checked()
    listed = value["mines"] if isinstance(value.get("mines"), list | tuple) else None
    for name, fact in value.items():
        if (
            name != key
            and name not in _ANNOTATIONS
            and fact is not None
            and (name != "mines" or listed is None)
        ):
            sheet.learn(read_pair(str(name), _as_text(fact)), 0)
    if key is None:
        return _from_mine_list(value["mines"], sheet.checked())
    if listed is not None:
        raise BoardError(f'there is both a "{key}" and a list of "mines"; keep one')
    return interpret(table_of(value[key]), sheet.checked(), options)


def _as_text(fact: Any) -> str:
    if isinstance(fact, bool):
        return "yes" if fact else "no"
    if isinstance(fact, list | tuple) and len(fact) == 2:
        return ",".join(map(_as_text, fact))
    return (
        "…"
        if isinstance(fact, list | tuple | dict) or (isinstance(fact, int) and abs(fact) > 10**20)
        else str(fact)
    )


def _notes_on(unknown: dict[Any, Any]) -> list[str]:
    return [
        note_on_unknown(str(name), _as_text(fact))
        for name, fact in unknown.items()
        if name not in _ANNOTATIONS
    ]


def table_of(matrix: Any) -> Table:
    if not isinstance(matrix, list | tuple) or not matrix:
        raise NotABoardError("a grid is a list of rows, and each row a list or a string")
    check_size(len(matrix), 1)
    table = Table([_row(row) for row in matrix], is_matrix=True)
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
    return [
        spelling(normalise(_as_text(int(cell) if isinstance(cell, bool) else cell)).strip()) for cell in row
    ]


def _from_mine_list(mines: Any, sheet: Sheet) -> Entry:
    """Pairs are [row, column] from 1, as in all our JSON. A 0 among them shows that they count from 0."""
    if "rows" not in sheet.facts or "cols" not in sheet.facts:
        raise BoardError('a list of "mines" needs "rows" and "cols"')
    rows, cols = sheet.facts["rows"], sheet.facts["cols"]
    check_size(rows, cols)
    if not all(isinstance(pair, list | tuple) and [type(n) for n in pair] == [int, int] for pair in mines):
        raise BoardError('each of the "mines" is [row, column]')
    base = 0 if any(0 in pair for pair in mines) else 1
    cells = bytearray(rows * cols)
    for row, col in ((row - base, col - base) for row, col in mines):
        if not (0 <= row < rows and 0 <= col < cols) or cells[row * cols + col]:
            raise BoardError(
                f"a mine is repeated, or off the {rows} rows and {cols} columns; each is [row, column]"
            )
        cells[row * cols + col] = 1
    start = sheet.facts.get("start")
    start = start and (start[0] + 1 - base, start[1] + 1 - base)
    layout = Layout(
        rows,
        cols,
        bytes(cells),
        start,
        clues=sheet.facts.get("clues", "classic"),
        title=sheet.facts.get("title"),
    )
    return Entry(board=layout, notes=[*sheet.notes, f"read each mine as [row, column], counted from {base}"])

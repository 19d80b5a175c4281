"""Reading a level in JSON. Its two grids are read as typed ones are, so rows may be strings or lists."""

from typing import Any

from ..model.errors import BoardError
from .fields import Fields
from .matrices import learn_fields, table_of
from .options import Entry, ReadOptions
from .typed.headers import standard
from .typed.levels import named, read_level
from .typed.sheets import Sheet
from .typed.table import Table

_GRIDS = ("grid", "solution")
# Any other field is the maker's own, and so is a title that is no text, such as one in several languages.
_HEADERS = ("version", "kind", "rows", "cols", "mines", "clues", "variant")


def is_level(value: Any) -> bool:
    """Whether an object says that it is a level or, with no kind, has a grid and a solution to match."""
    if not isinstance(value, dict):
        return False
    if value.get("kind") is not None:
        return bool(value["kind"] == "level")
    grid, solution = value.get("grid"), value.get("solution")
    if not isinstance(grid, list) or not isinstance(solution, list):
        return False
    return len(grid) == len(solution) and "*" in str(solution)


def read(value: Fields, around: Sheet, options: ReadOptions) -> Entry:
    """Reads a level. ``around`` has the headers that stood above it. An error is returned in the entry."""
    return named(value.get("title"), value, lambda: _read(value, around, options))


def _read(value: Fields, sheet: Sheet, options: ReadOptions) -> Entry:
    for key in _GRIDS:
        if not isinstance(value.get(key), list) or not value[key]:
            raise BoardError(f'this level needs a "{key}": a list of rows')
    learn_fields(
        {name: value[name] for name in _HEADERS if value.get(name) is not None} | {"kind": "level"}, sheet
    )
    for name, one in value.items():
        if name == "title" and isinstance(one, str):
            learn_fields({name: one}, sheet)
        elif name not in (*_HEADERS, *_GRIDS):
            sheet.keep_field(str(name), one, 0)
            if "mines" not in sheet.facts and standard(str(name)) == "mines" and type(one) is int:
                learn_fields({name: one}, sheet)
    sheet = sheet.settled(options)
    start, end = (_table(value[key], key, sheet, options) for key in _GRIDS)
    return read_level(start, end, sheet, options)


def _table(rows: list[Any], key: str, sheet: Sheet, options: ReadOptions) -> Table:
    has_words = sheet.variant(options).has_long_clues and all(isinstance(row, str) for row in rows)
    if not has_words or not (sheet.facts.get("cols") == 1 or any(" " in row.strip() for row in rows)):
        return table_of(rows, sheet, options, key)
    table = Table([row.split() for row in rows], is_matrix=True, name=key)
    table.check_rectangle()
    return table

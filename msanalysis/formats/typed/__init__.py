"""Grids as people type them and programs print them, read in four steps that drop nothing silently.

1. `lines` gives every line a role: header, comment, prose, rule, or cells.
2. `cutter` gathers the lines of one board into a `Sheet`.
3. `sizes` and `table` turn its rows into a rectangle of symbols, setting aside sizes, rulers and frames.
4. `meaning` decides whether it is a position or a layout, and what each symbol stands for.

A level is two tables, which `levels` puts together.
A line that could be a row is read as one, or refused. If a choice could change an answer, the user is asked.
"""

from dataclasses import replace

from ...model.errors import BoardError
from ..options import Entry, ReadOptions
from .levels import named, read_level
from .meaning import interpret
from .sheets import Sheet
from .sizes import table_of


def read_sheet(sheet: Sheet, options: ReadOptions) -> Entry:
    if sheet.above_solution is not None:
        return named(sheet.facts.get("title"), sheet.fields, lambda: _read_level(sheet, options))
    return interpret(table_of(sheet.settled(options), options), sheet, options)


def _read_level(sheet: Sheet, options: ReadOptions) -> Entry:
    above = sheet.settled(options).above_solution
    assert above is not None
    if not sheet.rows:
        raise BoardError("no grid follows this line; write the level's solution under it", above.first_line)
    start = replace(sheet, rows=above.rows, gaps=above.gaps)
    table = table_of(start, options)
    return read_level(
        table, table_of(replace(start, rows=sheet.rows, gaps=sheet.gaps), options), start, options
    )

"""Grids as people type them and programs print them, read in four steps that drop nothing silently.

1. `lines` gives every line a role: header, comment, prose, rule, or cells.
2. `cutter` gathers the lines of one board into a `Sheet`.
3. `sizes` and `table` turn its rows into a rectangle of symbols, setting aside sizes, rulers and frames.
4. `meaning` decides whether it is a position or a layout, and what each symbol stands for.

A line that could be a row is read as one, or refused. If a choice could change an answer, the user is asked.
"""

from ..options import Entry, ReadOptions
from .meaning import interpret
from .sheets import Sheet
from .sizes import table_of


def read_sheet(sheet: Sheet, options: ReadOptions) -> Entry:
    return interpret(table_of(sheet.settled(options), options), sheet, options)

"""Grids as people type them and programs print them, read in four steps that throw nothing away unseen.

1. `lines` gives every line a role: header, comment, prose, rule, or cells.
2. `sheets` gathers the lines of one board.
3. `table` makes its lines of cells a rectangle of symbols, setting aside sizes, rulers and frames.
4. `meaning` decides whether it is a position or a layout, and what each symbol stands for.

A line that could be a row is a row, or else a question. So is any choice that could change an answer.
"""

from ..options import Entry, ReadOptions
from .meaning import interpret
from .sheets import Sheet
from .sizes import table_of


def read_sheet(sheet: Sheet, options: ReadOptions) -> Entry:
    return interpret(table_of(sheet.settled(options), options), sheet, options)

"""Whether a table is a position or a layout.

`positions` and `layouts` then give its symbols their meanings.
"""

from ...model.errors import BoardError
from ..options import Entry, ReadOptions
from .gaps import check_gaps
from .grid import SymbolGrid
from .layouts import is_layout, read_layout
from .positions import read_position
from .sheets import Sheet
from .table import Table


def interpret(table: Table, sheet: Sheet, options: ReadOptions) -> Entry:
    for key, found, what in zip(("rows", "cols"), table.shape, ("rows", "columns"), strict=True):
        if sheet.facts.get(key, found) != found:
            cause = (
                f"the header says {sheet.facts[key]} {what}, but the grid has {found}; correct one of them"
            )
            raise BoardError(cause, sheet.line_of[key] or None, 1)
    grid = SymbolGrid(table, sheet, options)
    try:
        grid.entry.board = read_layout(grid) if is_layout(grid) else read_position(grid)
    except BoardError as error:
        header = next((key for key in ("start", "clicked") if key in error.cause), "mines")
        error.line = error.line or sheet.line_of.get(header) or None
        raise
    if note := check_gaps(sheet, table, grid.entry.board):
        grid.note(note)
    return grid.entry

"""Decides whether a table is a position or a layout, and has `positions` or `layouts` read it."""

from ...model.board import Layout
from ...model.cells import label
from ...model.errors import BoardError
from ..applying import as_level
from ..options import Entry, ReadOptions
from .gaps import check_gaps
from .grid import SymbolGrid
from .layouts import is_layout, opened_cells, read_layout
from .positions import read_position
from .sheets import Sheet
from .table import Table


def interpret(table: Table, sheet: Sheet, options: ReadOptions) -> Entry:
    for key, found, what in zip(("rows", "cols"), table.shape, ("rows", "columns"), strict=True):
        if sheet.facts.get(key, found) != found:
            cause = f"the header says {sheet.facts[key]} {what}, but the grid has {found}"
            raise BoardError(f"{cause}; correct one of them", sheet.line_of[key] or None, 1)
    try:
        grid = SymbolGrid(table, sheet, options)
    except BoardError as error:
        error.line = error.line or sheet.line_of.get("variant") or None
        raise
    try:
        board = read_layout(grid) if is_layout(grid) else read_position(grid)
    except BoardError as error:
        header = next((key for key in ("start", "clicked") if key in error.cause), "mines")
        error.line = error.line or sheet.line_of.get(header) or None
        raise
    if note := check_gaps(sheet, table, board):
        grid.note(note)
    opened = opened_cells(grid, board) if isinstance(board, Layout) else []
    grid.entry.board = as_level(board, opened) if grid.kind == "level" else board
    if opened and grid.kind is None:
        grid.note(
            f"the number at {label(opened[0])} opens no cell of a layout; to start so, give --kind level"
        )
    return grid.entry

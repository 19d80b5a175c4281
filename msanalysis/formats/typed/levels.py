"""Reading two tables as a level: its start, and its solution."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from ...model.board import Board, Layout
from ...model.cells import FLAG, HIDDEN, MINE
from ...model.errors import BoardError
from ...model.fitting import wrong_clues
from ...model.level import Level, first_fault, with_cells_of
from ..fields import Fields
from ..options import Entry, ReadOptions
from .grid import SymbolGrid
from .meaning import interpret
from .sheets import Sheet
from .symbols import EMPTY, FIXED
from .table import Table

_LONGEST_NAME = 60
_NO_TOTAL = "this level does not tell its mine total, so logic does without it; to tell it, add 'mines: N'"


def named(title: Any, fields: Fields, read: Callable[[], Entry]) -> Entry:
    """Reads a level, and gives its entry a name, even if it fails. With no name, it will go by its place."""
    try:
        entry = read()
    except BoardError as error:
        entry = Entry(error=error)
    title = title or fields.get("name")
    # Beside a seed, a number only says how the level was made.
    number = None if "seed" in fields else fields.get("number")
    if isinstance(title, str) and title.strip():
        entry.name = " ".join(title.split())[:_LONGEST_NAME]
    else:
        entry.name = f"level {number}"[:_LONGEST_NAME] if type(number) in (int, str) else ""
    return entry


def read_level(start: Table, end: Table, sheet: Sheet, options: ReadOptions) -> Entry:
    if "start" in sheet.facts:
        cause = "a level has no first click; remove the start, and write that cell open in the grid"
        raise BoardError(cause, sheet.line_of["start"] or None)
    entry = interpret(start, sheet, replace(options, kind="position", start=None))
    position = entry.board
    assert isinstance(position, Board)
    solution = _solution(SymbolGrid(end, sheet, replace(options, hidden=None)))
    if (position.rows, position.cols) != end.shape:
        sizes = f"{solution.cols}x{solution.rows}, and the grid above it {position.cols}x{position.rows}"
        raise end.error(f"the solution is {sizes}; make them the same size", 0, 0)
    try:
        entry.board, entry.rereadings = Level(position, solution), []
    except BoardError as error:
        if fault := first_fault(position, solution):
            raise (start if fault.is_in_start else end).error(fault.cause, *fault.cell) from None
        has_another_total = position.mines not in (None, solution.cells.count(MINE))
        error.line = sheet.line_of.get("mines" if has_another_total else "variant") or None
        raise
    if options.start and options.kind != "layout":
        entry.notes.append("--start has no effect on a level")
    if position.mines is None and options.mines is None:
        entry.notes.append(_NO_TOTAL)
    return entry


def _solution(grid: SymbolGrid) -> Board:
    """A solution's grid. A dot is a safe cell, whose clue is worked out."""
    codes = {symbol: FIXED.get(symbol, HIDDEN) for symbol in grid.symbols} | dict.fromkeys(grid.mines, MINE)
    # A solution has nothing to hide, so with no other sign for a mine, one such as x or F is that.
    marks = [symbol for symbol in grid.among(grid.symbols - EMPTY - {"?"}) if codes[symbol] in (HIDDEN, FLAG)]
    if not grid.mines and len(marks) == 1:
        codes[marks[0]] = MINE
    cells, long_clues = grid.coded(codes).tobytes(), tuple(grid.long_clues.items())
    solution = Board(*grid.table.shape, cells, variant=grid.variant, long_clues=long_clues)
    dots = np.flatnonzero(grid.marked(EMPTY)).tolist()
    if dots and grid.variant.rule.tells_lies:
        cause = "the mines do not say which way a clue lies; write each clue of the solution, or s"
        raise grid.table.error(cause, *divmod(dots[0], solution.cols))
    mines = (solution.to_array() == MINE).tobytes()
    if dots:
        variant = grid.variant.unranked.without_placements
        shown = Layout(solution.rows, solution.cols, mines, variant=variant).uncovered()
        solution = with_cells_of(shown, solution, dots)
    if grid.variant.rule.changes and not wrong_clues(replace(solution, variant=grid.variant.unranked), mines):
        return _ranked(solution)
    return solution


def _ranked(counts: Board) -> Board:
    """A solution that was written with counts, as the ranks that it shows when all is open."""
    codes = counts.to_array()
    ranks = counts.variant.rule.display(counts.geometry, codes == MINE, codes < HIDDEN)
    return replace(counts, cells=np.where(codes < HIDDEN, ranks, codes).astype(np.uint8).tobytes())

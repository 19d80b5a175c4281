"""Cells that a program gives as pairs of numbers: a list of mines, or a start.

Programs count from 0 or from 1, and write row, column or x, y. Each way is tried, and a board is read only
if the numbers or the options rule out all but one.
"""

from dataclasses import replace
from typing import Any, NamedTuple

from ..model.board import Board, Layout
from ..model.cells import Cell, check_size
from ..model.errors import BoardError
from ..model.level import Level
from .applying import solved_layout
from .options import Entry, ReadOptions
from .replays.recording import layout_of
from .typed.meaning import interpret
from .typed.sheets import Sheet
from .typed.table import Table
from .variants import LIES_BY_CHANCE

_WHICH_BASE = "say which with --count-from 0 or --count-from 1"
_WHICH_ORDER = "say which with --pairs row,col or --pairs x,y"


class Numbering(NamedTuple):
    base: int
    order: str

    def cell(self, pair: Cell) -> Cell:
        row, col = pair if self.order == "row,col" else pair[::-1]
        return row - self.base, col - self.base

    def __str__(self) -> str:
        return f"[{self.order}], counted from {self.base}"


def _ways(options: ReadOptions, speaks_of_width: bool) -> list[Numbering]:
    """The numberings to try. A program that says "rows" puts the row first; with "width" it may not."""
    bases = (0, 1) if options.count_from is None else (options.count_from,)
    if options.pairs:
        return [Numbering(base, options.pairs) for base in bases]
    orders = ("row,col", "x,y") if speaks_of_width else ("row,col",)
    return [Numbering(base, order) for base in bases for order in orders]


def _ambiguity_error(what: str, ways: list[Numbering]) -> BoardError:
    questions = []
    if len({way.base for way in ways}) > 1:
        questions.append(f"could count from 0 or from 1; {_WHICH_BASE}")
    if len({way.order for way in ways}) > 1:
        questions.append(f"could give the row first or the column; {_WHICH_ORDER}")
    return BoardError(f"{what} " + ". It also ".join(questions))


def _start_as_written(sheet: Sheet) -> Cell | None:
    start = sheet.facts.get("start")
    return start and (start[0] + 1, start[1] + 1)


def read_mine_list(mines: Any, sheet: Sheet, options: ReadOptions) -> Entry:
    facts = sheet.facts
    if "rows" not in facts or "cols" not in facts:
        raise BoardError('a list of "mines" needs "rows" and "cols"')
    check_size(facts["rows"], facts["cols"])
    if not all(isinstance(pair, list | tuple) and [type(n) for n in pair] == [int, int] for pair in mines):
        raise BoardError('each of the "mines" is [row, column]')
    if len(set(map(tuple, mines))) < len(mines):
        raise BoardError('one of the "mines" is repeated')
    if facts.get("mines", len(mines)) != len(mines):
        raise BoardError(f"the total is given as {facts['mines']}, but {len(mines)} mines are listed")
    ways = _ways(options, sheet.speaks_of_width)
    readings = {way: layout for way in ways if (layout := _layout(mines, sheet, way, options))}
    if not readings:
        raise BoardError(
            f"a mine or the start is off the {facts['rows']} rows and {facts['cols']} columns, when read as "
            f"{' or as '.join(map(str, ways))}; --count-from and --pairs say how to read them"
        )
    if len(set(readings.values())) > 1:
        raise _ambiguity_error('the list of "mines"', list(readings))
    way, layout = readings.popitem()
    notes = [*sheet.notes, f"read each mine as {way}"]
    notes += [LIES_BY_CHANCE] if layout.variant.rule.tells_lies else []
    return Entry(board=layout, notes=notes, fields=sheet.fields, has_pairs=True)


def _layout(mines: list[Cell], sheet: Sheet, way: Numbering, options: ReadOptions) -> Layout | None:
    """The layout under one numbering, or None if a mine or the start would be off the board."""
    facts, written = sheet.facts, _start_as_written(sheet)
    rows, cols, start = facts["rows"], facts["cols"], written and way.cell(written)
    places = [way.cell(pair) for pair in mines]
    if not all(0 <= row < rows and 0 <= col < cols for row, col in [*places, start or (0, 0)]):
        return None
    cells = layout_of(rows, cols, places).cells
    return Layout(rows, cols, cells, start, variant=sheet.variant(options), title=facts.get("title"))


def read_matrix(table: Table, sheet: Sheet, options: ReadOptions) -> Entry:
    """Reads a matrix that a program printed, and any start that came with it."""
    if (written := _start_as_written(sheet)) is None:
        return interpret(table, sheet, options)
    del sheet.facts["start"]
    entry = interpret(
        table, sheet, replace(options, kind="position" if options.kind == "position" else "layout")
    )
    assert not isinstance(entry.board, Level)
    layout = solved_layout(entry.board) if isinstance(entry.board, Board) else entry.board
    if layout is None:
        raise BoardError('a position has no "start"; remove it, or name the mines with --mine-symbol')
    ways = _ways(options, sheet.speaks_of_width)
    entry.board = layout if options.start else _with_start(layout, written, ways)
    entry.has_pairs = True
    return entry


def _with_start(layout: Layout, written: Cell, ways: list[Numbering]) -> Layout:
    readings = {}
    for way in ways:
        row, col = way.cell(written)
        if 0 <= row < layout.rows and 0 <= col < layout.cols and not layout.to_array()[row, col]:
            readings[way] = replace(layout, start=(row, col))
    if not readings:
        raise BoardError("the start is a mine, or off the board; --count-from and --pairs say how to read it")
    # Starts that open the same cells give the same answers.
    if len({reading.position() for reading in readings.values()}) > 1:
        raise _ambiguity_error('the "start"', list(readings))
    return readings.get(Numbering(1, "row,col")) or readings.popitem()[1]

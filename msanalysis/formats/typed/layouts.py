"""Reading a grid of symbols as a layout."""

from dataclasses import replace

import numpy as np

from ...model.board import Layout
from ...model.cells import Cell, where
from ...model.errors import BoardError
from ...model.fitting import layout_behind
from ...model.words import either
from ..variants import LIES_BY_CHANCE
from .grid import SymbolGrid, name_of
from .headers import DOT_MINE
from .symbols import DIGITS, EMPTY, FIXED, HIDING, HIT


def is_layout(grid: SymbolGrid) -> bool:
    """Whether to read a grid as a layout. If its mines look like hidden cells, it is a solved position."""
    if grid.kind == "position":
        return False
    others = grid.symbols - grid.mines
    if grid.table.has_spoilers or "start" in grid.facts:
        return bool(grid.mines) or not others & HIDING
    if grid.kind in ("layout", "level") and (grid.mines or grid.variant.rule.tells_lies):
        return True
    if grid.hidden:
        return False
    if grid.options.start and grid.mines and others <= DIGITS | EMPTY and not grid.miscounts(grid.mines):
        return True
    if DOT_MINE in grid.facts and grid.kind is None:
        return False
    return others <= EMPTY or _has_one_safe_symbol(grid) or _is_bitmap(grid)


def _has_one_safe_symbol(grid: SymbolGrid) -> bool:
    """Whether the grid is mines and one other symbol, not a digit. No position shows mines but no clue."""
    others = grid.symbols - grid.mines
    if len(others) != 1 or others & DIGITS or not grid.mines:
        return False
    # Our own text can say that cells are hidden or safe around known mines. A first click can hit a mine.
    shown = int(grid.marked(grid.mines).sum())
    has_more_mines = others <= HIDING and grid.facts.get("mines", shown) > shown
    could_be_a_position = others <= FIXED.keys() | {"?"} or HIT in grid.mines or has_more_mines
    return bool(grid.told_mines) or grid.kind == "layout" or not could_be_a_position


def _is_bitmap(grid: SymbolGrid) -> bool:
    """Whether the grid is zeros with ones, or zeros with one mine symbol, which cannot be read as clues."""
    is_said_to_be_clues = "clues" in grid.facts or not grid.variant.has_plain_counts
    if is_said_to_be_clues and not (grid.table.is_matrix or grid.kind == "layout"):
        return False
    marks = grid.symbols - {"0"}
    if not marks:
        return grid.table.is_matrix
    return marks == {"1"} or (len(marks) == 1 and marks <= grid.mines)


def read_layout(grid: SymbolGrid) -> Layout:
    if not grid.mines and grid.symbols <= {"0", "1"} and grid.facts.get("mines") != 0:
        grid.mines = grid.symbols & {"1"}
    has_clues = False
    if (
        grid.mines
        and grid.symbols - grid.mines == {"0"}
        and not (grid.variant.rule.tells_lies and "*" in grid.mines)
    ):
        grid.note(f"read {name_of(min(grid.mines))} as a mine, and '0' as a safe cell")
    elif _has_one_safe_symbol(grid):
        (safe,) = grid.symbols - grid.mines
        if safe in HIDING:
            grid.note(f"read {name_of(safe)} as a safe cell of a layout, as the grid has mines and no clue")
    else:
        _check_safe_cells(grid)
        has_clues = True
    (rows, cols), facts = grid.table.shape, grid.facts
    cells = grid.marked(grid.mines).astype(np.uint8).tobytes()
    start = grid.options.start or facts.get("start") or grid.table.start
    layout = Layout(rows, cols, cells, start, variant=grid.variant, title=facts.get("title"))
    if grid.variant.rule.tells_lies:
        layout = _with_its_lies(layout, grid, has_clues)
    if facts.get("mines", layout.mines) != layout.mines:
        cause = f"the header says {facts['mines']} mines, but the layout has {layout.mines}"
        raise BoardError(cause, column=1)
    for key in sorted(facts.keys() & {"mines left", "clicked", "cascade"}):
        grid.note(f"the header {key!r} has no effect on a layout")
    return layout


def opened_cells(grid: SymbolGrid, layout: Layout) -> list[Cell]:
    """The cells with a number that the start would not open, if other safe cells hide theirs under dots."""
    dots, numbers = (grid.symbols - grid.mines) & EMPTY, (grid.symbols - grid.mines) & DIGITS
    if not dots or not numbers or not layout.uncovered().to_array()[grid.marked(dots)].any():
        return []
    return where(grid.marked(numbers) & layout.position([layout.start] if layout.start else []).hidden)


def _with_its_lies(layout: Layout, grid: SymbolGrid, has_clues: bool) -> Layout:
    if not has_clues or not grid.symbols - grid.mines <= DIGITS:
        grid.note(LIES_BY_CHANCE)
    return (
        replace(layout, lies=layout_behind(grid.clues_alone(grid.mines), layout.cells).lies)
        if has_clues
        else layout
    )


def _check_safe_cells(grid: SymbolGrid) -> None:
    for symbol in grid.among(grid.symbols - grid.mines - EMPTY - DIGITS):
        cause = f"a layout has only mines, '.' and digits, not {symbol!r}; a position has no start"
        raise grid.table.error_at(symbol, f"{cause}, and another mine is named with --mine-symbol")
    for row, col in grid.miscounts(grid.mines):
        rule, cell = grid.variant.rule, row * grid.geometry.cols + col
        true = either(
            [str(clue) for clue in rule.shows(grid.geometry, cell, grid.marked(grid.mines).tobytes())]
        )
        why = (
            f"has {true} mines around it"
            if rule.shows_counts or rule.changes
            else f"its mines make it {true}"
        )
        cause = f"this cell says {grid.table.rows[row][col]}, but {why}"
        raise grid.table.error(f"{cause}; correct it, or write '.'", row, col)

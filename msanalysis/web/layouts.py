"""Requests about a layout, translated for the library. They run in worker processes."""

from dataclasses import replace

import numpy as np

from ..explaining import solve_steps
from ..formats import jsonboard
from ..generating.mending import mend
from ..model.board import Layout
from ..model.cells import HIDDEN, label, where
from ..model.errors import BoardError, IllegalMoveError
from ..render.mending import sentence_on
from ..render.records import cell_record, cells_record, step_record
from ..render.report import ending_of
from . import schemas as s


def to_layout(layout: s.Layout) -> Layout:
    found = jsonboard.from_dict(layout.model_dump() | {"kind": "layout"})
    assert isinstance(found, Layout)
    return found


def from_layout(layout: Layout) -> s.Layout | None:
    """A layout as the API gives it, or None if it has no start or is too large to step through."""
    if max(layout.rows, layout.cols) > s.MOST_GAME_SIDE or layout.start is None:
        return None
    fields = {"grid": str(layout).split(), "start": cell_record(layout.start), "clues": layout.clues}
    return s.Layout.model_validate(fields)


def steps(request: s.LayoutRequest, seconds: float) -> s.Steps:
    solved = solve_steps(to_layout(request.layout), budget=seconds)
    grids = list(dict.fromkeys([*map(str, solved.boards), str(solved.board)]))
    numbers = {grid: number for number, grid in enumerate(grids)}
    found = [
        s.Step.model_validate(step_record(step) | {"grid": numbers[str(board)]})
        for step, board in zip(solved.steps, solved.boards, strict=True)
    ]
    rows, last = [grid.split() for grid in grids], numbers[str(solved.board)]
    return s.Steps(end=solved.end, text=ending_of(solved), steps=found, grids=rows, last=last)


def opened(request: s.OpenRequest, seconds: float) -> list[str]:
    """The grid once one more cell is open."""
    layout, cell = to_layout(request.layout), (request.cell[0] - 1, request.cell[1] - 1)
    board = jsonboard.from_dict({"grid": request.grid, "clues": layout.clues})
    is_open = board.to_array() < HIDDEN
    if (board.rows, board.cols) != (layout.rows, layout.cols) or layout.to_array()[is_open].any():
        raise BoardError("this position does not fit this layout")
    if layout.cells[layout.index(cell)]:
        raise IllegalMoveError(f"{label(cell)} is a mine")
    after = layout.position([*where(is_open), cell])
    shown = np.where(after.hidden, board.to_array(), after.to_array())
    return str(replace(board, cells=shown.astype(np.uint8).tobytes())).split()


def mended(request: s.LayoutRequest, seconds: float) -> s.Mended:
    found = mend(to_layout(request.layout), budget=seconds)
    layout, moved = from_layout(found.layout), [cells_record(move) for move in found.moved]
    return s.Mended.model_validate({"layout": layout, "moved": moved, "text": sentence_on(found)})

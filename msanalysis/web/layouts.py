"""Requests about a layout or a level, translated for the library. They run in worker processes."""

import numpy as np

from ..explaining import solve_steps
from ..explaining.steps import hardest
from ..generating.mending import mend
from ..model.board import Layout
from ..model.cells import BLANK, is_clue, label
from ..model.errors import BoardError, IllegalMoveError
from ..model.game_state import GameState
from ..model.level import with_cells_of
from ..render.mending import sentence_on
from ..render.records import cells_record, step_record
from ..render.report import ending_of
from .schemas import boards as s
from .schemas.basics import Position
from .translating import from_playable, rows_of, to_board, to_cell, to_playable


def steps(request: s.LayoutRequest, seconds: float) -> s.Steps:
    solved = solve_steps(to_playable(request), budget=seconds)
    shown = [tuple(rows_of(board)) for board in (*solved.boards, solved.board)]
    numbers = {grid: number for number, grid in enumerate(dict.fromkeys(shown))}
    found = [
        s.Step.model_validate(step_record(step) | {"grid": numbers[grid]})
        for step, grid in zip(solved.steps, shown, strict=False)
    ]
    return s.Steps(
        end=solved.end,
        text=ending_of(solved),
        steps=found,
        grids=[list(grid) for grid in numbers],
        last=numbers[shown[-1]],
        hardest=solved.steps.index(hardest(solved.steps)) if found else None,
    )


def opened(request: s.OpenRequest, seconds: float) -> list[str]:
    """The grid once one more cell is open. Its flags and known mines stay."""
    playable, cell = to_playable(request), to_cell(request.cell)
    game = GameState.of(playable) if isinstance(playable, Layout) else GameState.of_level(playable)
    board = to_board(Position.model_validate({"grid": request.grid, "variant": str(playable.variant)}))
    was_open = np.flatnonzero(is_clue(board.to_array()) | (board.to_array() == BLANK)).tolist()
    if (board.rows, board.cols) != (game.rows, game.cols) or any(game.layout[one] for one in was_open):
        raise BoardError("this position does not fit this layout")
    if game.layout[board.index(cell)]:
        raise IllegalMoveError(f"{label(cell)} is a mine")
    game.open([*was_open, board.index(cell)])
    return rows_of(with_cells_of(game.board, board, np.flatnonzero(~game.board.hidden).tolist()))


def mended(request: s.LayoutRequest, seconds: float) -> s.Mended:
    found = mend(to_playable(request), budget=seconds)
    playable, moved = from_playable(found.level or found.layout), [cells_record(move) for move in found.moved]
    return s.Mended(layout=playable.layout, level=playable.level, moved=moved, text=sentence_on(found))

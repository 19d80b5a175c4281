"""Playing a known layout: the referee opens what deduction proves, and tells it only the numbers."""

from typing import NamedTuple

import numpy as np

from ...model.grid import Array
from .deduce import WITH_TOTAL, deduce
from .field import COLS, GRADE, LEFT, OPEN, PENDING, ROWS, UNKNOWNS, WIDTH, Field, decide, place, reset, show
from .jit import inner, int64, kernel
from .sweep import HARD, OK, Sweep
from .ties import UNSETTLED, safest
from .weigh import Weights

# Columns of a batch's results.
STATUS, UNOPENED, HARDEST, GUESSES = range(4)


class Truth(NamedTuple):
    mine: Array  # on the walled grid
    nothing: Array  # all zero: what a fair player is told of the mines


def new_truth(f: Field) -> Truth:
    return Truth(*np.zeros((2, len(f.state)), np.uint8))


@inner
def click(f: Field, cell: int) -> None:
    decide(f, cell, cell < 0)


@inner
def lay(f: Field, t: Truth, layout: Array) -> None:
    mines = 0
    for row in range(f.n[ROWS]):
        for col in range(f.n[COLS]):
            mine = t.mine[(row + 2) * f.n[WIDTH] + col + 2] = layout[row * f.n[COLS] + col]
            mines += mine
    reset(f, mines)


@inner
def begin(f: Field, t: Truth, layout: Array, start: int) -> None:
    lay(f, t, layout)
    click(f, place(f.n, start))


@inner
def open_pending(f: Field, t: Truth) -> None:
    while f.n[PENDING]:
        f.n[PENDING] -= 1
        cell, around = int64(f.pending[f.n[PENDING]]), 0
        for k in range(8):
            around += t.mine[cell + f.steps[k]]
        show(f, cell, around)


@inner
def advance(f: Field, s: Sweep, w: Weights, t: Truth, hardest: int) -> int:
    """Open every cell that steps up to ``hardest`` can prove safe."""
    while True:
        open_pending(f, t)
        status = deduce(f, s, w, hardest)
        if status != OK or not f.n[PENDING]:
            return status


@inner
def resume(f: Field, t: Truth, layout: Array, opened: Array) -> None:
    lay(f, t, layout)
    for index in range(len(opened)):
        if opened[index]:
            click(f, place(f.n, index))


@inner
def mark_opened(f: Field, opened: Array) -> None:
    for row in range(f.n[ROWS]):
        for col in range(f.n[COLS]):
            opened[row * f.n[COLS] + col] = f.state[(row + 2) * f.n[WIDTH] + col + 2] == OPEN


@kernel
def settle(f: Field, s: Sweep, w: Weights, t: Truth, layout: Array, opened: Array) -> int:
    """Go on by logic from the cells marked in ``opened``, and mark what that opens."""
    resume(f, t, layout, opened)
    status = advance(f, s, w, t, int64(WITH_TOTAL))
    mark_opened(f, opened)
    return status


@kernel
def check_many(f: Field, s: Sweep, w: Weights, t: Truth, layouts: Array, starts: Array, out: Array) -> None:
    for k in range(len(layouts)):
        begin(f, t, layouts[k], starts[k])
        out[k, STATUS] = advance(f, s, w, t, int64(WITH_TOTAL))
        out[k, UNOPENED], out[k, HARDEST] = f.n[UNKNOWNS] - f.n[LEFT], f.n[GRADE]


@kernel
def play_many(f: Field, s: Sweep, w: Weights, t: Truth, layouts: Array, starts: Array, out: Array) -> None:
    """Play classic games, always opening the first cell of M(S)."""
    for k in range(len(layouts)):
        begin(f, t, layouts[k], starts[k])
        out[k, GUESSES] = 0
        while True:
            status = advance(f, s, w, t, int64(WITH_TOTAL))
            if status != OK or f.n[UNKNOWNS] == 0:
                break
            out[k, GUESSES] += 1
            cell = safest(f, s, w, t.nothing)
            if cell == UNSETTLED or t.mine[cell]:
                status = HARD if cell == UNSETTLED else OK
                break
            click(f, cell)
        out[k, STATUS], out[k, UNOPENED] = status, f.n[UNKNOWNS] - f.n[LEFT]

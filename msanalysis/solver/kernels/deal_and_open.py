"""Dealing and opening cells on many boards in one call, as `Stream.scatter` and `GameState.open` do."""

from ...model.cells import HIDDEN
from .arrays import Int8s, Int32s, Int64s
from .jit import entry, kernel
from .splitmix import mix, scatter
from .structs import Struct, struct


@struct
class Many(Struct):
    rows: int
    cols: int
    mines: int
    reach: int  # no mine is dealt within this many rows and columns of the first click

    # The boards, one after another.
    layouts: Int8s
    shown: Int8s
    opened: Int64s  # for a board

    # One call's work, for Python to fill.
    boards: Int64s
    clicks: Int64s
    keys: Int64s
    numbers: Int64s

    waiting: Int32s  # zeros whose neighbours are yet to be opened


@kernel
def _fill_start(m: Many, k: int, value: int) -> None:
    """Set the cells within reach of the k-th click."""
    first, row, col = m.boards[k] * m.rows * m.cols, m.clicks[k] // m.cols, m.clicks[k] % m.cols
    for r in range(max(row - m.reach, 0), min(row + m.reach + 1, m.rows)):
        for c in range(max(col - m.reach, 0), min(col + m.reach + 1, m.cols)):
            m.layouts[first + r * m.cols + c] = value


@entry
def deal(m: Many, count: int) -> None:
    """Give each listed board the layout of its key and number. There must be room for the mines."""
    size = m.rows * m.cols
    for k in range(count):
        first = m.boards[k] * size
        for cell in range(size):
            m.layouts[first + cell] = 0
        # The cells that must stay clear look taken until the mines are laid.
        _fill_start(m, k, 1)
        scatter(m.layouts, first, size, m.mines, mix(mix(m.keys[k]) + m.numbers[k]))
        _fill_start(m, k, 0)


@kernel
def _show(m: Many, board: int, row: int, col: int) -> bool:
    """Open a safe cell. Returns whether it is a zero."""
    first, mines = board * m.rows * m.cols, 0
    for r in range(max(row - 1, 0), min(row + 2, m.rows)):
        middle = first + r * m.cols + col
        mines += m.layouts[middle]
        mines += m.layouts[middle - 1] if col > 0 else 0
        mines += m.layouts[middle + 1] if col + 1 < m.cols else 0
    m.shown[first + row * m.cols + col] = mines
    m.opened[board] += 1
    return mines == 0


@entry
def reveal(m: Many, count: int) -> None:
    """On each listed board, open a hidden safe cell and whatever its zeros open."""
    for k in range(count):
        board, m.waiting[0] = m.boards[k], m.clicks[k]
        first = board * m.rows * m.cols
        zeros = 1 if _show(m, board, m.clicks[k] // m.cols, m.clicks[k] % m.cols) else 0
        while zeros:
            zeros -= 1
            row, col = m.waiting[zeros] // m.cols, m.waiting[zeros] % m.cols
            for r in range(max(row - 1, 0), min(row + 2, m.rows)):
                for c in range(max(col - 1, 0), min(col + 2, m.cols)):
                    if m.shown[first + r * m.cols + c] == HIDDEN and _show(m, board, r, c):
                        m.waiting[zeros] = r * m.cols + c
                        zeros += 1

"""Geometry. A cell is ``(row, col)`` from 0; inside the engine it is its index in reading order."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .errors import BoardError

Cell = tuple[int, int]
Array = NDArray[Any]

MAX_SIDE = 1000
STEPS = tuple((dr, dc) for dr in (-1, 0, 1) for dc in (-1, 0, 1) if dr or dc)


def check_size(rows: int, cols: int) -> None:
    if rows < 1 or cols < 1:
        raise BoardError(f"a board needs at least one row and one column, not {cols}x{rows}")
    if rows > MAX_SIDE or cols > MAX_SIDE:
        raise BoardError(f"{cols}x{rows} is past the limit of {MAX_SIDE:,} cells a side")


@lru_cache(maxsize=1 << 14)
def neighbours(index: int, rows: int, cols: int) -> tuple[int, ...]:
    """The up to eight cells around this one, in reading order."""
    row, col = divmod(index, cols)
    return tuple(index + dr * cols + dc for dr, dc in STEPS if 0 <= row + dr < rows and 0 <= col + dc < cols)


def count_around(marked: Array) -> Array:
    """For each cell of a boolean grid, how many of its neighbours are marked."""
    padded = np.zeros((marked.shape[0] + 2, marked.shape[1] + 2), np.int8)
    padded[1:-1, 1:-1] = marked
    across = padded[:, :-2] + padded[:, 1:-1] + padded[:, 2:]
    return across[:-2] + across[1:-1] + across[2:] - padded[1:-1, 1:-1]


def to_cells(indices: Iterable[int], cols: int) -> list[Cell]:
    return [divmod(index, cols) for index in sorted(indices)]


def where(marked: Array) -> list[Cell]:
    """The marked cells of a boolean grid, in reading order."""
    rows, cols = np.nonzero(marked)
    return list(zip(rows.tolist(), cols.tolist(), strict=True))


def label(cell: Cell) -> str:
    """A cell as people write it: ``row,column``, counted from 1."""
    return f"{cell[0] + 1},{cell[1] + 1}"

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
    rows, cols = marked.shape
    # Sums along one flat array are the fastest. Each row is followed by a blank, to keep the rows apart.
    width = cols + 1
    flat = np.zeros((rows + 2) * width + 2, np.int8)
    inner = flat[width + 1 : -width - 1].reshape(rows, width)[:, :cols]
    inner[:] = marked
    across = flat[:-2] + flat[1:-1] + flat[2:]
    blocks = across[: -2 * width] + across[width:-width] + across[2 * width :]
    return blocks.reshape(rows, width)[:, :cols] - inner


def to_cells(indices: Iterable[int], cols: int) -> list[Cell]:
    return [divmod(index, cols) for index in sorted(indices)]


def where(marked: Array) -> list[Cell]:
    """The marked cells of a boolean grid, in reading order."""
    rows, cols = np.nonzero(marked)
    return list(zip(rows.tolist(), cols.tolist(), strict=True))


def label(cell: Cell) -> str:
    """A cell as people write it: ``row,column``, counted from 1."""
    return f"{cell[0] + 1},{cell[1] + 1}"

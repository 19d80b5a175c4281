"""Turning callers' numbers into Python integers, since a NumPy integer can overflow as an index."""

from typing import Any

import numpy as np

from .cells import Cell, label
from .errors import BoardError, MinesweeperError


def as_whole(value: Any, name: str) -> int:
    """2, ``np.uint8(2)`` and 2.0 are all 2. Anything else is refused, and never rounded."""
    if type(value) is int:
        return value
    number = value.item() if isinstance(value, np.generic | np.ndarray) and value.size == 1 else value
    if isinstance(number, int) or (isinstance(number, float) and number.is_integer()):
        return int(number)
    raise BoardError(f"{name} must be a whole number, not {value!r:.40}")


def as_cell(value: Any, name: str = "a cell") -> Cell:
    try:
        row, col = value
    except (TypeError, ValueError):
        raise BoardError(f"{name} must be (row, col), not {value!r:.40}") from None
    return as_whole(row, "a row"), as_whole(col, "a column")


def index_on(cell: Any, rows: int, cols: int) -> int:
    """A cell's place in reading order. Refuses a cell that is off the board."""
    row, col = as_cell(cell)
    if not (0 <= row < rows and 0 <= col < cols):
        raise MinesweeperError(
            f"cell {label((row, col))} is off the board, which has {rows} rows and {cols} columns"
        )
    return row * cols + col


def as_seed(value: Any) -> Any:
    return value.item() if isinstance(value, np.generic) else value


def convert_fields(frozen: Any, wholes: tuple[str, ...] = (), cells: tuple[str, ...] = ()) -> None:
    """Convert these fields of a frozen dataclass in place. None stays None."""
    fields = frozen.__dict__
    for name in wholes:
        if type(fields[name]) is not int and fields[name] is not None:
            fields[name] = as_whole(fields[name], name)
    for name in cells:
        if fields[name] is not None:
            fields[name] = as_cell(fields[name], name)

"""A cell's place on the board, and the code for what it shows.

For users a cell is ``(row, col)``, from 0. Inside the engine it is its *index*: its place in reading order.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .errors import BoardError

Cell = tuple[int, int]
# What an open cell shows: a whole number, or a short word.
Clue = int | str
Array = NDArray[Any]

MAX_SIDE = 1000

# Codes 0 to 9 are clues.
HIDDEN = 10
FLAG = 11  # hidden, with a player's mark that proves nothing
MINE = 12  # a known mine
BLANK = 13  # known to be safe, its number not given
HOLE = 14  # no cell is there
LONG_CLUE = 15  # a clue that is no single digit, such as 12 or 1+3; the board holds it beside the codes
SYMBOLS = "0123456789?F*s~"


def code_of(clue: Clue) -> int:
    return clue if isinstance(clue, int) and 0 <= clue < HIDDEN else LONG_CLUE


def is_clue(codes: Any) -> Any:
    """Whether a code is that of a clue. Given an array, it answers for each cell."""
    return (codes < HIDDEN) | (codes == LONG_CLUE)


def as_text(codes: bytes, cols: int, long_clues: Mapping[int, Clue], symbols: str = SYMBOLS) -> str:
    """A grid as lines of symbols. If any clue is longer than one character, spaces part the cells."""
    text: Sequence[str] = codes.decode("ascii").translate(dict(enumerate(symbols)))
    if long_clues:
        text = [str(long_clues.get(index, symbol)) for index, symbol in enumerate(text)]
    gap = " " if any(len(str(clue)) > 1 for clue in long_clues.values()) else ""
    return "\n".join(gap.join(text[first : first + cols]) for first in range(0, len(text), cols))


def check_size(rows: int, cols: int) -> None:
    if rows < 1 or cols < 1:
        raise BoardError(f"a board needs at least one row and one column, not {cols}x{rows}")
    if rows > MAX_SIDE or cols > MAX_SIDE:
        raise BoardError(f"{cols}x{rows} is past the limit of {MAX_SIDE:,} cells a side")


def to_cells(indices: Iterable[int], cols: int) -> list[Cell]:
    return [divmod(index, cols) for index in sorted(indices)]


def where(marked: Array) -> list[Cell]:
    """The marked cells of a boolean grid, in reading order."""
    rows, cols = np.nonzero(marked)
    return list(zip(rows.tolist(), cols.tolist(), strict=True))


def label(cell: Cell) -> str:
    """A cell as people write it: ``row,column``, counted from 1."""
    return f"{cell[0] + 1},{cell[1] + 1}"

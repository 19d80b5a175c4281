"""Which boards get dealt: their size, mines and first click, and the seed that fixes them."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from .board import Layout
from .boundary import as_whole, convert_fields
from .cells import Array, Cell, check_size, label, neighbours
from .errors import MinesweeperError
from .rule import rule_named
from .streams import CLEAR, Stream, scatter_many, stream_key

PRESETS = {"beginner": (9, 9, 10), "intermediate": (16, 16, 40), "expert": (16, 30, 99)}


@dataclass(frozen=True)
class Deal:
    """A kind of board. ``first`` is ``opening`` (no mine in the start's 3x3) or ``safe`` (none on it).

    With no ``start``, it is (3, 3) where that fits, and in a game the player's choice.
    """

    rows: int
    cols: int
    mines: int
    first: str = "opening"
    start: Cell | None = None
    clues: str = "classic"

    def __post_init__(self) -> None:
        convert_fields(self, wholes=("rows", "cols", "mines"), cells=("start",))
        check_size(self.rows, self.cols)
        if self.first not in ("opening", "safe"):
            raise MinesweeperError(f"the first click is opening or safe, not {self.first!r}")
        rule_named(self.clues)
        if self.start and not (0 <= self.start[0] < self.rows and 0 <= self.start[1] < self.cols):
            raise MinesweeperError(f"the start {label(self.start)} is off the {self.cols}x{self.rows} board")
        most = self.rows * self.cols - len(self.kept_clear)
        if not 0 <= self.mines <= most:
            raise MinesweeperError(
                f"{self.cols}x{self.rows} with this first click holds 0 to {most} mines, not {self.mines}"
            )

    @classmethod
    def preset(
        cls, name: str, first: str = "opening", start: Cell | None = None, clues: str = "classic"
    ) -> Deal:
        if name not in PRESETS:
            raise MinesweeperError(f"the presets are {', '.join(PRESETS)}, not {name!r}")
        return cls(*PRESETS[name], first, start, clues)

    @property
    def start_cell(self) -> Cell:
        return self.start or (3 if self.rows > 3 else self.rows // 2, 3 if self.cols > 3 else self.cols // 2)

    @property
    def start_index(self) -> int:
        row, col = self.start_cell
        return row * self.cols + col

    @property
    def kept_clear(self) -> list[int]:
        around = neighbours(self.start_index, self.rows, self.cols) if self.first == "opening" else ()
        return [self.start_index, *around]

    @property
    def barred(self) -> Array:
        """For each cell, 1 if it may hold no mine."""
        barred = np.zeros(self.rows * self.cols, np.uint8)
        barred[self.kept_clear] = 1
        return barred

    def starting(self, cell: Cell) -> Deal:
        return Deal(self.rows, self.cols, self.mines, self.first, cell, self.clues)

    def arrays(self, seed: int, first: int, count: int) -> Array:
        """Boards number ``first`` onward of a seed, one to a row."""
        first, count = as_whole(first, "first"), as_whole(count, "count")
        return scatter_many(stream_key(seed), first, count, self.barred, self.mines)

    def layout(self, seed: int, number: int = 0) -> Layout:
        """Board ``number`` of a seed, uniform over the layouts of this kind."""
        blank = bytearray(self.rows * self.cols)
        for cell in self.kept_clear:
            blank[cell] = CLEAR
        cells = Stream(stream_key(seed), as_whole(number, "number")).scatter(bytes(blank), self.mines)
        return Layout(self.rows, self.cols, bytes(cells), self.start_cell, clues=self.clues)

    def wrap(self, mines: Array) -> Layout:
        return Layout(self.rows, self.cols, mines.tobytes(), self.start_cell, clues=self.clues)

    def __str__(self) -> str:
        return f"{self.cols}x{self.rows}/{self.mines}"

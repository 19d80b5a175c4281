"""Which boards get dealt: their size, mines and first click, and the seed that fixes them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass, field

import numpy as np

from .board import Layout
from .boundary import as_whole, convert_fields
from .cells import Array, Cell, check_size, label
from .errors import MinesweeperError
from .geometry import Geometry
from .streams import CLEAR, Stream, scatter_many, stream_key
from .variant import FROM_CLUES, Variant, settle_variant

PRESETS = {"beginner": (9, 9, 10), "intermediate": (16, 16, 40), "expert": (16, 30, 99)}


@dataclass(frozen=True)
class Deal:
    """A kind of board. ``first`` is ``opening`` (the start is a zero) or ``safe`` (it is no mine).

    With no ``start``, it is (3, 3) where that fits, and in a game the player's choice.
    """

    rows: int
    cols: int
    mines: int
    first: str = "opening"
    start: Cell | None = None
    clues: str = ""
    _: KW_ONLY
    variant: Variant = field(default=FROM_CLUES, repr=False)

    def __post_init__(self) -> None:
        convert_fields(self, wholes=("rows", "cols", "mines"), cells=("start",))
        check_size(self.rows, self.cols)
        if self.first not in ("opening", "safe"):
            raise MinesweeperError(f"the first click is opening or safe, not {self.first!r}")
        settle_variant(self)
        if self.start and not (0 <= self.start[0] < self.rows and 0 <= self.start[1] < self.cols):
            raise MinesweeperError(f"the start {label(self.start)} is off the {self.cols}x{self.rows} board")
        most = self.size - len(self.kept_clear)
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
    def size(self) -> int:
        """The number of cells."""
        return self.rows * self.cols

    @property
    def geometry(self) -> Geometry:
        return self.variant.grid.geometry(self.rows, self.cols)

    @property
    def start_cell(self) -> Cell:
        return self.start or (3 if self.rows > 3 else self.rows // 2, 3 if self.cols > 3 else self.cols // 2)

    @property
    def start_index(self) -> int:
        row, col = self.start_cell
        return row * self.cols + col

    @property
    def kept_clear(self) -> list[int]:
        around = self.geometry.neighbours(self.start_index) if self.first == "opening" else ()
        return [self.start_index, *around]

    @property
    def barred(self) -> Array:
        """For each cell, 1 if it may hold no mine."""
        barred = np.zeros(self.size, np.uint8)
        barred[self.kept_clear] = 1
        return barred

    def starting(self, cell: Cell) -> Deal:
        return Deal(self.rows, self.cols, self.mines, self.first, cell, variant=self.variant)

    def arrays(self, seed: int, first: int, count: int) -> Array:
        """The mines of ``count`` boards of a seed, from number ``first`` on, with one board to a row."""
        first, count = as_whole(first, "first"), as_whole(count, "count")
        return scatter_many(stream_key(seed), first, count, self.barred, self.mines)

    def layout(self, seed: int, number: int = 0) -> Layout:
        """Board ``number`` of a seed, uniform over the layouts of this kind."""
        blank = bytearray(self.size)
        for cell in self.kept_clear:
            blank[cell] = CLEAR
        cells = Stream(stream_key(seed), as_whole(number, "number")).scatter(bytes(blank), self.mines)
        return Layout(self.rows, self.cols, bytes(cells), self.start_cell, variant=self.variant)

    def layouts(self, seed: int, first: int, count: int) -> Iterator[Layout]:
        """The layouts that `layout` gives for ``count`` numbers from ``first`` on, but dealt faster."""
        return map(self.wrap, self.arrays(seed, first, count))

    def wrap(self, mines: Array) -> Layout:
        return Layout(self.rows, self.cols, mines.tobytes(), self.start_cell, variant=self.variant)

    def __str__(self) -> str:
        return f"{self.cols}x{self.rows}/{self.mines}"

"""Which boards get dealt: their size, mines and first click, and the seed that fixes them."""

from __future__ import annotations

import hashlib
import secrets
from dataclasses import dataclass, replace

import numpy as np

from .board import CLUE_RULES, Layout
from .errors import MinesweeperError
from .grid import Array, Cell, check_size, label, neighbours

PRESETS = {"beginner": (9, 9, 10), "intermediate": (16, 16, 40), "expert": (16, 30, 99)}


def new_seed() -> int:
    return secrets.randbelow(10**9)


def stream_key(*parts: object) -> int:
    """A seed, and whatever tells its uses apart, as 63 well-mixed bits."""
    return int.from_bytes(hashlib.sha256(" ".join(map(str, parts)).encode()).digest()[:8]) >> 1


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
        check_size(self.rows, self.cols)
        if self.first not in ("opening", "safe"):
            raise MinesweeperError(f"the first click is opening or safe, not {self.first!r}")
        if self.clues not in CLUE_RULES:
            raise MinesweeperError(f"clues are classic or ranked, not {self.clues!r}")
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
        return self.start_cell[0] * self.cols + self.start_cell[1]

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
        return replace(self, start=cell)

    def arrays(self, seed: int, first: int, count: int) -> Array:
        """Boards number ``first`` onward of a seed, one to a row."""
        from ..solver.kernels.deal import deal_many

        layouts = np.zeros((count, self.rows * self.cols), np.uint8)
        deal_many(np.zeros(1, np.uint64), stream_key(seed), first, self.barred, self.mines, layouts)
        return layouts

    def layout(self, seed: int, number: int = 0) -> Layout:
        """Board ``number`` of a seed, uniform over the layouts of this kind."""
        return self.wrap(self.arrays(seed, number, 1)[0])

    def wrap(self, mines: Array) -> Layout:
        return Layout(self.rows, self.cols, mines.tobytes(), self.start_cell, clues=self.clues)

    def __str__(self) -> str:
        return f"{self.cols}x{self.rows}/{self.mines}"

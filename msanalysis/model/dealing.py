"""Which boards get dealt: their size, mines and first click, and the seed that fixes them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from .board import Layout
from .boundary import as_whole, convert_fields
from .budget import DEFAULT_SECONDS, Budget
from .cells import Array, Cell, check_size, label
from .errors import MinesweeperError
from .geometry import Geometry
from .streams import CLEAR, Stream, coin_tosses, scatter_many, stream_key
from .variant import Variant, as_variant
from .variant_fields import FROM_CLUES, settle_variant

if TYPE_CHECKING:
    from ..solver import Placer

PRESETS = {"beginner": (9, 9, 10), "intermediate": (16, 16, 40), "expert": (16, 30, 99)}
# No preset suits a placement. These rows, columns and mines suit every one, and are quick to count.
SIZE_FOR_PLACEMENTS = (6, 6, 12)


@dataclass(frozen=True)
class Deal:
    """A kind of board. ``first`` is ``opening`` (no mine on the start or its neighbours) or ``safe``.

    By default ``first`` is ``opening``, unless no clue would show one, or a placement bars it.
    With no ``start``, it is (3, 3) where that fits, and in a game the player's choice.
    """

    rows: int
    cols: int
    mines: int
    first: str = ""
    start: Cell | None = None
    clues: str = ""
    _: KW_ONLY
    variant: Variant = field(default=FROM_CLUES, repr=False)
    _filled_clues: str = field(default="", repr=False, compare=False)

    def __post_init__(self) -> None:
        convert_fields(self, wholes=("rows", "cols", "mines"), cells=("start",))
        check_size(self.rows, self.cols)
        if self.first not in ("", "opening", "safe"):
            raise MinesweeperError(f"the first click is opening or safe, not {self.first!r}")
        settle_variant(self)
        if self.start and not (0 <= self.start[0] < self.rows and 0 <= self.start[1] < self.cols):
            raise MinesweeperError(f"the start {label(self.start)} is off the {self.cols}x{self.rows} board")
        if self.start_cell in self.variant.holes:
            raise MinesweeperError(f"the start {label(self.start_cell)} is a hole")
        if not self.first:
            vars(self)["first"] = "opening" if self.has_openings else "safe"
        if self.variant.placements and self.first == "opening" and (name := self._barring_an_opening()):
            raise MinesweeperError(f"{name} leaves no room for an opening; make the first click safe")
        most = self.size - len(self.variant.holes) - len(self.kept_clear)
        if not 0 <= self.mines <= most:
            raise MinesweeperError(
                f"{self.cols}x{self.rows} with this first click holds 0 to {most} mines, not {self.mines}"
            )

    @classmethod
    def preset(
        cls,
        name: str,
        first: str = "",
        start: Cell | None = None,
        clues: str = "",
        *,
        variant: Variant | str | None = None,
    ) -> Deal:
        if name not in PRESETS:
            raise MinesweeperError(f"the presets are {', '.join(PRESETS)}, not {name!r}")
        return cls(*PRESETS[name], first, start, clues, variant=as_variant(variant))

    @property
    def has_openings(self) -> bool:
        """Whether the start can have no mine among its neighbours, and would then open them."""
        if self.variant.has_plain_counts:
            return True
        rule, geometry, start = self.variant.rule, self.geometry, self.start_index
        clue = rule.shows(geometry, start, bytes(self.size))[0]
        return rule.opens(geometry, start, clue) and not self._barring_an_opening()

    def _barring_an_opening(self) -> str | None:
        cells = {self.start_index, *self.geometry.neighbours(self.start_index)}
        return next(
            (one.name for one in self.variant.placements if not one.allows_clear(self.geometry, cells)), None
        )

    @property
    def size(self) -> int:
        """The number of cells, holes included."""
        return self.rows * self.cols

    @property
    def safe_cells(self) -> int:
        """How many cells must be opened."""
        return self.size - len(self.variant.holes) - self.mines

    @property
    def geometry(self) -> Geometry:
        return self.variant.geometry(self.rows, self.cols)

    @property
    def start_cell(self) -> Cell:
        if self.start:
            return self.start
        usual = 3 if self.rows > 3 else self.rows // 2, 3 if self.cols > 3 else self.cols // 2
        return self.geometry.nearest(usual) if self.variant.holes else usual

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
        barred = self.geometry.hole_mask.astype(np.uint8).ravel()
        barred[self.kept_clear] = 1
        return barred

    def starting(self, cell: Cell) -> Deal:
        return Deal(self.rows, self.cols, self.mines, self.first, cell, variant=self.variant)

    def arrays(self, seed: int, first: int, count: int) -> Array:
        """The mines of ``count`` boards of a seed, from number ``first`` on, with one board to a row."""
        first, count = as_whole(first, "first"), as_whole(count, "count")
        if self.variant.placements:
            drawn = [self._placed(seed, number, DEFAULT_SECONDS) for number in range(first, first + count)]
            return np.frombuffer(b"".join(drawn), np.uint8).reshape(count, self.size)
        return scatter_many(stream_key(seed), first, count, self.barred, self.mines)

    def layout(self, seed: int, number: int = 0, *, budget: float = DEFAULT_SECONDS) -> Layout:
        """Board ``number`` of a seed. It is uniform over the layouts of this kind, if `is_uniform`.

        Only a placement takes time to meet, and so may raise BudgetError.
        """
        number = as_whole(number, "number")
        if self.variant.placements:
            cells = self._placed(seed, number, budget)
        else:
            blank = bytearray(self.size)
            for cell in (*self.kept_clear, *(row * self.cols + col for row, col in self.variant.holes)):
                blank[cell] = CLEAR
            cells = bytes(Stream(stream_key(seed), number).scatter(bytes(blank), self.mines))
        return self.wrap(cells, self.lies(seed, number))

    def layouts(self, seed: int, first: int, count: int) -> Iterator[Layout]:
        """The layouts that `layout` gives for ``count`` numbers from ``first`` on, but dealt faster."""
        mines = map(np.ndarray.tobytes, self.arrays(seed, first, count))
        if not self.variant.rule.tells_lies:
            return map(self.wrap, mines)
        return (self.wrap(cells, self.lies(seed, number)) for number, cells in enumerate(mines, first))

    def lies(self, seed: int, number: int) -> bytes:
        """How the clues of a board lie, as a `Layout` holds that. It is empty if they do not."""
        return coin_tosses(self.size, seed, number) if self.variant.rule.tells_lies else b""

    def wrap(self, mines: Array | bytes, lies: bytes = b"") -> Layout:
        """These mines as a `Layout` of this deal."""
        return Layout(self.rows, self.cols, bytes(mines), self.start_cell, variant=self.variant, lies=lies)

    @property
    def is_uniform(self) -> bool:
        """Whether every layout is equally likely. It is false where placements are too hard to count."""
        return not self.variant.placements or self.placer.is_uniform

    def caveat(self, budget: float = DEFAULT_SECONDS) -> str | None:
        """What a user should know of these deals. Raises MinesweeperError if it finds that there are none."""
        if self.is_uniform:
            return None
        self.placer.check_possible(Budget(budget))
        return "these placements are too hard to count at this size, so the deals are only nearly uniform"

    def _placed(self, seed: int, number: int, seconds: float) -> bytes:
        return self.placer.draw(self.kept_clear, stream_key(seed, number), Budget(seconds))

    @property
    def placer(self) -> Placer:
        from ..solver import placer_for

        return placer_for(self.variant, self.rows, self.cols, self.mines)

    def __str__(self) -> str:
        return f"{self.cols}x{self.rows}/{self.mines}"

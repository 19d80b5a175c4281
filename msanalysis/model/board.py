"""The two things that get analysed: a position (`Board`) and a `Layout`. Both are immutable."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass, field, replace
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .boundary import convert_fields, index_on
from .cells import BLANK, FLAG, HIDDEN, MINE, SYMBOLS, Array, Cell, check_size, label, where
from .errors import BoardError, MinesweeperError
from .geometry import Geometry
from .variant import FROM_CLUES, Variant, settle_variant

_CODES = bytes(range(len(SYMBOLS)))
_IS_HIDDEN = bytes([code in (HIDDEN, FLAG) for code in range(256)])


@dataclass(frozen=True)
class _Cells:
    rows: int
    cols: int
    cells: bytes = field(repr=False)
    _: KW_ONLY
    clues: str = ""
    title: str | None = field(default=None, compare=False)
    variant: Variant = field(default=FROM_CLUES, repr=False)

    def __post_init__(self) -> None:
        convert_fields(self, wholes=("rows", "cols"))
        check_size(self.rows, self.cols)
        if len(self.cells) != self.rows * self.cols:
            raise BoardError(f"{len(self.cells)} cells do not fill {self.cols}x{self.rows}")
        settle_variant(self)

    @property
    def geometry(self) -> Geometry:
        return self.variant.grid.geometry(self.rows, self.cols)

    def to_array(self) -> Array:
        """The cells as a read-only ``rows x cols`` array of uint8."""
        return np.ndarray((self.rows, self.cols), np.uint8, self.cells)

    def index(self, cell: Cell) -> int:
        """A cell's place in reading order. Refuses a cell that is off the board."""
        return index_on(cell, self.rows, self.cols)

    def _lines(self, symbols: str) -> str:
        text = self.cells.decode("ascii").translate(dict(enumerate(symbols)))
        return "\n".join(text[i : i + self.cols] for i in range(0, len(text), self.cols))

    def _repr_svg_(self) -> str | None:
        from ..render.picture import svg_of

        return svg_of(self)


@dataclass(frozen=True)
class Board(_Cells):
    """A position: what a player sees. It is well formed, but only `analyze` says whether it is consistent.

    ``cells`` has a code for each cell, in reading order: a clue, `HIDDEN`, `FLAG`, `MINE` or `BLANK`.
    ``mines`` is the total, known mines included, or None. For ranked clues, ``cascade`` says that zeros
    opened their neighbours, and ``history`` holds the cells of earlier displays, oldest first.
    ``clicked`` is the hidden cell that the player opened next, where that is known. ``trusted_flags`` are
    the cells that are MINE only because `trusting_flags` made them so.
    """

    mines: int | None = None
    _: KW_ONLY
    cascade: bool = True
    history: tuple[bytes, ...] = field(default=(), repr=False)
    clicked: Cell | None = field(default=None, repr=False, compare=False)
    trusted_flags: tuple[Cell, ...] = field(default=(), repr=False, compare=False)

    def __post_init__(self) -> None:
        super().__post_init__()
        convert_fields(self, wholes=("mines",), cells=("clicked",))
        if self.cells.translate(None, _CODES):
            raise BoardError("a cell's code must be a clue (0 to 9), HIDDEN, FLAG, MINE or BLANK (10 to 13)")
        highest = self.variant.rule.highest
        for code in range(highest + 1, HIDDEN):
            if code in self.cells:
                raise BoardError(f"a {self.clues} clue is at most {highest}; is this a ranked board?")
        if self.mines is not None and not 0 <= self.mines <= len(self.cells):
            raise BoardError(f"{self.mines} mines do not fit in {len(self.cells)} cells")
        if self.clicked is not None:
            row, col = self.clicked
            if not (0 <= row < self.rows and 0 <= col < self.cols and self.hidden[row, col]):
                raise BoardError(f"the clicked cell {label(self.clicked)} is no hidden cell of the board")

    @classmethod
    def from_array(
        cls, array: ArrayLike, mines: int | None = None, *, hidden: int = HIDDEN, clues: str = "classic"
    ) -> Board:
        """A position from a 2-D array of codes. ``hidden`` is your own code for a hidden cell."""
        grid = _integer_grid(array)
        grid = np.where(grid == hidden, HIDDEN, grid)
        if bad := where((grid < 0) | (grid > BLANK)):
            raise BoardError(f"{grid[bad[0]]} at {bad[0]} is no cell code; if it means hidden, pass hidden=")
        return cls(len(grid), len(grid[0]), grid.astype(np.uint8).tobytes(), mines, clues=clues)

    @property
    def hidden(self) -> Array:
        """A boolean grid of the hidden cells, flagged or not."""
        return np.ndarray((self.rows, self.cols), bool, bytearray(self.cells).translate(_IS_HIDDEN))

    def without_flags(self) -> Board:
        cells = self.cells.replace(bytes([FLAG]), bytes([HIDDEN]))
        return replace(self, cells=cells) if FLAG in self.cells else self

    def trusting_flags(self) -> Board:
        """This position with every flag taken as a known mine."""
        cells = self.cells.replace(bytes([FLAG]), bytes([MINE]))
        is_hidden = self.clicked is not None and cells[self.index(self.clicked)] == HIDDEN
        trusted = (*self.trusted_flags, *where(self.to_array() == FLAG))
        return replace(self, cells=cells, clicked=self.clicked if is_hidden else None, trusted_flags=trusted)

    def with_history(self, earlier: Iterable[Board]) -> Board:
        """This position with the displays that led to it, oldest first. Only ranked clues gain by it."""
        displays = [*earlier, self]
        for before, after in pairwise(displays):
            if (before.rows, before.cols) != (after.rows, after.cols):
                raise BoardError("every display of a history must be the same size")
            if closed := where((before.to_array() < HIDDEN) & after.hidden):
                raise BoardError(
                    f"cell {label(closed[0])} is hidden after it was open; give the oldest first"
                )
        return replace(self, history=tuple(display.cells for display in displays[:-1]))

    def __str__(self) -> str:
        return self._lines(SYMBOLS)


@dataclass(frozen=True)
class Layout(_Cells):
    """Where every mine is (``cells`` is 1 there, else 0) and, usually, a safe cell to start from."""

    start: Cell | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        convert_fields(self, cells=("start",))
        if self.cells.translate(None, b"\0\1"):
            raise BoardError("a layout's cells must be 0 (safe) or 1 (a mine)")
        if self.start is not None:
            row, col = self.start
            if not (0 <= row < self.rows and 0 <= col < self.cols):
                raise BoardError(f"the start {label(self.start)} is off the {self.cols}x{self.rows} board")
            if self.cells[row * self.cols + col]:
                raise BoardError(f"the start {label(self.start)} is a mine; a start is row,column, from 1")

    @classmethod
    def from_array(cls, array: ArrayLike, start: Cell | None = None, *, clues: str = "classic") -> Layout:
        """A layout from a 2-D array that is true, or 1, at the mines."""
        grid = _integer_grid(array)
        if ((grid < 0) | (grid > 1)).any():
            raise BoardError("a layout's cells must be 0 (safe) or 1 (a mine)")
        return cls(len(grid), len(grid[0]), grid.astype(np.uint8).tobytes(), start, clues=clues)

    @property
    def mines(self) -> int:
        return self.cells.count(1)

    @property
    def mine_cells(self) -> list[Cell]:
        return where(self.to_array())

    @property
    def counts(self) -> Array:
        """The number of mines around each cell."""
        return self.geometry.count_around(self.to_array())

    def position(self, clicks: Iterable[Cell] | None = None) -> Board:
        """What a player sees after opening these safe cells; by default, the start."""
        from .game_state import GameState

        game, cells = (
            GameState.of(self),
            [start_index(self)] if clicks is None else [*map(self.index, clicks)],
        )
        for cell in cells:
            if self.cells[cell]:
                raise MinesweeperError(f"cell {label(divmod(cell, self.cols))} is a mine")
        game.open(cells)
        return game.board

    def __str__(self) -> str:
        return self._lines(".*")


def unchecked_board(
    rows: int,
    cols: int,
    cells: bytes,
    mines: int | None,
    variant: Variant,
    title: str | None,
    history: tuple[bytes, ...],
) -> Board:
    """A board that skips its checks, for a game, which makes a well-formed one at every move."""
    board = object.__new__(Board)
    fields = vars(board)
    fields["rows"], fields["cols"], fields["cells"], fields["mines"] = rows, cols, cells, mines
    fields["variant"], fields["clues"] = variant, variant.rule.name
    fields["title"], fields["history"] = title, history
    return board


def start_index(layout: Layout) -> int:
    if layout.start is None:
        raise MinesweeperError("this layout has no start cell; give one with --start ROW,COL")
    return layout.start[0] * layout.cols + layout.start[1]


def as_position(board: Board | Layout) -> Board:
    """The position itself or, for a layout, what it shows after its first click."""
    if isinstance(board, Layout):
        return board.position()
    if not isinstance(board, Board):
        raise TypeError(f"expected a Board, not {type(board).__name__}; see parse() and Board.from_array()")
    return board


def _integer_grid(array: ArrayLike) -> Array:
    try:
        grid: Any = np.asarray(array)
    except ValueError:
        raise BoardError("the rows of the array differ in length") from None
    if grid.ndim != 2 or grid.dtype.kind not in "biuf":
        raise BoardError("a board is a 2-D array of whole numbers")
    check_size(*grid.shape)
    if grid.dtype.kind == "f" and not (np.isfinite(grid) & (grid == np.round(grid))).all():
        raise BoardError("a board is a 2-D array of whole numbers, with no NaN")
    return grid.astype(np.int64)

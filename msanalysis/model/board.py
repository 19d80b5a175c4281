"""The two things that get analysed: a position (`Board`) and a `Layout`. Both are immutable."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .boundary import convert_fields, index_on
from .cells import (
    FLAG,
    HIDDEN,
    HOLE,
    LONG_CLUE,
    MINE,
    Array,
    Cell,
    Clue,
    as_text,
    check_size,
    code_of,
    is_clue,
    label,
    to_cells,
    where,
)
from .errors import BoardError, MinesweeperError
from .geometry import Geometry
from .rule import Faces
from .streams import coin_tosses
from .variant import Variant, as_variant
from .variant_fields import FROM_CLUES, settle_variant
from .words import listed

_CODES = bytes(range(LONG_CLUE + 1))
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
    _filled_clues: str = field(default="", repr=False, compare=False)

    def __post_init__(self) -> None:
        convert_fields(self, wholes=("rows", "cols"))
        check_size(self.rows, self.cols)
        if len(self.cells) != self.rows * self.cols:
            raise BoardError(f"{len(self.cells)} cells do not fill {self.cols}x{self.rows}")
        settle_variant(self)

    @property
    def geometry(self) -> Geometry:
        return self.variant.geometry(self.rows, self.cols)

    def to_array(self) -> Array:
        """The cells as a read-only ``rows x cols`` array of uint8."""
        return np.ndarray((self.rows, self.cols), np.uint8, self.cells)

    def index(self, cell: Cell) -> int:
        """A cell's place in reading order. Refuses a cell that is off the board."""
        return index_on(cell, self.rows, self.cols)

    def _repr_svg_(self) -> str | None:
        from ..render.picture import svg_of

        return svg_of(self)


@dataclass(frozen=True)
class Board(_Cells):
    """A position: what a player sees. It is well formed, but only `analyze` says whether it is consistent.

    ``cells`` has a code for each cell, in reading order: a clue from 0 to 9, `HIDDEN`, `FLAG`, `MINE`,
    `BLANK`, `HOLE` or `LONG_CLUE`. Each cell of that last code has a pair (index, clue) in ``long_clues``.

    ``mines`` is the total, known mines included, or None. For ranked clues, ``cascade`` says that zeros
    opened their neighbours, and ``history`` holds the cells of earlier displays, oldest first.
    ``clicked`` is the hidden cell that the player opened next, where that is known. ``trusted_flags`` are
    the cells that are MINE only because `trusting_flags` made them so.
    """

    mines: int | None = None
    _: KW_ONLY
    cascade: bool = True
    history: tuple[bytes, ...] = field(default=(), repr=False)
    long_clues: tuple[tuple[int, Clue], ...] = field(default=(), repr=False)
    clicked: Cell | None = field(default=None, repr=False, compare=False)
    trusted_flags: tuple[Cell, ...] = field(default=(), repr=False, compare=False)

    def __post_init__(self) -> None:
        super().__post_init__()
        convert_fields(self, wholes=("mines",), cells=("clicked",))
        if self.cells.translate(None, _CODES):
            raise BoardError(f"a cell's code must be a clue (0 to 9), or from HIDDEN (10) to {LONG_CLUE}")
        if HOLE in self.cells or self.variant.holes:
            vars(self)["variant"] = self.variant.with_holes(where(self.to_array() == HOLE))
        if LONG_CLUE in self.cells or self.long_clues:
            self._settle_long_clues()
        if 9 in self.cells and has_no_nine(self.variant):
            raise BoardError("a classic clue is at most 8; is this a ranked board?")
        if self.mines is not None and not 0 <= self.mines <= len(self.cells):
            raise BoardError(f"{self.mines} mines do not fit in {len(self.cells)} cells")
        if self.clicked is not None:
            row, col = self.clicked
            if not (0 <= row < self.rows and 0 <= col < self.cols and self.hidden[row, col]):
                raise BoardError(f"the clicked cell {label(self.clicked)} is no hidden cell of the board")

    def _settle_long_clues(self) -> None:
        """Drops the long clues of cells that no longer have that code, and checks that none is missing."""
        given, cells = dict(self.long_clues), np.flatnonzero(self.to_array() == LONG_CLUE).tolist()
        if cells and not self.variant.has_long_clues:
            raise BoardError(f"a clue of the variant {self.variant} is one digit")
        if not all(cell in given for cell in cells):
            raise BoardError(f"the code {LONG_CLUE} stands for a long clue, which long_clues must give")
        vars(self)["long_clues"] = tuple([(cell, given[cell]) for cell in cells])

    @classmethod
    def from_array(
        cls,
        array: ArrayLike,
        mines: int | None = None,
        *,
        hidden: int = HIDDEN,
        clues: str = "classic",
        variant: Variant | str | None = None,
    ) -> Board:
        """A position from a 2-D array of codes. ``hidden`` is your own code for a hidden cell."""
        grid, variant = _integer_grid(array), _chosen(variant, clues)
        if hidden != HIDDEN and variant.has_long_clues and (grid[grid != hidden] >= HIDDEN).any():
            raise BoardError(
                f"from {HIDDEN} on, a number could be a clue or a code; use parse() for this board"
            )
        grid = np.where(grid == hidden, HIDDEN, grid)
        if variant.has_long_clues and (grid == LONG_CLUE).any():
            raise BoardError(
                f"the code {LONG_CLUE} does not say which clue it is; use parse() for this board"
            )
        if bad := where((grid < 0) | (grid > HOLE)):
            raise BoardError(f"{grid[bad[0]]} at {bad[0]} is no cell code; if it means hidden, pass hidden=")
        return cls(len(grid), len(grid[0]), grid.astype(np.uint8).tobytes(), mines, variant=variant)

    def clue(self, cell: Cell) -> Clue | None:
        """What a cell shows, or None if it shows no clue."""
        index = self.index(cell)
        return self.clue_at(index) if is_clue(self.cells[index]) else None

    def clue_at(self, index: int) -> Clue:
        return self._long_clue_at[index] if self.cells[index] == LONG_CLUE else self.cells[index]

    @cached_property
    def _long_clue_at(self) -> dict[int, Clue]:
        return dict(self.long_clues)

    def clue_cells(self) -> list[int]:
        """The indices of the cells that show a clue."""
        return np.flatnonzero(is_clue(self.to_array())).tolist()

    def showing(self, clues: Mapping[int, Clue]) -> Board:
        """This position with these cells, given by index, open. Nothing cascades."""
        cells = bytearray(self.cells)
        for index, clue in clues.items():
            cells[index] = code_of(clue)
        return replace(self, cells=bytes(cells), long_clues=(*self.long_clues, *clues.items()), clicked=None)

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
        return as_text(self.cells, self.cols, self._long_clue_at)


@dataclass(frozen=True)
class Layout(_Cells):
    """Where every mine is (``cells`` is 1 there, else 0) and, usually, a safe cell to start from.

    Under the liar rule, ``lies`` has 1 for each cell that shows one too many, and 0 for one too few. If they
    are not given, they are drawn by chance, the same each time for the same mines.
    """

    # A new field that has no plain default must be set in `standard_layout` too.
    start: Cell | None = None
    _: KW_ONLY
    lies: bytes = field(default=b"", repr=False, compare=False)
    # The clues that lie. Two layouts are equal if these are, whatever ``lies`` has where there is no choice.
    _lying_clues: tuple[Clue, ...] = field(default=(), init=False, repr=False)

    def __post_init__(self) -> None:
        super().__post_init__()
        convert_fields(self, cells=("start",))
        if self.cells.translate(None, b"\0\1"):
            raise BoardError("a layout's cells must be 0 (safe) or 1 (a mine)")
        if not self.variant.is_standard:
            self._check_variant()
        if self.start is not None:
            row, col = self.start
            if not (0 <= row < self.rows and 0 <= col < self.cols):
                raise BoardError(f"the start {label(self.start)} is off the {self.cols}x{self.rows} board")
            if self.cells[row * self.cols + col]:
                raise BoardError(f"the start {label(self.start)} is a mine; a start is row,column, from 1")

    def _check_variant(self) -> None:
        geometry = self.geometry
        if filled := where(self.to_array() & geometry.hole_mask):
            raise BoardError(f"{label(filled[0])} is a hole, so it cannot hold a mine")
        if self.start in geometry.holes:
            raise BoardError("the start is a hole; a start is row,column, from 1")
        for placement in self.variant.placements:
            if broken := placement.broken_piece(geometry, self.cells):
                place = placement.place_of(broken, lambda cells: listed(to_cells(cells, self.cols)))
                rule = f"the {placement.name} rule {place}".rstrip()
                raise BoardError(f"this layout breaks {rule}; the rule is that {placement.clause}")
        if self.variant.rule.tells_lies:
            lies = self.lies or coin_tosses(len(self.cells), self.cells.hex())
            if len(lies) != len(self.cells) or lies.translate(None, b"\0\1"):
                raise BoardError("a layout's lies must be 0 or 1 for each cell")
            vars(self)["lies"] = lies
            vars(self)["_lying_clues"] = tuple(map(self.faces.clue_at, range(len(lies))))

    @classmethod
    def from_array(
        cls,
        array: ArrayLike,
        start: Cell | None = None,
        *,
        clues: str = "classic",
        variant: Variant | str | None = None,
    ) -> Layout:
        """A layout from a 2-D array that is true, or 1, at the mines."""
        grid = _integer_grid(array)
        if ((grid < 0) | (grid > 1)).any():
            raise BoardError("a layout's cells must be 0 (safe) or 1 (a mine)")
        cells = grid.astype(np.uint8).tobytes()
        return cls(len(grid), len(grid[0]), cells, start, variant=_chosen(variant, clues))

    @property
    def mines(self) -> int:
        return self.cells.count(1)

    @property
    def safe_cells(self) -> int:
        """How many cells must be opened."""
        return self.cells.count(0) - len(self.variant.holes)

    @cached_property
    def faces(self) -> Faces:
        return self.variant.rule.faces(self.geometry, self.cells, self.lies)

    def uncovered(self) -> Board:
        """The position with every safe cell open, and every mine known."""
        codes = np.frombuffer(self.faces.codes, np.uint8).reshape(self.rows, self.cols)
        cells = np.select([self.to_array() == 1, self.geometry.hole_mask], [MINE, HOLE], codes.astype(int))
        size, long_clues = (self.rows, self.cols), tuple(self.faces.long_clues.items())
        return Board(
            *size, bytes(cells.astype(np.uint8)), self.mines, variant=self.variant, long_clues=long_clues
        )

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
            if divmod(cell, self.cols) in self.variant.holes:
                raise MinesweeperError(f"{label(divmod(cell, self.cols))} is a hole")
        game.open(cells)
        return game.board

    def __str__(self) -> str:
        """The grid. Safe cells are dots, unless their clues lie, which the mines alone would not tell."""
        if self.variant.rule.tells_lies:
            return str(self.uncovered())
        codes = np.where(self.geometry.hole_mask, 2, self.to_array()).astype(np.uint8)
        return as_text(codes.tobytes(), self.cols, {}, ".*~")


def has_no_nine(variant: Variant) -> bool:
    """Whether a 9 is surely a mistake, as it is in the standard game."""
    return variant.rule.shows_counts and variant.grid.most_neighbours <= 8


def _chosen(variant: Variant | str | None, clues: str) -> Variant:
    return as_variant(variant) if clues == "classic" else as_variant(variant).with_clues(clues)


def unchecked_board(
    rows: int,
    cols: int,
    cells: bytes,
    mines: int | None,
    variant: Variant,
    title: str | None,
    history: tuple[bytes, ...],
    long_clues: tuple[tuple[int, Clue], ...],
) -> Board:
    """A board that skips its checks, for a game, which makes a well-formed one at every move."""
    board = object.__new__(Board)
    fields = vars(board)
    fields["rows"], fields["cols"], fields["cells"], fields["mines"] = rows, cols, cells, mines
    fields["variant"] = variant
    fields["clues"] = fields["_filled_clues"] = variant.rule.name
    fields["title"], fields["history"], fields["long_clues"] = title, history, long_clues
    return board


def standard_layout(rows: int, cols: int, cells: bytes, start: Cell | None) -> Layout:
    """`Layout`, but quicker, for code that may make millions. Only the start is checked."""
    if not (start and 0 <= start[0] < rows and 0 <= start[1] < cols) or cells[start[0] * cols + start[1]]:
        return Layout(rows, cols, cells, start)
    layout, variant = object.__new__(Layout), as_variant(None)
    fields = vars(layout)
    fields["rows"], fields["cols"], fields["cells"], fields["start"] = rows, cols, cells, start
    fields["variant"] = variant
    fields["clues"] = fields["_filled_clues"] = variant.rule.name
    return layout


def with_mines_known(board: Board, mines: Array | list[int]) -> Board:
    """The position with these cells as known mines. They are given as indices, or as a flat mask."""
    codes = np.frombuffer(board.cells, np.uint8).copy()
    codes[mines] = MINE
    return replace(board, cells=codes.tobytes())


def start_index(layout: Layout) -> int:
    if layout.start is None:
        raise MinesweeperError("this layout has no start cell; give one with --start ROW,COL")
    return layout.start[0] * layout.cols + layout.start[1]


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

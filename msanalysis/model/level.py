"""A level: a position to start from, with its solution."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from .board import Board, Layout
from .cells import BLANK, HIDDEN, HOLE, MINE, Cell, as_text, is_clue, label, where
from .errors import BoardError
from .fitting import layout_behind, wrong_clues
from .geometry import Geometry
from .variant import Variant
from .words import either


@dataclass(frozen=True)
class Level:
    """A ``position`` to start from, and its ``solution``: the same board with no cell hidden.

    A cell of the solution is a clue, `MINE`, or `BLANK` if it gives no number when opened. The player knows
    the mine total only if the position has one. A level whose two grids disagree cannot be made.
    """

    position: Board
    solution: Board = field(repr=False)

    def __post_init__(self) -> None:
        if not isinstance(self.position, Board) or not isinstance(self.solution, Board):
            raise TypeError("a Level is made of two Boards; for a layout, see Level.of()")
        position, solution = self.position, self.solution
        if (position.rows, position.cols) != (solution.rows, solution.cols):
            raise BoardError("a level's position and its solution must be the same size")
        if fault := first_fault(position, solution):
            raise BoardError(f"at {label(fault.cell)}, {fault.cause}")
        if position.mines not in (None, mines := solution.cells.count(MINE)):
            raise BoardError(f"the total is {position.mines} mines, but the solution has {mines}")
        if position.history or not position.cascade:
            raise BoardError("a level begins a game, so it has no history, and its zeros cascade")
        vars(self)["solution"] = replace(solution, mines=mines, variant=position.variant, title=None)
        self.layout  # noqa: B018, refuses mines that break a placement

    @classmethod
    def of(cls, layout: Layout, opened: Iterable[Cell] = (), blanks: Iterable[Cell] = ()) -> Level:
        """A layout as a level. It starts with the ``opened`` cells, and what the layout's start opens.

        The ``blanks`` give no number.
        """
        if layout.variant.rule.changes:
            raise BoardError("ranks change as cells open, so give a ranked level its two grids")
        first = layout.position([layout.start] if layout.start else [])
        solution = with_blanks(layout.uncovered(), map(layout.index, blanks))
        cells = {*map(layout.index, opened), *first.clue_cells()}
        return cls(with_cells_of(solution, first, cells), solution)

    @property
    def rows(self) -> int:
        return self.position.rows

    @property
    def cols(self) -> int:
        return self.position.cols

    @property
    def mines(self) -> int | None:
        """The total that the player is told."""
        return self.position.mines

    @property
    def title(self) -> str | None:
        return self.position.title

    @property
    def variant(self) -> Variant:
        return self.position.variant

    @property
    def geometry(self) -> Geometry:
        return self.position.geometry

    @cached_property
    def layout(self) -> Layout:
        """Where the mines are. It has no start."""
        mines = (self.solution.to_array() == MINE).tobytes()
        return replace(layout_behind(self.all_open, mines), title=self.title)

    @cached_property
    def all_open(self) -> Board:
        """What the player will have seen at the end. Where the start shows a cell, that stands."""
        shown = np.flatnonzero(~self.position.hidden).tolist()
        return with_cells_of(self.position, self.solution, shown)

    @property
    def open_cells(self) -> list[Cell]:
        """The safe cells that are open from the start."""
        codes = self.position.to_array()
        return where(is_clue(codes) | (codes == BLANK))

    @property
    def blanks(self) -> list[Cell]:
        """The safe cells that give no number."""
        return where(self.all_open.to_array() == BLANK)

    @property
    def safe_cells(self) -> int:
        """How many cells are open once it is cleared."""
        return self.layout.safe_cells

    def grids(self) -> tuple[list[str], list[str]]:
        """The rows of the start and of the solution, as text. If either needs spaces, both have them."""
        position, solution = self.position, self.solution
        after = {cell + len(position.cells): clue for cell, clue in solution.long_clues}
        rows = as_text(position.cells + solution.cells, self.cols, dict(position.long_clues) | after).split(
            "\n"
        )
        return rows[: self.rows], rows[self.rows :]

    def __str__(self) -> str:
        grid, solution = self.grids()
        return "\n".join([*grid, "solution:", *solution])

    def _repr_svg_(self) -> str | None:
        return self.position._repr_svg_()


def with_cells_of(source: Board, board: Board, cells: Iterable[int]) -> Board:
    """The board, with these cells as the source shows them. Nothing cascades."""
    codes, long_clues = bytearray(board.cells), dict(board.long_clues)
    for cell in cells:
        codes[cell] = source.cells[cell]
        long_clues[cell] = source.clue_at(cell)
    return replace(board, cells=bytes(codes), long_clues=tuple(long_clues.items()), clicked=None)


def with_blanks(board: Board, cells: Iterable[int]) -> Board:
    """The board, with these safe cells giving no number."""
    codes = bytearray(board.cells)
    for cell in cells:
        if codes[cell] in (MINE, HOLE, HIDDEN):
            raise BoardError(
                f"{label(divmod(cell, board.cols))} is no safe cell, so it has no number to hide"
            )
        codes[cell] = BLANK
    return replace(board, cells=bytes(codes))


class Fault(NamedTuple):
    """Why two grids are no level: a ``cell`` of the start or of the solution, and what is wrong there."""

    cell: Cell
    is_in_start: bool
    cause: str


def first_fault(position: Board, solution: Board) -> Fault | None:
    """The first place at which a start and a solution of one size disagree, with each other or the rules."""
    solution = replace(solution, variant=position.variant)
    return next(chain(_wrong_cells(position, solution), _wrong_clues(position, solution)), None)


def _wrong_cells(position: Board, solution: Board) -> Iterator[Fault]:
    start, end = position.to_array(), solution.to_array()
    is_open = is_clue(start) | (start == BLANK)
    for marked, is_in_start, cause in (
        (solution.hidden, False, "the solution has a hidden cell; write its clue, s or *"),
        ((start == HOLE) != (end == HOLE), False, "only one of the two grids has a hole"),
        (is_open & (end == MINE), True, "the start has this cell open, but the solution has a mine"),
        ((start == MINE) & (end != MINE), True, "the start has a mine here, but the solution has none"),
    ):
        yield from (Fault(cell, is_in_start, cause) for cell in where(marked))


def _wrong_clues(position: Board, solution: Board) -> Iterator[Fault]:
    rule, geometry, mined = position.variant.rule, position.geometry, solution.to_array() == MINE
    mines, cols = mined.tobytes(), position.cols
    for name, board in (("solution", solution), ("start", position)):
        for cell in wrong_clues(board, mines):
            true = "another rank" if rule.changes else either([*map(str, rule.shows(geometry, cell, mines))])
            cause = f"the {name} says {board.clue_at(cell)}, but the mines make it {true}"
            yield Fault(divmod(cell, cols), name == "start", f"{cause}; correct it, or the level's variant")
    if rule.tells_lies:
        for cell in sorted(set(position.clue_cells()).intersection(solution.clue_cells())):
            if position.clue_at(cell) != solution.clue_at(cell):
                cause = f"the start says {position.clue_at(cell)}, but the solution {solution.clue_at(cell)}"
                yield Fault(divmod(cell, cols), True, cause)
    if rule.changes:
        # Reading ranks takes it for granted that a cell with no mine around it has opened its neighbours.
        is_zero = is_clue(position.to_array()) & (geometry.count_around(mined) == 0)
        for zero in where(is_zero & (geometry.count_around(position.hidden) > 0)):
            yield Fault(
                zero, True, "this ranked cell has no mine around it, so its neighbours must be open too"
            )


# Whatever a file can hold.
AnyBoard = Board | Layout | Level


def as_position(board: AnyBoard) -> Board:
    """The position itself, a level's start, or what a layout shows after its first click."""
    if isinstance(board, Layout):
        return board.position()
    if isinstance(board, Level):
        return board.position
    if not isinstance(board, Board):
        raise TypeError(f"expected a Board, not {type(board).__name__}; see parse() and Board.from_array()")
    return board


def kind_of(board: AnyBoard) -> str:
    return "level" if isinstance(board, Level) else "layout" if isinstance(board, Layout) else "position"

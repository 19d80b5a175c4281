"""The state of one game: the cascade, chords, flags and undo. Play, replays and the solver all use it."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple, Self

import numpy as np

from .board import Board, Layout, unchecked_board
from .budget import TABLE_BYTES
from .cells import FLAG, HIDDEN, HOLE, LONG_CLUE, MINE, Array, Cell, Clue, is_clue, label
from .errors import BoardError, BudgetError, IllegalMoveError
from .fitting import wrong_clues
from .geometry import Geometry
from .level import Level
from .rule import Faces
from .variant import Variant

# From this many zeros at once, NumPy opens their neighbours faster than a loop does.
_MANY_ZEROS = 48


class Move(NamedTuple):
    """A move of a game. ``action`` is ``open``, ``flag`` or ``chord``."""

    action: str
    cell: Cell


@dataclass(slots=True)
class Turn:
    """What one move changed, so that it can be undone. Layouts are packed, a bit to a cell."""

    opened: array[int]
    toggled_flags: list[int] = field(default_factory=list)
    old_layout: bytes = b""
    new_layout: bytes = b""  # empty if the move laid none


class GameState:
    """What a player sees and, where they are known, the mines behind it. Cells are indices.

    A referee places the mines with `lay`, and makes moves. A player does not know the mines, and is told each
    position with `see`. ``layout`` has 1 at each mine, and is empty until they are laid. If clues lie,
    the referee sets ``lies`` first, as a `Layout` has them.
    """

    def __init__(
        self, rows: int, cols: int, mines: int | None, variant: Variant, title: str | None = None
    ) -> None:
        self.rows, self.cols, self.mines, self.variant, self.title = rows, cols, mines, variant, title
        self.layout = self.lies = b""
        self.level: Level | None = None
        self._faces: Faces | None = None
        self._long_clues: dict[int, Clue] = {}
        self.opened = 0
        self.flags: set[int] = set()
        self.turns: list[Turn] = []
        self._shown = bytearray([HIDDEN]) * (rows * cols)
        for row, col in variant.holes:
            self._shown[row * cols + col] = HOLE
        self._size = rows * cols - len(variant.holes)
        self._mines_in_all = mines  # even where the player is not told
        self._history: list[bytes] = []
        self._board: Board | None = None
        self.forget()

    @classmethod
    def of(cls, layout: Layout) -> Self:
        """A game on this layout, with nothing open yet."""
        game = cls(layout.rows, layout.cols, layout.mines, layout.variant, layout.title)
        game.layout, game.lies = layout.cells, layout.lies
        return game

    @classmethod
    def of_level(cls, level: Level) -> Self:
        """A game as the level starts."""
        game, start = cls.of(level.layout), level.position
        game.level, game.mines, game._long_clues = level, level.mines, dict(start.long_clues)
        game.flags = set(np.flatnonzero(start.to_array() == FLAG).tolist())
        game._show(bytearray(start.without_flags().cells))
        return game

    @classmethod
    def seeing(cls, board: Board) -> Self:
        """A game that has come to this position, with its mines not known."""
        game = cls(board.rows, board.cols, board.mines, board.variant)
        game.see(board)
        return game

    @property
    def geometry(self) -> Geometry:
        return self.variant.geometry(self.rows, self.cols)

    @property
    def faces(self) -> Faces:
        """What each hidden cell would show, as the mines lie now."""
        if self._faces is None:
            self._faces = self.variant.rule.faces(self.geometry, self.layout, self.lies)
            if self.level:
                self._faces = self._faces.with_blanks(map(self.level.position.index, self.level.blanks))
        return self._faces

    @property
    def board(self) -> Board:
        """The position without its flags. If numbers can change, it has the earlier displays too."""
        if self._board is None:
            self._board = self._as_board(self._shown)
        return self._board

    @property
    def flagged_board(self) -> Board:
        if not self.flags:
            return self.board
        codes = self._shown.copy()
        for cell in self.flags:
            codes[cell] = FLAG
        return self._as_board(codes)

    @property
    def shown(self) -> bytes:
        """The cells of `board`, without the cost of making one."""
        return bytes(self._shown)

    @property
    def cleared(self) -> bool:
        return self._size - self.opened == self._mines_in_all

    @property
    def has_begun(self) -> bool:
        """Whether the first click, which is always safe, is past. A level has none."""
        return bool(self.opened or self.level)

    def is_hidden(self, cell: int) -> bool:
        return self._shown[cell] == HIDDEN

    def see(self, board: Board) -> None:
        """Go on to a later position of the same game."""
        if board.cells != self._shown or self._board is None:
            if len(board.history) < len(self._history):
                self.forget()
            self._show(bytearray(board.cells))
            self._history, self._board, self._long_clues = list(board.history), board, dict(board.long_clues)

    def lay(self, layout: bytes) -> None:
        """Put the mines here. The caller makes sure that they fit what is shown."""
        # The first move always records its layout, so that a saved game holds it.
        if layout != self.layout or not self.has_begun:
            if self.turns:
                turn = self.turns[-1]
                turn.old_layout, turn.new_layout = turn.old_layout or _packed(self.layout), _packed(layout)
            self.layout, self._faces = layout, None
            self._changed()

    def move_mines(self, layout: bytes, *, may_change_clues: bool = False) -> None:
        """Put the mines where a file says they were. Raises BoardError if they do not fit the position."""
        if self.variant.is_standard or self.variant.rule.changes:
            display = self._display(layout)
            covers_open_cell = (self._as_grid(layout) & (self._as_grid(self._shown) < HIDDEN)).any()
            fits = not covers_open_cell and (display == self._shown or may_change_clues)
        else:
            display, fits = self._shown, not wrong_clues(self.board, layout)
        if not fits:
            raise BoardError("the game's mines move to places that do not fit the position")
        self.lay(layout)
        self._show(display)

    def targets(self, action: str, cell: int) -> list[int]:
        """The hidden cells that an ``open``, ``flag`` or ``chord`` would open. Raises IllegalMoveError."""
        if action == "chord":
            return self._chord_targets(cell)
        if action not in ("open", "flag"):
            raise IllegalMoveError(f"a move is open, flag or chord, not {action!r}")
        if not self.is_hidden(cell):
            what = {HOLE: "a hole", MINE: "given as a mine"}.get(self._shown[cell], "open already")
            raise IllegalMoveError(f"{label(divmod(cell, self.cols))} is {what}")
        if action == "open" and cell in self.flags:
            raise IllegalMoveError(f"{label(divmod(cell, self.cols))} is flagged; take the flag off first")
        return [cell] if action == "open" else []

    def _chord_targets(self, cell: int) -> list[int]:
        rule, around = self.variant.rule, self.geometry.neighbours(cell)
        if not rule.shows_counts:
            raise IllegalMoveError(
                f"a {rule.noun} is no count of mines, so {rule.name} games have no chording"
            )
        number = self._long_clues[cell] if self._shown[cell] == LONG_CLUE else self._shown[cell]
        marked = sum(other in self.flags or self._shown[other] == MINE for other in around)
        if not is_clue(self._shown[cell]) or marked != number:
            raise IllegalMoveError("a chord needs an open number with as many flags around it")
        if not (targets := [other for other in around if self.is_hidden(other) and other not in self.flags]):
            raise IllegalMoveError("there is nothing left to open around that number")
        return targets

    def toggle_flags(self, cells: Collection[int]) -> None:
        self.flags.symmetric_difference_update(cells)
        if self.turns:
            self.turns[-1].toggled_flags += cells

    def open_in_turn(
        self, targets: list[int], layout_for: Callable[[int], bytes] | None = None
    ) -> int | None:
        """Make a click or a chord as our games do: one cell at a time, until the game is won or lost.

        Returns the mine that was hit, if any. ``layout_for`` says where the mines lie as each cell opens.
        """
        for cell in targets:
            if self.is_hidden(cell) and not self.cleared:
                self.lay(layout_for(cell) if layout_for else self.layout)
                if self.layout[cell]:
                    return cell
                self.open([cell])
        return None

    def open_at_once(self, targets: list[int], flags_stop_cascades: bool) -> int | None:
        """Make a click or a chord as other programs do: every safe cell opens. Returns any mine hit."""
        if safe := [cell for cell in targets if not self.layout[cell]]:
            self.open(safe, flags_stop_cascades=flags_stop_cascades)
        return next((cell for cell in targets if self.layout[cell]), None)

    def open(self, cells: Iterable[int], *, flags_stop_cascades: bool = False) -> int:
        """Open safe cells, and all that they open in turn. Returns how many were hidden in their turn."""
        if self.variant.rule.changes and self.has_begun:
            if len(self._history) * len(self._shown) > TABLE_BYTES:
                raise BudgetError("the game's history of displays outgrew its memory cap")
            self._history.append(bytes(self._shown))
        faces, shown, opened, clicks = self.faces, self._shown, [], 0
        for cell in cells:
            if shown[cell] == HIDDEN:
                shown[cell], clicks = faces.codes[cell], clicks + 1
                opened.append(cell)
                if not faces.stops_cascade[cell]:
                    opened += self._cascade(cell, self.flags if flags_stop_cascades else ())
        if faces.long_clues:
            self._long_clues.update(
                {cell: faces.clue_at(cell) for cell in opened if shown[cell] == LONG_CLUE}
            )
        if self.turns:
            self.turns[-1].opened.fromlist(opened)
        if self.flags:
            self.toggle_flags(self.flags.intersection(opened))
        if self.variant.rule.changes:
            self._shown = self._display(self.layout)
        self.opened += len(opened)
        self._changed()
        return clicks

    def _cascade(self, zero: int, stops: Collection[int]) -> list[int]:
        """Open the neighbours of a zero, then those of each new zero, and so on. Returns the cells opened.

        Here a zero is any cell whose clue proves its neighbours safe.
        """
        shown, (codes, _, stops_cascade), geometry = self._shown, self.faces, self.geometry
        opened: list[int] = []
        zeros = [zero]
        while zeros:
            if len(zeros) < _MANY_ZEROS:
                around: Iterable[int] = chain.from_iterable(map(geometry.neighbours, zeros))
            else:
                cells = geometry.table()[:, zeros]
                cells = cells[cells < len(shown)]
                around = np.unique(cells[np.frombuffer(shown, np.uint8)[cells] == HIDDEN]).tolist()
            zeros = []
            for cell in around:
                if shown[cell] == HIDDEN and cell not in stops:
                    shown[cell] = codes[cell]
                    opened.append(cell)
                    if not stops_cascade[cell]:
                        zeros.append(cell)
        return opened

    def begin_turn(self) -> None:
        """Start a move. One `undo` takes back all that is laid, flagged and opened until the next."""
        self.turns.append(Turn(array("i")))

    def undo(self) -> None:
        turn = self.turns.pop()
        if turn.new_layout:
            self.layout, self._faces = self.unpacked(turn.old_layout), None
        self.flags.symmetric_difference_update(turn.toggled_flags)
        if turn.opened:
            # Where numbers can change, the last display is put back whole.
            codes = bytearray(self._history.pop()) if self._history else self._shown
            np.frombuffer(codes, np.uint8)[turn.opened] = HIDDEN
            self._show(codes)
            self.forget()

    def unpacked(self, layout: bytes) -> bytes:
        return np.unpackbits(np.frombuffer(layout, np.uint8))[: len(self._shown)].tobytes()

    def forget(self) -> None:
        """Drop all that was worked out, since the game has gone back. A subclass adds what it keeps."""
        self._changed()

    def _changed(self) -> None:
        self._board = None

    def _show(self, codes: bytearray) -> None:
        self._shown, self.opened = codes, self._size - codes.count(HIDDEN) - codes.count(MINE)
        self._changed()

    def _display(self, layout: bytes) -> bytearray:
        """The codes that the player would see if the mines lay so."""
        codes = self._as_grid(self._shown)
        numbers = self.variant.rule.display(self.geometry, self._as_grid(layout), codes < HIDDEN)
        return bytearray(np.where(codes < HIDDEN, numbers, codes).astype(np.uint8))

    def _as_board(self, codes: bytearray) -> Board:
        history, long_clues = tuple(self._history), self._long_clues
        shown = (
            tuple(sorted(pair for pair in long_clues.items() if codes[pair[0]] == LONG_CLUE))
            if long_clues
            else ()
        )
        return unchecked_board(
            self.rows, self.cols, bytes(codes), self.mines, self.variant, self.title, history, shown
        )

    def _as_grid(self, cells: bytes | bytearray) -> Array:
        return np.frombuffer(cells, np.uint8).reshape(self.rows, self.cols)


def _packed(layout: bytes) -> bytes:
    return layout and np.packbits(np.frombuffer(layout, np.uint8)).tobytes()

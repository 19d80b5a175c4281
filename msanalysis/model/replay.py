"""A played game as a file tells it, and what its player saw at each move."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from .board import Board, Layout, display_of
from .cell_codes import FLAG
from .cells import Cell, count_around, neighbours
from .errors import BoardError
from .rule import rule_of

# The rules of play that fix no layout.
BAYESWEEPER = ("harsh", "lenient")
RULES = ("classic", "ranked", *BAYESWEEPER)
# Another program's rules under which mines move during play.
REFEREED = "refereed"


def is_left_to_chance(rules: str) -> bool:
    """Whether the mines lay fixed, so that each risk was run. If not, a referee decided."""
    return rules not in (*BAYESWEEPER, REFEREED)


class Action(NamedTuple):
    """``kind`` is ``open``, ``chord``, ``flag``, ``mark`` or ``flag-around``.

    To mark is to flag with question marks on. An action may be idle, as a click on an open cell is.
    """

    kind: str
    cell: int
    time: float | None = None
    layout: bytes = b""  # where the mines lie from this action on, if they have moved


class Played(NamedTuple):
    """A *move*: an action that opened a cell or hit a mine."""

    action: Action
    before: Board  # what the player saw, flags included
    targets: list[int]  # the hidden cells that it was aimed at
    hit: int | None


@dataclass(frozen=True)
class Replay:
    """``layout`` has the mines as they first lay, and ``rules`` is one of the rules of play.

    In most programs a flag stops a cascade, and in ours it does not. ``seconds`` and ``clicks`` are known
    only for a recording of the mouse. A ``saved`` game was put aside to be taken up again. It may
    have had deaths that were undone. Its last click may have been a chord on one of the ``fatal_chords``.
    """

    layout: Layout
    actions: tuple[Action, ...]
    rules: str = "classic"
    flags_stop_cascades: bool = True
    seconds: float | None = None
    clicks: int | None = None
    saved: bool = False
    undone_deaths: int = 0
    fatal_chords: tuple[Cell, ...] = ()

    def moves(self) -> Iterator[Played]:
        return _Table(self).play()

    @cached_property
    def ending(self) -> Ending:
        table, last, count, start = _Table(self), None, 0, None
        for last in table.play():
            count += 1
            start = start or divmod(last.action.cell, self.layout.cols)
        result = "lost" if last and last.hit is not None else "won" if table.is_cleared else "unfinished"
        start = self.layout.start if start is None or table.mines[self.layout.index(start)] else start
        return Ending(result, count, table.board(), replace(self.layout, cells=table.mines, start=start))

    def move_or_last(self, move: int | None) -> int:
        """By default the last move; in a saved game that is not over, the move yet to be made."""
        made = self.ending.moves
        has_next = self.ending.result == "unfinished"
        if move is None:
            move = made + 1 if (has_next and self.saved) or not made else made
        if not 1 <= move <= made + has_next:
            raise BoardError(f"there is no move {move}: this game has {made}")
        return move

    def position(self, move: int | None = None) -> Board:
        """The position before a move, counted from 1, with that move's cell as the one ``clicked``."""
        move = self.move_or_last(move)
        for number, played in enumerate(self.moves(), 1):
            if number == move:
                cell = played.hit if played.hit is not None or played.targets[1:] else played.targets[0]
                return replace(
                    played.before, clicked=None if cell is None else divmod(cell, self.layout.cols)
                )
        return self.ending.board


class Ending(NamedTuple):
    result: str  # won, lost or unfinished
    moves: int
    board: Board
    layout: Layout  # as the mines lay at the end, with the first click as its start


class _Table:
    """The board on which a replay is played out."""

    def __init__(self, replay: Replay) -> None:
        self._replay, self._rule = replay, rule_of(replay.layout)
        self._shape = replay.layout.rows, replay.layout.cols
        self._opened = bytearray(len(replay.layout.cells))
        self._flags: set[int] = set()
        self._questioned: set[int] = set()
        self._history: list[bytes] = []
        self._lay(replay.layout.cells)

    def _lay(self, mines: bytes) -> None:
        self.mines, self._counts = mines, count_around(np.frombuffer(mines, np.uint8).reshape(self._shape))

    def _move_mines(self, mines: bytes) -> None:
        shown = self._display()
        self._lay(mines)
        changes_clues = self._display() != shown and self._replay.rules != REFEREED
        if changes_clues or any(map(min, mines, self._opened)):
            raise BoardError("this game is damaged: a layout does not fit the position")

    @property
    def is_cleared(self) -> bool:
        return self._opened.count(0) == self._replay.layout.mines

    def _display(self) -> bytes:
        return display_of(
            self._rule, self._counts, np.frombuffer(self._opened, np.uint8).reshape(self._shape)
        )

    def board(self) -> Board:
        cells = bytearray(self._display())
        for cell in self._flags:
            cells[cell] = FLAG
        mines, history = self._replay.layout.mines, tuple(self._history)
        return Board(*self._shape, bytes(cells), mines, clues=self._rule.name, history=history)

    def play(self) -> Iterator[Played]:
        """What follows the end of the game is passed over."""
        for action in self._replay.actions:
            if action.layout and action.layout != self.mines and self._replay.rules == REFEREED:
                self._move_mines(action.layout)  # which may change the clues that the player sees
            if action.kind == "flag-around":
                self._flag_around(action.cell)
            elif action.kind in ("flag", "mark"):
                self._flag(action.cell, has_marks=action.kind == "mark")
            elif targets := self._targets(action):
                before = self.board()
                if self._rule.changes and 1 in self._opened:
                    self._history.append(self._display())
                if action.layout and action.layout != self.mines:
                    self._move_mines(action.layout)
                hit = next((cell for cell in targets if self.mines[cell]), None)
                self._open([cell for cell in targets if not self.mines[cell]])
                yield Played(action, before, targets, hit)
                if hit is not None or self.is_cleared:
                    return

    def _flag(self, cell: int, has_marks: bool) -> None:
        was_flag, was_question = cell in self._flags, cell in self._questioned
        self._flags.discard(cell)
        self._questioned.discard(cell)
        if was_flag and has_marks:
            self._questioned.add(cell)
        elif not (was_flag or self._opened[cell] or (was_question and has_marks)):
            self._flags.add(cell)

    def _flag_around(self, cell: int) -> None:
        hidden = [near for near in neighbours(cell, *self._shape) if not self._opened[near]]
        if self._opened[cell] and len(hidden) == self._counts.flat[cell]:
            self._flags.update(hidden)

    def _targets(self, action: Action) -> list[int]:
        cells = [action.cell]
        if action.kind == "chord":
            around = neighbours(action.cell, *self._shape)
            is_met = len(self._flags.intersection(around)) == self._counts.flat[action.cell]
            cells = list(around) if self._opened[action.cell] and is_met else []
        return [cell for cell in cells if not self._opened[cell] and cell not in self._flags]

    def _open(self, cells: list[int]) -> None:
        counts = self._counts.tobytes()
        while cells:
            cell = cells.pop()
            if not self._opened[cell] and not (cell in self._flags and self._replay.flags_stop_cascades):
                self._opened[cell] = 1
                self._flags.discard(cell)
                cells += neighbours(cell, *self._shape) if counts[cell] == 0 else ()

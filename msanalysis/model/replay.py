"""A played game as a file tells it, and what its player saw at each move."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from .board import Board, Layout
from .cells import Cell
from .errors import BoardError, IllegalMoveError
from .game_rules import REFEREED
from .game_state import GameState
from .level import Level


class Action(NamedTuple):
    """One action of a replay. It may be idle, as a click on an open cell is.

    ``kind`` is ``open``, ``chord``, ``flag``, ``mark`` (a flag with question marks on) or ``flag-around``.
    """

    kind: str
    cell: int
    time: float | None = None
    layout: bytes = b""  # where the mines lie from this action on, if they have moved


class Click(NamedTuple):
    """A use of the mouse, and the actions that it was taken for. ``button`` is left, right or chord."""

    button: str
    cell: int | None  # None if it was off the board
    time: float
    actions: tuple[Action, ...]
    leads_to_chord: bool = False  # a right press that was still held when a chord began


class PlayedMove(NamedTuple):
    """A *move*: an action that opened a cell or hit a mine."""

    action: Action
    before: Board  # what the player saw, flags included
    targets: list[int]  # the hidden cells that it was aimed at
    hit: int | None


@dataclass(frozen=True)
class Replay:
    """A played game: the ``layout`` as it first lay, the player's ``actions``, and the ``rules`` of play.

    In most other programs a flag stops a cascade, and in ours never. ``seconds`` and ``clicks`` are known
    only for a recording of the mouse. A ``saved`` game was put aside to be taken up again. It may
    have had deaths that were undone. Its last click may have been a chord on one of the ``fatal_chords``.
    """

    layout: Layout
    actions: tuple[Action, ...]
    rules: str = "classic"
    flags_stop_cascades: bool = True
    seconds: float | None = None
    clicks: tuple[Click, ...] | None = None
    saved: bool = False
    undone_deaths: int = 0
    fatal_chords: tuple[Cell, ...] = ()
    is_ours: bool = False  # played by `Game`, whose chords open one cell at a time
    level: Level | None = None  # if the game began as a level does
    played_at: float | None = None  # in seconds since 1970, if the file says

    def moves(self) -> Iterator[PlayedMove]:
        return Playback(self).moves()

    @cached_property
    def ending(self) -> ReplayEnd:
        playback = Playback(self)
        state, cells = playback.state, [move.action.cell for move in playback.moves()]
        start = divmod(cells[0], state.cols) if cells and not state.layout[cells[0]] else self.layout.start
        layout = replace(self.layout, cells=state.layout, start=start)
        return ReplayEnd(playback.result, len(cells), state.flagged_board, layout)

    def move_or_last(self, move: int | None) -> int:
        """Checks the number of a move. None means the last one or, in an unfinished save, the next."""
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


class ReplayEnd(NamedTuple):
    result: str  # won, lost or unfinished
    moves: int
    board: Board
    layout: Layout  # as the mines lay at the end, with the first click as its start


class Playback:
    """A replay being played out, an action at a time. ``state`` is the game so far."""

    def __init__(self, replay: Replay) -> None:
        self.state = GameState.of_level(replay.level) if replay.level else GameState.of(replay.layout)
        self.state.title = None
        self.result = "won" if replay.level and self.state.cleared else "unfinished"  # or lost
        self._replay = replay
        self._question_marks: set[int] = set()

    def moves(self) -> Iterator[PlayedMove]:
        """Plays every action, and yields the moves. It skips idle clicks, and stops when the game ends."""
        for action in self._replay.actions:
            with suppress(IllegalMoveError):
                if move := self.apply(action):
                    yield move
            if self.result != "unfinished":
                return

    def apply(self, action: Action) -> PlayedMove | None:
        """Makes one action. Returns None for a flag, and raises IllegalMoveError for an idle click."""
        state, is_refereed = self.state, self._replay.rules == REFEREED
        if action.layout and action.layout != state.layout:
            state.move_mines(action.layout, may_change_clues=is_refereed)
        if action.kind == "flag-around":
            self._flag_around(action.cell)
            return None
        targets = state.targets("flag" if action.kind == "mark" else action.kind, action.cell)
        if action.kind in ("flag", "mark"):
            self._flag(action.cell, has_marks=action.kind == "mark")
            return None
        before = state.flagged_board
        if self._replay.is_ours:
            hit = state.open_in_turn(targets)
        else:
            hit = state.open_at_once(targets, self._replay.flags_stop_cascades)
        self.result = "lost" if hit is not None else "won" if state.cleared else "unfinished"
        return PlayedMove(action, before, targets, hit)

    def _flag(self, cell: int, has_marks: bool) -> None:
        """With question marks on, right clicks give a flag, then a question mark, then a bare cell."""
        was_marked = cell in self._question_marks
        self._question_marks.discard(cell)
        if has_marks and cell in self.state.flags:
            self._question_marks.add(cell)
        if not (has_marks and was_marked):
            self.state.toggle_flags([cell])

    def _flag_around(self, cell: int) -> None:
        hidden = set(filter(self.state.is_hidden, self.state.geometry.neighbours(cell)))
        if len(hidden) == self.state.shown[cell]:
            self._question_marks -= hidden
            self.state.toggle_flags(hidden - self.state.flags)

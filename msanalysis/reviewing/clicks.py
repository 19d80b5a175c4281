"""Counting a replay's clicks as players' own programs do, and finding those that were wasted."""

from collections import Counter
from contextlib import suppress
from typing import NamedTuple

from ..model.cells import Cell
from ..model.errors import IllegalMoveError
from ..model.replay import Click, Playback, Replay

IDLE, UNUSED_FLAG, UNFLAG = "idle", "unused-flag", "unflag"


class WastedClick(NamedTuple):
    """A click that could have been left out. ``button`` is ``left``, ``right`` or ``chord``.

    ``why`` is ``idle`` if it did nothing, ``unused-flag`` if no chord used its flag, or ``unflag`` if it took
    a flag or a question mark off. ``cell`` is None off the board.
    """

    time: float
    button: str
    cell: Cell | None
    why: str


class ClickCounter:
    """Plays a replay, up to the click that ends the game. ``buttons`` then has the count of each kind."""

    def __init__(self, replay: Replay) -> None:
        self.buttons: Counter[str] = Counter()
        self._playback = Playback(replay)
        self._clicks = replay.clicks or ()
        # Clicks are known by their place in the replay. A flag counts as wasted until a chord uses it.
        self._why_wasted: dict[int, str] = {}
        self._flagged_by: dict[int, int] = {}
        for number, click in enumerate(self._clicks):
            if self._playback.result == "unfinished":
                self._make(number, click)

    @property
    def wasted(self) -> list[WastedClick]:
        """In a game that was not won, the flags that still stand are spared: a chord might have come."""
        state = self._playback.state
        spared = set() if state.cleared else {self._flagged_by[cell] for cell in state.flags}
        found = (
            (self._clicks[number], why) for number, why in self._why_wasted.items() if number not in spared
        )
        return [
            WastedClick(
                click.time, click.button, None if click.cell is None else divmod(click.cell, state.cols), why
            )
            for click, why in found
        ]

    def _make(self, number: int, click: Click) -> None:
        state = self._playback.state
        is_on_hidden_cell = click.cell is not None and state.is_hidden(click.cell)
        flags_before = set(state.flags)
        if moves := self._apply(click):
            self.buttons["chord" if "chord" in moves else click.button] += 1
        elif click.button == "right" and (is_on_hidden_cell or state.flags != flags_before):
            self.buttons["right"] += 1
            self._flagged_by |= dict.fromkeys(state.flags - flags_before, number)
            self._why_wasted[number] = UNUSED_FLAG if state.flags - flags_before else UNFLAG
        elif self._counts_though_idle(click):
            self.buttons[click.button] += 1
            self._why_wasted[number] = IDLE

    def _apply(self, click: Click) -> list[str]:
        """Makes a click's actions, and returns the kinds of those that were moves."""
        state, moves = self._playback.state, []
        for action in click.actions:
            flags_around = state.flags.intersection(state.geometry.neighbours(action.cell))
            with suppress(IllegalMoveError):
                if self._playback.result == "unfinished" and self._playback.apply(action):
                    moves.append(action.kind)
                    for flag in flags_around if action.kind == "chord" else ():
                        self._why_wasted.pop(self._flagged_by[flag], None)
        return moves

    def _counts_though_idle(self, click: Click) -> bool:
        """An idle click counts, unless it is before the game, begins a chord or chords off the board."""
        is_chord_off_board = click.button == "chord" and click.cell is None
        return self._playback.state.has_begun and not (click.leads_to_chord or is_chord_off_board)

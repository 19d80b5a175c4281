"""From presses and releases of the mouse buttons to what the game did with them."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from ...model.board import Layout
from ...model.replay import Action, Replay

# Some formats say only that a button changed, or that the second of two went down.
_TOGGLES = {"l": "left", "r": "right", "m": "middle"}
_PRESSES = {"lc": "left", "rc": "right", "mc": "middle"}
_RELEASES = {"lr": "left", "rr": "right", "mr": "middle"}
_BOTH, _SHIFT_CLICK, _EARLY_FLAG = "cc", "sc", "pf"
EVENTS = {*_TOGGLES, *_PRESSES, *_RELEASES, _BOTH, _SHIFT_CLICK, _EARLY_FLAG}


class Event(NamedTuple):
    time: float
    name: str
    row: int
    col: int


def follow(
    layout: Layout,
    events: Iterable[Event],
    seconds: float | None,
    marks: bool = False,
    left_chords: bool = False,
) -> Replay:
    """With ``marks``, a flag turns into a question mark before it goes.

    With ``left_chords``, one button chords.
    """
    mouse, actions, clicks = _Mouse(), [], 0
    right_clicks: Counter[int] = Counter()
    for event in events:
        if (kind := mouse.take(event.name)) is None:
            continue
        clicks += 1
        if not (0 <= event.row < layout.rows and 0 <= event.col < layout.cols):
            continue
        cell = event.row * layout.cols + event.col
        right_clicks[cell] += kind == "flag"
        if kind == "open" and left_chords:
            actions.append(Action("chord", cell, event.time))
        if not (kind == "flag" and marks and right_clicks[cell] % 3 == 0):
            actions.append(Action(kind, cell, event.time))
    return Replay(layout, tuple(actions), seconds=seconds, clicks=clicks)


class _Mouse:
    def __init__(self) -> None:
        self._held: set[str] = set()
        self._has_chorded = False  # the button that is still held does nothing when it is let go
        self._is_shifted = False

    def take(self, name: str) -> str | None:
        """``open``, ``flag`` or ``chord``, if the event makes a click."""
        if name == _EARLY_FLAG:
            return "flag"
        if name == _BOTH:
            self._held |= {"left", "right"}
            return None
        if name == _SHIFT_CLICK:
            self._is_shifted = True
            return self._press("left")
        if name in _PRESSES or (name in _TOGGLES and _TOGGLES[name] not in self._held):
            return self._press((_PRESSES | _TOGGLES)[name])
        return self._release((_RELEASES | _TOGGLES)[name])

    def _press(self, button: str) -> str | None:
        self._has_chorded = self._has_chorded and bool(self._held)
        self._held.add(button)
        return "flag" if self._held == {"right"} else None

    def _release(self, button: str) -> str | None:
        is_chord = button == "middle" or {"left", "right"} <= self._held or self._is_shifted
        opens = button == "left" and not self._has_chorded and "middle" not in self._held
        self._held.discard(button)
        self._is_shifted = False
        self._has_chorded = (is_chord or self._has_chorded) and bool(self._held)
        return "chord" if is_chord else "open" if opens else None

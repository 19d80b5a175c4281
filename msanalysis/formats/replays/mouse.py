"""Turns presses and releases of the mouse buttons into clicks, and the game's actions."""

from collections.abc import Iterable
from typing import NamedTuple

from ...model.replay import Action, Click

# Some formats say only that a button changed, or that the second of two went down.
_TOGGLES = {"l": "left", "r": "right", "m": "middle"}
_PRESSES = {"lc": "left", "rc": "right", "mc": "middle"}
_RELEASES = {"lr": "left", "rr": "right", "mr": "middle"}
_BOTH, _SHIFT_CLICK, _TOGGLE_MARKS = "cc", "sc", "mt"
MOVE, EARLY_FLAG = "mv", "pf"
EVENTS = {*_TOGGLES, *_PRESSES, *_RELEASES, _BOTH, _SHIFT_CLICK, _TOGGLE_MARKS, MOVE, EARLY_FLAG}
_BUTTON_OF = {"open": "left", "chord": "chord", "right": "right", "flag": "right"}


class Event(NamedTuple):
    time: float
    name: str
    row: int
    col: int
    layout: bytes = b""  # where the mines lie by now, if they have moved


class Settings(NamedTuple):
    """The settings of a Minesweeper program that change what a click does."""

    marks: bool = False  # a right click turns a flag into a question mark
    left_chords: bool = False  # the left button alone chords on a number
    right_flags_around: bool = False  # the right button on a number flags the cells that it needs
    opens_on_press: bool = False  # as well as on release
    opens_on_drag: bool = False
    openings_take_flags: bool = False


class _Use(NamedTuple):
    """What an event did: ``open``, ``chord``, ``right`` or ``flag``. A press may act before its release."""

    kind: str
    ends_click: bool = True


class Mouse:
    def __init__(self, rows: int, cols: int, settings: Settings) -> None:
        self.held: set[str] = set()
        self._rows, self._cols, self._settings = rows, cols, settings
        self._has_chorded = False  # the button that is still held does nothing when it is let go
        self._is_shifted = False
        self._is_right_click_held = False
        self._place = -1, -1

    def follow(self, events: Iterable[Event]) -> list[Click]:
        clicks: list[Click] = []
        is_unended = False
        for event in events:
            place, was_right_click_held = (event.row, event.col), self._is_right_click_held
            use = self._use(event.name, has_moved=place != self._place)
            self._place = place
            if use is None:
                continue
            click = self._click(use.kind, event)
            if is_unended and click.button != "right":
                click = click._replace(actions=clicks.pop().actions + click.actions)
            if use.kind == "chord" and was_right_click_held:
                clicks[-1] = clicks[-1]._replace(leads_to_chord=True)
            clicks.append(click)
            is_unended, self._is_right_click_held = not use.ends_click, use.kind == "right"
        return clicks

    def _click(self, kind: str, event: Event) -> Click:
        if not (0 <= event.row < self._rows and 0 <= event.col < self._cols):
            return Click(_BUTTON_OF[kind], None, event.time, ())
        cell = event.row * self._cols + event.col
        actions = tuple(Action(each, cell, event.time, event.layout) for each in self._meanings(kind))
        return Click(_BUTTON_OF[kind], cell, event.time, actions)

    def _meanings(self, kind: str) -> list[str]:
        """The actions that a click may mean. Of two, one needs an open cell and the other a hidden one."""
        if kind == "open" and self._settings.left_chords:
            return ["chord", "open"]
        if kind == "right":
            on_hidden = "mark" if self._settings.marks else "flag"
            return ["flag-around", on_hidden] if self._settings.right_flags_around else [on_hidden]
        return [kind]

    def _use(self, name: str, has_moved: bool) -> _Use | None:
        """Handles one event."""
        if name == MOVE:
            is_dragged = has_moved and self.held == {"left"} and not (self._has_chorded or self._is_shifted)
            return _Use("open", ends_click=False) if is_dragged and self._settings.opens_on_drag else None
        if name == _TOGGLE_MARKS:
            self._settings = self._settings._replace(marks=not self._settings.marks)
        elif name == EARLY_FLAG:
            return _Use("flag")
        elif name == _BOTH:
            self.held |= {"left", "right"}
        elif name == _SHIFT_CLICK:
            self._is_shifted = True
            return self._press_left()
        elif name in _PRESSES or (name in _TOGGLES and _TOGGLES[name] not in self.held):
            if (button := (_PRESSES | _TOGGLES)[name]) == "left":
                return self._press_left()
            self._press(button)
            return _Use("right") if self.held == {"right"} else None
        else:
            return self._release((_RELEASES | _TOGGLES)[name])
        return None

    def _press(self, button: str) -> None:
        self._has_chorded = self._has_chorded and bool(self.held)
        self.held.add(button)

    def _press_left(self) -> _Use | None:
        self._press("left")
        if "middle" in self.held or not (self._settings.opens_on_press or self._settings.opens_on_drag):
            return None
        return _Use("chord" if self._is_shifted or "right" in self.held else "open", ends_click=False)

    def _release(self, button: str) -> _Use | None:
        is_chord = button == "middle" or {"left", "right"} <= self.held or self._is_shifted
        opens = button == "left" and not self._has_chorded and "middle" not in self.held
        self.held.discard(button)
        self._is_shifted = False
        self._has_chorded = (is_chord or self._has_chorded) and bool(self.held)
        self._is_right_click_held &= "right" in self.held
        return _Use("chord") if is_chord else _Use("open") if opens else None

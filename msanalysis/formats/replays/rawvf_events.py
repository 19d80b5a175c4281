"""The boards and the events of a RAWVF replay. Its lines come in lower case."""

import re
from itertools import takewhile

from ...model.board import Layout
from ...model.cells import Cell, check_size
from ...model.errors import BoardError
from .mouse import EVENTS, MOVE, Event

Lines = list[tuple[int, str]]
ENDINGS = {
    **dict.fromkeys(["won", "win"], "won"),
    **dict.fromkeys(["lost", "loss", "boom", "blast"], "lost"),
    **dict.fromkeys(["defeat", "nonstandard"], "unfinished"),
}
_EVENT = re.compile(
    r"(?:(?P<time>-?\d{1,9}(?:[.,]\d{1,9})?)\s+)?(?P<name>[a-z]\w*:?)\s*(?P<rest>.*)", re.ASCII
)
_PLACE = re.compile(
    r"(?:-?\d+\s+-?\d+\s*)?\(\s*(?P<x>-?\d{1,9})\s+(?P<y>-?\d{1,9})\s*\).*"
    r"|(?P<col>-?\d{1,9})\s+(?P<row>-?\d{1,9})",
    re.ASCII,
)
_REFUSED = {"reset": "closes cells and lays their mines anew", "sx": "scrolls", "sy": "scrolls"}
_ONLY_SHOWN = ("closed", "flag", "pressed", "questionmark", "pressedqm", "events:")


def take_board(lines: Lines) -> tuple[Layout, Lines]:
    """The board under a line 'Board:', and the lines after it."""
    rows = list(takewhile(lambda one: " " not in one[1] and one[1][0] in "0*", lines[1:]))
    if not rows:
        raise BoardError("this replay is cut off, or its board is not made of 0 and *", lines[0][0])
    cols = len(rows[0][1])
    check_size(len(rows), cols)
    for number, row in rows:
        if len(row) != cols or row.strip("0*"):
            raise BoardError(f"expected a row of the board: {cols} of 0 and *; is it cut off?", number)
    mines = bytes(symbol == "*" for _, row in rows for symbol in row)
    return Layout(len(rows), cols, mines), lines[1 + len(rows) :]


class Timeline:
    """The events that follow a board in a RAWVF file. ``layout`` has the mines at the first click."""

    def __init__(self, layout: Layout, cell_size: int, lines: Lines) -> None:
        self.layout = layout
        self.events: list[Event] = []
        self.opened: set[Cell] = set()
        self.result: str | None = None
        self.has_moved_mines = False
        self._cell_size, self._moved = cell_size, b""
        self._has_started = self._has_pixels = self._is_last_line_whole = False
        while lines:
            events = list(takewhile(lambda one: one[1] != "board:", lines))
            for number, line in events:
                self._take(line, number)
            if lines := lines[len(events) :]:
                lines = self._change_board(lines)

    @property
    def breaks_off(self) -> bool:
        """Whether the lines stop in the middle of a line or a click, or say "start" and never an end."""
        clicks = [event.name for event in self.events if event.name != MOVE]
        return self._has_started or not self._is_last_line_whole or clicks[-1] in ("lc", "mc", "sc")

    def _change_board(self, lines: Lines) -> Lines:
        new, rest = take_board(lines)
        if (new.rows, new.cols, new.mines) != (self.layout.rows, self.layout.cols, self.layout.mines):
            raise BoardError("this board has another size or mine total, which we cannot follow", lines[0][0])
        if not any(event.name == "lr" for event in self.events):
            self.layout = new
        elif self._moved or new != self.layout:
            self._moved, self.has_moved_mines = new.cells, True
        return rest

    def _take(self, line: str, number: int) -> None:
        found = _EVENT.fullmatch(line)
        name, rest = (found["name"], found["rest"]) if found else ("", "")
        self._is_last_line_whole = True
        if name in _REFUSED:
            raise BoardError(f"the event {name!r} {_REFUSED[name]}, which we cannot follow", number)
        if found and found["time"] and name in EVENTS:
            row, col = self._place("0 0" if name == "mt" else rest, number)
            self.events.append(Event(float(found["time"].replace(",", ".")), name, row, col, self._moved))
        elif re.fullmatch("number[0-8]", name):
            self.opened.add(self._place(rest, number))
        elif name in ENDINGS:
            self.result = ENDINGS[name]
        elif name == "start":
            self._has_started = True
        elif found and found["time"] and len(name) == 2:
            raise BoardError(f"the event {name!r} is damaged, or is unknown to us", number)
        else:  # converters add lines of their own, which describe the board
            self._is_last_line_whole = name in _ONLY_SHOWN or len(line.split()) > 2

    def _place(self, text: str, number: int) -> Cell:
        if not (place := _PLACE.fullmatch(text)):
            raise BoardError("this event is damaged or cut off; expected TIME EVENT COL ROW (X Y)", number)
        if place["x"]:
            self._has_pixels = True
            return int(place["y"]) // self._cell_size, int(place["x"]) // self._cell_size
        self._is_last_line_whole = not self._has_pixels
        return int(place["row"]) - 1, int(place["col"]) - 1

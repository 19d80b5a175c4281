"""AVF, the replays of Minesweeper Arbiter: the mines, a line in brackets, then eight bytes an event."""

import re
from collections.abc import Iterator

from ...model.replay import Replay
from ..options import ReadOptions
from .dates import seconds_since_1970
from .mouse import Event, Settings
from .recording import Recording, layout_of
from .unpacking import Unpacker

_SIGNATURE = re.compile(rb"(?s).{5}[\x03-\x06].{2,131100}?\[[0-3]\|")
_LEVELS, _CUSTOM = {3: (8, 8, 10), 4: (16, 16, 40), 5: (16, 30, 99)}, 6
_BRACKETS = re.compile(rb"(?s)(?P<marks>.).\[[0-3]\|(?P<about>[^\]]{0,300})\]")
_MARKS_ON = b"\x11"
_TIME = re.compile(rb"T([0-9]{1,6})[.,]([0-9]{1,3})")
_EVENTS = {
    1: "mv",
    3: "lc",
    11: "sc",
    5: "lr",
    21: "lr",
    9: "rc",
    17: "rr",
    145: "rr",
    33: "mc",
    65: "mr",
    193: "mr",
}
_CELL = 16


def sniff(head: bytes) -> bool:
    return bool(_SIGNATURE.match(head))


def read(data: bytes, options: ReadOptions) -> Replay:
    fields = Unpacker("AVF", data)
    (level,) = fields.take("5xB")
    if level == _CUSTOM:
        last_col, last_row, mines = fields.take("BBH")
        rows, cols = last_row + 1, last_col + 1
    elif level in _LEVELS:
        rows, cols, mines = _LEVELS[level]
    else:
        raise fields.fault("it is damaged, or is no AVF")
    layout = layout_of(rows, cols, [(fields.number(1) - 1, fields.number(1) - 1) for _ in range(mines)])
    if not (brackets := _BRACKETS.search(data, fields.at)):
        raise fields.fault("it is cut off or damaged")
    fields.at = _first_event(data, brackets.end(), cols)
    recording = Recording(layout, list(_events(fields)), Settings(marks=brackets["marks"] == _MARKS_ON))
    if time := _TIME.search(brackets["about"]):
        recording.seconds = round(float(time[1] + b"." + time[2]) - 1, 3)  # Arbiter's clock starts at 1
    recording.played_at = seconds_since_1970(brackets["about"].decode("latin-1"))
    return recording.replay()


def _first_event(data: bytes, start: int, cols: int) -> int:
    """Skips the padding to the first event, which is on the board and within the game's first second."""
    for at in range(start, len(data) - 2):
        if data[at] in _EVENTS and data[at + 1] <= max(1, cols * _CELL >> 8) and data[at + 2] == 1:
            return at
    return len(data)


def _events(fields: Unpacker) -> Iterator[Event]:
    """Yields the mouse events. A time of 0 marks their end."""
    while True:
        code, x_high, second_low, x_low, hundredths, y_high, second_high, y_low = fields.take("8B")
        if not (second := 256 * second_high + second_low):
            return
        if code not in _EVENTS:
            raise fields.fault(f"its event {code} is damaged, or is unknown to us")
        x, y = 256 * x_high + x_low, 256 * y_high + y_low
        yield Event(second - 1 + hundredths / 100, _EVENTS[code], y // _CELL, x // _CELL)

"""RMV 1 and 2, the replays of Viennasweeper. They also say which cells opened, and how the game ended."""

from typing import NamedTuple

from ...model.cells import Cell
from ...model.replay import Replay
from ..options import ReadOptions
from .mouse import EARLY_FLAG, MOVE, Event, Settings
from .recording import Recording, layout_of
from .unpacking import Unpacker

_MOUSE = {1: MOVE, 2: "lc", 3: "lr", 4: "rc", 5: "rr", 6: "mc", 7: "mr"}
_ENDINGS = {15: "lost", 16: "won", 17: "unfinished"}
_SHOWS_A_NUMBER, _SHOWS_SOMETHING_ELSE = range(18, 27), (*range(9, 15), 27)
_NEW_TIMESTAMP, _SHORT_MOVE = 0, 28
# Indices into the file's list of properties.
_MARKS, _MODE, _CELL_SIZE = 0, 2, 6


class _Screen(NamedTuple):
    """Where the board's corner is, and a cell's size, in pixels."""

    left: int
    top: int
    cell: int


def sniff(head: bytes) -> bool:
    return head.startswith(b"*rmv\0")


def read(data: bytes, options: ReadOptions) -> Replay:
    fields = Unpacker("RMV", data)
    (version,) = fields.take("4xH")
    if version == 1:
        result_size, about_size, flags_size, properties_size = fields.take("4xHH4xHH6x")
    elif version == 2:
        result_size, (about_size, flags_size, properties_size) = 0, fields.take("6xH4xHH8x")
    else:
        raise fields.fault(f"it is of version {version}, and we know 1 and 2")
    fields.at += result_size + about_size
    for _ in range(fields.number(2)):  # the player's names
        fields.counted_bytes()
    played_at, cols, rows = fields.take("IBB")
    layout = layout_of(rows, cols, _cells(fields))
    early_flags = [Event(0, EARLY_FLAG, *cell) for cell in (_cells(fields) if flags_size else [])]
    properties = fields.take(f"{properties_size}B")
    last_needed = _MODE if version == 1 else _CELL_SIZE
    if len(properties) <= last_needed or (version == 2 and not properties[_CELL_SIZE]):
        raise fields.fault("its properties are damaged")
    extensions = _extensions_in_use(fields) if version == 2 else set()
    settings = Settings(
        marks=bool(properties[_MARKS]),
        opens_on_press=b"prop_elmar_technique" in extensions,
        openings_take_flags=b"prop_openings_destroy_flags" in extensions,
    )
    recording = Recording(layout, early_flags, settings, played_at=played_at or None)
    recording.set_mode(properties[_MODE])
    screen = _Screen(12, 56, 16) if version == 1 else _Screen(0, 0, properties[_CELL_SIZE])
    _take_events(fields, screen, recording)
    return recording.replay()


def _cells(fields: Unpacker) -> list[Cell]:
    return [_cell(fields) for _ in range(fields.number(2))]


def _cell(fields: Unpacker) -> Cell:
    col, row = fields.take("BB")
    return row, col


def _extensions_in_use(fields: Unpacker) -> set[bytes]:
    pairs = [(fields.counted_bytes(), fields.counted_bytes()) for _ in range(fields.number(2))]
    return {name for name, value in pairs if value.strip(b"\0").lower() not in (b"", b"0", b"off", b"false")}


def _take_events(fields: Unpacker, screen: _Screen, recording: Recording) -> None:
    while (code := fields.number(1)) not in _ENDINGS:
        if code in _MOUSE:
            time, (x, y) = fields.number(3) / 1000, fields.take("xhh")
            row, col = (y - screen.top) // screen.cell, (x - screen.left) // screen.cell
            recording.events.append(Event(time, _MOUSE[code], row, col))
        elif code in _SHOWS_A_NUMBER:
            recording.opened.add(_cell(fields))
        elif code in _SHOWS_SOMETHING_ELSE or code == _SHORT_MOVE:
            fields.at += 2
        elif code == _NEW_TIMESTAMP:
            fields.at += 4
        else:
            raise fields.fault(f"its event {code} is damaged, or is unknown to us")
    recording.result, recording.seconds = _ENDINGS[code], fields.number(3) / 1000

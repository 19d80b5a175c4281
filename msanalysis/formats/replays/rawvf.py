"""RAWVF, the text that replays are converted to: a header, a board, then events."""

import re
from collections.abc import Iterator

from ...model.board import Layout
from ...model.errors import BoardError
from ...model.replay import Replay
from ..options import ReadOptions
from . import mouse

_EVENT = re.compile(r"(-?\d{1,9}(?:[.,]\d{1,9})?)\s+([a-z]+)\b\s*(.*)", re.ASCII)
_PLACE = re.compile(
    r"(?:-?\d+\s+-?\d+\s*)?\(\s*(?P<x>-?\d{1,9})\s+(?P<y>-?\d{1,9})\s*\).*|(?P<col>-?\d{1,9})\s+(?P<row>-?\d{1,9})",
    re.ASCII,
)
_ENDINGS = {"won": "won", "win": "won", "boom": "lost", "blast": "lost", "lost": "lost", "loss": "lost"}
_PLAIN_MODES = ("classic", "upk", "density", "standard", "normal", "")
Lines = list[tuple[int, str]]


def sniff(head: bytes) -> bool:
    has_parts = all(re.search(rb"(?im)^(\xef\xbb\xbf)?[ \t]*%s:" % key, head) for key in (b"Width", b"Board"))
    return has_parts or b"rawvf_version" in head[:100].lower()


def read(data: bytes, options: ReadOptions) -> Replay:
    text = data.decode("utf-8-sig", "replace")
    lines = [
        (number, line.strip()) for number, line in enumerate(re.split(r"\r\n?|\n", text), 1) if line.strip()
    ]
    at = next((k for k, (_, line) in enumerate(lines) if line.lower() == "board:"), None)
    if at is None:
        raise BoardError("this replay is cut off, or has no line 'Board:'")
    pairs = (line.partition(":") for _, line in lines[:at])
    header = {key.strip().lower(): value.strip().lower() for key, _, value in pairs}
    if header.get("mode", "") not in _PLAIN_MODES:
        raise BoardError(f"this game's mode is {header['mode'][:20]!r}, whose rules we cannot follow")
    rows, cols = _whole(header, "Height"), _whole(header, "Width")
    layout = _layout(lines[at + 1 : at + 1 + rows], rows, cols, _whole(header, "Mines"))
    rest = lines[at + 1 + rows :]
    events = list(_events(rest, _whole({"squaresize": "16"} | header, "SquareSize") or 16))
    if not events:
        raise BoardError("this replay has no clicks; is it cut off?")
    replay = mouse.follow(layout, events, None, header.get("marks") == "on", header.get("superclick") == "on")
    said = _ENDINGS.get(header.get("status", "")) or _ENDINGS.get(rest[-1][1].split()[-1].lower())
    if said not in (None, replay.ending.result):
        raise BoardError(
            f"this replay says that the game was {said}, but its clicks leave it {replay.ending.result}: "
            "it is cut off, or was played by rules that we cannot follow"
        )
    return replay


def _whole(header: dict[str, str], key: str) -> int:
    if not re.fullmatch("[0-9]{1,6}", header.get(key.lower(), "")):
        raise BoardError(f"this replay needs a line '{key}: N', with a whole number")
    return int(header[key.lower()])


def _layout(lines: Lines, rows: int, cols: int, mines: int) -> Layout:
    for number, line in lines:
        if len(line) != cols or line.strip("0*"):
            raise BoardError(f"expected a row of the board: {cols} of 0 and *", number)
    if len(lines) < rows:
        raise BoardError(f"this replay is cut off: its board has {len(lines)} of {rows} rows")
    layout = Layout(rows, cols, bytes(symbol == "*" for _, line in lines for symbol in line))
    if layout.mines != mines:
        raise BoardError(f"the header says {mines} mines, but the board has {layout.mines}", lines[0][0])
    return layout


def _events(lines: Lines, size: int) -> Iterator[mouse.Event]:
    """Lines that describe the board are passed over."""
    for number, line in lines:
        if not line.strip("0*") and number == lines[0][0]:
            raise BoardError("the board has more rows than the header says", number)
        found = _EVENT.fullmatch(line.lower())
        if found and found[2] in mouse.EVENTS:
            if not (place := _PLACE.fullmatch(found[3])):
                raise BoardError(
                    "this click is damaged or cut off; expected TIME EVENT COL ROW (X Y)", number
                )
            if place["x"]:
                row, col = int(place["y"]) // size, int(place["x"]) // size
            else:
                row, col = int(place["row"]) - 1, int(place["col"]) - 1
            yield mouse.Event(float(found[1].replace(",", ".")), found[2], row, col)

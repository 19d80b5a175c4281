"""RAWVF, the text that replays are converted to: a header, a board, then events. A file may hold several."""

import re
from functools import partial
from itertools import pairwise

from ...model.board import Layout
from ...model.errors import BoardError
from ...model.game_rules import REFEREED
from ...model.replay import Replay
from ..applying import Part
from ..options import ReadOptions
from .dates import seconds_since_1970
from .mouse import Settings
from .rawvf_events import ENDINGS, Lines, Timeline, take_board
from .recording import Recording

_MODES = {
    **dict.fromkeys(["", "classic", "standard", "normal", "ng", "upk", "density", "cheat"], "classic"),
    "lucky": REFEREED,
}
_SWITCHES = {"on": True, "yes": True, "true": True, "1": True}
_SWITCHES |= dict.fromkeys(["", "off", "no", "false", "0"], False)
_OPTION = re.compile(r"(?!board:|events:)[a-z][^:]*:")


def sniff(head: bytes) -> bool:
    def has(key: bytes) -> bool:
        return bool(re.search(rb"(?im)^(\xef\xbb\xbf)?[ \t]*%s:" % key, head))

    return (has(b"Board") and has(b"(Width|Events)")) or has(b"RawVF_Version")


def read(data: bytes, options: ReadOptions) -> list[Part]:
    text = data.decode("utf-8-sig", "replace").lower()
    numbered = enumerate(re.split(r"\r\n?|\n", text), 1)
    lines = [(number, line.strip()) for number, line in numbered if line.strip()]
    starts, has_board = [0], False
    for k, (_, line) in enumerate(lines):
        if has_board and line.startswith(("description:", "rawvf_version", "width:")):
            starts.append(_header_start(lines, k))
            has_board = False
        has_board = has_board or line == "board:"
    return [(lines[a][0], partial(_game, lines[a:b])) for a, b in pairwise([*starts, len(lines)])]


def _header_start(lines: Lines, within: int) -> int:
    while _OPTION.match(lines[within - 1][1]):
        within -= 1
    return within


class _Header:
    def __init__(self, lines: Lines) -> None:
        pairs = ((number, *line.partition(":")) for number, line in lines)
        self._found = {key.strip(): (number, value.strip()) for number, key, _, value in pairs}

    def text(self, key: str) -> str:
        return self._found.get(key.lower(), (0, ""))[1]

    def fault(self, key: str, cause: str) -> BoardError:
        return BoardError(f"'{key}: {self.text(key)[:20]}' {cause}", self._found[key.lower()][0])

    def whole(self, key: str, default: int) -> int:
        if not re.fullmatch("[0-9]{0,6}", self.text(key)):
            raise self.fault(key, "needs a whole number")
        return int(self.text(key) or default)

    def is_on(self, key: str) -> bool:
        if self.text(key) not in _SWITCHES:
            raise self.fault(key, "must be on or off")
        return _SWITCHES[self.text(key)]


def _game(lines: Lines) -> Replay:
    at = next((k for k, (_, line) in enumerate(lines) if line == "board:"), None)
    if at is None:
        raise BoardError("this replay is cut off, or has no line 'Board:'")
    header = _Header(lines[:at])
    layout, rest = take_board(lines[at:])
    _check_size(header, layout, lines[at][0])
    timeline = Timeline(layout, header.whole("SquareSize", 16) or 16, rest)
    recording = Recording(timeline.layout, timeline.events, _settings(header), _rules(header))
    recording.result = timeline.result or ENDINGS.get(header.text("Status"))
    recording.opened = timeline.opened
    recording.played_at = seconds_since_1970(header.text("Timestamp"))
    recording.may_cheat = header.text("Mode") == "cheat" or header.whole("Lives", 1) > 1
    if timeline.has_moved_mines:
        recording.rules = REFEREED
    replay = recording.replay()
    if recording.result is None and replay.ending.result != "won":
        _check_ending(header, timeline, replay.ending.result, lines[-1][0])
    return replay


def _check_size(header: _Header, layout: Layout, line: int) -> None:
    for key, found in ("Height", layout.rows), ("Width", layout.cols), ("Mines", layout.mines):
        if (said := header.whole(key, found)) != found:
            cause = f"the header says '{key}: {said}', but the board has {found}; is it cut off?"
            raise BoardError(cause, line)


def _rules(header: _Header) -> str:
    if header.text("Mode") not in _MODES:
        raise header.fault("Mode", "has rules that we cannot follow")
    return _MODES[header.text("Mode")]


def _settings(header: _Header) -> Settings:
    if header.text("Level") == "marathon":
        raise header.fault("Level", "changes boards by rules that we cannot follow")
    for key in "Autoflag", "Lawnmower":
        if header.is_on(key):
            raise header.fault(key, "flags by itself, which we cannot follow")
    return Settings(
        marks=header.is_on("Marks"),
        left_chords=header.is_on("SuperClick"),
        right_flags_around=header.is_on("SuperFlag"),
        opens_on_press=header.is_on("ElmarTechnique"),
        opens_on_drag=header.is_on("NonoMouse"),
    )


def _check_ending(header: _Header, timeline: Timeline, result: str, line: int) -> None:
    """Refuses a game that is not won and states no result, if it is cut off or its end cannot be known."""
    if header.text("Mode") == "lucky":
        raise header.fault("Mode", "moves mines, and the file does not say how the game ended")
    if result == "lost" and header.whole("Lives", 1) > 1:
        raise header.fault("Lives", "lets a game go on after a mine, which we cannot follow")
    time = re.fullmatch(r"[0-9]{1,9}([.,][0-9]{1,9})?", header.text("Time"))
    # Some programs' clocks start at 1.
    is_short = time is not None and timeline.events[-1].time < float(time[0].replace(",", ".")) - 1.005
    if result == "unfinished" and (is_short or timeline.breaks_off):
        raise BoardError("this replay is cut off: it stops before the game does", line)

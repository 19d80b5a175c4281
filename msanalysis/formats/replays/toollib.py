"""EVF and MVF replays, which `ms_toollib` parses in a child process."""

import atexit
import json
import pickle
import re
import shutil
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Any

from ...model.board import Layout
from ...model.errors import BoardError
from ...model.replay import Replay
from ..options import ReadOptions
from . import child
from .dates import seconds_since_1970
from .mouse import EVENTS, Event, Settings
from .recording import Recording, layout_of

_SIGNATURES = {
    "mvf": re.compile(rb"\x11Minesweeper"),
    "evf": re.compile(rb"(?s)[\0-\x04].{10,60}?(\xe5\x85\x83|Meta)"),
}
_MVF_HEADER = 74  # bytes, before the date and the settings
_one_at_a_time = threading.Lock()


def sniff(kind: str, head: bytes) -> bool:
    return bool(_SIGNATURES[kind].match(head))


def read(kind: str, data: bytes, options: ReadOptions) -> Replay:
    game = _ask(kind, data)
    layout = layout_of(game["rows"], game["cols"], game["mines"])
    events = [Event(*event) for event in game["events"]]
    if unknown := {event.name for event in events} - EVENTS:
        raise BoardError(f"this replay has an event {min(unknown)!r} that we cannot follow")
    recording = Recording(layout, events, seconds=round(game["seconds"], 3))
    recording.played_at = seconds_since_1970(str(game["start_time"]))
    recording.set_mode(game["mode"])
    recording.result = "won" if game["is_won"] else None
    choices = _marks_of_evf(data) if kind == "evf" else _marks_of_mvf(data, layout)
    tried = [replace(recording, settings=Settings(marks=marks)) for marks in choices]
    # These programs save a game when it ends, so one that is not won was most likely lost.
    ended = (one for one in tried if one.follow().ending.result == (recording.result or "lost"))
    return next(ended, tried[0]).replay()


def _marks_of_evf(data: bytes) -> list[bool]:
    """Whether question marks were on: the likelier answer, then one to use only if the game ends with it.

    From version 3, a bit turns them off. Metasweeper has no question marks but leaves that bit clear, and
    converters set it to turn them on.
    """
    is_metasweepers = sniff("evf", data)
    are_on = data[0] >= 3 and not data[2] & 0x80 and not is_metasweepers
    return [are_on, not are_on]


def _marks_of_mvf(data: bytes, layout: Layout) -> list[bool]:
    """The question mark settings to try. From Clone 0.97 on, the byte before the size gives it."""
    size = bytes([layout.cols, layout.rows]) + layout.mines.to_bytes(2)
    at = data.find(size, _MVF_HEADER) if sniff("mvf", data) else -1
    return [False, True] if at < 0 else [bool(data[at - 1])]


@cache
def _child() -> "subprocess.Popen[bytes]":
    """Starts the child process. It serves every file until a bad one kills it."""
    # The library leaves a log in its working folder when it aborts.
    pipe, folder = subprocess.PIPE, tempfile.mkdtemp()
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    process = subprocess.Popen(
        [sys.executable, "-P", child.__file__], stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, cwd=folder
    )
    atexit.register(_end, process)
    return process


def _end(process: "subprocess.Popen[bytes]") -> None:
    _child.cache_clear()
    process.kill()
    with suppress(OSError), process:
        pass


def _ask(kind: str, data: bytes) -> dict[str, Any]:
    with _one_at_a_time:
        process, answer = _child(), b""
        assert process.stdin and process.stdout
        try:
            with suppress(OSError):
                process.stdin.write(pickle.dumps((f"{kind.capitalize()}Video", data)))
                process.stdin.flush()
                answer = process.stdout.readline()
        finally:
            if not answer:
                _end(process)
    if not answer:
        raise BoardError(
            f"this {kind.upper()} replay cannot be read: it is cut off or damaged, of a version that is not "
            "supported, too large, or has a player's name that is not UTF-8"
        )
    return json.loads(answer)

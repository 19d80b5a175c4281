"""AVF, RMV, EVF and MVF, which `ms_toollib` reads for us in a child process."""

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
from functools import cache
from typing import Any

import numpy as np

from ...model.board import Layout
from ...model.display import HIDDEN
from ...model.errors import BoardError
from ..options import Entry, ReadOptions
from . import child, mouse

MOST_BYTES = 5_000_000
_SIGNATURES = {
    "avf": re.compile(rb"(?s).{5}[\x03-\x06].{2,4000}?\[[0-3]\|"),
    "rmv": re.compile(rb"\*rmv\0"),
    "mvf": re.compile(rb"\x11Minesweeper"),
    "evf": re.compile(rb"(?s)[\0-\x04].{10,60}?(\xe5\x85\x83|Meta)"),
}
# By EVF's numbers, which the library gives for every format.
_MODES_THAT_MOVE_MINES = range(7, 11)
_LAST_MODE_FOLLOWED = 10
_one_at_a_time = threading.Lock()


def sniff(kind: str, head: bytes) -> bool:
    return bool(_SIGNATURES[kind].match(head))


def read(kind: str, data: bytes, options: ReadOptions) -> Entry:
    game = _ask(kind, data)
    if game["mode"] > _LAST_MODE_FOLLOWED:
        raise BoardError("this game's mode chords or flags by itself, which we cannot follow")
    mines = np.array(game["mines"], np.uint8, ndmin=2)
    layout = Layout(len(mines), mines.shape[1], mines.tobytes())
    events = [mouse.Event(*event) for event in game["events"] if event[1] in mouse.EVENTS]
    replay = mouse.follow(layout, events, round(game["seconds"], 3))
    if not np.array_equal(replay.ending.board.to_array() < HIDDEN, game["opened"]):
        raise BoardError("this game opened cells in a way that we cannot follow from its clicks")
    note = "this game's mode moves mines during play; only their last places are known"
    return Entry(game=replay, notes=[note] * (game["mode"] in _MODES_THAT_MOVE_MINES))


@cache
def _child() -> "subprocess.Popen[bytes]":
    """One serves every file, until a bad one ends it."""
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

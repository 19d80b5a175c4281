"""A journal of finished chunks, so that a killed run can resume.

It is JSON lines: a header with the settings, then for each chunk a digest of its input and its result.
Lines are only appended, and one that a kill cut short is dropped.
"""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Iterator
from itertools import islice
from typing import Any

from ..model.errors import MinesweeperError
from ..model.files import write_file

FORMAT, VERSION = "msanalysis-checkpoint", 1
Path = str | os.PathLike[str]


def _digest(chunk: Any) -> str:
    parts = [item.fingerprint() for item in chunk] if isinstance(chunk, list) else chunk
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:16]


def read_settings(path: Path) -> dict[str, Any] | None:
    """The settings of the run that a file belongs to; None if there is no run in it yet."""
    if not os.path.exists(path) or (os.path.isfile(path) and not os.path.getsize(path)):
        return None
    with open(path, "rb") as stream:
        line = stream.readline(1 << 20)
    try:
        header = json.loads(line)
        known, newer, settings = (
            header["format"] == FORMAT,
            header["version"] > VERSION,
            dict(header["settings"]),
        )
    except (ValueError, TypeError, KeyError, RecursionError):
        known = False
    if not known:
        raise MinesweeperError(f"{path} is no checkpoint, and was left alone; give another file name")
    if newer:
        raise MinesweeperError(f"{path} is from a newer msanalysis; upgrade to resume it")
    return settings


def settings_of(task: Any) -> dict[str, Any]:
    """A task's fields as flat JSON values."""
    settings: dict[str, Any] = {}
    for name, value in vars(task).items():
        settings |= settings_of(value) if hasattr(value, "__dataclass_fields__") else {name: value}
    return json.loads(json.dumps(settings | {"task": type(task).__name__}))


class Journal:
    def __init__(self, path: Path, task: Any) -> None:
        wanted, found = settings_of(task), read_settings(path)
        if found is None:
            header = {"format": FORMAT, "version": VERSION, "settings": wanted}
            write_file(path, json.dumps(header) + "\n", overwrite=True)
        elif found != wanted:
            name = next(key for key in ("task", *wanted, *found) if found.get(key) != wanted.get(key))
            raise self._foreign(path, f"its {name} is {found.get(name)}, not {wanted.get(name)}")
        self.path = path
        self._stream = open(path, "r+b")  # noqa: SIM115
        self._lock()

    def _lock(self) -> None:
        if os.name == "posix":
            import fcntl

            try:
                fcntl.lockf(self._stream, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except (BlockingIOError, PermissionError):
                self._stream.close()
                raise MinesweeperError(f"{self.path} is in use by another run") from None

    @staticmethod
    def _foreign(path: Path, detail: str) -> MinesweeperError:
        return MinesweeperError(f"{path} is the checkpoint of a run with other settings: {detail}")

    def __enter__(self) -> Journal:
        return self

    def __exit__(self, *_: object) -> None:
        self._stream.close()

    def _entries(self) -> Iterator[dict[str, Any]]:
        self._stream.seek(0)
        end = len(self._stream.readline())
        for number, line in enumerate(self._stream, 2):
            if not line.endswith(b"\n"):
                break
            try:
                entry = json.loads(line)
                entry = {"input": entry["input"], "result": entry["result"]}
            except (ValueError, TypeError, KeyError):
                raise MinesweeperError(f"{self.path}, line {number}: this checkpoint is damaged") from None
            end += len(line)
            yield entry
        self._stream.seek(end)
        self._stream.truncate()

    def replay(self, chunks: Iterator[Any]) -> Iterator[tuple[Any, Any]]:
        """The results that are on file, taking their chunks off the front."""
        for entry in self._entries():
            found = list(islice(chunks, 1))
            if not found or _digest(found[0]) != entry["input"]:
                raise self._foreign(self.path, "its boards, or their number, differ")
            yield found[0], entry["result"]

    def append(self, chunk: Any, result: Any) -> None:
        self._stream.write(json.dumps({"input": _digest(chunk), "result": result}).encode() + b"\n")
        self._stream.flush()

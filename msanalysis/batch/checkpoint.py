"""A journal of finished chunks, so that a killed run can resume.

It is JSON lines: a header with the settings, then for each chunk a digest of its input and its result. Every
line has a checksum, which covers the header too. Lines are only appended, and one that a kill cut short is
dropped. Files of version 1 have no checksums, so `checkpoint_v1` checks their results instead.

A task may have:

- ``code``, a digest of each piece of the user's code that it runs, which must not change in mid-run;
- ``revised``, the release that last changed its results, so that older ones are worked out again;
- ``migrated(chunk, result)``, which brings such an older result up to date instead.
"""

from __future__ import annotations

import dataclasses
import hashlib
import json
import os
import shutil
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import count, islice
from pathlib import Path
from typing import Any, BinaryIO

from .. import __version__
from ..model.errors import MinesweeperError, MinesweeperWarning
from ..model.files import atomic, write_file
from ..model.variant import Variant
from .code import settings_of_variant
from .stored_values import from_stored, to_stored

FORMAT, VERSION = "msanalysis-checkpoint", 2
_FIRST_RELEASE = "1.0.0"
Name = str | os.PathLike[str]


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:16]


def _input_digest(chunk: Any) -> str:
    return _digest([item.fingerprint() for item in chunk] if isinstance(chunk, list) else chunk)


def _header_sum(header: dict[str, Any]) -> str:
    return _digest({key: value for key, value in header.items() if key != "sum"})


def _read_header(path: Name) -> dict[str, Any] | None:
    if not os.path.exists(path) or (os.path.isfile(path) and not os.path.getsize(path)):
        return None
    with open(path, "rb") as stream:
        line = stream.readline(1 << 20)
    try:
        header = json.loads(line)
        known = header["format"] == FORMAT and header["version"] >= 1 and isinstance(header["settings"], dict)
    except (ValueError, TypeError, KeyError, RecursionError):
        known = False
    if not known:
        raise MinesweeperError(f"{path} is not a checkpoint, and was left alone; give another file name")
    if header["version"] > VERSION:
        raise MinesweeperError(f"{path} is from a newer msanalysis; upgrade to resume it")
    has_checksum = header["version"] > 1 or "sum" in header
    if not line.endswith(b"\n") or (has_checksum and header.get("sum") != _header_sum(header)):
        raise MinesweeperError(
            f"{path}, line 1: this checkpoint is damaged or edited; give another file name"
        )
    return header


def read_seed(path: Name) -> int | None:
    """The seed of the run that a file belongs to, if there is one."""
    seed = (_read_header(path) or {"settings": {}})["settings"].get("seed")
    return seed if type(seed) is int else None


def settings_of(task: Any) -> dict[str, Any]:
    """Returns a task's fields as flat JSON values, except those declared with ``compare=False``."""
    fields = dataclasses.fields(task) if dataclasses.is_dataclass(task) else ()
    left_out = {field.name for field in fields if not field.compare}
    settings: dict[str, Any] = {}
    for name, value in vars(task).items():
        if isinstance(value, Variant):
            settings |= settings_of_variant(value)
        elif name not in left_out:
            settings |= settings_of(value) if dataclasses.is_dataclass(value) else {name: value}
    return json.loads(json.dumps(settings | {"task": type(task).__name__}))


def _other_settings_error(path: Name, detail: str) -> MinesweeperError:
    return MinesweeperError(f"{path} is the checkpoint of a run with other settings: {detail}")


def _check_belongs(path: Name, header: dict[str, Any], task: Any) -> None:
    """Refuses a file that another task began.

    A setting that an older file lacks counts as off, unless the file's work is to be done again anyway.
    """
    wanted, found = settings_of(task), header["settings"]
    if _must_be_redone(header, task):
        found = wanted | found
    for name in ("task", *wanted, *found):
        if found.get(name) != wanted.get(name) and (name in found or wanted[name] not in (None, False)):
            raise _other_settings_error(path, f"its {name} is {found.get(name)}, not {wanted.get(name)}")
    if _release_numbers(_release(header)) > _release_numbers(__version__):
        raise MinesweeperError(f"{path} is from a newer msanalysis; upgrade to resume it")
    ours = getattr(task, "code", {})
    for name, digest in header.get("code", {}).items():
        if ours.get(name) != digest:
            raise MinesweeperError(
                f"{path} is the checkpoint of other code: {name} has changed since; give another file name"
            )


def _release(header: dict[str, Any]) -> str:
    return str(header.get("msanalysis", _FIRST_RELEASE))


def _is_outdated(header: dict[str, Any], task: Any) -> bool:
    return _release_numbers(_release(header)) < _release_numbers(getattr(task, "revised", _FIRST_RELEASE))


def _must_be_redone(header: dict[str, Any], task: Any) -> bool:
    return _is_outdated(header, task) and not hasattr(task, "migrated")


def _begin(path: Name, task: Any) -> dict[str, Any]:
    header = {"format": FORMAT, "version": VERSION, "msanalysis": __version__, "settings": settings_of(task)}
    if code := getattr(task, "code", None):
        header["code"] = code
    write_file(path, json.dumps(header | {"sum": _header_sum(header)}) + "\n", overwrite=True)
    return header


def _keep_copy(path: Name, header: dict[str, Any], why: str) -> None:
    """Copies an older release's checkpoint aside, and warns that its work will be done again."""
    name = f"{path}.{'.'.join(map(str, _release_numbers(_release(header))))}"
    copy = next(free for k in count(1) if not os.path.lexists(free := name if k == 1 else f"{name}-{k}"))
    with atomic(copy) as stream, open(path, "rb") as original:
        shutil.copyfileobj(original, stream)
    message = f"{path} was begun by msanalysis {_release(header)}, and {why}, so that work is done again"
    warnings.warn(f"{message}; the old file is kept as {copy}", MinesweeperWarning, stacklevel=2)


def _release_numbers(release: str) -> list[int]:
    return [int(part) for part in release.split(".") if part.isdecimal()]


@contextmanager
def open_journal(path: Name, task: Any) -> Iterator[Journal]:
    from filelock import FileLock, Timeout

    target = Path(os.path.realpath(path))
    lock = target.with_name(f".{target.name}.lock")
    _read_header(path)
    with ExitStack() as stack:
        try:
            stack.enter_context(FileLock(lock, blocking=False))
        except Timeout:
            raise MinesweeperError(f"{path} is in use by another run") from None
        if os.name == "posix":  # elsewhere filelock removes it
            stack.callback(lock.unlink, missing_ok=True)
        header = _read_header(path) or _begin(path, task)
        _check_belongs(path, header, task)
        migrate = getattr(task, "migrated", None) if _is_outdated(header, task) else None
        if _must_be_redone(header, task):
            _keep_copy(path, header, "its results may not be this version's")
            header = _begin(path, task)
        yield Journal(path, header, stack.enter_context(open(path, "r+b")), migrate)


class Journal:
    def __init__(
        self, path: Name, header: dict[str, Any], stream: BinaryIO, migrate: Callable[[Any, Any], Any] | None
    ) -> None:
        self._path, self._header, self._stream, self._migrate = path, header, stream, migrate
        self.put_back: list[Any] = []  # a chunk that `replay` consumed, but which must be computed again

    def replay(self, chunks: Iterator[Any]) -> Iterator[tuple[Any, Any]]:
        """Yields each chunk that has a stored result, with that result, consuming it from ``chunks``."""
        end = len(self._stream.readline())
        for number, line in enumerate(self._stream, 2):
            if not line.endswith(b"\n"):
                break
            entry = self._entry(line, number)
            found = list(islice(chunks, 1))
            if not found or _input_digest(found[0]) != entry["input"]:
                if found and isinstance(found[0], list) and _release(self._header) != __version__:
                    why = f"from line {number} on, its boards are read differently now"
                    _keep_copy(self._path, self._header, why)
                    self.put_back = found
                    break
                raise _other_settings_error(
                    self._path, f"from line {number} on, its boards or their number differ"
                )
            if "sum" not in entry:
                from .checkpoint_v1 import adds_up

                if not adds_up(self._header["settings"], found[0], entry["result"]):
                    raise self._damage_error(number)
            end += len(line)
            result = from_stored(entry["result"])
            yield found[0], self._migrate(found[0], result) if self._migrate else result
        self._stream.seek(end)
        self._stream.truncate()

    def _entry(self, line: bytes, number: int) -> dict[str, Any]:
        try:
            entry = json.loads(line)
            checksum = self._sum(entry["input"], entry["result"])
        except (ValueError, TypeError, KeyError, RecursionError):
            raise self._damage_error(number) from None
        if entry.get("sum") != checksum and ("sum" in entry or self._header["version"] > 1):
            raise self._damage_error(number)
        return entry

    def _sum(self, digest: str, result: Any) -> str:
        return _digest([self._header["settings"], digest, result])

    def _damage_error(self, number: int) -> MinesweeperError:
        cause = "this checkpoint is damaged or edited; delete the lines from this one on to resume before it"
        return MinesweeperError(f"{self._path}, line {number}: {cause}")

    def append(self, chunk: Any, result: Any) -> None:
        digest, result = _input_digest(chunk), to_stored(result)
        line = json.dumps({"input": digest, "result": result, "sum": self._sum(digest, result)})
        self._stream.write(line.encode() + b"\n")
        self._stream.flush()

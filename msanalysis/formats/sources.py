"""Reading boards from files, folders, standard input and pasted text, telling formats apart by content."""

import io
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain, count, groupby, islice
from operator import itemgetter
from pathlib import Path
from typing import Any, TextIO

from ..model.errors import BoardError
from .applying import Part, Read, as_entry, finish
from .options import MAX_BYTES, Entry, NotABoardError, ReadOptions
from .passages import passages
from .registry import BY_NAME, BY_SUFFIX, FORMATS, WholeFile, line_format
from .typed.lines import Line, Piece

_HEAD = 1 << 18
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_WIDE = ("utf_16", "utf_32")
_STRAY_NAMES = ("readme", "license", "licence", "copying", "makefile")
_STRAY_SUFFIXES = (".md", ".rst", ".py", ".pyc", ".sh", ".html", ".toml", ".yml", ".yaml")
_SKIPPED = "skipped: not a board"


def read_sources(sources: Iterable[str | os.PathLike[str]], options: ReadOptions) -> Iterator[Entry]:
    """Yields an entry for every board, in order. It raises nothing: an error is an entry too."""
    for source in map(os.fsdecode, sources):
        if source == "-":
            yield from _guarded("<stdin>", read_stream("<stdin>", sys.stdin.buffer, options))
        elif os.path.isdir(source):
            yield from _read_folder(source, options)
        elif not os.path.exists(source) and (line_format(source, None) or "\n" in source):
            yield from read_text(source if len(source) <= 200 else source[:199] + "…", source, options)
        else:
            yield from _guarded(source, _read_file(source, options))


def _guarded(name: str, entries: Iterator[Entry]) -> Iterator[Entry]:
    try:
        yield from entries
    except FileNotFoundError:
        cause = "no such file or folder, and it is no game ID or URL; check the path"
        yield _failure(name, BoardError(cause))
    except (OSError, ValueError) as error:
        yield _failure(name, BoardError(f"cannot be read: {getattr(error, 'strerror', error)}"))


def _failure(name: str, error: BoardError) -> Entry:
    error.source = name
    return Entry(name, error=error)


def _read_file(path: str, options: ReadOptions) -> Iterator[Entry]:
    with open(path, "rb") as stream:
        yield from read_stream(path, stream, options)


def _read_folder(folder: str, options: ReadOptions) -> Iterator[Entry]:
    found = False
    faults: list[OSError] = []
    for root, folders, names in os.walk(folder, onerror=faults.append):
        for name in folders:
            if os.path.islink(link := os.path.join(root, name)):
                yield Entry(link, notes=["skipped: a link to a folder"])
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__")))
        for name in sorted(name for name in names if not name.startswith(".")):
            for entry in _read_unless_stray(os.path.join(root, name), options):
                found = found or bool(entry.board or entry.error)
                yield entry
    for fault in faults:
        yield _failure(str(fault.filename), BoardError(f"cannot be read: {fault.strerror}"))
    if not found and not faults:
        yield _failure(folder, BoardError("this folder holds no boards"))


def _read_unless_stray(path: str, options: ReadOptions) -> Iterator[Entry]:
    name, is_special = Path(path.lower()), os.path.exists(path) and not os.path.isfile(path)
    is_stray = True
    if not (name.stem in _STRAY_NAMES or name.suffix in _STRAY_SUFFIXES or is_special):
        for entry in _guarded(path, _read_file(path, options)):
            is_stray = is_stray and isinstance(entry.error, NotABoardError)
            if not is_stray:
                yield entry
    if is_stray:
        yield Entry(path, notes=[_SKIPPED])


class _Rewound(io.RawIOBase):
    """A stream with its first bytes put back, since a pipe cannot seek."""

    def __init__(self, head: bytes, rest: Any) -> None:
        self.head, self.rest = io.BytesIO(head), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        return self.head.readinto(buffer) or self.rest.readinto(buffer)


def read_stream(name: str, stream: Any, options: ReadOptions) -> Iterator[Entry]:
    head = stream.read(_HEAD)
    encoding = encoding_of(head if len(head) < _HEAD else head.rpartition(b"\n")[0] or head)
    if not head.strip():
        yield _failure(name, BoardError("the file is empty"))
    elif whole := _file_format(name, head, options.format, is_text=encoding is not None):
        yield from _read_whole(name, head + stream.read(whole.most_bytes), whole, options)
    elif encoding in _WIDE and (whole := _file_format(name, _as_utf8(head, encoding), options.format, True)):
        data = _as_utf8(head + stream.read(4 * whole.most_bytes), encoding)
        yield from _read_whole(name, data, whole, options)
    elif encoding is None:
        yield _failure(name, NotABoardError("this is a binary file, not a board; save the board as UTF-8"))
    else:
        text = io.TextIOWrapper(io.BufferedReader(_Rewound(head, stream)), encoding, "replace")
        yield from _read_lines(name, text, options)


def _as_utf8(data: bytes, encoding: str) -> bytes:
    return data.decode(encoding, "replace").encode()


def encoding_of(data: bytes) -> str | None:
    """Returns the encoding of some bytes, or None if they are not text."""
    from charset_normalizer import from_bytes

    found = from_bytes(data, threshold=1.0, cp_isolation=_ENCODINGS, preemptive_behaviour=False).best()
    return None if found is None or "\0" in str(found).rstrip("\0") else found.encoding


def _file_format(name: str, head: bytes, forced: str | None, is_text: bool) -> WholeFile | None:
    """Finds a format by content. Unknown binary data goes by --format or the suffix, for a clear error."""
    candidates = [format.file for format in FORMATS if format.file and forced in (None, format.name)]
    found = next((whole for whole in candidates if whole.sniff(head)), None)
    named = BY_NAME[forced] if forced else BY_SUFFIX.get(Path(name).suffix.lower())
    return found or (named.file if named and not is_text else None)


def _read_whole(name: str, data: bytes, whole: WholeFile, options: ReadOptions) -> Iterator[Entry]:
    try:
        if len(data) > whole.most_bytes:
            raise BoardError(f"the file is past the limit of {whole.most_bytes // 10**6} MB")
        read = whole.read(data, options)
        if isinstance(read, list):
            yield from _named(name, _entries(name, read, options))
        else:
            yield replace(finish(read, options), source=name)
    except BoardError as error:
        yield _failure(name, error)


def read_text(name: str, content: str, options: ReadOptions) -> Iterator[Entry]:
    if whole := _file_format(name, data := content.encode(errors="replace"), options.format, is_text=True):
        return _read_whole(name, data, whole, options)
    return _read_lines(name, io.StringIO(content, newline=None), options)


def _lines(stream: TextIO) -> Iterator[Line]:
    """Yields the lines. One that is too long for a board comes in pieces, since it may be a list of many."""
    number = 1
    for text in iter(lambda: stream.readline(MAX_BYTES + 1), ""):
        if len(text) > MAX_BYTES and not text.endswith("\n"):
            yield Piece(number, text.removeprefix("\ufeff"))
        else:
            yield Line(number, text.removeprefix("\ufeff").rstrip("\r\n\0\x1a"))
            number += 1


def _read_lines(name: str, stream: TextIO, options: ReadOptions) -> Iterator[Entry]:
    return _named(name, _entries(name, passages(_lines(stream), options), options))


def _named(name: str, entries: Iterator[tuple[int, Entry]]) -> Iterator[Entry]:
    """Sets each entry's source: ``name`` for a file's only board, and ``name:line`` for one of several.

    The second board to begin on a line is ``name:line#2``. A level of a pack also has its own name.
    """
    first = list(islice(entries, 2))
    if not first:
        yield _failure(name, NotABoardError("no board found; expected a grid, a game ID or a URL"))
    numbers = count(1)
    for line, on_line in groupby(chain(first, entries), itemgetter(0)):
        for place, (_, entry) in enumerate(on_line, 1):
            entry.source, number = f"{name}:{line}" if len(first) > 1 else name, next(numbers)
            if place > 1:
                entry.source += f"#{place}"
                if entry.error:
                    entry.error.source = entry.source
            if entry.name is not None and (len(first) > 1 or entry.pack):
                label = f" ({entry.name or f'level {number}'})"
                entry.source, entry.file = entry.source + label, name
                if entry.error:
                    entry.error.source = name + label
            yield entry


def _entries(name: str, parts: Iterable[Part], options: ReadOptions) -> Iterator[tuple[int, Entry]]:
    try:
        for line, read in parts:
            yield line, _entry(name, line, read, options)
    except BoardError as error:
        yield error.line or 1, _failure(name, error)


def _entry(name: str, line: int, read: Callable[[], Read], options: ReadOptions) -> Entry:
    entry = Entry()
    try:
        entry = as_entry(read())
        if not entry.error:
            return finish(entry, options)
    except BoardError as error:
        entry = Entry(error=error, name=entry.name, pack=entry.pack)
    assert entry.error is not None
    entry.error.source, entry.error.line = name, entry.error.line or line
    return entry

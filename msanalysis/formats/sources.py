"""Reading boards from files, folders, standard input and pasted text, telling formats apart by content."""

import codecs
import io
import os
import sys
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

from ..model.board import Board, Layout
from ..model.errors import BoardError
from . import jsonboard, mbf, puzzlink, tatham, text
from .options import MAX_BYTES, Entry, NotABoardError, ReadOptions
from .typed.sheets import Block, blocks

_HEAD = 4096
_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_STRAY_NAMES = ("readme", "license", "licence", "copying", "makefile")
_STRAY_SUFFIXES = (".md", ".rst", ".py", ".pyc", ".sh", ".svg", ".html", ".toml", ".yml", ".yaml")
_BOARD_SUFFIXES = (".mine", ".mbf")


def read_sources(sources: Iterable[str | os.PathLike[str]], options: ReadOptions) -> Iterator[Entry]:
    """Every board in order, as a stream. A fault is an entry too: this raises nothing."""
    for source in map(os.fsdecode, sources):
        if source == "-":
            yield from _guarded("<stdin>", read_stream("<stdin>", sys.stdin.buffer, options))
        elif os.path.isdir(source):
            yield from _read_folder(source, options)
        elif not os.path.exists(source) and (
            tatham.sniff(source) or puzzlink.sniff(source) or "\n" in source
        ):
            yield from read_text(source if len(source) <= 200 else source[:199] + "…", source, options)
        else:
            yield from _guarded(source, _read_file(source, options))


def _guarded(name: str, entries: Iterator[Entry]) -> Iterator[Entry]:
    try:
        yield from entries
    except FileNotFoundError:
        yield _failure(
            name, BoardError("no such file or folder, and it is no game ID or URL; check the path")
        )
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
            path, stem, suffix = os.path.join(root, name), Path(name).stem.lower(), Path(name).suffix.lower()
            special = os.path.exists(path) and not os.path.isfile(path)
            if stem in _STRAY_NAMES or suffix in _STRAY_SUFFIXES or special:
                yield Entry(path, notes=["skipped: not a board"])
                continue
            stray = suffix not in _BOARD_SUFFIXES
            for entry in _guarded(path, _read_file(path, options)):
                stray = stray and isinstance(entry.error, NotABoardError)
                if not stray:
                    found = True
                    yield entry
            if stray:
                yield Entry(path, notes=["skipped: not a board"])
    for fault in faults:
        yield _failure(str(fault.filename), BoardError(f"cannot be read: {fault.strerror}"))
    if not found and not faults:
        yield _failure(folder, BoardError("this folder holds no boards"))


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
    encoding = _encoding(head)
    if not head.strip():
        head += stream.read(_HEAD)
    if not head.strip():
        yield _failure(name, BoardError("the file is empty"))
    elif options.format in (None, "mbf") and _is_mbf(head, encoding, name, options):
        try:
            notes: list[str] = []
            yield Entry(name, options.apply(mbf.read(head + stream.read(140_000)), notes), notes=notes)
        except BoardError as error:
            yield _failure(name, error)
    elif encoding is None:
        yield _failure(
            name, NotABoardError("this is a binary file and no board; save the board as text or CSV")
        )
    else:
        errors = "surrogateescape" if encoding == "utf-8-sig" else "replace"
        yield from _read_lines(
            name, io.TextIOWrapper(io.BufferedReader(_Rewound(head, stream)), encoding, errors), options
        )


def _is_mbf(head: bytes, encoding: str | None, name: str, options: ReadOptions) -> bool:
    if encoding is None:
        return mbf.sniff(head) or options.format == "mbf" or name.lower().endswith(".mbf")
    return (
        encoding != "utf-8-sig"
        and mbf.sniff(head)
        and len(head) == min(_HEAD, 4 + 2 * int.from_bytes(head[2:4]))
    )


def _encoding(head: bytes) -> str | None:
    """None for bytes that are no text."""
    for mark, encoding in _BOMS:
        if head.startswith(mark):
            return encoding
    for zeros, encoding in ((head[1::2], "utf-16-le"), (head[::2], "utf-16-be")):
        if len(head) > 3 and zeros.count(0) > 0.7 * len(zeros) and b"\0\0" not in head:
            return encoding
    return None if any(byte < 9 for byte in head.rstrip(b"\0")[:_HEAD]) or b"\0" in head[:4] else "utf-8-sig"


def read_text(name: str, content: str, options: ReadOptions) -> Iterator[Entry]:
    return _read_lines(name, io.StringIO(content, newline=None), options)


def _lines(stream: Any) -> Iterator[str]:
    for number, line in enumerate(iter(lambda: stream.readline(MAX_BYTES + 1), ""), 1):
        if len(line) > MAX_BYTES:
            raise BoardError(f"this line is past the limit of {MAX_BYTES // 10**6} MB a board", number)
        if not line.isascii():
            # Bytes that are not UTF-8 are most likely from Windows.
            try:
                line.encode()
            except UnicodeEncodeError:
                line = bytes(ord(c) & 255 for c in line).decode("cp1252", "replace")
        yield line.removeprefix("\ufeff").rstrip("\0")


def _read_lines(name: str, stream: Any, options: ReadOptions) -> Iterator[Entry]:
    """A file's only board has the file's name as its source; one of several has ``name:line``."""
    entries = _entries(name, stream, options)
    first = list(islice(entries, 2))
    if not first:
        yield _failure(name, NotABoardError("no board found; expected a grid, a game ID or a puzz.link URL"))
    for line, entry in chain(first, entries):
        if len(first) > 1:
            entry.source = f"{name}:{line}"
        yield entry


def _entries(name: str, stream: Any, options: ReadOptions) -> Iterator[tuple[int, Entry]]:
    try:
        for block in blocks(_lines(stream), options.format):
            try:
                for board in _boards(block, options):
                    yield block.line, Entry(name, options.apply(board, block.notes), notes=block.notes)
            except BoardError as error:
                offset = block.line - 1 if block.kind == "json" and not block.error else 0
                error.line = error.line + offset if error.line else block.line
                yield block.line, _failure(name, error)
    except BoardError as error:
        yield error.line or 1, _failure(name, error)


def _boards(block: Block, options: ReadOptions) -> Iterator[Board | Layout]:
    if block.error:
        raise block.error
    content = "\n".join(row.text for row in block.rows)
    if block.kind == "grid":
        spoilers = content.count("||") > 1 and "|" not in content.replace("||", "")
        yield (text.read_spoilers if spoilers else text.read)(block, options)
    elif block.kind == "json":
        data = jsonboard.loads(content)
        yield from map(jsonboard.from_dict, data if isinstance(data, list) else [data])
    elif block.kind == "mbf":
        yield mbf.read_hex(content)
    else:
        yield tatham.read(content) if block.kind == "tatham" else puzzlink.read(content)

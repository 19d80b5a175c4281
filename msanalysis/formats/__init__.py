"""Boards as people have them. Every reader gives a board or a BoardError, whatever the bytes."""

import io
import os
from collections.abc import Iterator
from itertools import islice
from typing import Any

from ..model.board import Board, Layout
from ..model.errors import BoardError
from ..model.files import write_file
from .options import Entry, ReadOptions
from .sources import read_sources, read_stream, read_text
from .writing import write

Path = str | os.PathLike[str]


def parse(text: str | bytes, **options: Any) -> Board | Layout:
    """The one board in some text or bytes, in any format.

    The options are ``format``, ``hidden``, ``mines``, ``start``, ``clues``, ``cascade`` and ``trust_flags``.
    """
    if isinstance(text, bytes):
        return _only(_boards(read_stream("", io.BytesIO(text), ReadOptions(**options))))
    return _only(_boards(read_text("", text, ReadOptions(**options))))


def load(path: Path, **options: Any) -> Board | Layout:
    """The one board in a file. The options are those of `parse`."""
    return _only(load_all(path, **options))


def load_all(path: Path, **options: Any) -> Iterator[Board | Layout]:
    """Every board in a file or folder, as a stream. It stops with BoardError at the first bad one."""
    return _boards(read_sources([path], ReadOptions(**options)))


def dumps(board: Board | Layout, format: str = "text") -> str:
    """A board as text; MBF comes as hex. Only ``json`` holds everything, and ``text`` all but a history."""
    data = write(board, format)[0]
    return data.hex(" ") + "\n" if format == "mbf" else data.decode()


def save(board: Board | Layout, path: Path, format: str = "text", *, overwrite: bool = False) -> None:
    write_file(path, write(board, format)[0], overwrite)


def _boards(entries: Iterator[Entry]) -> Iterator[Board | Layout]:
    for entry in entries:
        if entry.error:
            raise entry.error
        if entry.board:
            yield entry.board


def _only(boards: Iterator[Board | Layout]) -> Board | Layout:
    found = list(islice(boards, 2))
    if len(found) != 1:
        raise BoardError("expected one board, and there are several; load_all reads them all")
    return found[0]

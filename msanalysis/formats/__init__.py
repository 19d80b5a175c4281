"""Reading and writing boards. Whatever the input, a reader returns a board or raises BoardError."""

import inspect
import io
import os
import warnings
from collections.abc import Iterator
from itertools import islice
from typing import Any

from ..model.board import Board, Layout
from ..model.errors import BoardError, MinesweeperWarning
from ..model.files import write_file
from ..model.level import AnyBoard
from .options import Entry, ReadOptions
from .sources import read_sources, read_stream, read_text
from .writing import format_for, write

Path = str | os.PathLike[str]


def parse(text: str | bytes, **options: Any) -> AnyBoard:
    """Reads the one board in some text or bytes, in any format.

    The options are ``format``, ``hidden``, ``mines``, ``start``, ``variant``, ``clues``, ``cascade``,
    ``trust_flags``, ``kind``, ``mine_symbol``, ``count_from``, ``pairs``, ``move``, ``size`` and ``crop``.
    If the text could be read in two ways, the BoardError names the option that chooses between them.
    """
    if isinstance(text, bytes):
        return _only(_boards(read_stream("", io.BytesIO(text), ReadOptions(**options))))
    return _only(_boards(read_text("", text, ReadOptions(**options))))


def load(path: Path, **options: Any) -> AnyBoard:
    """Reads the one board in a file. The options are those of `parse`."""
    return _only(load_all(path, **options))


def load_all(path: Path, **options: Any) -> Iterator[AnyBoard]:
    """Yields every board in a file or folder, reading as it goes. Raises BoardError at the first bad one."""
    return _boards(read_sources([path], ReadOptions(**options)))


def dumps(board: AnyBoard, format: str = "text") -> str:
    """A board as text, with MBF in hex. ``json`` loses nothing, and ``text`` only a ranked history."""
    data = _written(board, format)
    return data.hex(" ") + "\n" if format == "mbf" else data.decode()


def save(board: AnyBoard, path: Path, format: str | None = None, *, overwrite: bool = False) -> None:
    """Writes a board to a file. The default format is the one that its suffix stands for, or else text."""
    write_file(path, _written(board, format or format_for(None, path)), overwrite)


def _written(board: AnyBoard, format: str) -> bytes:
    data, notes = write(board, format)
    _warn(notes)
    return data


def _warn(notes: list[str]) -> None:
    """Issues each note as a warning that points at the first caller outside this module."""
    frame, level = inspect.currentframe(), 1
    while frame is not None and frame.f_globals is globals():
        frame, level = frame.f_back, level + 1
    for note in notes:
        warnings.warn(note, MinesweeperWarning, stacklevel=level)


def _boards(entries: Iterator[Entry]) -> Iterator[AnyBoard]:
    for entry in entries:
        _warn([f"{entry.source}: {note}" if entry.source else note for note in entry.notes])
        if entry.error:
            raise entry.error
        if entry.board:
            yield entry.board


def _only(boards: Iterator[AnyBoard]) -> AnyBoard:
    found = list(islice(boards, 2))
    if len(found) != 1:
        raise BoardError("expected one board, and there are several; load_all reads them all")
    return found[0]

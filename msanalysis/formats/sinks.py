"""Where written boards go, one after another: a stream, a file, or a folder with a file each."""

import os
import tempfile
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import BinaryIO, Protocol

from ..model.errors import MinesweeperError
from ..model.files import atomic, is_device, refuse_existing
from ..model.folders import RunFolder
from .options import Pack
from .packs import framed, unframed
from .registry import BY_NAME, SUFFIXES


class Sink(Protocol):
    def wrap_in(self, pack: Pack) -> bool:
        """Asks for the boards to be written inside this pack. Returns whether they will be."""

    def put(self, data: bytes) -> None:
        """Add one written board."""

    def close(self, is_whole: bool) -> bool:
        """Finishes writing. Returns False if the run was not whole, and so earlier files were kept."""


class StreamSink:
    """Writes boards to a stream. With ``as_text``, MBF is a line of hex, since it has no separator."""

    def __init__(self, stream: BinaryIO, format: str, as_text: bool) -> None:
        self._stream, self._format, self._as_text = stream, format, as_text
        self._previous = b""

    def wrap_in(self, pack: Pack) -> bool:
        return False

    def put(self, data: bytes) -> None:
        if self._previous and not BY_NAME[self._format].is_read:
            raise MinesweeperError(f"a {self._format} file holds one board; give --out a folder")
        if self._format == "mbf" and self._as_text:
            data = data.hex(" ").encode() + b"\n"
        self._stream.write(self._separator() + data)
        self._previous = data

    def _separator(self) -> bytes:
        if not self._previous or self._format not in ("text", "mine", "discord"):
            return b""
        # After a grid three wide, --- might be taken for a row. The next header separates them anyway.
        return b"---\n" if self._format == "text" and len(self._previous.split()[-1]) != 3 else b"\n"

    def close(self, is_whole: bool) -> bool:
        return True


class FileSink:
    """Writes boards to one file, by way of a temporary file, so that a killed run leaves nothing behind.

    With no boards, no file is written. A run that is ``resumed`` may extend the file that it began.
    """

    def __init__(
        self, stack: ExitStack, path: Path, format: str, as_text: bool, overwrite: bool, resumed: bool
    ) -> None:
        refuse_existing(path, overwrite or resumed)
        self._path, self._overwrite, self._count = path, overwrite, 0
        self._is_list = format == "json" and path.suffix.lower() == ".json"
        self._pack: Pack | None = None
        nearest = next(folder for folder in path.resolve().parents if folder.is_dir())
        try:
            self._spool = stack.enter_context(tempfile.TemporaryFile(dir=nearest))  # noqa: SIM115
        except OSError as error:
            error.filename = str(path)
            raise
        self._boards = StreamSink(self._spool, format, as_text)

    def wrap_in(self, pack: Pack) -> bool:
        if self._is_list and (self._pack is None or self._pack.fields is None):
            self._pack = pack
        return self._pack == pack

    def put(self, data: bytes) -> None:
        self._boards.put(data)
        self._count += 1

    def close(self, is_whole: bool) -> bool:
        loses_nothing = not self._path.exists() or self._extends_the_file()
        if not loses_nothing and not is_whole:
            return False
        if self._count:
            self._spool.seek(0)
            pack = self._pack or (Pack() if self._is_list and self._count > 1 else None)
            with atomic(self._path, self._overwrite or loses_nothing) as stream:
                stream.writelines(framed(self._spool, pack) if pack else self._spool)
        return True

    def _extends_the_file(self) -> bool:
        self._spool.seek(0)
        with open(self._path, "rb") as old:
            lines = unframed(old, self._pack or Pack()) if self._is_list else old
            return all(line == self._spool.readline() for line in lines)


class FolderSink:
    def __init__(
        self, stack: ExitStack, path: Path, format: str, overwrite: bool, sources: Iterable[str]
    ) -> None:
        endings = "|".join(suffix[1:] for suffix in SUFFIXES.values())
        pattern = rf"board-\d{{4,}}\.({endings})"
        self._folder = stack.enter_context(RunFolder(path, pattern, overwrite, sources=sources))
        self._suffix, self._count = SUFFIXES[format], 0

    def wrap_in(self, pack: Pack) -> bool:
        return False

    def put(self, data: bytes) -> None:
        self._count += 1
        self._folder.write(f"board-{self._count:04}{self._suffix}", data)

    def close(self, is_whole: bool) -> bool:
        if self._folder.is_replacing and not (is_whole and self._count):
            return False
        self._folder.finish()
        return True


def is_folder(target: str) -> bool:
    if os.path.exists(target):
        return os.path.isdir(target)
    return target.endswith(("/", os.sep)) or not Path(target).suffix


def open_sink(
    stack: ExitStack,
    target: str,
    format: str,
    *,
    several: bool,
    overwrite: bool,
    resumed: bool,
    sources: Iterable[str],
) -> Sink:
    """Opens the sink for a folder, a device or a file. The ``stack`` cleans up after it."""
    if is_folder(target):
        return FolderSink(stack, Path(target), format, overwrite, sources)
    if is_device(target):
        return StreamSink(stack.enter_context(atomic(target)), format, several)
    return FileSink(stack, Path(target), format, several, overwrite, resumed)

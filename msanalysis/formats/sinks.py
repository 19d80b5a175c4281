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
from .options import BARE_LIST, Entry, Pack
from .packs import framed, unframed
from .registry import BY_NAME, SUFFIXES


class Sink(Protocol):
    def put(self, data: bytes) -> None:
        """Add one written board."""

    def close(self, is_whole: bool) -> bool:
        """Finishes writing. Returns False if the run was not whole, and so earlier files were kept."""


class StreamSink:
    """Writes boards to a stream. With ``as_text``, MBF is a line of hex, since it has no separator."""

    def __init__(self, stream: BinaryIO, format: str, as_text: bool) -> None:
        self._stream, self._format, self._as_text = stream, format, as_text
        self._previous = b""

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
        self.holds_a_pack = format == "json" and path.suffix.lower() == ".json"
        #: What to write around the boards of a ``.json`` file. With None, only several make a list.
        self.pack: Pack | None = None
        nearest = next(folder for folder in path.resolve().parents if folder.is_dir())
        try:
            self._spool = stack.enter_context(tempfile.TemporaryFile(dir=nearest))  # noqa: SIM115
        except OSError as error:
            error.filename = str(path)
            raise
        self._boards = StreamSink(self._spool, format, as_text)

    def put(self, data: bytes) -> None:
        self._boards.put(data)
        self._count += 1

    def close(self, is_whole: bool) -> bool:
        loses_nothing = not self._path.exists() or self._extends_the_file()
        if not loses_nothing and not is_whole:
            return False
        if self._count:
            self._spool.seek(0)
            pack = self.pack or (BARE_LIST if self.holds_a_pack and self._count > 1 else None)
            with atomic(self._path, self._overwrite or loses_nothing) as stream:
                stream.writelines(framed(self._spool, pack) if pack else self._spool)
        return True

    def _extends_the_file(self) -> bool:
        self._spool.seek(0)
        with open(self._path, "rb") as old:
            lines = unframed(old, self.pack or BARE_LIST) if self.holds_a_pack else old
            return all(line == self._spool.readline() for line in lines)


class FolderSink:
    def __init__(
        self, stack: ExitStack, path: Path, format: str, overwrite: bool, sources: Iterable[str]
    ) -> None:
        endings = "|".join(suffix[1:] for suffix in SUFFIXES.values())
        pattern = rf"board-\d{{4,}}\.({endings})"
        self._folder = stack.enter_context(RunFolder(path, pattern, overwrite, sources=sources))
        self._suffix, self._count = SUFFIXES[format], 0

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


class PackKeeper:
    """Follows the packs that boards come from, so that a ``.json`` file of just one keeps its fields."""

    def __init__(self) -> None:
        self._packs: list[tuple[Pack | None, str | None]] = []

    def add(self, entry: Entry) -> None:
        if all(entry.pack != pack for pack, _ in self._packs):
            self._packs.append((entry.pack, entry.file))

    def hand_to(self, sink: Sink) -> list[tuple[str, str]]:
        """Tells the sink what to write around its boards. Returns a note and a file for each pack lost."""
        if isinstance(sink, FileSink) and sink.holds_a_pack and len(self._packs) == 1:
            sink.pack = self._packs[0][0]
            return []
        lost = [
            (", ".join(map(repr, pack.fields))[:80], file)
            for pack, file in self._packs
            if pack and pack.fields
        ]
        why = "only a .json file of that one pack holds them"
        return [(f"left out the pack's own {names}; {why}", file or "") for names, file in lost]

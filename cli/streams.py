"""Boards in and boards out."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from msanalysis import MinesweeperError, Runner
from msanalysis.formats.options import Entry, ReadOptions
from msanalysis.formats.registry import BY_NAME, SUFFIXES
from msanalysis.formats.sources import read_sources
from msanalysis.formats.writing import in_stream
from msanalysis.model.files import atomic, refuse_existing, staged, write_file
from msanalysis.tasks.results import Result, chunks

from .output import Output

Task = Callable[[list[Entry]], list[Result | None]]


def answers(
    out: Output, task: Task, boards: list[str], options: ReadOptions, runner: Runner, per_chunk: int = 500
) -> Iterator[tuple[Entry, Result]]:
    """Each board's answer, in order. Notes and errors are passed on here."""
    with closing(runner.run(task, chunks(read_sources(boards, options), per_chunk))) as done:
        for entries, results in done:
            for entry, result in zip(entries, results, strict=True):
                if answer := out.accept(entry, result):
                    yield entry, answer
            out.progress(len(entries))


def _holds(path: Path, data: bytes) -> bool:
    return path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data


def keep(path: Path, data: bytes, force: bool) -> None:
    """Write a file, unless it already holds just this, as it will when a run is resumed."""
    if not _holds(path, data):
        write_file(path, data, force)


class _Incomplete(Exception):
    """Ends the writing of files that were to replace others."""


@contextmanager
def board_sink(
    out: Output, target: str | None, format: str, force: bool, several: bool
) -> Iterator[Callable[[bytes], None]]:
    """Where written boards go: stdout, one file, or a folder with a file each. With no boards, no file.

    A file that exists is replaced only at the end, and only if no board failed.
    """
    count, previous, folder = 0, b"", target is not None and _is_folder(target)
    if replacing := target is not None and os.path.isfile(target):
        refuse_existing(target or "", force)
    with suppress(_Incomplete), ExitStack() as stack:
        stream: BinaryIO | None = sys.stdout.buffer if target is None else None

        def put(data: bytes) -> None:
            nonlocal count, previous, replacing, stream
            count += 1
            if folder:
                path = Path(target or "", f"board-{count:04}{SUFFIXES[format]}")
                if not path.exists():
                    write_file(path, data)
                elif not _holds(path, data):
                    replacing = True
                    stack.enter_context(staged(path, force)).write_bytes(data)
                return
            if count > 1 and not BY_NAME[format].is_read:
                raise MinesweeperError(f"a {format} file holds one board; give --out a folder")
            stream = stream or stack.enter_context(atomic(target or "", force))
            out.make_room()
            stream.write(in_stream(data, format, previous, as_text=several or stream.isatty()))
            previous = data

        yield put
        if replacing and out.status:
            out.note(f"not every board could be written, so what was in {target} is left as it was")
            raise _Incomplete


def file_name(target: str | None) -> str | None:
    return None if target is None or _is_folder(target) else target


def _is_folder(target: str) -> bool:
    if os.path.exists(target):
        return os.path.isdir(target)
    return target.endswith(("/", os.sep)) or not Path(target).suffix

"""Reading boards for a command, and writing the boards and files that it makes."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from itertools import islice
from pathlib import Path

from msanalysis import MinesweeperError, Runner
from msanalysis.formats.options import Entry, ReadOptions
from msanalysis.formats.sinks import PackKeeper, Sink, StreamSink, is_folder, open_sink
from msanalysis.formats.sources import read_sources
from msanalysis.model.files import write_file
from msanalysis.model.folders import RunFolder
from msanalysis.model.words import counted
from msanalysis.tasks.results import Result, chunks

from .options import nth_picture
from .output import Output

Task = Callable[[list[Entry]], list[Result | None]]
Put = Callable[[bytes, Entry | None], None]


def answers(
    out: Output, task: Task, boards: list[str], options: ReadOptions, runner: Runner, per_chunk: int = 500
) -> Iterator[tuple[Entry, Result]]:
    """Runs a task on every board, and yields the answers in order. Notes and errors are reported here."""
    return answers_for(out, task, read_sources(boards, options), runner, per_chunk)


def answers_for(
    out: Output, task: Task, read: Iterable[Entry], runner: Runner, per_chunk: int
) -> Iterator[tuple[Entry, Result]]:
    with closing(runner.run(task, chunks(read, per_chunk))) as done:
        for entries, results in done:
            for entry, result in zip(entries, results, strict=True):
                if answer := out.accept(entry, result):
                    yield entry, answer
            out.progress(len(entries))


def show_answers(out: Output, found: Iterable[tuple[Entry, Result]], image: Path | None, force: bool) -> None:
    """Prints each answer's text or record, and writes its picture if there is an ``image`` to name."""
    for number, (_, result) in enumerate(found, 1):
        if out.for_people:
            if number > 1:
                out.show()
            out.show(result["extra"]["text"])
        else:
            out.record(result["record"])
        if image:
            write_file(nth_picture(image, number), result["extra"]["image"], force)


@contextmanager
def board_sink(
    out: Output,
    target: str | None,
    format: str,
    force: bool,
    several: bool,
    *,
    resumed: bool = False,
    sources: Sequence[str] = (),
) -> Iterator[Put]:
    """Gives a function that writes one board, given any entry it came from, to ``target`` or stdout."""
    with ExitStack() as stack:
        sink: Sink = StreamSink(sys.stdout.buffer, format, several or sys.stdout.isatty())
        if target is not None:
            sink = open_sink(
                stack, target, format, several=several, overwrite=force, resumed=resumed, sources=sources
            )

        packs = PackKeeper()

        def put(data: bytes, entry: Entry | None) -> None:
            if entry:
                packs.add(entry)
            out.make_room()
            sink.put(data)

        yield put
        for note, file in packs.hand_to(sink):
            out.note(note, file)
        if not sink.close(is_whole=not out.status):
            _note_left_unchanged(out, target)
        elif target and out.errors and os.path.exists(target):
            out.note(f"{target} lacks the {counted(out.errors, 'board')} that failed")


def nth_entry(board: str, number: int, options: ReadOptions) -> Entry:
    """The board that --level names, counting from 1."""
    entries = list(islice(read_sources([board], options), number))
    if len(entries) < number:
        raise entries[-1].error or MinesweeperError(
            f"{board}: there is no level {number}; it has {len(entries)}"
        )
    return entries[-1]


@contextmanager
def run_folder(
    out: Output, path: Path | None, pattern: str, force: bool, sources: Sequence[str] = ()
) -> Iterator[RunFolder | None]:
    """Gives the folder in which a run saves its files, or None if there is no ``path``."""
    if path is None:
        yield None
        return
    with RunFolder(path, pattern, force, sources=sources) as folder:
        yield folder
        if folder.is_replacing and out.is_cut_short:
            _note_left_unchanged(out, path)
        else:
            folder.finish()


def _note_left_unchanged(out: Output, target: str | Path | None) -> None:
    out.note(f"not every board could be written, so what was in {target} is left as it was")


def file_name(target: str | None) -> str | None:
    return None if target is None or is_folder(target) else target

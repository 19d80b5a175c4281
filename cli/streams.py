"""Reading boards for a command, and writing the boards and files that it makes."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from msanalysis import Runner
from msanalysis.formats.options import Entry, Pack, ReadOptions
from msanalysis.formats.sinks import Sink, StreamSink, is_folder, open_sink
from msanalysis.formats.sources import read_sources
from msanalysis.model.folders import RunFolder
from msanalysis.tasks.results import Result, chunks

from .output import Output

Task = Callable[[list[Entry]], list[Result | None]]
Put = Callable[[bytes, Pack | None], None]


def answers(
    out: Output, task: Task, boards: list[str], options: ReadOptions, runner: Runner, per_chunk: int = 500
) -> Iterator[tuple[Entry, Result]]:
    """Runs a task on every board, and yields the answers in order. Notes and errors are reported here."""
    with closing(runner.run(task, chunks(read_sources(boards, options), per_chunk))) as done:
        for entries, results in done:
            for entry, result in zip(entries, results, strict=True):
                if answer := out.accept(entry, result):
                    yield entry, answer
            out.progress(len(entries))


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
    """Gives a function that writes one board, perhaps of a pack, to ``target`` or else to stdout."""
    with ExitStack() as stack:
        sink: Sink = StreamSink(sys.stdout.buffer, format, several or sys.stdout.isatty())
        if target is not None:
            sink = open_sink(
                stack, target, format, several=several, overwrite=force, resumed=resumed, sources=sources
            )

        last_pack: Pack | None = None

        def put(data: bytes, pack: Pack | None) -> None:
            nonlocal last_pack
            if pack and pack is not last_pack and not sink.wrap_in(pack) and pack.fields:
                names = ", ".join(repr(name)[:30] for name in list(pack.fields)[:5])
                out.note(f"left out the pack's own {names}; only a .json file of that one pack holds them")
            last_pack = pack
            out.make_room()
            sink.put(data)

        yield put
        if not sink.close(is_whole=not out.status):
            _note_left_unchanged(out, target)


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

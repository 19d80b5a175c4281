"""Results go to stdout, in one of three forms; notes, errors and progress go to stderr."""

from __future__ import annotations

import contextlib
import errno
import io
import json
import os
import shutil
import sys
import time
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import typer

from msanalysis import MinesweeperError
from msanalysis.formats.options import Entry
from msanalysis.model.words import plain
from msanalysis.render.records import Record, csv_line
from msanalysis.tasks.results import Result

if TYPE_CHECKING:
    from rich.console import Console
    from rich.progress import Progress
    from rich.text import Text

INTERRUPTED, CLOSED_PIPE = 130, 141
_MOST_REPEATS = 3


def warn(message: str) -> None:
    with contextlib.suppress(OSError):
        print(f"msa: {plain(message)}", file=sys.stderr, flush=True)


def set_encodings() -> None:
    """Makes pipes and files UTF-8, even on Windows. Characters that a console cannot show are escaped."""
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            is_chosen = stream.isatty() or "PYTHONIOENCODING" in os.environ
            stream.reconfigure(encoding=None if is_chosen else "utf-8", errors="backslashreplace")


def is_closed_pipe(error: BaseException | None) -> bool:
    """Whether the reader of our output has gone. Windows reports that as an invalid argument."""
    is_invalid = isinstance(error, OSError) and error.errno == errno.EINVAL and error.filename is None
    return isinstance(error, BrokenPipeError) or (os.name == "nt" and is_invalid)


def discard_output() -> None:
    """Points stdout at the null device, so that Python's last flush at exit cannot fail again."""
    with contextlib.suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


class Output:
    """The output of one command. Leaving its `with` block exits with the highest status that was set."""

    def __init__(self, as_json: bool = False, as_csv: bool = False, columns: Sequence[str] = ()) -> None:
        if as_json and as_csv:
            raise MinesweeperError("give --json or --csv, not both")
        self.for_people, self._json, self.columns = not (as_json or as_csv), as_json, list(columns)
        self.status = self.errors = 0
        self.width = max(40, shutil.get_terminal_size().columns) if sys.stdout.isatty() else 80
        self._said: dict[str, int] = {}
        self._header_due = as_csv
        self._bar: Progress | None = None
        self._drawn = time.monotonic()

    def __enter__(self) -> Output:
        return self

    def __exit__(self, kind: type[BaseException] | None, error: BaseException | None, _: object) -> None:
        self._hide_bar()
        if is_closed_pipe(error):
            discard_output()
            raise typer.Exit(CLOSED_PIPE)
        if isinstance(error, KeyboardInterrupt):
            warn("stopped")
            raise typer.Exit(INTERRUPTED)
        if kind is None:
            raise typer.Exit(self.status)

    @contextlib.contextmanager
    def stoppable(self) -> Iterator[None]:
        """Lets Ctrl-C end just this block, so that the command can still sum up the work done."""
        try:
            yield
        except KeyboardInterrupt:
            self.note("stopped; what follows covers only the work done so far")
            self.status = INTERRUPTED

    @property
    def is_cut_short(self) -> bool:
        return bool(self.errors) or self.status == INTERRUPTED

    def raise_status(self, status: int) -> None:
        self.status = max(self.status, status)

    @cached_property
    def _console(self) -> Console:
        from rich.console import Console

        return Console(markup=False, emoji=False, highlight=False, soft_wrap=True)

    def show(self, text: str | Text = "") -> None:
        """Prints a line for people. The caller must pass any text from the user through `plain` first."""
        if "±" in text and not "±".encode(sys.stdout.encoding, "ignore"):
            text = str(text).replace("±", "+/-")  # at the price of its colours
        if isinstance(text, str) or not (sys.stdout.isatty() or os.environ.get("FORCE_COLOR")):
            self.write(f"{text}\n")
        else:
            self._hide_bar()
            self._console.print(text)

    def ask(self, prompt: str = "> ") -> str | None:
        """Returns the player's next line, or None to quit. A line from a pipe is shown, as if typed."""
        try:
            line = input(prompt).strip()
        except (EOFError, UnicodeError):
            self.show()
            return None
        if not sys.stdin.isatty():
            self.show(plain(line))
        return None if line.lower() in ("q", "quit", "exit") else line

    def make_room(self) -> None:
        """Hides the progress bar if stdout is a terminal. Call it before writing to stdout."""
        if self._bar and sys.stdout.isatty():
            self._hide_bar()

    def write(self, text: str) -> None:
        self.make_room()
        sys.stdout.write(text)

    def record(self, record: Record) -> None:
        if self._json:
            self.write(json.dumps(record, check_circular=False) + "\n")
            return
        if self._header_due:
            self._header_due, self.columns = False, self.columns or list(record)
            self.write(csv_line(self.columns))
        self.write(csv_line([record.get(column) for column in self.columns]))

    def note(self, message: str, source: str = "") -> None:
        """Prints a note on stderr. The same note on many boards is printed only a few times."""
        if len(self._said) > 1000:
            self._said.clear()
        times = self._said[message] = self._said.get(message, 0) + 1
        if times <= _MOST_REPEATS or message.startswith("skipped"):
            self._hide_bar()
            if times == _MOST_REPEATS:
                message += " (not repeated after this)"
            warn(f"{source}: {message}" if source else message)

    def accept(self, entry: Entry, result: Result | None) -> Result | None:
        """Reports a board's notes, status and any error. Returns the result if it is an answer."""
        for note in entry.notes:
            self.note(note, entry.source)
        if result is None:
            return None
        self.raise_status(result["status"])
        if "note" in result:
            self.note(result["note"], entry.source)
        if "error" not in result["record"]:
            return result
        self._hide_bar()
        self.errors += 1
        warn(f"error: {result['record']['error']}")
        if not self.for_people:
            self.record(result["record"])
        return None

    def progress(self, done: int, total: int | None = None) -> None:
        """Count more work done. The bar appears only on a terminal, once a run has lasted a while."""
        sys.stdout.flush()
        if not sys.stderr.isatty():
            return
        if self._bar is None:
            self._bar = _new_bar(total)
        self._bar.advance(self._bar.task_ids[0], done)
        if time.monotonic() > self._drawn + 0.15:
            self._bar.start()
            self._bar.refresh()
            self._drawn = time.monotonic()

    def _hide_bar(self) -> None:
        if self._bar and self._bar.live.is_started:
            self._bar.stop()


def _new_bar(total: int | None) -> Progress:
    from rich import progress
    from rich.console import Console

    columns: list[Any] = [progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeElapsedColumn()]
    quiet: dict[str, Any] = {"auto_refresh": False, "redirect_stdout": False, "redirect_stderr": False}
    bar = progress.Progress(
        *columns, progress.TimeRemainingColumn(), console=Console(stderr=True), transient=True, **quiet
    )
    bar.add_task("", total=total)
    return bar

"""The list of commands, and how a run ends."""

import gc
import signal
import sys
import warnings
from importlib import import_module
from typing import Annotated, NoReturn

import typer

from msanalysis import MinesweeperError, __version__
from msanalysis.tasks.results import BAD_INPUT, status_of

from .groups import flattened
from .output import CLOSED_PIPE, INTERRUPTED, discard_output, is_closed_pipe, set_encodings, warn

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
COMMANDS = (
    "analyze",
    "explain",
    "review",
    "drill",
    "par",
    "check",
    "find-guesses",
    "patterns",
    "generate",
    "mend",
    "sample",
    "convert",
    "play",
    "simulate",
    "dataset",
    "serve",
)


def _version(asked: bool) -> None:
    if asked:
        print(f"msa {__version__}")
        raise typer.Exit


@app.callback()
def main(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Exact Minesweeper analysis.

    A BOARD is a file, a folder, - for standard input, a Tatham game ID or a puzz.link URL. Cells are
    ROW,COL, counted from 1.

    \b
    Examples:
      msa analyze board.txt
      msa find-guesses --generate 1000
      msa check puzzles/no-guess --expect no-guess

    Exit status: 0 done, 1 the answer is no, 2 bad input, 3 out of budget.
    """


class _Stopped(KeyboardInterrupt):
    """A subclass, because a plain KeyboardInterrupt can cost the exit status.

    Once one has passed through an `exec`, as imports use, `python -m` ends by SIGINT even if it was caught.
    """


def _interrupt(number: int, _: object) -> NoReturn:
    raise _Stopped


def _show_warning(message: Warning | str, *_: object, **__: object) -> None:
    warn(f"warning: {message}")


def _register(asked: list[str]) -> None:
    """Adds the command that was asked for, or else all. Each is in the module of its own name."""
    for name in [name for name in COMMANDS if [name] == asked] or COMMANDS:
        name = name.replace("-", "_")
        app.command()(flattened(getattr(import_module(f".{name}", __package__), name)))
    # These modules last until exit, so the garbage collector need not scan them.
    gc.freeze()


def run() -> NoReturn:
    set_encodings()
    signal.signal(signal.SIGTERM, _interrupt)
    if signal.getsignal(signal.SIGINT) is not signal.SIG_IGN:  # a shell's background jobs ignore Ctrl-C
        signal.signal(signal.SIGINT, _interrupt)
    gc.set_threshold(100_000, 50)  # at the default threshold, garbage collection dominates on large boards
    warnings.showwarning = _show_warning
    try:
        try:
            _register(sys.argv[1:2])
            app(prog_name="msa")
        finally:
            sys.stdout.flush()
    except MinesweeperError as error:
        warn(f"error: {error}")
        sys.exit(status_of(error))
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except MemoryError:
        warn("error: memory ran out")
        sys.exit(BAD_INPUT)
    except OSError as error:
        if not is_closed_pipe(error):
            warn(f"error: {error.filename or 'cannot write the output'}: {error.strerror or error}")
        discard_output()
        sys.exit(CLOSED_PIPE if is_closed_pipe(error) else BAD_INPUT)
    sys.exit(0)

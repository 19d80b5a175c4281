import re
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import replace
from typing import Annotated

from typer import Option

import msanalysis as ms
from msanalysis.batch import spans
from msanalysis.formats.options import Entry
from msanalysis.formats.shapes import load_shape
from msanalysis.formats.writing import format_for
from msanalysis.generating import KINDS
from msanalysis.generating.levels import usual_total
from msanalysis.model.budget import DEFAULT_SECONDS
from msanalysis.model.variant import CLUES
from msanalysis.render.records import Record
from msanalysis.tasks.generating import MakeBoards, boards_of
from msanalysis.tasks.results import OUT_OF_BUDGET

from . import options as o
from .booklet import is_booklet, write_booklet
from .groups import Dealing, Running, choose_seed
from .output import Output
from .streams import board_sink, file_name


def generate(
    kind: Annotated[
        str | None, Option(metavar="NAME", help=f"One of: {', '.join(KINDS)}. [default: no-guess]")
    ] = None,
    count: o.Count = 1,
    grade: Annotated[
        str | None, Option(metavar="N[-M]", help="The hardest step that it needs, from 1 to 4.")
    ] = None,
    bbbv: Annotated[str | None, Option("--bbbv", "--3bv", metavar="N[-M]", help="A layout's 3BV.")] = None,
    ramp: Annotated[bool, Option("--ramp", help="Go up through the grades, easiest first.")] = False,
    blanks: Annotated[int, Option(min=0, metavar="N", help="Level: N safe cells give no number.")] = 0,
    shape: Annotated[
        str | None, Option(metavar="FILE", help="Take the size, and the holes (~), from this grid.")
    ] = None,
    guesses: Annotated[int | None, Option(metavar="N", help="Forced-guess: exactly N guesses.")] = None,
    pattern: Annotated[str | None, Option(metavar="NAME", help="Forced-guess: include this pattern.")] = None,
    total: Annotated[
        bool | None, Option("--total/--no-total", help="Pencil: give the mine total, or not.")
    ] = None,
    method: Annotated[str, Option(metavar="NAME", help="uniform, repair, or auto to choose.")] = "auto",
    clues: o.Clues = None,
    format: o.WriteFormat = None,
    as_json: o.JsonBoards = False,
    paper: o.Paper = "a4",
    target: o.Target = None,
    budget: o.Seconds = DEFAULT_SECONDS,
    force: o.Force = False,
    *,
    dealing: Dealing,
    running: Running,
) -> None:
    """Make no-guess, forced-guess or pencil puzzles, or levels.

    The solver verifies each one.

    \b
    Examples:
      msa generate --kind no-guess --count 10 --format tatham
      msa generate --kind no-guess --size 9x9 --mines 35 --grade 3
      msa generate --kind no-guess --bbbv 120-140
      msa generate --kind forced-guess --pattern finned-box --out boxes.txt
      msa generate --kind pencil --size 10x10 --mines 25 --no-total
      msa generate --kind pencil --grade 2-3 --count 12 --out book.pdf
      msa generate --kind level --variant quad --ramp --count 8 --out pack.json
    """
    to_print = is_booklet(target, "json" if as_json else format)
    format = "text" if to_print else format_for("json" if as_json else format, file_name(target))
    if random_start := dealing.start == "random":
        dealing = replace(dealing, start=None)
    kind = kind or ("forced-guess" if pattern or guesses else "no-guess")
    deal = _deal_for(kind, dealing, clues, shape)
    if kind == "pencil" and total is None:
        total = format != "puzzlink"
    recipe = ms.Recipe(
        deal,
        kind,
        grade=_parse_range(grade, "--grade", "3 or 2-4"),
        bbbv=_parse_range(bbbv, "--bbbv", "150 or 120-140"),
        guesses=guesses,
        pattern=pattern,
        total=total is not False,
        method=method,
        random_start=random_start,
        blanks=blanks,
    )
    task = MakeBoards(recipe, choose_seed(dealing.seed, running.checkpoint), count, budget, format, ramp)
    with Output() as out:
        boards = _made(out, task, running.runner)
        if to_print and target:
            made = (Entry(board=ms.parse(data.decode(), variant=deal.variant)) for data in boards)
            write_booklet(out, made, target, paper, budget, ms.Runner(1), force)
            return
        resumed = running.runner.is_resuming
        with board_sink(out, target, format, force, count > 1, resumed=resumed) as put, out.stoppable():
            for data in boards:
                put(data, None)


def _deal_for(kind: str, dealing: Dealing, clues: str | None, shape: str | None) -> ms.Deal:
    """The deal that the options ask for. Each kind has its own size and total, for where they give none."""
    variant = dealing.chosen_variant(clues)
    if shape:
        if dealing.size or dealing.preset:
            raise ms.MinesweeperError("--shape gives the size, so leave out --size and --preset")
        rows, cols, variant = load_shape(shape, variant if dealing.variant or clues else None)
        dealing = replace(dealing, size=f"{cols}x{rows}")
    if kind not in ("pencil", "level"):
        # Most other rules tell less than counts do, so a large no-guess board is seldom found.
        return dealing.deal_of(variant, "expert" if variant.rule.name in CLUES else "beginner")
    if kind == "level" and (dealing.first or dealing.start):
        raise ms.MinesweeperError("a level has no first click, so leave out --first and --start")
    if not (dealing.preset or dealing.size or (kind == "pencil" and variant.placements)):
        dealing = replace(dealing, size="8x8" if kind == "level" else "10x10")
    rows, cols, mines = dealing.dimensions("")
    if mines is None:
        mines = (
            usual_total(variant, rows, cols) if kind == "level" else (rows * cols - len(variant.holes)) // 4
        )
    return ms.Deal(rows, cols, mines, "safe", variant=variant)


def _parse_range(text: str | None, option: str, examples: str) -> int | tuple[int, int] | None:
    if text is None:
        return None
    if not (found := re.fullmatch(r"([0-9]{1,9})(?:(?:-|–|\.\.)([0-9]{1,9}))?", text.strip())):
        raise ms.MinesweeperError(f"{option} takes a number or a range, such as {examples}; not {text!r}")
    return (int(found[1]), int(found[2])) if found[2] else int(found[1])


def _made(out: Output, task: MakeBoards, runner: ms.Runner) -> Iterator[bytes]:
    with closing(_parts(out, task, runner)) as parts:
        yield from boards_of(parts, task.ramp)


def _parts(out: Output, task: MakeBoards, runner: ms.Runner) -> Generator[Record, None, None]:
    caveat, per_chunk = task.prepare()
    if caveat:
        out.note(caveat)
    made = 0
    with closing(runner.run(task, spans(task.boards, per_chunk))) as done:
        for _, part in done:
            for note in part["notes"] if not made else ():
                out.note(note)
            yield part
            made += len(part["boards"])
            out.progress(len(part["boards"]), task.boards)
            if "error" in part:
                out.note(f"{part['error']}. {made:,} of {task.boards:,} boards were made.")
                out.raise_status(OUT_OF_BUDGET)
                return

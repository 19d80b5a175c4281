"""msa generate"""

from contextlib import closing
from dataclasses import replace
from typing import Annotated

from typer import Option

import msanalysis as ms
from msanalysis.batch import spans
from msanalysis.formats.registry import SUFFIXES
from msanalysis.formats.writing import format_for
from msanalysis.generating import KINDS
from msanalysis.model.budget import DEFAULT_SECONDS
from msanalysis.tasks.generating import MakeBoards
from msanalysis.tasks.results import OUT_OF_BUDGET

from . import options as o
from .groups import Dealing, Running, choose_seed
from .output import Output
from .streams import board_sink, file_name


def generate(
    kind: Annotated[
        str | None, Option(metavar="NAME", help=f"One of: {', '.join(KINDS)}. [default: no-guess]")
    ] = None,
    count: o.Count = 1,
    grade: Annotated[
        int | None, Option(metavar="1-4", help="No-guess: the hardest step that it needs.")
    ] = None,
    guesses: Annotated[
        int | None, Option(metavar="N", help="Forced-guess: exactly this many guesses.")
    ] = None,
    pattern: Annotated[str | None, Option(metavar="NAME", help="Forced-guess: plant this pocket.")] = None,
    total: Annotated[
        bool | None, Option("--total/--no-total", help="Pencil: give the mine total, or not.")
    ] = None,
    method: Annotated[str, Option(metavar="NAME", help="uniform, repair, or auto to choose.")] = "auto",
    clues: o.Clues = None,
    format: Annotated[str | None, Option(metavar="NAME", help=f"Write as: {', '.join(SUFFIXES)}.")] = None,
    as_json: Annotated[bool, Option("--json", help="The same as --format json.")] = False,
    target: o.Target = None,
    budget: o.Seconds = DEFAULT_SECONDS,
    force: o.Force = False,
    *,
    dealing: Dealing,
    running: Running,
) -> None:
    """Make puzzles to order, each verified by the solver.

    \b
    Examples:
      msa generate --kind no-guess --count 10 --format tatham
      msa generate --kind no-guess --size 9x9 --mines 35 --grade 3
      msa generate --kind forced-guess --pattern finned-box --out boxes.txt
      msa generate --kind pencil --size 10x10 --mines 25 --no-total
    """
    format = format_for("json" if as_json else format, file_name(target))
    kind = kind or ("forced-guess" if pattern or guesses else "no-guess")
    if kind == "pencil":
        rows, cols, mines = (
            dealing if dealing.preset or dealing.size else replace(dealing, size="10x10")
        ).dimensions("")
        mines = rows * cols // 4 if mines is None else mines
        deal = ms.Deal(rows, cols, mines, "safe", clues=clues or "classic")
        total = format != "puzzlink" if total is None else total
    else:
        deal = dealing.deal(clues)
    recipe = ms.Recipe(
        deal, kind, grade=grade, guesses=guesses, pattern=pattern, total=total is not False, method=method
    )
    task = MakeBoards(recipe, choose_seed(dealing.seed, running.checkpoint), count, budget, format)
    runner, made = running.runner, 0
    with Output() as out, board_sink(out, target, format, force, count > 1) as put:
        caveat, per_chunk = task.prepare()
        if caveat:
            out.note(caveat)
        with out.stoppable(), closing(runner.run(task, spans(count, per_chunk))) as done:
            for _, part in done:
                for note in part["notes"] if not made else ():
                    out.note(note)
                for text in part["boards"]:
                    put(text.encode("latin-1"))
                made += len(part["boards"])
                out.progress(len(part["boards"]), count)
                if "error" in part:
                    out.note(f"{part['error']}. {made:,} of {count:,} boards were made.")
                    out.raise_status(OUT_OF_BUDGET)
                    break

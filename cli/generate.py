"""msa generate"""

from contextlib import closing
from typing import Annotated

from typer import Option

import msanalysis as ms
from msanalysis.batch import spans
from msanalysis.formats.writing import SUFFIXES
from msanalysis.generating import KINDS
from msanalysis.model.budget import DEFAULT_SECONDS
from msanalysis.tasks.generating import MakeBoards
from msanalysis.tasks.results import OUT_OF_BUDGET

from . import options as o
from .output import Output
from .streams import board_sink, format_for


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
    preset: o.Preset = None,
    size: o.Size = None,
    mines: o.Mines = None,
    first: o.First = None,
    start: o.Start = None,
    clues: o.ClueRule = None,
    seed: o.Seed = None,
    format: Annotated[str | None, Option(metavar="NAME", help=f"Write as: {', '.join(SUFFIXES)}.")] = None,
    as_json: Annotated[bool, Option("--json", help="The same as --format json.")] = False,
    target: o.Target = None,
    budget: o.Seconds = DEFAULT_SECONDS,
    jobs: o.Jobs = None,
    scheduler: o.Scheduler = None,
    checkpoint: o.Checkpoint = None,
    force: o.Force = False,
) -> None:
    """Make puzzles to order, each verified by the solver.

    \b
    Examples:
      msa generate --kind no-guess --count 10 --format tatham
      msa generate --kind no-guess --size 9x9 --mines 35 --grade 3
      msa generate --kind forced-guess --pattern finned-box --out boxes.txt
      msa generate --kind pencil --size 10x10 --mines 25 --no-total
    """
    format = format_for("json" if as_json else format, target)
    kind = kind or ("forced-guess" if pattern or guesses else "no-guess")
    if kind == "pencil":
        rows, cols, mines = o.dimensions(preset, size or (None if preset else "10x10"), mines, "")
        mines = rows * cols // 4 if mines is None else mines
        deal = ms.Deal(rows, cols, mines, "safe", clues=(clues or o.Clues.classic).value)
        total = format != "puzzlink" if total is None else total
    else:
        deal = o.dealing(preset, size, mines, first, start, clues)
    recipe = ms.Recipe(
        deal, kind, grade=grade, guesses=guesses, pattern=pattern, total=total is not False, method=method
    )
    task = MakeBoards(recipe, o.choose_seed(seed, checkpoint), count, budget, format)
    runner, made = ms.Runner(jobs, scheduler=scheduler, checkpoint=checkpoint), 0
    with Output() as out, board_sink(out, target, format, force, count > 1) as put:
        if caveat := recipe.caveat:
            out.note(caveat)
        with out.stoppable(), closing(runner.run(task, spans(count, task.per_chunk))) as done:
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

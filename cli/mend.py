import sys
from dataclasses import replace
from typing import Annotated

from typer import Option

import msanalysis as ms
from msanalysis.formats.writing import format_for
from msanalysis.model.budget import DEFAULT_SECONDS
from msanalysis.model.files import write_file

from . import options as o
from .groups import Reading, Running
from .output import Output, warn
from .streams import answers, board_sink, file_name


def mend(
    boards: o.Boards,
    keep: Annotated[
        list[str] | None, Option(metavar="ROW,COL", help="Leave this cell as it is; may be repeated.")
    ] = None,
    solution: Annotated[
        str | None, Option(metavar="LAYOUT", help="For a pencil puzzle: the solution that it should have.")
    ] = None,
    show: Annotated[int, Option(min=0, metavar="N", help="Draw the changes to up to N boards.")] = 3,
    format: o.WriteFormat = None,
    as_json: o.JsonBoards = False,
    target: o.Target = None,
    image: o.Image = None,
    seed: Annotated[int, Option(metavar="N", help="Another seed may give other changes.")] = 0,
    budget: o.Seconds = DEFAULT_SECONDS,
    force: o.Force = False,
    *,
    reading: Reading,
    running: Running,
) -> None:
    """Make a layout or a level no-guess, with the least change.

    A layout has mines moved, and a level gets more open cells. A pencil puzzle is given the fewest clues that
    leave it one solution. Boards go to stdout, and what was changed to stderr.

    \b
    Examples:
      msa mend layouts.txt --format tatham --out mended.txt
      msa mend layout.txt --keep 1,1 --keep 1,2
      msa mend pack.json --out mended.json
      msa mend puzzle.txt --solution answer.txt
    """
    from msanalysis.tasks.mending import MendBoards

    format, kind = format_for("json" if as_json else format, file_name(target)), o.picture(image, force)
    chosen = ms.load(solution, kind="layout", variant=o.parse_variant(reading.variant)) if solution else None
    assert chosen is None or isinstance(chosen, ms.Layout)
    pinned = tuple(filter(None, (o.parse_cell(cell, "--keep") for cell in keep or [])))
    # Here --format names what is written.
    options = replace(reading, format=None).layouts
    several, resumed = not target or not target.endswith(".mbf"), running.runner.is_resuming
    with (
        Output(as_json and not target) as out,
        board_sink(out, target, format, force, several, resumed=resumed, sources=boards) as put,
    ):
        task = MendBoards(budget, seed, pinned, chosen, format, out.width if show else None, kind)
        for number, (entry, result) in enumerate(answers(out, task, boards, options, running.runner, 4), 1):
            extra = result["extra"]
            warn(f"{entry.source}: {extra['said']}")
            if show and "drawing" in extra:
                show -= 1
                print(extra["drawing"], file=sys.stderr)
            for note in extra["notes"]:
                out.note(note)
            put(extra["board"].encode("latin-1"), entry)
            if image:
                write_file(o.nth_picture(image, number), extra["image"], force)

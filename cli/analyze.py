"""msa analyze"""

from typing import Annotated

from typer import Option

from msanalysis import Runner
from msanalysis.model.budget import DEFAULT_SECONDS
from msanalysis.model.files import write_file
from msanalysis.tasks.analyzing import Analyze

from . import options as o
from .groups import Form, Reading
from .output import Output
from .streams import answers

_COLUMNS = (
    "source rows cols mines status exact layouts safe certain_mines optimal pockets conflict best error "
    "win_chance win_error candidates clicked"
)


def analyze(
    boards: o.Boards,
    best: Annotated[bool, Option("--best", help="Give the win chance, and rank the best moves.")] = False,
    clicked: Annotated[str | None, Option(metavar="ROW,COL", help="Judge this move.")] = None,
    error: o.Error = None,
    seed: o.PlayoutSeed = 0,
    fractions: Annotated[bool, Option("--fractions", help="Give each P(mine) as an exact fraction.")] = False,
    estimate: Annotated[
        bool, Option("--estimate", help="If it is too wide to count, sample instead.")
    ] = False,
    image: o.Image = None,
    budget: o.Seconds = DEFAULT_SECONDS,
    jobs: o.Jobs = None,
    force: o.Force = False,
    *,
    reading: Reading,
    form: Form,
) -> None:
    """Exact P(mine) for every cell, safe moves and pockets.

    A layout is analysed as it looks after its first click.

    \b
    Examples:
      msa analyze board.txt
      msa analyze board.txt --best --image board.png
      msa analyze board.txt --clicked 4,7
      msa analyze positions/ --json --fractions
    """
    kind = o.picture(image, force)
    with Output(form.as_json, form.as_csv, _COLUMNS.split()) as out:
        width, cell = out.width if out.for_people else None, o.parse_cell(clicked, "--clicked")
        task = Analyze(
            budget, estimate or None, best, fractions, width, kind, seed, error and error / 100, cell
        )
        for number, (_, result) in enumerate(
            answers(out, task, boards, reading.options, Runner(jobs), 100), 1
        ):
            if out.for_people:
                out.write("\n" * (number > 1))
                out.show(result["extra"]["text"])
            else:
                out.record(result["record"])
            if image:
                write_file(o.nth_picture(image, number), result["extra"]["image"], force)

from typing import Annotated

from typer import Option

from msanalysis import MinesweeperError, Runner
from msanalysis.model.budget import DEFAULT_SECONDS
from msanalysis.model.cells import Cell
from msanalysis.tasks.analyzing import Analyze

from . import options as o
from .groups import Form, Reading
from .output import Output
from .streams import answers, show_answers

_COLUMNS = (
    "source rows cols mines status exact layouts safe certain_mines optimal pockets conflict best error "
    "win_chance win_error candidates clicked given unsure components variant"
)


def analyze(
    boards: o.Boards,
    best: Annotated[bool, Option("--best", help="Give the win chance, and rank the best moves.")] = False,
    clicked: Annotated[str | None, Option(metavar="ROW,COL", help="Judge a click on this cell.")] = None,
    error: o.Error = None,
    seed: o.PlayoutSeed = 0,
    components: Annotated[
        bool, Option("--components", help="List the constraint graph's components.")
    ] = False,
    given: Annotated[
        list[str] | None,
        Option(metavar="ROW,COL=WHAT", help="Suppose that a cell is safe or a mine; may be repeated."),
    ] = None,
    fractions: Annotated[bool, Option("--fractions", help="Give each chance as an exact fraction.")] = False,
    estimate: Annotated[
        bool, Option("--estimate", help="Estimate the chances if the board is too hard to count.")
    ] = False,
    image: o.Image = None,
    budget: o.Seconds = DEFAULT_SECONDS,
    jobs: o.Jobs = None,
    force: o.Force = False,
    *,
    reading: Reading,
    form: Form,
) -> None:
    """Give the safe moves, and each cell's exact chance of a mine.

    A layout is analysed as it looks after its first click.

    \b
    Examples:
      msa analyze board.txt
      msa analyze board.txt --best --image board.png
      msa analyze board.txt --clicked 4,7
      msa analyze board.txt --given 4,4=safe --given 4,5=mine
      msa analyze positions/ --json --fractions
    """
    kind = o.picture(image, force)
    with Output(form.as_json, form.as_csv, _COLUMNS.split()) as out:
        width = out.width if out.for_people else None
        cell, supposed = o.parse_cell(clicked, "--clicked"), _parse_given(given)
        margin = error and error / 100
        task = Analyze(
            budget, estimate or None, best, fractions, width, kind, seed, margin, cell, components, supposed
        )
        options, runner = reading.options, Runner(jobs)
        show_answers(out, answers(out, task, boards, options, runner, 100), image, force)


def _parse_given(texts: list[str] | None) -> tuple[tuple[Cell, ...], tuple[Cell, ...]] | None:
    cells: dict[str, list[Cell]] = {"safe": [], "mine": []}
    for text in texts or []:
        place, _, what = text.partition("=")
        if what not in cells or not (cell := o.parse_cell(place, "--given")):
            raise MinesweeperError(f"--given takes ROW,COL=safe or ROW,COL=mine; not {text!r}")
        cells[what].append(cell)
    return (tuple(cells["safe"]), tuple(cells["mine"])) if texts else None

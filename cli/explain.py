from functools import partial
from typing import Annotated

from typer import Option

import msanalysis as ms
from msanalysis.formats.options import Entry
from msanalysis.formats.sources import read_sources
from msanalysis.model.budget import DEFAULT_SECONDS
from msanalysis.model.cells import Cell
from msanalysis.model.files import write_file
from msanalysis.render.records import explanation_record, solution_record
from msanalysis.render.scene import scenes_of
from msanalysis.tasks.explaining import explained
from msanalysis.tasks.results import DONE, OUT_OF_BUDGET, Result, guarded

from . import options as o
from .groups import Reading
from .output import Output
from .streams import nth_entry


def explain(
    board: o.OneBoard,
    cell: Annotated[str | None, Option(metavar="ROW,COL", help="Explain this cell, not a hint.")] = None,
    steps: Annotated[bool, Option("--steps", help="Give the whole solution, easiest step first.")] = False,
    level: o.Level = None,
    image: o.Image = None,
    as_json: o.Json = False,
    budget: o.Seconds = DEFAULT_SECONDS,
    force: o.Force = False,
    *,
    reading: Reading,
) -> None:
    """Say why a cell is safe, a mine or undecided.

    \b
    Examples:
      msa explain board.txt
      msa explain board.txt --cell 4,3 --image proof.svg
      msa explain layout.txt --steps
      msa explain pack.json --level 3 --steps
    """
    from msanalysis.render.report import explanation_text, solution_text

    if steps and cell:
        raise ms.MinesweeperError("give --cell or --steps, not both")
    kind = o.picture(image, force)
    work = partial(_solve, budget) if steps else partial(_explain, o.parse_cell(cell, "--cell"), budget)
    with Output(as_json) as out:
        shown = 0
        options = reading.options
        for entry in [nth_entry(board, level, options)] if level else read_sources([board], options):
            if not (result := out.accept(entry, guarded(entry, work))):
                continue
            found, shown = result["extra"], shown + 1
            if as_json:
                out.record(result["record"])
            else:
                if shown > 1:
                    out.show()
                out.show((solution_text if steps else explanation_text)(entry.source, found, out.width))
            if image and kind:
                from msanalysis.render.picture import render

                scenes = [scene.doubt(entry.unsure) for scene in scenes_of(found.board if steps else found)]
                write_file(o.nth_picture(image, shown), render(scenes, kind), force)


def _explain(cell: Cell | None, budget: float, entry: Entry) -> Result:
    assert entry.board is not None
    explanation = explained(entry, cell, budget)
    status = OUT_OF_BUDGET if explanation.cut_short and not explanation.minimal else DONE
    return {"record": explanation_record(explanation), "status": status, "extra": explanation}


def _solve(budget: float, entry: Entry) -> Result:
    assert entry.board is not None
    solved = ms.solve_steps(entry.board, budget=budget)
    status = OUT_OF_BUDGET if solved.end == "budget" else DONE
    return {"record": solution_record(solved), "status": status, "extra": solved}

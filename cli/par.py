from typing import Annotated

from typer import Argument

from msanalysis.model.budget import DEFAULT_SECONDS

from . import options as o
from .groups import Form, Reading, Running
from .output import Output
from .streams import answers, show_answers

_COLUMNS = ("source", "bbbv", "zini", "par", "cut_short", "error")


def par(
    layouts: Annotated[list[str], Argument(metavar="LAYOUT", help="A layout, a played game or a folder.")],
    image: o.Image = None,
    budget: o.Seconds = DEFAULT_SECONDS,
    force: o.Force = False,
    *,
    reading: Reading,
    running: Running,
    form: Form,
) -> None:
    """Clear a layout in the fewest clicks that we can find, and draw them.

    \b
    Examples:
      msa par game.avf --image clicks.png
      msa par layouts.txt --csv
    """
    from msanalysis.tasks.par import FindPar

    kind = o.picture(image, force)
    with Output(form.as_json, form.as_csv, _COLUMNS) as out:
        task = FindPar(budget, out.width if out.for_people else None, kind)
        found = answers(out, task, layouts, reading.layouts, running.runner, 4)
        show_answers(out, found, image, force)

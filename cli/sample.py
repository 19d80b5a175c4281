from typing import Annotated

from typer import Option

import msanalysis as ms
from msanalysis.formats.options import Entry
from msanalysis.formats.sources import read_sources
from msanalysis.model.budget import DEFAULT_SECONDS
from msanalysis.render.records import cells_record
from msanalysis.tasks.results import DONE, Result, guarded

from . import options as o
from .groups import Form, Reading, choose_seed
from .output import Output
from .streams import board_sink


def sample(
    board: o.OneBoard,
    count: o.Count = 1,
    safe: Annotated[
        list[str] | None, Option(metavar="ROW,COL", help="Keep this cell safe; may be repeated.")
    ] = None,
    mined: Annotated[
        list[str] | None,
        Option("--mined", "--mine", metavar="ROW,COL", help="Put a mine here; may be repeated."),
    ] = None,
    seed: o.Seed = None,
    budget: o.Seconds = DEFAULT_SECONDS,
    *,
    reading: Reading,
    form: Form,
) -> None:
    """Pick random layouts that fit a position, all equally likely.

    \b
    Examples:
      msa sample board.txt --count 5
      msa sample board.txt --count 1000 --safe 4,4 --seed 1 --json
    """
    held_safe = [cell for text in safe or [] if (cell := o.parse_cell(text, "--safe"))]
    held_mined = [cell for text in mined or [] if (cell := o.parse_cell(text, "--mined"))]
    seed = choose_seed(seed)

    def draw_layouts(entry: Entry) -> Result:
        assert entry.board is not None
        draws = ms.sample(entry.board, count, seed=seed, safe=held_safe, mined=held_mined, budget=budget)
        return {"record": {}, "status": DONE, "extra": draws}

    with (
        Output(form.as_json, form.as_csv, ["source", "mines", "error"]) as out,
        board_sink(out, None, "text", False, True) as put,
    ):
        for entry in read_sources([board], reading.options):
            if not (result := out.accept(entry, guarded(entry, draw_layouts))):
                continue
            if entry.board and entry.board.mines is None:
                out.note("there is no mine total, so layouts of every total are equally likely", entry.source)
            for layout in result["extra"]:
                if out.for_people:
                    put(ms.dumps(layout).encode(), None)
                else:
                    out.record({"source": entry.source, "mines": cells_record(layout.mine_cells)})

from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Annotated

from typer import Option

from msanalysis import MinesweeperError, Runner
from msanalysis.formats.options import Entry
from msanalysis.formats.registry import SUFFIXES
from msanalysis.formats.sources import read_sources
from msanalysis.formats.writing import format_for, write
from msanalysis.model.budget import DEFAULT_SECONDS
from msanalysis.model.files import write_file
from msanalysis.render.records import cells_record
from msanalysis.tasks.results import DONE, Result, guarded

from . import options as o
from .booklet import is_booklet, write_booklet
from .groups import Reading
from .output import Output
from .streams import board_sink, file_name


def convert(
    boards: o.Boards,
    to: Annotated[str | None, Option(metavar="NAME", help=f"Write as: {', '.join(SUFFIXES)}.")] = None,
    target: o.Target = None,
    as_json: Annotated[bool, Option("--json", help="The same as --to json.")] = False,
    paper: o.Paper = "a4",
    image: Annotated[
        Path | None, Option(metavar="FILE", help="Also draw the board, beside its screenshot if it has one.")
    ] = None,
    budget: o.Seconds = DEFAULT_SECONDS,
    force: o.Force = False,
    *,
    reading: Reading,
) -> None:
    """Write boards in another format.

    Whatever the format cannot hold is named on stderr.

    \b
    Examples:
      msa convert forum-post.txt
      msa convert layout.txt --to tatham
      msa convert board.csv --mines 10 --out board.mine
      msa convert shot.png --image reading.png
      msa convert puzzles/pencil --out book.pdf
    """
    if reading.format and not (to or as_json or target):
        raise MinesweeperError(
            f"--format names what is read; to write {reading.format}, give --to {reading.format}"
        )
    entries, kind = read_sources(boards, reading.options), o.picture(image, force)
    if target and is_booklet(target, "json" if as_json else to):
        with Output() as out:
            write_booklet(out, entries, target, paper, budget, Runner(None), force)
    to, drawn = format_for("json" if as_json else to, file_name(target)), 0
    ahead = list(islice(entries, 2))
    with (
        Output(as_json and not target) as out,
        board_sink(out, target, to, force, len(ahead) > 1, sources=boards) as put,
    ):
        for entry in chain(ahead, entries):
            if result := out.accept(entry, guarded(entry, partial(_convert_one, to))):
                data, notes = result["extra"]
                for note in notes:
                    out.note(note, entry.source)
                put(data, entry)
                if image and kind:
                    from msanalysis.render.reading import picture_of_reading

                    drawn += 1
                    write_file(o.nth_picture(image, drawn), picture_of_reading(entry, kind), force)


def _convert_one(format: str, entry: Entry) -> Result:
    assert entry.board is not None
    unsure = {}
    if entry.picture and (entry.unsure or format == "json"):
        unsure["unsure"] = cells_record(entry.picture.unsure)
    return {"record": {}, "status": DONE, "extra": write(entry.board, format, entry.fields | unsure)}

"""msa convert"""

from functools import partial
from itertools import chain, islice
from typing import Annotated

from typer import Option

from msanalysis import MinesweeperError
from msanalysis.formats.options import Entry
from msanalysis.formats.registry import SUFFIXES
from msanalysis.formats.sources import read_sources
from msanalysis.formats.writing import format_for, write
from msanalysis.tasks.results import DONE, Result, guarded

from . import options as o
from .groups import Reading
from .output import Output
from .streams import board_sink, file_name


def convert(
    boards: o.Boards,
    to: Annotated[str | None, Option(metavar="NAME", help=f"Write as: {', '.join(SUFFIXES)}.")] = None,
    target: o.Target = None,
    as_json: Annotated[bool, Option("--json", help="The same as --to json.")] = False,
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
    """
    if reading.format and not (to or as_json or target):
        raise MinesweeperError(
            f"--format names what is read; to write {reading.format}, give --to {reading.format}"
        )
    to = format_for("json" if as_json else to, file_name(target))
    entries = read_sources(boards, reading.options)
    ahead = list(islice(entries, 2))
    with Output(as_json and not target) as out, board_sink(out, target, to, force, len(ahead) > 1) as put:
        for entry in chain(ahead, entries):
            if result := out.accept(entry, guarded(entry, partial(_written, to))):
                data, notes = result["extra"]
                for note in notes:
                    out.note(note, entry.source)
                put(data)


def _written(format: str, entry: Entry) -> Result:
    assert entry.board is not None
    return {"record": {}, "status": DONE, "extra": write(entry.board, format)}

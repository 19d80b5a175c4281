"""Options that several commands share, and their meaning in the library's terms."""

import re
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from msanalysis import Deal, MinesweeperError
from msanalysis.batch.checkpoint import read_settings
from msanalysis.formats.options import READ_FORMATS, ReadOptions
from msanalysis.model.dealing import PRESETS, new_seed
from msanalysis.model.files import refuse_existing
from msanalysis.model.grid import Cell

from .output import warn


class Clues(StrEnum):
    classic = "classic"
    ranked = "ranked"


_BOARD_HELP = "A file, a folder, - for standard input, a Tatham ID or a puzz.link URL."
Boards = Annotated[list[str], typer.Argument(metavar="BOARD", help=_BOARD_HELP, show_default=False)]
MaybeBoards = Annotated[
    list[str] | None, typer.Argument(metavar="BOARD", help=_BOARD_HELP, show_default=False)
]
OneBoard = Annotated[str, typer.Argument(metavar="BOARD", help=_BOARD_HELP, show_default=False)]

Format = Annotated[
    str | None, Option("--format", metavar="NAME", help=f"Read as: {', '.join(READ_FORMATS)}.")
]
Hidden = Annotated[
    str | None, Option("--hidden", metavar="SYMBOL", help="The symbol that means a hidden cell.")
]
Mines = Annotated[
    int | None, Option("--mines", min=0, metavar="N", help="The mine total, where a board gives none.")
]
Start = Annotated[str | None, Option("--start", metavar="ROW,COL", help="A layout's first click.")]
ClueRule = Annotated[Clues | None, Option("--clues", help="What the numbers mean.")]
NoCascade = Annotated[
    bool, Option("--no-cascade", help="Ranked clues: do not assume that zeros opened their neighbours.")
]
TrustFlags = Annotated[bool, Option("--trust-flags", help="Take flags as known mines.")]

Preset = Annotated[str | None, Option("--preset", metavar="NAME", help=f"Deal {', '.join(PRESETS)}.")]
Size = Annotated[
    str | None, Option("--size", metavar="WxH", help="Deal this width and height, with --mines.")
]
First = Annotated[
    str | None, Option("--first", metavar="RULE", help="The first click: opening (the default) or safe.")
]
Seed = Annotated[int | None, Option("--seed", metavar="N", help="The same seed gives the same output.")]
Generate = Annotated[
    int | None, Option("--generate", min=1, metavar="N", help="Deal N random layouts instead of reading any.")
]

Json = Annotated[bool, Option("--json", help="Print JSON, one object a line.")]
Csv = Annotated[bool, Option("--csv", help="Print CSV.")]
Image = Annotated[Path | None, Option("--image", metavar="FILE", help="Also draw a .svg or .png picture.")]
Count = Annotated[int, Option("--count", "-n", min=1, metavar="N", help="How many.")]
Target = Annotated[
    str | None,
    Option("--out", metavar="PATH", help="A file for all boards or, with no suffix, a folder with one each."),
]
Rules = Annotated[
    str | None, Option("--rules", metavar="NAME", help="classic (the default), ranked, harsh or lenient.")
]
Bias = Annotated[
    float, Option("--bias", metavar="0-1", help="Harsh and lenient: steer toward forced guesses.")
]
Force = Annotated[bool, Option("--force", help="Overwrite files that exist.")]

Seconds = Annotated[
    float, Option("--budget", min=0, metavar="SECONDS", help="The time allowed for one board or move.")
]
Jobs = Annotated[
    int | None, Option("--jobs", "-j", min=1, metavar="N", help="Processes to use; by default, all cores.")
]
Scheduler = Annotated[str | None, Option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")]
Checkpoint = Annotated[
    Path | None, Option("--checkpoint", metavar="FILE", help="Keep finished work here, and resume from it.")
]


def parse_cell(text: str | None, option: str) -> Cell | None:
    if text is None:
        return None
    if not (found := re.fullmatch(r"\s*\(?(-?\d{1,9})\s*[, ]\s*(-?\d{1,9})\)?\s*", text)):
        raise MinesweeperError(f"{option} takes ROW,COL, counted from 1, such as 4,4; not {text!r}")
    return int(found[1]) - 1, int(found[2]) - 1


def reading(
    format: str | None,
    hidden: str | None,
    mines: int | None,
    start: str | None,
    clues: Clues | None,
    no_cascade: bool,
    trust_flags: bool,
) -> ReadOptions:
    cell = parse_cell(start, "--start")
    return ReadOptions(format, hidden, mines, cell, clues and clues.value, not no_cascade, trust_flags)


def dimensions(
    preset: str | None, size: str | None, mines: int | None, default: str
) -> tuple[int, int, int | None]:
    if size is None:
        deal = Deal.preset(preset or default)
        return deal.rows, deal.cols, deal.mines if mines is None else mines
    if preset:
        raise MinesweeperError("give --preset or --size, not both")
    if not (found := re.fullmatch(r"(\d{1,9})[xX×](\d{1,9})(?:/(\d{1,9}))?", size.strip())):
        raise MinesweeperError(f"--size takes WIDTHxHEIGHT, such as 30x16; not {size!r}")
    return int(found[2]), int(found[1]), int(found[3]) if found[3] and mines is None else mines


def dealing(
    preset: str | None,
    size: str | None,
    mines: int | None,
    first: str | None,
    start: str | None,
    clues: Clues | None = None,
    default: str = "expert",
) -> Deal:
    rows, cols, total = dimensions(preset, size, mines, default)
    if total is None:
        raise MinesweeperError("--size needs --mines")
    return Deal(
        rows, cols, total, first or "opening", parse_cell(start, "--start"), (clues or Clues.classic).value
    )


def choose_seed(seed: int | None, checkpoint: Path | None = None) -> int:
    """The seed given, or the checkpoint's, or a new one, which is printed."""
    if seed is None:
        kept = (checkpoint and read_settings(checkpoint)) or {}
        seed = kept.get("seed", new_seed())
        warn(f"seed {seed}; repeat this run with --seed {seed}")
    return seed


def boards_or_deals(boards: list[str] | None, generate: int | None, *for_dealing: object) -> None:
    if bool(boards) == bool(generate):
        raise MinesweeperError("give boards to read, or --generate N, but not both")
    if boards and any(option is not None for option in for_dealing):
        raise MinesweeperError("--preset, --size, --first and --seed go with --generate")


def picture(image: Path | None, force: bool) -> str | None:
    """The kind of picture asked for. A bad or taken name is refused before any work is done."""
    if image is None:
        return None
    from msanalysis.render.picture import picture_kind

    kind = picture_kind(image)
    refuse_existing(image, force)
    return kind


def nth_picture(image: Path, number: int) -> Path:
    """The first board's picture has the name given, and later ones are numbered."""
    return image.with_stem(f"{image.stem}-{number}") if number > 1 else image

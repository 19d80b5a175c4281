"""Single options that several commands share. Groups of options are in `groups`."""

import os
import re
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from msanalysis import MinesweeperError
from msanalysis.formats.registry import SUFFIXES
from msanalysis.model.cells import Cell
from msanalysis.model.files import refuse_existing
from msanalysis.model.variant import CLUES, Variant
from msanalysis.rules.loading import load_variant

_BOARD_HELP = "A file, a folder, - for standard input, a Tatham ID or a puzz.link URL."
_BOARD = Argument(metavar="BOARD", help=_BOARD_HELP, show_default=False)
Boards = Annotated[list[str], _BOARD]
MaybeBoards = Annotated[list[str] | None, _BOARD]
OneBoard = Annotated[str, _BOARD]

Mines = Annotated[int | None, Option(min=0, metavar="N", help="The mine total, where a board gives none.")]
Size = Annotated[str | None, Option(metavar="WxH", help="The size of the board to deal, or in a screenshot.")]
Start = Annotated[str | None, Option(metavar="ROW,COL", help="The first click; generate also takes random.")]
Clues = Annotated[str | None, Option(metavar="RULE", help=f"The clue rule: {' or '.join(CLUES)}.")]
_VARIANT_HELP = "A grid, wrap, a clue rule and placements, such as 'hex wrap'; or module:name for your own."
VariantWords = Annotated[str | None, Option("--variant", metavar="WORDS", help=_VARIANT_HELP)]

Seed = Annotated[int | None, Option(metavar="N", help="The same seed gives the same output.")]
PlayoutSeed = Annotated[int, Option(metavar="N", help="The seed for estimates of win chances.")]
Generate = Annotated[int | None, Option(min=1, metavar="N", help="Deal N random layouts, and read none.")]

Json = Annotated[bool, Option("--json", help="Print JSON, one object a line.")]
Image = Annotated[Path | None, Option(metavar="FILE", help="Also draw a .svg or .png picture.")]
Level = Annotated[int | None, Option(min=1, metavar="N", help="Take only the Nth board of a pack.")]
Count = Annotated[int, Option("--count", "-n", min=1, metavar="N", help="How many to make.")]
Target = Annotated[
    str | None, Option("--out", metavar="PATH", help="One file for all, or a folder if it has no suffix.")
]
WriteFormat = Annotated[str | None, Option(metavar="NAME", help=f"Write as: {', '.join(SUFFIXES)}.")]
JsonBoards = Annotated[bool, Option("--json", help="Write the boards as JSON.")]
Paper = Annotated[str, Option(metavar="SIZE", help="With --out FILE.pdf: a4 or letter.")]
Rules = Annotated[str | None, Option(metavar="NAME", help="classic (the default), ranked, harsh or lenient.")]
Bias = Annotated[float, Option(metavar="0-1", help="Harsh and lenient: steer toward forced guesses.")]
Force = Annotated[bool, Option("--force", help="Overwrite files that exist.")]

Seconds = Annotated[float, Option(min=0, metavar="SECONDS", help="The time allowed for one board or move.")]
_ERROR_HELP = "The margin of error for estimated win chances. [default: 2]"
Error = Annotated[float | None, Option(min=0.05, max=50, metavar="POINTS", help=_ERROR_HELP)]
Jobs = Annotated[
    int | None, Option("--jobs", "-j", min=1, metavar="N", help="Processes to use; by default, all cores.")
]


def parse_cell(text: str | None, option: str) -> Cell | None:
    if text is None:
        return None
    if not (found := re.fullmatch(r"\s*\(?(-?\d{1,9})\s*[, ]\s*(-?\d{1,9})\)?\s*", text)):
        raise MinesweeperError(f"{option} takes ROW,COL, counted from 1, such as 4,4; not {text!r}")
    return int(found[1]) - 1, int(found[2]) - 1


def parse_variant(text: str | None) -> Variant | None:
    if text is None:
        return None
    allow_own_modules(text)
    return load_variant(text)


def allow_own_modules(*names: str) -> None:
    """Lets ``module:name`` find a module in the current folder."""
    if any(":" in name for name in names) and os.getcwd() not in sys.path:
        sys.path.append(os.getcwd())


def parse_size(text: str) -> tuple[int, int, int | None]:
    """Returns the rows, the columns and, if the text gives them, the mines."""
    if not (found := re.fullmatch(r"(\d{1,9})[xX×](\d{1,9})(?:/(\d{1,9}))?", text.strip())):
        raise MinesweeperError(f"--size takes WIDTHxHEIGHT, such as 30x16; not {text!r}")
    return int(found[2]), int(found[1]), int(found[3]) if found[3] else None


def parse_crop(text: str) -> tuple[int, int, int, int]:
    if not re.fullmatch(r"\d{1,9}(,\d{1,9}){3}", text.replace(" ", "")):
        raise MinesweeperError(f"--crop takes LEFT,TOP,WIDTH,HEIGHT, such as 10,50,480,256; not {text!r}")
    left, top, width, height = map(int, text.split(","))
    return left, top, width, height


def picture(image: Path | None, force: bool) -> str | None:
    """Returns "svg" or "png" for --image. A bad or taken name is refused here, before any work is done."""
    if image is None:
        return None
    from msanalysis.render.picture import picture_kind

    kind = picture_kind(image)
    refuse_existing(image, force)
    return kind


def nth_picture(image: Path, number: int) -> Path:
    """The first board's picture has the name given, and later ones are numbered."""
    return image.with_stem(f"{image.stem}-{number}") if number > 1 else image

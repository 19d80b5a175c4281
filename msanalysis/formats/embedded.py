"""Our own pictures carry the text of the boards that they show, so they are read back exactly."""

from __future__ import annotations

import html
import re
import zlib
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..model.board import Board, Layout
from ..model.cells import Cell
from . import text
from .applying import Part
from .options import NotABoardError, ReadOptions
from .typed.lines import Line

if TYPE_CHECKING:
    from PIL.Image import Image
    from PIL.PngImagePlugin import PngInfo

# A board, and those of its cells that a screenshot left unsure.
Shown = tuple[Board | Layout, tuple[Cell, ...]]
_BOARD, _PIXELS = "msanalysis-board", "msanalysis-pixels"
_SVG = re.compile(rb"(?s)(\xef\xbb\xbf)?\s*(<[?!][^>]*>\s*)*<svg\b")
_ELEMENT = re.compile(rf'<metadata\s+id="{_BOARD}"\s*>([^<]*)</metadata>')


def _text_of(boards: Sequence[Shown]) -> str:
    texts = []
    for board, unsure in boards:
        fields = {"unsure": [[row + 1, col + 1] for row, col in unsure]} if unsure else None
        texts.append(f"version: 1\n{text.write(board, fields).data.decode()}")
    return "\n".join(texts)


def svg_element(boards: Sequence[Shown]) -> str:
    return f'<metadata id="{_BOARD}">{html.escape(_text_of(boards))}</metadata>'


def png_info(boards: Sequence[Shown], image: Image) -> PngInfo:
    from PIL.PngImagePlugin import PngInfo

    info = PngInfo()
    info.add_itxt(_BOARD, _text_of(boards))
    info.add_text(_PIXELS, _checksum(image))
    return info


def _checksum(image: Image) -> str:
    return str(zlib.crc32(image.convert("RGB").tobytes()))


def in_png(image: Image) -> str | None:
    """Returns the boards' text in a PNG of ours. None if there is none, or if the pixels have been edited."""
    is_ours = _BOARD in image.info and image.info.get(_PIXELS) == _checksum(image)
    return str(image.info[_BOARD]) if is_ours else None


def sniff_svg(head: bytes) -> bool:
    return bool(_SVG.match(head))


def read_svg(data: bytes, options: ReadOptions) -> list[Part]:
    if not (found := _ELEMENT.search(data.decode(errors="replace"))):
        raise NotABoardError("this SVG carries no board, since msa did not draw it; save it as PNG")
    return read(html.unescape(found[1]), options)


def read(carried: str, options: ReadOptions) -> list[Part]:
    from .passages import passages  # a circular import: it needs `registry`, which needs this module

    lines = (Line(number, line) for number, line in enumerate(carried.splitlines(), 1))
    return list(passages(lines, ReadOptions(format="text", clues=options.clues, variant=options.variant)))

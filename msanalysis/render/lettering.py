"""Fonts for users' titles, in a PDF or a PNG. They come with the package, to look the same anywhere."""

import unicodedata
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from reportlab.pdfbase.ttfonts import TTFont

# The first has Latin, Greek and Cyrillic; the second Chinese, Japanese and Korean.
_FONTS = ("DejaVuSans", "DroidSansFallback")
_RIGHT_TO_LEFT = ("R", "AL")


def file_of(font: str) -> Path:
    return Path(__file__).with_name("fonts") / f"{font}.ttf"


@cache
def _loaded(font: str) -> "TTFont":
    from reportlab.pdfbase import pdfmetrics, ttfonts

    loaded = ttfonts.TTFont(font, file_of(font))
    pdfmetrics.registerFont(loaded)
    return loaded


def _drawn(letter: str) -> tuple[str, str]:
    """The font and the text for one letter. A letter that cannot be drawn properly is escaped."""
    if unicodedata.bidirectional(letter) not in _RIGHT_TO_LEFT:
        for font in _FONTS:
            if ord(letter) in _loaded(font).face.charToGlyph:
                return font, letter
    return _FONTS[0], ascii(letter)[1:-1]


def runs(text: str) -> list[tuple[str, str]]:
    """Splits text into runs of one font, as (font name, text). ReportLab knows the fonts by those names."""
    letters = map(_drawn, unicodedata.normalize("NFC", text))
    return [(font, "".join(part for _, part in run)) for font, run in groupby(letters, lambda one: one[0])]


def width_of(text: str, size: float) -> float:
    return sum(_loaded(font).stringWidth(part, size) for font, part in runs(text))


def fitted(text: str, size: float, width: float) -> str:
    """The text, shortened with an ellipsis if it is wider than ``width``."""
    text = text[: int(4 * width / size)]
    while width_of(text, size) > width:
        text = text[:-2] + "…"
    return text

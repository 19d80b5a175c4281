"""The role of one line, judged by itself. DASHES, TILDES and HASH are roles that other lines must settle."""

import re
from enum import Enum, auto
from typing import NamedTuple

from .headers import bare, is_header
from .symbols import EMOJI_CODE, EMPTY, HIDING, KNOWN, SEPARATORS, spelling, width_of


class Line(NamedTuple):
    number: int
    text: str


class Piece(Line):
    """A part of a very long line. The rest follows, under the same number."""


class Role(Enum):
    BLANK = auto()
    FENCE = auto()
    RULE = auto()  # of a table or a frame
    COMMENT = auto()
    HEADER = auto()
    PROSE = auto()
    CELLS = auto()  # a row; or a ruler or a size, which look like one
    DASHES = auto()  # a row, a rule, or the end of a board
    TILDES = auto()  # a row of holes, or a fence
    HASH = auto()  # a comment with no words, or a row that starts with #


_RULE = re.compile(r"[-+=|: \u2500-\u257f]+")
_FENCE = re.compile(r"```.*|~{3,} *[a-z]*")
MARKDOWN_RULE = re.compile(r"\|? *:?-+:? *(?:\| *:?-+:? *)+\|?")
_WORD = re.compile(r"[^\W\d_]{2,}")
_FIELD = re.compile(rf"[^\s{SEPARATORS}\"'\[\]()]+")
_LONGEST_LOOK = 4000


def role_of(line: str) -> Role:
    text = line.strip()[:_LONGEST_LOOK]
    if not text:
        return Role.BLANK
    if re.fullmatch("~{3,}", text):
        return Role.TILDES
    if _FENCE.fullmatch(text) and not set(text) <= KNOWN | {" "}:
        return Role.FENCE
    if re.fullmatch("-{3,}", bare(text)):
        return Role.DASHES
    if _RULE.fullmatch(text) and (_is_rule(text) or (":" in text and MARKDOWN_RULE.fullmatch(text))):
        return Role.RULE
    if text.startswith("//"):
        is_comment = text == "//" or text.lstrip("/").startswith(" ") or _is_prose(text)
        return Role.COMMENT if is_comment else Role.CELLS
    if re.fullmatch("sep=.", text):
        return Role.COMMENT
    if text == "#" or text.startswith("# "):
        return Role.COMMENT if _is_prose(text) else Role.HASH
    if is_header(text):
        return Role.HEADER
    return Role.PROSE if _is_prose(text) else Role.CELLS


def is_framed_dashes(text: str) -> bool:
    """Whether a line is like ``|---|``, which may be hidden cells or a frame. `sizes` decides which."""
    return re.fullmatch(r"\|-+\|", text.strip()) is not None


def _is_rule(text: str) -> bool:
    """Whether a line is a rule. Dashes side by side make one, unless they fill a framed row."""
    if is_framed_dashes(text):
        return False
    has_long_dashes = "--" in text and (text.count("--") > 1 or "|" in text)
    return has_long_dashes or bool(re.search(r"[\u2500-\u257f]|==|\+-", text))


def _is_prose(text: str) -> bool:
    """Whether a line has words and few cells. A row with a typing error, or one word as a cell, does not."""
    letters = cells = 0
    if "||" in text:
        text = EMOJI_CODE.sub(" ? ", text)  # among spoilers, a server's own emoji is a cell
    for field in _FIELD.findall(text.removeprefix("# ")):
        words = [word for word in _WORD.findall(spelling(field)) if _is_word(word)]
        letters += sum(map(len, words))
        if not words:
            # A cell that stands alone is worth a short word.
            cells += 3 if len(spelling(field)) == 1 else sum(symbol in KNOWN for symbol in field)
    return letters > 0 and (letters > cells or text.startswith("#")) and not _has_cells_around_a_word(text)


def _is_word(letters: str) -> bool:
    strange = set(letters) - KNOWN - set("Ool")
    return len(strange) > 1 or (bool(strange) and (len(set(letters)) > 2 or letters.istitle()))


def _has_cells_around_a_word(text: str) -> bool:
    fields = _FIELD.findall(text.removeprefix("# "))
    cells = sum(spelling(field) in KNOWN for field in fields)
    return cells == len(fields) - 1 >= (2 if set(text) & set(SEPARATORS) else 3)


def dashes_are_a_row(dashes: str, rows: list[str]) -> bool:
    """Whether a line of dashes belongs to a grid with these other rows."""
    length, symbols = len(bare(dashes)), set("".join(rows))
    if length != width_of(rows[-1]):
        # If other rows have dashes, call it a row, so that its wrong length is reported.
        return length != 3 and "-" in symbols and "|" not in symbols
    if "-" in symbols:
        return True
    if length == 3:
        return not symbols & (HIDING | {"."})
    has_no_use_for_them = symbols <= EMPTY | {"*"} or bool(symbols & {"0", "."} and symbols & HIDING)
    return not has_no_use_for_them

"""How people spell cells, and how a typed line falls into them."""

import re
import unicodedata

from ...model.display import BLANK, FLAG, MINE

HIDING = frozenset("?xXHh#-_■◼◾▪█▓▒□◻◽▫⬛⬜🟥🟧🟨🟩🟦🟪🟫🔲🔳❓❔")
EMPTY = frozenset([".", "", " "])
FIXED = (
    {str(n): n for n in range(10)}
    | dict.fromkeys("*Mm💣💥", MINE)
    | dict.fromkeys("Ff!🚩⚑⛳", FLAG)
    | {"s": BLANK}
)
KNOWN = HIDING | EMPTY | FIXED.keys()
LOOKALIKES = {"O": "0", "o": "0", "l": "1", "I": "1", "i": "1", "S": "5", "B": "8", "Z": "2"}
SEPARATORS = "\t;|,"

_WORDS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
SHORTCODES = {f":{word}:": str(n) for n, word in enumerate(_WORDS)} | {
    ":bomb:": "*",
    ":boom:": "*",
    ":triangular_flag_on_post:": "F",
    ":blue_square:": "🟦",
    ":white_large_square:": "⬜",
    ":black_large_square:": "⬛",
}
# Keycap and variation marks, zero-width characters, a stray BOM, and the end-of-file mark of DOS.
_TIDY = str.maketrans(
    "–—−·•“”│┃", '---..""||', "\ufe0f\ufe0e\u20e3\u200b\u200c\u200d\u200e\u200f\u2060\ufeff\x1a"
)


def normalise(line: str) -> str:
    """Plain digits for keycaps and full-width ones, plain spaces and dashes, and dots for an ellipsis."""
    if not line.isascii() or "\x1a" in line:
        line = unicodedata.normalize("NFKC", line.translate(_TIDY))
    if ":" in line:
        line = re.sub(":[a-z_]{3,30}:", lambda code: SHORTCODES.get(code[0], code[0]), line)
    return line


def looks_like_row(line: str) -> bool:
    """Whether most of a line is cells, or slips of the hand for cells."""
    marks = [c for c in line[:4000] if c not in SEPARATORS and c not in ' "']
    words = any(
        len(set(word) - KNOWN) > 1 and len(set(word)) > 2 for word in re.findall(r"[^\W\d_]{3,}", line[:4000])
    )
    return not words and 2 * sum(c in KNOWN or c in "Ool" for c in marks) >= len(marks)


def separator_of(line: str) -> str | None:
    return max(SEPARATORS, key=line.count) if any(s in line for s in SEPARATORS) else None


def split(line: str, separator: str | None) -> list[tuple[str, int]]:
    """A line's fields, each with its column from 1. With no separator, runs of white space part them."""
    if separator is None:
        return [(found[0], found.start() + 1) for found in re.finditer(r"\S+", line)]
    fields, column = [], 1
    for raw in line.split(separator):
        text = raw.strip().removeprefix("=").strip("\"'").strip()
        # A spreadsheet or a data frame may have written 1 as 1.0 or 1E+00.
        fields.append(
            (
                text[0] if re.fullmatch(r"\d([.,]0+)?([eE]\+?0+)?", text) else text,
                column + len(raw) - len(raw.lstrip()),
            )
        )
        column += len(raw) + 1
    return fields


def width_of(line: str) -> int:
    """Roughly how many cells a line has, judged by itself."""
    if separator := separator_of(line.strip(" ").strip("\t") if " " in line.strip() else line):
        return line.count(separator) + 1
    fields = line.split()
    return len(fields) if len(fields) > 1 and max(map(len, fields)) == 1 else len(line.strip())

"""How people spell cells."""

import re
import unicodedata

from ...model.cells import BLANK, FLAG, HIDDEN, HOLE, MINE

HIT = "💥"
DIGITS = frozenset("0123456789")
HIDING = frozenset("?xXHh#-_■◼◾▪█▓▒░□◻◽▫⬛⬜🟥🟧🟨🟩🟦🟪🟫🔲🔳❓❔")
EMPTY = frozenset([".", "", " "])
MINES = frozenset("*Mm💣" + HIT)
# Symbols whose meaning does not depend on the others. Programs that use 10 for hidden use 11 for a flag.
FIXED = (
    {digit: int(digit) for digit in DIGITS}
    | dict.fromkeys(MINES, MINE)
    | dict.fromkeys("Ff!🚩⚑⛳", FLAG)
    | {"s": BLANK, "~": HOLE, "10": HIDDEN, "11": FLAG}
)
KNOWN = HIDING | EMPTY | FIXED.keys()
LOOKALIKES = {"O": "0", "o": "0", "l": "1", "I": "1", "i": "1", "S": "5", "B": "8", "Z": "2"}
SEPARATORS = "\t;|,"

_WORDS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
SHORTCODES = {f":{word}:": str(n) for n, word in enumerate(_WORDS)} | {
    ":bomb:": "*",
    ":boom:": HIT,
    ":triangular_flag_on_post:": "F",
    ":blue_square:": "🟦",
    ":white_large_square:": "⬜",
    ":black_large_square:": "⬛",
}
# Keycap and variation marks, zero-width characters and a stray BOM are dropped.
_TIDY = str.maketrans(
    "–—−·•“”│┃║", '---..""|||', "\ufe0f\ufe0e\u20e3\u200b\u200c\u200d\u200e\u200f\u2060\ufeff"
)
EMOJI_CODE = re.compile(r"<a?:\w{1,32}:[0-9]{1,20}>|:\w{2,32}:")
_COLOUR = re.compile("\x1b\\[[0-9;]*m")
_NUMBER = re.compile(r"(-?[0-9]{1,2})(?:[.,]0*)?(?:[eE]\+?0+)?")
_NAMED = {"true": "1", "false": "0", "none": "", "null": "", "1.000000000000000000e+01": "10"}


def normalise(line: str) -> str:
    """Plain digits for keycaps and full-width ones, plain spaces and dashes, and no terminal colours."""
    if not line.isascii():
        line = unicodedata.normalize("NFKC", line.translate(_TIDY))
    if "\x1b" in line:
        line = _COLOUR.sub("", line)
    if ":" in line:
        line = re.sub(":[a-z_]{3,30}:", lambda code: SHORTCODES.get(code[0], code[0]), line)
    return line


def spelling(value: str) -> str:
    """One cell as a spreadsheet or a program wrote it, made plain: 1.0, 1E+00 and True are all 1."""
    if len(value) < 2:
        return value
    number = _NUMBER.fullmatch(value)
    return number[1] if number else _NAMED.get(value.lower(), value)


def separator_of(line: str) -> str | None:
    return max(SEPARATORS, key=line.count) if any(s in line for s in SEPARATORS) else None


def width_of(line: str) -> int:
    """Roughly how many cells a line has, judged by itself."""
    if separator := separator_of(line.strip(" ").strip("\t") if " " in line.strip() else line):
        return line.count(separator) + 1
    fields = line.split()
    is_spaced = len(fields) > 1 and all(len(spelling(field)) <= 2 for field in fields)
    return len(fields) if is_spaced else len(line.strip())

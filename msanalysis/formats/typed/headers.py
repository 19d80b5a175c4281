"""The lines around a grid that say something of it: ``mines: 10``, ``10 mines``, ``30x16x99``…"""

import difflib
import re
from contextlib import suppress
from typing import Any

from ...model.errors import BoardError
from ...model.variant import CLUES, PARTS, as_variant
from ..fields import from_header
from .other_rules import variant_words, words_of
from .symbols import KNOWN

VERSION = 1
# Facts are keyed by the header's name. There are two more keys: DOT_MINE says that there was a WxHxM line, as
# in a .mine file, and OWN holds the name and value of a header that we do not know.
DOT_MINE, OWN = "dot mine", "own"
Facts = dict[str, Any]

_ALIASES = {"columns": "cols", "width": "cols", "height": "rows", "name": "title", "total": "mines"}
# A name for the total has a word for mines, and otherwise only these: "n_mines", "Number of bombs".
_MINE_WORDS = {"mine", "mines", "bomb", "bombs"}
_COUNTING_WORDS = {"n", "nb", "no", "num", "number", "amount", "count", "total", "of"}
_LEFT_WORDS = {"left", "remaining"}
_NUMBERS = ("mines", "mines left", "rows", "cols", "version")
_CHOICES: dict[str, Any] = {"clues": CLUES, "cascade": ("yes", "no"), "kind": ("position", "layout", "level")}
_CELLS = ("start", "clicked")
_KEYS = (*_NUMBERS, *_CHOICES, *_CELLS, "title", "size", "variant")
_KEYED = re.compile(r"([A-Za-z][A-Za-z _-]{1,24}?) *([:=,;\t]| (?=[0-9]+$))[\s,;\"]*(.*)")
COUNT = re.compile(r"([0-9]{1,3}(?:,[0-9]{3})+|[0-9]{1,9}) *(?:mines?|bombs?)( left| remaining)?\b", re.I)
_SIZE = re.compile(r"([1-9][0-9]{0,8}) ?[x×] ?([1-9][0-9]{0,8})(?: ?[x×/] ?([0-9]{1,9}))?", re.I)


def bare(line: str) -> str:
    """A line without the quotes and empty cells that a spreadsheet puts around it."""
    return line.strip().strip(",;\t ").strip('"')


def _key_and_value(text: str) -> tuple[str, str] | None:
    if not (keyed := _KEYED.fullmatch(text)):
        return None
    key, mark, value = standard(keyed[1]), keyed[2], keyed[3].strip('" ')
    if key in _KEYS:
        is_meant = mark in ":=" or key in (*_CHOICES, "title", "variant") or value[:1].isdigit()
    else:
        is_meant = mark in ":=" and value != "" and not set(keyed[1]) <= KNOWN and not value.startswith("//")
    return (keyed[1], value) if is_meant else None


def standard(name: str) -> str:
    """Our own spelling of a header's name."""
    key = words_of(name)
    words = set(key.split())
    if key == "remaining" or (words & _MINE_WORDS and words <= _MINE_WORDS | _COUNTING_WORDS | _LEFT_WORDS):
        return "mines left" if words & _LEFT_WORDS else "mines"
    return _ALIASES.get(key, key)


def is_known(name: str) -> bool:
    return standard(name) in _KEYS


def is_header(line: str) -> bool:
    text = bare(line)
    is_size = len(text) > 3 and _SIZE.fullmatch(text)  # "1x1" could as well be a row with a hidden cell
    return bool(is_size or COUNT.fullmatch(text.rstrip(".")) or _key_and_value(text))


def read_header(line: str, as_typed: str) -> Facts:
    """The facts in a header line. A title is taken from the line as it was typed. Raises BoardError."""
    text = bare(line)
    if size := _SIZE.fullmatch(text):
        return _size(size) | ({DOT_MINE: True} if size[3] else {})
    if (pair := _key_and_value(text)) is None:
        count = COUNT.match(text)
        assert count is not None
        return total_of(count)
    if standard(pair[0]) == "title" and line == line.rstrip(",;\t"):
        return {"title": re.split("[:=,;\t]", as_typed, maxsplit=1)[-1].strip()}
    if not is_known(pair[0]):
        value = as_typed.partition(":")[2].strip() if line.startswith(f"{pair[0]}: ") else pair[1]
        return {OWN: (pair[0], from_header(value if line == line.rstrip(",;\t") else pair[1]))}
    try:
        return read_pair(*pair)
    except BoardError as error:
        error.column = error.column or line.find(pair[1]) + 1
        raise


def read_pair(name: str, value: str) -> Facts:
    """The facts in a header whose name `is_known`. Raises BoardError."""
    key = standard(name)
    if key == "title":
        return {key: value}
    value = re.sub(r"\s+#.*", "", " ".join(value.split())).lower()
    if key == "variant":
        return {key: variant_words(value)}
    if key in _CHOICES:
        if key == "clues" and value in PARTS and value not in CLUES:
            raise BoardError(f"clues is classic or ranked; write 'variant: {value}'")
        if value not in _CHOICES[key]:
            raise BoardError(f"{key} is {' or '.join(_CHOICES[key])}, not {value[:40]!r}")
        return {key: value}
    if key in _CELLS:
        if cell := re.fullmatch(r"\(?([0-9]{1,9})[,; ]+([0-9]{1,9})\)?", value):
            return {key: (int(cell[1]) - 1, int(cell[2]) - 1)}
        raise BoardError(f"{key} is ROW,COL, counted from 1, not {value[:40]!r}")
    if key == "size":
        if size := _SIZE.fullmatch(value):
            return _size(size)
        raise BoardError(f"the size is WIDTHxHEIGHT, not {value[:40]!r}")
    if not re.fullmatch(r"[0-9]{1,9}|[0-9]{1,3}(,[0-9]{3}){1,2}", value):
        raise BoardError(f"{key} must be a whole number, not {value[:40]!r}")
    if key == "version" and int(value.replace(",", "")) > VERSION:
        raise BoardError(f"this is version {value} of the format; upgrade msanalysis to read it")
    return {key: int(value.replace(",", ""))}


def _size(found: re.Match[str]) -> Facts:
    return {"cols": int(found[1]), "rows": int(found[2])} | ({"mines": int(found[3])} if found[3] else {})


def misspelt(name: str, value: str) -> str | None:
    """The header that an unknown one resembles, if its value would suit that header too."""
    for key in difflib.get_close_matches(
        words_of(name), ["mines", "mines left", *_CHOICES, "start", "variant"], 1, 0.8
    ):
        with suppress(BoardError):
            as_variant(read_pair(key, value).get("variant"))
            return key
    return None


def total_of(count: re.Match[str]) -> Facts:
    """The fact in a match of `COUNT`."""
    return {"mines left" if count[2] else "mines": int(count[1].replace(",", ""))}

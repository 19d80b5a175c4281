"""The lines around a grid that say something of it: ``mines: 10``, ``10 mines``, ``30x16x99``…"""

import difflib
import re
from typing import Any

from ...model.errors import BoardError
from ...model.rule import CLUE_RULES

VERSION = 1
_ALIASES = {
    **dict.fromkeys(["mine", "bombs", "total", "total mines", "mine count", "number of mines"], "mines"),
    **dict.fromkeys(["mines remaining", "remaining mines", "remaining", "bombs left"], "mines left"),
    **dict.fromkeys(["columns", "width"], "cols"),
    "height": "rows",
    "name": "title",
}
_NUMBERS = ("mines", "mines left", "rows", "cols", "version")
_CHOICES: dict[str, Any] = {"clues": CLUE_RULES, "cascade": ("yes", "no"), "kind": ("position", "layout")}
_KEYS = (*_NUMBERS, *_CHOICES, "start", "title", "size")
_KEYED = re.compile(r"([A-Za-z][A-Za-z _]{1,24}?) *([:=,;\t]| (?=\d+$))[\s,;\"]*(.*)")
_COUNT = re.compile(r"(\d{1,3}(?:,\d{3})+|\d{1,9}) *(?:mines?|bombs?)( left| remaining)?\b", re.I)
_SIZE = re.compile(r"(\d{1,9}) ?[x×] ?(\d{1,9})(?: ?[x×/] ?(\d{1,9}))?", re.I)


def bare(line: str) -> str:
    """A line without the quotes and empty cells that a spreadsheet puts around it."""
    return line.strip().strip(",;\t ").strip('"')


def read_header(line: str) -> dict[str, Any] | None:
    """The facts in a header line, or None if it is not one. Raises BoardError for a bad value."""
    text = bare(line)
    if size := _SIZE.fullmatch(text):
        # "1x1" could as well be a row with a hidden cell.
        if len(text) == 3:
            return None
        return {"cols": int(size[1]), "rows": int(size[2])} | (
            {"mines": int(size[3]), "mine": True} if size[3] else {}
        )
    if _COUNT.fullmatch(text.rstrip(".")):
        return total_in(text)
    keyed = _KEYED.fullmatch(text)
    if not keyed:
        return None
    key = keyed[1].lower().replace("_", " ")
    key, value = _ALIASES.get(key, key), keyed[3].strip('" ')
    if key not in _KEYS:
        if (
            keyed[2] in ":="
            and (close := difflib.get_close_matches(key, _KEYS, 1, 0.75))
            and close != ["title"]
        ):
            raise BoardError(f"unknown header {keyed[1]!r}; did you mean {close[0]!r}?", column=1)
        return None
    if key == "title":
        return {key: line.partition(keyed[2])[2].strip() if line == line.rstrip(",;\t") else value}
    if keyed[2] not in ":=" and not value[:1].isdigit() and key not in _CHOICES:
        return None
    return _value(key, re.sub(r"\s+#.*", "", " ".join(value.split())).lower(), line.find(value) + 1)


def total_in(prose: str) -> dict[str, Any]:
    """The mine total in a sentence, if it names just one."""
    found = _COUNT.findall(prose[:1000])
    return (
        {"mines left" if found[0][1] else "mines": int(found[0][0].replace(",", ""))}
        if len(found) == 1
        else {}
    )


def _value(key: str, value: str, column: int) -> dict[str, Any]:
    if key in _CHOICES:
        if value not in _CHOICES[key]:
            raise BoardError(f"{key} is {' or '.join(_CHOICES[key])}, not {value[:40]!r}", column=column)
        return {key: value}
    if key == "start":
        if cell := re.fullmatch(r"\(?(\d{1,9})[,; ]+(\d{1,9})\)?", value):
            return {key: (int(cell[1]) - 1, int(cell[2]) - 1)}
        raise BoardError(f"the start is ROW,COL, counted from 1, not {value[:40]!r}", column=column)
    if key == "size":
        if size := _SIZE.fullmatch(value):
            return {"cols": int(size[1]), "rows": int(size[2])} | ({"mines": int(size[3])} if size[3] else {})
        raise BoardError(f"the size is WIDTHxHEIGHT, not {value[:40]!r}", column=column)
    if not re.fullmatch(r"\d{1,9}|\d{1,3}(,\d{3}){1,2}", value):
        raise BoardError(f"{key} must be a whole number, not {value[:40]!r}", column=column)
    if key == "version" and int(value.replace(",", "")) > VERSION:
        raise BoardError(
            f"this is version {value} of the format; upgrade msanalysis to read it", column=column
        )
    return {key: int(value.replace(",", ""))}

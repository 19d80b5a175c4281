"""The lines around a grid that say something of it: ``mines: 10``, ``10 mines``, ``30x16x99``…"""

import difflib
import re
from typing import Any

from ...model.errors import BoardError
from ...model.rule import CLUE_RULES
from .symbols import KNOWN

VERSION = 1
# Facts are keyed by the header's name. Two more keys say that there was a WxHxM line, and give a note.
DOT_MINE, NOTE = "dot mine", "note"
Facts = dict[str, Any]

_ALIASES = {
    **dict.fromkeys(
        ["mine", "bombs", "total", "total mines", "mine count", "number of mines", "num mines"], "mines"
    ),
    **dict.fromkeys(["mines remaining", "remaining mines", "remaining", "bombs left"], "mines left"),
    **dict.fromkeys(["columns", "width"], "cols"),
    "height": "rows",
    "name": "title",
}
_NUMBERS = ("mines", "mines left", "rows", "cols", "version")
_CHOICES: dict[str, Any] = {"clues": CLUE_RULES, "cascade": ("yes", "no"), "kind": ("position", "layout")}
_CELLS = ("start", "clicked")
_KEYS = (*_NUMBERS, *_CHOICES, *_CELLS, "title", "size")
_KEYED = re.compile(r"([A-Za-z][A-Za-z _-]{1,24}?) *([:=,;\t]| (?=[0-9]+$))[\s,;\"]*(.*)")
_COUNT = re.compile(r"([0-9]{1,3}(?:,[0-9]{3})+|[0-9]{1,9}) *(?:mines?|bombs?)( left| remaining)?\b", re.I)
_SIZE = re.compile(r"([1-9][0-9]{0,8}) ?[x×] ?([1-9][0-9]{0,8})(?: ?[x×/] ?([0-9]{1,9}))?", re.I)

# Headers that are about the rules, the values of theirs that mean ours, and words that mean others anywhere.
_ABOUT_RULES = re.compile(
    r"topology|wrap\w*( ?around)?|torus|toroidal|variant|rules?( ?set)?|neighbou?r\w*|adjacency"
    r"|geometry|tiling|shape"
)
_OUR_RULES = re.compile(
    r"classic|standard|normal|default|square|rect\w*|plan\w+|flat|bounded|moore|8|none|no|false|off"
    r"|\(?[0-9]+[,x ]+[0-9]+\)?"
)
_OTHER_RULES = re.compile(
    r"\b(torus|toroidal|hex(agon\w*)?|triang\w+|knight\w*|cylind\w+|klein|wrap\w*|liar)\b"
)


def bare(line: str) -> str:
    """A line without the quotes and empty cells that a spreadsheet puts around it."""
    return line.strip().strip(",;\t ").strip('"')


def _key_and_value(text: str) -> tuple[str, str] | None:
    if not (keyed := _KEYED.fullmatch(text)):
        return None
    key, mark, value = _standard(keyed[1]), keyed[2], keyed[3].strip('" ')
    if key in _KEYS:
        is_meant = mark in ":=" or key in (*_CHOICES, "title") or value[:1].isdigit()
    else:
        is_meant = mark in ":=" and value != "" and not set(keyed[1]) <= KNOWN and not value.startswith("//")
    return (keyed[1], value) if is_meant else None


def _standard(key: str) -> str:
    key = re.sub("[_-]", " ", key.lower())
    return _ALIASES.get(key, key)


def is_header(line: str) -> bool:
    text = bare(line)
    # "1x1" could as well be a row with a hidden cell.
    return bool(
        (len(text) > 3 and _SIZE.fullmatch(text))
        or _COUNT.fullmatch(text.rstrip("."))
        or _key_and_value(text)
    )


def read_header(line: str, as_typed: str) -> Facts:
    """The facts in a header line. A title is taken from the line as it was typed. Raises BoardError."""
    text = bare(line)
    if size := _SIZE.fullmatch(text):
        return _size(size) | ({DOT_MINE: True} if size[3] else {})
    if (pair := _key_and_value(text)) is None:
        return total_in(text)
    if _standard(pair[0]) == "title" and line == line.rstrip(",;\t"):
        return {"title": re.split("[:=,;\t]", as_typed, maxsplit=1)[-1].strip()}
    try:
        return read_pair(*pair)
    except BoardError as error:
        error.column = error.column or line.find(pair[1]) + 1
        raise


def read_pair(name: str, value: str) -> Facts:
    key = _standard(name)
    if key == "title":
        return {key: value}
    if key not in _KEYS:
        return {NOTE: note_on_unknown(name, value)}
    value = re.sub(r"\s+#.*", "", " ".join(value.split())).lower()
    if key in _CHOICES:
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


def note_on_unknown(name: str, value: str) -> str:
    """Raises BoardError for a header that names other rules, or is one of ours misspelt."""
    key, said = _standard(name), value.lower()[:200]
    if _OTHER_RULES.search(said) or (_ABOUT_RULES.fullmatch(key) and not _OUR_RULES.fullmatch(said)):
        advice = (
            f"write 'clues: {said}'"
            if said in CLUE_RULES
            else "only square cells with eight neighbours are solved"
        )
        raise BoardError(f"the header {name[:30]}: {value[:40]} names other rules; {advice}", column=1)
    if not _ABOUT_RULES.fullmatch(key) and (
        close := difflib.get_close_matches(key, [*_NUMBERS[:4], *_CHOICES, "start"], 1, 0.8)
    ):
        raise BoardError(f"unknown header {name!r}; did you mean {close[0]!r}?", column=1)
    return f"passed over the unknown header {name[:30]!r}"


def total_in(prose: str) -> Facts:
    """The mine total in a sentence, if it names just one."""
    if len(found := _COUNT.findall(prose[:1000])) != 1:
        return {}
    return {"mines left" if found[0][1] else "mines": int(found[0][0].replace(",", ""))}

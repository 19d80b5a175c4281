"""Packs: several levels in one JSON file, as a list or as ``{"levels": […]}``."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from ..model.errors import BoardError
from .fields import Fields, to_header
from .json_levels import is_level
from .literals import STRING
from .options import Pack
from .typed.headers import misspelt
from .typed.other_rules import check_field_of_level

KEY = "levels"
_FOR_ALL = ("variant", "clues", "mines")
_TOKEN = re.compile(rf"[\[\]{{}}]|{STRING}")


def is_wrapped(value: Any) -> bool:
    return isinstance(value, dict) and isinstance(value.get(KEY), list) and "grid" not in value


def unwrapped(value: Fields, text: str, first_line: int) -> list[tuple[int, Any, Pack]]:
    """Each level of a parsed pack, with the line on which it begins in the pack's text.

    A level takes any variant and total that the pack gives for all. Raises BoardError for a faulty pack.
    """
    levels, pack = value[KEY], Pack(False, {name: one for name, one in value.items() if name != KEY})
    if not levels:
        raise BoardError("this pack has no levels")
    defaults = {str(name).lower(): one for name, one in value.items() if str(name).lower() in _FOR_ALL}
    if "variant" not in defaults and not all(isinstance(one, dict) and "variant" in one for one in levels):
        _check_names_no_variant(pack.fields)
    if any(map(is_level, levels)):
        defaults["kind"] = "level"  # so that one which lacks its solution does not pass for a position
    lines = _lines_of_levels(text)
    return [
        (first_line + next(lines, 0), defaults | level, pack)
        if isinstance(level, dict)
        else (first_line, level, pack)
        for level in levels
    ]


def _check_names_no_variant(fields: Fields) -> None:
    for name, value in fields.items():
        check_field_of_level(str(name), value)
        if misspelt(str(name), to_header(value)) == "variant":
            raise BoardError(f"unknown field {name!r}; did you mean 'variant'?")


def _lines_of_levels(text: str) -> Iterator[int]:
    depth, key, line, counted = 0, "", 0, 0
    for token in _TOKEN.finditer(text):
        if token[0] in ("[", "{"):
            depth += 1
        elif token[0] in ("]", "}"):
            depth -= 1
        elif depth == 1:
            key = token[0][1:-1]
        if (token[0], depth, key) == ("{", 3, KEY):
            line, counted = line + text.count("\n", counted, token.start()), token.start()
            yield line


def frame_of(pack: Pack) -> tuple[bytes, bytes]:
    """The line before a pack's levels, and the line after them."""
    if pack.is_bare_list:
        return b"[\n", b"]\n"
    # A pack that was read as a Python literal may hold what JSON cannot, such as a set.
    empty = json.dumps(pack.fields | {KEY: []}, default=str, skipkeys=True)
    return empty.removesuffix("]}").encode() + b"\n", b"]}\n"


def framed(lines: Iterable[bytes], pack: Pack) -> Iterator[bytes]:
    """JSON lines as one JSON value, still with a board a line."""
    first, last = frame_of(pack)
    for number, line in enumerate(lines):
        yield (b",\n" if number else first) + line.rstrip()
    yield b"\n" + last


def unframed(lines: Iterable[bytes], pack: Pack) -> Iterator[bytes]:
    frame = frame_of(pack)
    return (line.rstrip(b",\n") + b"\n" for line in lines if line not in frame)

"""Packs: several levels in one JSON file, as a list or as ``{"levels": […]}``."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from .fields import Fields, is_json
from .literals import STRING
from .options import Pack
from .typed.other_rules import check_field_of_level

KEY = "levels"
_TOKEN = re.compile(rf"[\[\]{{}}]|{STRING}")


def is_wrapped(value: Any) -> bool:
    return isinstance(value, dict) and isinstance(value.get(KEY), list) and "grid" not in value


def unwrapped(value: dict[str, Any], text: str, first_line: int) -> Iterator[tuple[int, Any, Pack]]:
    """Yields each level of a parsed pack, with the line on which it begins in the pack's text."""
    pack, lines = Pack({name: one for name, one in value.items() if name != KEY}), _lines_of_levels(text)
    for level in value[KEY]:
        yield first_line + (next(lines, 0) if isinstance(level, dict) else 0), level, pack


def with_defaults(level: Fields, of_pack: Fields) -> Fields:
    """A level, with any variant and total that its pack gives for all. Refuses other ways to name rules."""
    defaults = {name: of_pack[name] for name in ("variant", "clues", "mines") if name in of_pack}
    if "variant" not in defaults and "variant" not in level:
        for name, value in of_pack.items():
            check_field_of_level(str(name), value)
    return defaults | level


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
    if pack.fields is None:
        return b"[\n", b"]\n"
    fields = {name: value for name, value in pack.fields.items() if is_json(value)}
    return json.dumps(fields | {KEY: []}).removesuffix("]}").encode() + b"\n", b"]}\n"


def framed(lines: Iterable[bytes], pack: Pack) -> Iterator[bytes]:
    """JSON lines as one JSON value, still with a board a line."""
    first, last = frame_of(pack)
    for number, line in enumerate(lines):
        yield (b",\n" if number else first) + line.rstrip()
    yield b"\n" + last


def unframed(lines: Iterable[bytes], pack: Pack) -> Iterator[bytes]:
    frame = frame_of(pack)
    return (line.rstrip(b",\n") + b"\n" for line in lines if line not in frame)

"""Keeping a task's result as JSON, though it may hold a picture's bytes or coloured text."""

import base64
import json
from typing import Any

from rich.text import Span, Text

_BYTES, _TEXT = "__bytes__", "__text__"


def to_stored(result: Any) -> Any:
    """The result as JSON will give it back, with every key a string."""
    return json.loads(json.dumps(result, default=_encoded))


def from_stored(stored: Any) -> Any:
    return json.loads(json.dumps(stored), object_hook=_decoded)


def _encoded(value: bytes | Text) -> dict[str, Any]:
    if isinstance(value, bytes):
        return {_BYTES: base64.b64encode(value).decode()}
    spans = [[start, end, str(style)] for start, end, style in value.spans]
    return {_TEXT: [value.plain, str(value.style), spans]}


def _decoded(fields: dict[str, Any]) -> Any:
    if _BYTES in fields:
        return base64.b64decode(fields[_BYTES])
    if _TEXT in fields:
        plain, style, spans = fields[_TEXT]
        return Text(plain, style, spans=[Span(*span) for span in spans])
    return fields

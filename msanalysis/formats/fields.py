"""The extra fields that a file gives with a board, such as its seed, its grade or its author.

They play no part in any analysis. Our text and our JSON carry them from one file to the next.
"""

import json
from typing import Any

Fields = dict[str, Any]
# What our own commands write beside a board.
OURS = ("source", "seed", "number", "grade", "score", "bbbv", "moved", "added", "least", "unsure")
# Those that no longer hold once a board has another start, total or rule.
GRADING = ("grade", "score")


def is_json(value: Any) -> bool:
    """Whether JSON can hold a value. A Python literal may contain what it cannot, such as a set."""
    try:
        json.dumps(value, allow_nan=False)
    except (TypeError, ValueError, RecursionError):
        return False
    return True


def to_header(value: Any) -> str:
    if isinstance(value, str):
        return value
    return json.dumps(value) if is_json(value) else ""


def from_header(text: str) -> Any:
    """Parses a header's value as JSON if it is written exactly as JSON would write it, or else keeps it."""
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return text
    return value if json.dumps(value) == text else text

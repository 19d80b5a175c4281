"""When a game was played. It only puts games in order, so a date that cannot be read is no fault."""

import re
from contextlib import suppress
from datetime import UTC, datetime

_ARBITERS = re.compile(r"[0-9]{1,2}\.[0-9]{1,2}\.[0-9]{4}\.[0-9]{1,2}:[0-9]{2}:[0-9]{2}")
_SINCE_1970 = re.compile(r"([0-9]{10})(?:[0-9]{3}){0,2}")


def seconds_since_1970(text: str) -> float | None:
    """Reads Arbiter's ``31.12.2017.20:39:46``, a Unix time down to microseconds, or ISO 8601."""
    if found := _SINCE_1970.fullmatch(text):
        return float(found[1])
    with suppress(ValueError):
        found = _ARBITERS.search(text)
        date = (
            datetime.strptime(found[0], "%d.%m.%Y.%H:%M:%S")
            if found
            else datetime.fromisoformat(text.upper())
        )
        return date.replace(tzinfo=date.tzinfo or UTC).timestamp()
    return None

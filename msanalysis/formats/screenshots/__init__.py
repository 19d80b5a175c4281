"""Reading a board from a screenshot. The imaging libraries load only when a picture is met."""

import re

from ..options import Entry, ReadOptions

MOST_BYTES = 60_000_000
_SIGNATURE = re.compile(rb"(?s)\x89PNG\r\n|\xff\xd8\xff|RIFF....WEBP")


def sniff(head: bytes) -> bool:
    return bool(_SIGNATURE.match(head))


def read(data: bytes, options: ReadOptions) -> Entry:
    from .reading import read_screenshot

    return read_screenshot(data, options)

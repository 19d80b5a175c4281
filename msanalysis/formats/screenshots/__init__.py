"""Reading a board from a screenshot. The imaging libraries load only when a picture is met."""

import re

from .. import embedded
from ..applying import Part
from ..options import Entry, ReadOptions

MOST_BYTES = 60_000_000
_SIGNATURE = re.compile(rb"(?s)\x89PNG\r\n|\xff\xd8\xff|RIFF....WEBP")


def sniff(head: bytes) -> bool:
    return bool(_SIGNATURE.match(head))


def read(data: bytes, options: ReadOptions) -> Entry | list[Part]:
    from .decoding import opened, pixels_of
    from .reading import read_screenshot

    image = opened(data)
    if not options.crop and (text := embedded.in_png(image)):
        return embedded.read(text, options)
    return read_screenshot(pixels_of(image, options.crop), options)

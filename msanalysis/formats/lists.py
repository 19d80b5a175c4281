"""A list of boards in JSON, cut into its boards as it is read, so that it may be of any length."""

import re
from collections.abc import Iterator
from itertools import chain

from ..model.errors import BoardError
from .literals import MOST_DEPTH, STRING
from .options import MAX_BYTES, TOO_LARGE
from .typed.lines import Line, Piece

# A list of objects or of matrices.
_OPENING = re.compile(r"\[(?:\{|\[\[)")
OPENING_LENGTH = 3
_TOKEN = re.compile(rf"""(?P<opens>[\[({{])|(?P<closes>[\])}}])|{STRING}|(?P<cut_string>["'].*)""")


def opens(start: str) -> bool:
    """Whether a literal with these first `OPENING_LENGTH` characters, spaces aside, is a list of boards."""
    return _OPENING.match(start) is not None


def items(first: Line, lines: Iterator[Line]) -> Iterator[tuple[int, str | BoardError]]:
    """Yields each item's line number, with its text or an error. It stops at the list's last line."""
    splitter, line = _Splitter(), first
    for line in chain([first], lines):
        yield from splitter.feed(line)
        if splitter.is_done:
            return
    yield line.number, BoardError("this JSON is broken or cut off: the list is never closed", line.number)


class _Splitter:
    """Follows the brackets. An item runs from a bracket that opens at depth 1 to the one that closes it."""

    def __init__(self) -> None:
        self.is_done = False
        self._depth = self._first_line = self._size = 0
        self._parts: list[str] = []
        self._cut_string = ""  # the start of a string that goes on in the next piece of a long line

    def feed(self, line: Line) -> Iterator[tuple[int, str | BoardError]]:
        text, self._cut_string = self._cut_string + line.text, ""
        start = 0  # of the text that has not been dealt with
        for token in _TOKEN.finditer(text):
            if token.lastgroup == "opens":
                self._depth += 1
                if self._depth > MOST_DEPTH + 1:
                    self.is_done = True
                    yield line.number, BoardError(f"the brackets are nested past the limit of {MOST_DEPTH}")
                    return
                if self._depth == 2:
                    yield from _strays(text[start : token.start()], line.number)
                    self._first_line = line.number
                if self._depth <= 2:
                    start = token.start() if self._depth == 2 else token.end()
            elif token.lastgroup == "closes":
                self._depth -= 1
                if self._depth == 1:
                    self._keep(text[start : token.end()])
                    yield self._first_line, self._take()
                    start = token.end()
                elif self._depth == 0:
                    self.is_done = True
                    yield from _strays(text[start : token.start()] + text[token.end() :], line.number)
                    return
            elif token.lastgroup == "cut_string" and isinstance(line, Piece) and len(token[0]) < MAX_BYTES:
                text, self._cut_string = text[: token.start()], token[0]
        if self._depth < 2:
            yield from _strays(text[start:], line.number)
        else:
            self._keep(text[start:] if isinstance(line, Piece) else text[start:] + "\n")

    def _keep(self, text: str) -> None:
        self._size += len(text)
        if self._size <= MAX_BYTES:
            self._parts.append(text)

    def _take(self) -> str | BoardError:
        text, size = "".join(self._parts), self._size
        self._parts, self._size = [], 0
        return text if size <= MAX_BYTES else BoardError(TOO_LARGE)


def _strays(between: str, line: int) -> list[tuple[int, str | BoardError]]:
    stray = between.strip(",; \t")
    return [(line, BoardError(f"{stray[:20]!r} is no board; remove it from the list"))] if stray else []

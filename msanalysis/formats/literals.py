"""Values in brackets, as programs print them. They are parsed and never evaluated."""

import ast
import json
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from ..model.errors import BoardError
from .options import MAX_BYTES, TOO_LARGE
from .typed.lines import Line, Piece

MOST_DEPTH = 6
# Python's own parser takes about a hundred times the memory of its input.
_MOST_PYTHON_BYTES = 1_000_000

_PREFIX = re.compile(
    r"\s*(?:[A-Za-z_][\w.\[\]: ]{0,60}= *)?(?:(?:np\.|numpy\.|torch\.)?(?:array|tensor)(?=\())?"
)
STRING = r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'"""
_OPENING = re.compile(r"""\{|[\[(]\s*(?:[\[({]|$|["'][^"']{2})""")
_TOKEN = re.compile(rf"[\[\](){{}}]|{STRING}|[^\s,\[\](){{}}]+")
_IS_OBJECT = re.compile(r"""[\[\s]*\{\s*(?:["'}]|$)""")
# What NumPy and PyTorch print around the values.
_DECORATION = re.compile(r"\b(?:dtype|device)=[^\s,)]+|\b(?:np\.)?(?:array|tensor)(?=\()")
_SCALAR = re.compile(r"\bnp\.\w+\(([^()]*)\)|\bnp\.(True|False)_")


def without_prefix(text: str) -> str:
    """Replaces a prefix such as ``board = np.array`` with spaces, so that column numbers stay right."""
    prefix = _PREFIX.match(text)
    return " " * prefix.end() + text[prefix.end() :] if prefix else text


def opens(text: str) -> bool:
    """Whether a line begins a literal. One that is a flat list of cells is only a row of a typed grid."""
    return _OPENING.match(without_prefix(text[:200]).lstrip()) is not None


def gather(first: Line, lines: Iterator[Line]) -> tuple[str, Line | None]:
    """Returns the text up to the literal's closing bracket, and any line that was read past its end."""
    texts: list[str] = []
    depth = size = 0
    line: Line | None = first
    while line is not None:
        follows_an_object = len(texts) == 1 and texts[0].startswith('{"') and '"levels"' not in texts[0]
        if follows_an_object and line.text.startswith('{"'):
            break  # in JSON lines, a line that is cut off must not take the next with it
        size += len(line.text)
        if size <= MAX_BYTES:
            texts.append(line.text)
        outside = re.sub(STRING, "", line.text)
        depth += sum(map(outside.count, "{[(")) - sum(map(outside.count, "}])"))
        line = next(lines, None) if depth > 0 or isinstance(line, Piece) else None
    if size > MAX_BYTES:
        raise BoardError(TOO_LARGE)
    return "\n".join(texts), line


def parse(text: str, first_line: int) -> Any:
    return _parse_object(text, first_line) if _IS_OBJECT.match(text) else parse_lists(text, first_line)


def _parse_object(text: str, first_line: int) -> Any:
    """Parses JSON or, failing that, a Python literal."""
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        line = first_line + error.lineno - 1
        broken = BoardError(f"this JSON is broken or cut off: {error.msg}", line, error.colno)
    except (RecursionError, ValueError):
        raise BoardError("this JSON is nested too deeply, or has too long a number") from None
    try:
        if len(text) <= _MOST_PYTHON_BYTES:
            with warnings.catch_warnings(action="ignore"):
                return ast.literal_eval(text.strip())
    except (ValueError, TypeError, SyntaxError, MemoryError, RecursionError):
        pass
    raise broken


def parse_lists(text: str, first_line: int) -> list[Any]:
    """Parses nested lists of strings. Any brackets will do, and commas and quotes may be left out."""
    text = _SCALAR.sub(lambda found: found[1] or found[2] or "", _DECORATION.sub("", text))
    stack: list[list[Any]] = [[]]

    def fault(cause: str, at: int) -> BoardError:
        return BoardError(cause, first_line + text.count("\n", 0, at))

    for found in _TOKEN.finditer(text.rstrip(" ;")):
        token = found[0]
        if token in "[({":
            stack.append([])
            if len(stack) > MOST_DEPTH + 1:
                raise fault(f"the brackets are nested past the limit of {MOST_DEPTH}", found.start())
        elif len(stack) == 1:
            raise fault(f"{token[:20]!r} stands outside the brackets; remove it", found.start())
        elif token in "])}":
            stack[-2].append(stack[-1])
            stack.pop()
        elif token == "...":
            cause = "the array was printed with rows or columns left out; save it with np.save"
            raise fault(cause, found.start())
        else:
            stack[-1].append(_unquoted(token))
    if len(stack) > 1:
        raise fault("a bracket is never closed, so this is cut off", len(text))
    return stack[0]


def _unquoted(token: str) -> str:
    if not re.fullmatch(STRING, token):
        return token
    if "\\" in token:
        with suppress(ValueError):
            return json.loads(f'"{token[1:-1]}"')
    return token[1:-1]

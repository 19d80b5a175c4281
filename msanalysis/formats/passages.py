"""Cuts a text into passages, one for each board, keeping only one in memory.

A passage is one line (a game ID or a URL), a literal in brackets, a pzprv3 file, MBF in hex, or a typed grid
with the lines around it. Each comes with a function that reads it, so one bad board does not stop the rest.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from ..model.errors import BoardError
from . import json_levels, lists, literals, matrices, mbf, packs, puzzlink
from .applying import Part, Read, as_entry
from .options import BARE_LIST, MAX_BYTES, Pack, ReadOptions
from .registry import line_format
from .typed import read_sheet
from .typed.cutter import Cutter
from .typed.headers import bare
from .typed.levels import named
from .typed.lines import Line, Piece
from .typed.sheets import Sheet


class _Lines:
    """An iterator over lines that can put lines back."""

    def __init__(self, lines: Iterable[Line]) -> None:
        self._rest = iter(lines)
        self._back: list[Line] = []

    def __iter__(self) -> "_Lines":
        return self

    def __next__(self) -> Line:
        return self._back.pop() if self._back else next(self._rest)

    def put_back(self, line: Line) -> None:
        self._back.append(line)

    def peek(self, first: Line, length: int) -> str:
        """The first characters from this line on, spaces aside. Lines that it reads are put back."""
        found, ahead = "".join(first.text[:1000].split()), list[Line]()
        while len(found) < length and len(ahead) < 100 and (line := next(self, None)):
            ahead.append(line)
            found += "".join(line.text[:1000].split())
        self._back += reversed(ahead)
        return found


Cut = Callable[[Line, _Lines, Sheet, ReadOptions], Iterable[Part]]


def passages(source: Iterable[Line], options: ReadOptions) -> Iterator[Part]:
    lines, cutter = _Lines(source), Cutter(options)
    is_mixed = False  # some passage is not a typed grid

    def typed(sheets: list[Sheet]) -> Iterator[Part]:
        for sheet in sheets:
            if is_mixed and not sheet.facts:
                sheet.notes.append(f"read line {sheet.first_line} as the start of a board of its own")
            yield sheet.first_line, partial(read_sheet, sheet, options)

    for line in lines:
        cut = _other_format(line.text.strip(), options.format, cutter.in_grid)
        if isinstance(line, Piece) and cut is not _literal:
            raise BoardError(f"this line is past the limit of {MAX_BYTES // 10**6} MB a board", line.number)
        if cut is None or cutter.is_an_example_answer(line):
            yield from typed(cutter.feed(line))
            continue
        is_mixed = True
        done, around = cutter.interrupt()
        yield from typed(done)
        yield from cut(line, lines, around, options)
    yield from typed(cutter.finish())


def _whole_board_on(text: str, forced: str | None) -> Callable[[], Read] | None:
    """If a line is a whole board, returns the function that reads it."""
    single = bare(text).strip("<>`")
    if single and not text.startswith(("# ", "title: ")) and (format := line_format(single, forced)):
        return partial(format.read, single)
    return None


def _other_format(text: str, forced: str | None, in_grid: bool) -> Cut | None:
    """Returns the function that cuts out the passage starting at this line, or None for a typed grid."""
    if forced != "json" and text.startswith("title: "):
        return None
    if read := _whole_board_on(text, forced):
        return partial(_single_lines, read)
    if forced in (None, "pzprv3") and puzzlink.opens_pzprv3(text):
        return _pzprv3
    if forced in (None, "mbf") and not in_grid and mbf.opens_hex(text, forced):
        return _hex
    return _literal if text and (forced == "json" or literals.opens(text)) else None


def _single_lines(
    read: Callable[[], Read], first: Line, lines: _Lines, around: Sheet, options: ReadOptions
) -> Iterator[Part]:
    """Takes a board that is one line, and any such that follow it. No header can stand over those."""
    yield first.number, lambda: around.annotate(read(), options)
    for line in lines:
        if isinstance(line, Piece) or not (another := _whole_board_on(line.text.strip(), options.format)):
            lines.put_back(line)
            return
        yield line.number, another


def _pzprv3(first: Line, lines: _Lines, around: Sheet, options: ReadOptions) -> list[Part]:
    """Takes lines up to the next pzprv3 file or the end, keeping only the first `MOST_LINES`."""
    found = [first]
    for line in lines:
        if puzzlink.opens_pzprv3(line.text.strip()):
            lines.put_back(line)
            break
        if len(found) < puzzlink.MOST_LINES:
            found.append(line)
    return [(first.number, lambda: around.annotate(puzzlink.read_pzprv3(found), options))]


def _hex(first: Line, lines: _Lines, around: Sheet, options: ReadOptions) -> list[Part]:
    """Takes as many lines of hex as the MBF header calls for."""
    found, pairs = [first], first.text.split()
    while len(pairs) < mbf.length_from(pairs[:4]) and (line := next(lines, None)):
        if line.text.strip() and not mbf.is_hex(line.text.strip()):
            lines.put_back(line)
            break
        found.append(line)
        pairs += line.text.split()
    return [(first.number, lambda: around.annotate(mbf.read_hex(found), options))]


def _literal(first: Line, lines: _Lines, around: Sheet, options: ReadOptions) -> Iterator[Part]:
    first = type(first)(first.number, literals.without_prefix(first.text))
    is_list = lists.opens(lines.peek(first, lists.OPENING_LENGTH))
    for number, text in lists.items(first, lines) if is_list else [_whole_literal(first, lines)]:
        try:
            if isinstance(text, BoardError):
                raise text
            value = literals.parse(text, number)
            boards: Sequence[tuple[int, Any, Pack | None]]
            if packs.is_wrapped(value):
                boards = packs.unwrapped(value, text, number)
            else:
                boards = [(number, board, BARE_LIST if is_list else None) for board in matrices.split(value)]
        except BoardError as error:
            yield number, partial(_fail, error)
            continue
        for line, board, pack in boards:
            yield line, partial(_read_value, board, around.copy(), pack, options)


def _read_value(value: Any, around: Sheet, pack: Pack | None, options: ReadOptions) -> Read:
    """Reads one board of a literal. In ``{"levels": […]}``, any board has a name and keeps its pack."""
    if json_levels.is_level(value):
        return replace(json_levels.read(value, around, options), pack=pack)
    if pack is None or pack.is_bare_list:
        return matrices.read(value, around, options)
    fields = value if isinstance(value, dict) else {}
    entry = named(fields.get("title"), fields, lambda: as_entry(matrices.read(value, around, options)))
    return replace(entry, pack=pack)


def _whole_literal(first: Line, lines: _Lines) -> tuple[int, str | BoardError]:
    try:
        text, left_over = literals.gather(first, lines)
    except BoardError as error:
        return first.number, error
    if left_over:
        lines.put_back(left_over)
    return first.number, text


def _fail(error: BoardError) -> Read:
    raise error

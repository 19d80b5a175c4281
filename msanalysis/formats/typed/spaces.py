"""Grids in which a space is a cell, so that a symbol's column says where it lies."""

import re
from itertools import pairwise
from math import gcd

from ...model.cells import check_size
from ...model.errors import BoardError
from .lines import Line
from .symbols import DIGITS, HIDING, MINES

STAGGERED = (
    "the rows are staggered, as hexagons are, in a way that cannot be read; "
    "for hexagons, put one space between cells, and indent every other row by one; for squares, line them up"
)


def check_not_staggered(lines: list[Line], texts: list[str]) -> None:
    """Refuses evenly spaced rows whose cells each lie between two cells of the row above."""
    if any(re.search("[^ ]{2}", text) for text in texts):
        return
    columns = [_columns(text) for text in texts]
    pitches = {b - a for found in columns for a, b in pairwise(found)}
    if len(texts) < 2 or len(pitches) != 1 or not all(columns):
        return
    pitch = pitches.pop()
    shifts = [below[0] - above[0] for above, below in pairwise(columns)]
    # One row that is out of line is an accident, as when the first has lost its indent.
    is_one_slip = len(texts) == 2 and abs(shifts[0]) > pitch
    if all(shift % pitch for shift in shifts) and not is_one_slip:
        raise BoardError(STAGGERED, lines[1].number)


def are_cells(texts: list[str], rows: list[list[str]], is_framed: bool) -> bool:
    """Whether the spaces in a grid are cells. ``rows`` has each line's other symbols."""
    symbols = set[str]().union(*rows)
    has_zero = bool(symbols & {"0", "."})
    is_layout = "." in symbols and not symbols & DIGITS
    if is_layout or (has_zero and symbols & HIDING) or any(len(symbol) > 1 for symbol in symbols):
        return False
    if not any(" " in text for text in texts) and len({len(row) for row in rows}) == 1:
        return False
    columns = [_columns(text) for text in texts]
    is_uneven = any(len({b - a for a, b in pairwise(found)}) > 1 for found in columns)
    if len({len(row) for row in rows}) > 1:
        is_padded = len({len(text) for text in texts}) == 1
        return is_framed or is_uneven or is_padded or len({found[0] for found in columns if found}) > 1
    # The other symbols make a rectangle by themselves, so it takes more to doubt it.
    is_lined_up = len(set(columns)) == 1
    return not is_lined_up and not has_zero and (is_framed or is_uneven or len(rows[0]) < 3)


def _columns(text: str) -> tuple[int, ...]:
    return tuple(k for k, symbol in enumerate(text) if symbol != " ")


def by_position(
    lines: list[Line], texts: list[str], blanks: list[Line], is_framed: bool
) -> tuple[list[Line], list[list[str]]]:
    """Reads symbols by their columns. Returns the lines that are rows, even blank ones, and their symbols."""
    length, symbols = max(map(len, texts)), set("".join(texts))
    has_edges = is_framed or all(len(text) == length for text in texts)
    columns = sorted({column for text in texts for column in _columns(text)})
    pitch = _pitch(texts, columns, is_framed)
    # Hidden cells also show where a grid ends, since no zero lies beside one.
    if not pitch or not (has_edges or symbols & HIDING):
        advice = "'.' for each safe cell" if symbols <= MINES | {" "} else "a symbol for every cell"
        cause = f"spaces are cells here, and it is unclear where the grid's columns lie; write {advice}"
        raise BoardError(cause, lines[0].number)
    start, stop = (columns[0] % pitch, length) if has_edges else (columns[0], columns[-1] + 1)
    span = range(start, stop, pitch)

    text_of = dict(zip(lines, texts, strict=True))
    for blank in blanks:
        if lines[0].number < blank.number < lines[-1].number or (has_edges and len(blank.text) == length):
            text_of[blank] = blank.text
    check_size(len(text_of), len(span))
    ordered = sorted(text_of)
    return ordered, [[text_of[line][k : k + 1] or " " for k in span] for line in ordered]


def _pitch(texts: list[str], columns: list[int], is_framed: bool) -> int:
    """The distance from one cell to the next, or 0 if the symbols do not show it."""
    if len(columns) < 2:
        return 1 if is_framed and columns else 0
    pitch = gcd(*(column - columns[0] for column in columns))
    # A few symbols may all lie in even columns by chance. Three in a row do not.
    has_a_run = any(len(run) > 2 for text in texts for run in text[columns[0] :: pitch].split())
    return pitch if pitch == 1 or has_a_run else 0


def check_zeros(rows: list[list[str]], lines: list[Line]) -> None:
    """Refuses a space that would be a zero beside a hidden cell, since a line must be out of place."""
    for r, row in enumerate(rows):
        for c in (c for c, symbol in enumerate(row) if symbol == " "):
            if any(HIDING.intersection(near[max(0, c - 1) : c + 2]) for near in rows[max(0, r - 1) : r + 2]):
                cause = "this space would be a zero beside a hidden cell"
                raise BoardError(f"{cause}; line up the rows, or write 0 for zeros", lines[r].number)

"""Hexagons, typed as staggered rows: each cell lies between two cells of the row above."""

import re
from itertools import pairwise

from ...model.errors import BoardError
from ...model.geometry import SQUARES
from ..options import ReadOptions
from .lines import Line
from .sheets import Sheet
from .spaces import STAGGERED
from .table import Table

Row = list[re.Match[str]]


def hexagons(sheet: Sheet, lines: list[Line], options: ReadOptions) -> Table | None:
    """The cells of evenly staggered rows, or None if the rows are not. It makes the sheet's variant hex."""
    rows, variant = [list(re.finditer(r"\S+", line.text)) for line in lines], sheet.variant(options)
    is_hex, number = variant.grid.name == "hex", lines[:2][-1].number
    if (pitch := _pitch(rows)) is None:
        _check_indents(rows, is_hex, number)
        return None
    if any(b.start() - a.start() != pitch for row in rows for a, b in pairwise(row)):
        if is_hex:
            raise BoardError("these staggered rows have gaps; write ~ for each hole", number)
        return None
    if not is_hex and (variant.grid != SQUARES or options.variant):
        cause = f"the rows are staggered, as hexagons are, but the variant is {variant}"
        raise BoardError(f"{cause}; make its grid hex, or line up the rows", number)
    table = _filled_out(rows, lines, pitch)
    if table.notes and variant.wrap:
        raise BoardError("hex wrap needs rows of one length that zigzag, the second to the right", number)
    if not is_hex:
        sheet.facts["variant"] = f"hex {sheet.facts.get('variant', '')}".strip()
        sheet.line_of.setdefault("variant", number)
        table.notes.append("read the staggered rows as hexagons; line them up if the cells are squares")
    return table


def _pitch(rows: list[Row]) -> int | None:
    """The distance from one cell to the next, if each row lies half of it to one side of the row above."""
    gaps = {b.start() - a.start() for row in rows for a, b in pairwise(row)}
    if len(rows) < 2 or not gaps or any(len(cell[0]) > 1 for row in rows for cell in row):
        return None
    pitch, shifts = min(gaps), [below[0].start() - above[0].start() for above, below in pairwise(rows)]
    has_lost_an_indent = len(rows) == 2 and abs(shifts[0]) > pitch
    is_even = not any(gap % pitch for gap in gaps) and all(2 * (shift % pitch) == pitch for shift in shifts)
    return pitch if is_even and not has_lost_an_indent else None


def _check_indents(rows: list[Row], is_hex: bool, line: int) -> None:
    """Refuses rows that zigzag in some other way, unless they are said to be hexagons and lie as ours do."""
    indents = [row[0].start() for row in rows]
    zigzags = len(rows) > (1 if is_hex else 2) and indents[0] != indents[1] and indents[2:] == indents[:-2]
    has_one_width = len({row[-1].end() - row[0].start() for row in rows}) == 1
    if zigzags and (is_hex or has_one_width) and not (is_hex and indents[0] < indents[1]):
        raise BoardError(STAGGERED, line)


def _filled_out(rows: list[Row], lines: list[Line], pitch: int) -> Table:
    """Our rows zigzag, the second to the right. Another shape is fitted into that by adding holes."""
    symbols = [[cell[0] for cell in row] for row in rows]
    if any(abs(len(above) - len(below)) != 1 for above, below in pairwise(rows)):
        # Unless each row grows or shrinks by one, a row of another length is more likely a slip than a shape.
        Table(symbols, lines).check_rectangle("add a cell, or ~ for a hole")
    firsts = [
        (row[0].start() - rows[0][0].start() - k % 2 * pitch // 2) // pitch for k, row in enumerate(rows)
    ]
    padded = [["~"] * (first - min(firsts)) + row for first, row in zip(firsts, symbols, strict=True)]
    width = max(map(len, padded))
    table = Table([row + ["~"] * (width - len(row)) for row in padded], lines)
    table.check_rectangle()
    if table.rows != symbols:
        table.notes.append(f"filled the rows out with holes to {width} cells; columns count those too")
    return table

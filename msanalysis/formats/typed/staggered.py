"""Hexagons, typed as staggered rows: each cell lies between two cells of the row above."""

import re
from itertools import pairwise

from .lines import Line
from .table import Table


def hexagons(lines: list[Line]) -> Table | None:
    """The cells of evenly staggered rows, or None if the rows are not staggered.

    Our rows zigzag, and the second lies to the right of the first. Any other arrangement, such as a hexagon
    or a rhombus, is fitted into that by adding holes.
    """
    cells = [list(re.finditer(r"\S+", line.text)) for line in lines]
    if len(lines) < 2 or any(len(cell[0]) > 1 for row in cells for cell in row):
        return None
    columns = [[cell.start() for cell in row] for row in cells]
    pitches = {b - a for found in columns for a, b in pairwise(found)}
    if len(pitches) != 1 or (pitch := pitches.pop()) % 2:
        return None
    if any((below[0] - above[0]) % pitch != pitch // 2 for above, below in pairwise(columns)):
        return None
    if len(lines) == 2 and abs(columns[1][0] - columns[0][0]) > pitch:
        return None  # the first row has only lost its indent
    if len(set(map(len, cells))) > 1 and any(abs(len(a) - len(b)) != 1 for a, b in pairwise(cells)):
        # Rows of other lengths are more likely a slip than a shape.
        Table([[cell[0] for cell in row] for row in cells], lines).check_rectangle(
            "add a cell, or ~ for a hole"
        )
    firsts = [(found[0] - columns[0][0] - row % 2 * pitch // 2) // pitch for row, found in enumerate(columns)]
    left = min(firsts)
    right = max(first + len(row) for first, row in zip(firsts, cells, strict=True))
    table = Table([], lines)
    for first, row in zip(firsts, cells, strict=True):
        table.rows.append(
            ["~"] * (first - left) + [cell[0] for cell in row] + ["~"] * (right - first - len(row))
        )
    table.check_rectangle()
    if any(len(row) != right - left for row in cells):
        table.notes.append(f"filled the rows out with holes to {right - left} cells; columns count those too")
    return table

"""Triangles. A cell points up where row + column is even."""

from collections.abc import Sequence

from ...model.cells import Cell
from ...model.geometry import Grid


class Triangles(Grid):
    name = "triangle"
    sentence = "Cells are triangles, and the twelve that share a corner with one are its neighbours."
    shape = "triangle"
    period = (2, 2)

    def offsets(self, odd_row: int, odd_col: int) -> Sequence[Cell]:
        tip = -1 if odd_row == odd_col else 1
        at_the_tip, at_the_base = [(tip, dc) for dc in range(-1, 2)], [(-tip, dc) for dc in range(-2, 3)]
        return sorted([*at_the_tip, (0, -2), (0, -1), (0, 1), (0, 2), *at_the_base])

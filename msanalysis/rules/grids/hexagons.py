"""Hexagons. Rows 1, 3, 5… lie half a cell to the right of rows 0, 2, 4…."""

from collections.abc import Sequence

from ...model.cells import Cell
from ...model.geometry import Grid


class Hexagons(Grid):
    name = "hex"
    sentence = "Cells are hexagons, each with six neighbours."
    shape = "hexagon"
    period = (2, 1)

    def offsets(self, odd_row: int, odd_col: int) -> Sequence[Cell]:
        left, right = odd_row - 1, odd_row
        return [(-1, left), (-1, right), (0, -1), (0, 1), (1, left), (1, right)]

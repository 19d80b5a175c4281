"""Where each cell lies in a picture: as a square, a hexagon or a triangle."""

from math import sqrt
from typing import NamedTuple

from ..model.cells import Cell

Point = tuple[float, float]

_HEIGHT = sqrt(3) / 2  # of a triangle whose side is 1
# A triangle's side, in squares. It is larger, to leave room for its text.
_SIDE = 1.7


class Tiling(NamedTuple):
    """The cells of one ``shape``, each as roomy as a square of this ``size``, from a top left corner."""

    shape: str
    size: float
    left: float = 0
    top: float = 0

    def corners(self, cell: Cell) -> list[Point]:
        (row, col), size = cell, self.size
        if self.shape == "hexagon":
            x, y, radius = *self.centre(cell), size / sqrt(3)
            around = (0, -1), (1, -0.5), (1, 0.5), (0, 1), (-1, 0.5), (-1, -0.5)
            return [(x + across * size / 2, y + down * radius) for across, down in around]
        if self.shape == "triangle":
            side = size * _SIDE
            x, tip, base = self.left + col * side / 2, row + (row + col) % 2, row + 1 - (row + col) % 2
            places = (x, base), (x + side / 2, tip), (x + side, base)
            return [(across, self.top + line * side * _HEIGHT) for across, line in places]
        x, y = self.left + col * size, self.top + row * size
        return [(x, y), (x + size, y), (x + size, y + size), (x, y + size)]

    def centre(self, cell: Cell) -> Point:
        row, col = cell
        if self.shape == "hexagon":
            down = 1 / sqrt(3) + row * _HEIGHT
            return self.left + (col + 0.5 + row % 2 / 2) * self.size, self.top + down * self.size
        xs, ys = zip(*self.corners(cell), strict=True)
        return sum(xs) / len(xs), sum(ys) / len(ys)

    def middle_of_row(self, row: int) -> float:
        return (self.centre((row, 0))[1] + self.centre((row, 1))[1]) / 2

    def far_corner(self, rows: int, cols: int) -> Point:
        last = [(row, cols - 1) for row in range(max(0, rows - 2), rows)]
        xs, ys = zip(*(corner for cell in last for corner in self.corners(cell)), strict=True)
        return max(xs), max(ys)

"""Square cells with other neighbours than the eight around them."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import cache

from ...model.cells import Cell
from ...model.geometry import Grid


class NearSquares(Grid):
    """A grid whose neighbours lie within two rows and two columns, alike in every direction."""

    @abstractmethod
    def reaches(self, near: int, far: int) -> bool:
        """Whether a cell is a neighbour, given the smaller and the larger of its two distances."""

    @cache  # noqa: B019
    def offsets(self, odd_row: int, odd_col: int) -> Sequence[Cell]:
        block = [(dr, dc) for dr in range(-2, 3) for dc in range(-2, 3) if dr or dc]
        return [step for step in block if self.reaches(*sorted(map(abs, step)))]


class Orthogonal(NearSquares):
    name = "orthogonal"
    sentence = "A cell's neighbours are the four at its sides."

    def reaches(self, near: int, far: int) -> bool:
        return (near, far) == (0, 1)


class Diagonal(NearSquares):
    name = "diagonal"
    sentence = "A cell's neighbours are the four at its corners."

    def reaches(self, near: int, far: int) -> bool:
        return (near, far) == (1, 1)


class Cross(NearSquares):
    name = "cross"
    sentence = "A cell's neighbours are those one or two steps away in its row and column."

    def reaches(self, near: int, far: int) -> bool:
        return near == 0


class Knight(NearSquares):
    name = "knight"
    sentence = "A cell's neighbours are a knight's move away."

    def reaches(self, near: int, far: int) -> bool:
        return (near, far) == (1, 2)


class Radius2(NearSquares):
    name = "radius-2"
    sentence = "A cell's neighbours are the 24 others of its 5x5 block."

    def reaches(self, near: int, far: int) -> bool:
        return True

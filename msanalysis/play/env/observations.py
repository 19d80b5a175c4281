"""A position as an array of numbers, with nothing lost where clues are long."""

import numpy as np

from ...model.board import Board
from ...model.cells import HIDDEN, HOLE, LONG_CLUE, Array, Clue, code_of
from ...model.geometry import Geometry
from ...model.variant import Variant


class Encoding:
    """Cells have their usual codes, but each long clue has one of its own, from `LONG_CLUE` up."""

    def __init__(self, variant: Variant, geometries: set[Geometry]) -> None:
        clues: set[Clue] = set()
        for geometry in geometries if variant.has_long_clues else ():
            for cell in range(geometry.rows * geometry.cols):
                clues.update(variant.rule.possible_clues(geometry, cell))
        long_clues = [clue for clue in clues if code_of(clue) == LONG_CLUE]
        long_clues.sort(key=lambda clue: (isinstance(clue, str), clue))
        self.code_of = {clue: code for code, clue in enumerate(long_clues, LONG_CLUE)}
        has_holes = any(geometry.holes for geometry in geometries)
        self.highest = max(self.code_of.values(), default=HOLE if has_holes else HIDDEN)
        self.dtype = np.min_scalar_type(self.highest)

    def of(self, board: Board) -> Array:
        codes = board.to_array().astype(self.dtype)
        for cell, clue in board.long_clues:
            codes.flat[cell] = self.code_of[clue]
        return codes

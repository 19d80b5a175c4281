"""Telling when two levels are the same, though one is turned, mirrored or framed by more holes."""

import cmath
import hashlib
from math import sqrt, tau

from ..model.cells import HIDDEN, HOLE, Cell
from ..model.level import Level

# Each shape of cell looks the same after this share of a full turn.
_TURNS = {"square": 4, "hexagon": 6, "triangle": 6}


def fingerprint(level: Level) -> str:
    """A digest that two levels share just when they are twins. Titles and flags play no part.

    The clues are compared too, so where a rule tells left from right, a mirror image may be no twin.
    """
    start, end, shape = level.position.without_flags(), level.all_open, level.variant.grid.shape
    cells = [cell for cell, code in enumerate(end.cells) if code != HOLE]
    faces = [f"{end.cells[cell]} {end.clue_at(cell)} {start.cells[cell] == HIDDEN}" for cell in cells]
    centres = [_centre(shape, divmod(cell, level.cols)) for cell in cells]
    images = []
    for side in (centres, [centre.conjugate() for centre in centres]):
        for turns in range(_TURNS[shape]):
            turn = cmath.rect(1, tau * turns / _TURNS[shape])
            images.append(sorted(zip(_places(shape, [centre * turn for centre in side]), faces, strict=True)))
    return hashlib.sha256(repr((str(level.variant), level.mines, min(images))).encode()).hexdigest()[:32]


def _centre(shape: str, cell: Cell) -> complex:
    row, col = cell
    if shape == "hexagon":
        return complex(col + row % 2 / 2, row * sqrt(3) / 2)
    if shape == "triangle":
        return complex(col / 2, (3 * row + 2 - (row + col) % 2) * sqrt(3) / 6)
    return complex(col, row)


def _places(shape: str, centres: list[complex]) -> list[Cell]:
    """The centres as whole numbers of steps from the top and the left, which takes away any rounding."""
    down, across = (1.0, 1.0) if shape == "square" else (sqrt(3) / 6, 1 / 2)
    top, left = min((one.imag for one in centres), default=0), min((one.real for one in centres), default=0)
    return [(round((one.imag - top) / down), round((one.real - left) / across)) for one in centres]

"""Patterns: a pocket's cells and arrangements, up to shifts, turns and mirrors."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache

import numpy as np

from ...model.budget import Budget
from ...model.cells import Array, Cell
from ...model.geometry import SQUARES, Geometry
from .endgame import Endgame

NAMES = ("pair", "box", "chain", "finned-box")
# Shapes that fit a square of this side are spelt out in their key.
_SPELT = 8


def symmetries(cells: Sequence[Cell]) -> list[list[Cell]]:
    """The cells under each turn and mirror, moved to the corner, in their given order."""
    rows, cols = zip(*cells, strict=True)
    top, bottom, left, right = min(rows), max(rows), min(cols), max(cols)
    vertical = [r - top for r in rows], [bottom - r for r in rows]
    horizontal = [c - left for c in cols], [right - c for c in cols]
    pairs = [(a, b) for a in vertical for b in horizontal]
    return [list(zip(*axes, strict=True)) for a, b in pairs for axes in ((a, b), (b, a))]


def touching(cells: Sequence[Cell], centre: Cell) -> int:
    """Which of the cells are neighbours of ``centre``, as a mask."""
    row, col = centre
    return sum(1 << k for k, (r, c) in enumerate(cells) if max(abs(r - row), abs(c - col)) == 1)


@dataclass(frozen=True)
class Pattern:
    """The canonical form of a pocket. Bit k of an arrangement says that ``cells[k]`` is a mine."""

    cells: tuple[Cell, ...]
    arrangements: tuple[int, ...]

    @staticmethod
    def of(cells: Sequence[Cell], arrangements: Sequence[int]) -> Pattern:
        top, left = cells[0]
        return _canonical(tuple([(r - top, c - left) for r, c in cells]), tuple(arrangements))

    @cached_property
    def key(self) -> str:
        """Stable across releases: the shape's rows in hex, the number of arrangements, and a digest."""
        text = " ".join([f"{r},{c}" for r, c in self.cells]) + ":" + " ".join(map(str, self.arrangements))
        shape = f"far{len(self.cells)}"
        if max(map(max, self.cells)) < _SPELT:
            rows = [0] * (self.cells[-1][0] + 1)
            for r, c in self.cells:
                rows[r] |= 1 << c
            shape = "p" + ".".join([f"{row:x}" for row in rows])
        return f"{shape}-{len(self.arrangements)}-{hashlib.sha256(text.encode()).hexdigest()[:10]}"

    @cached_property
    def name(self) -> str:
        """One of `NAMES`, or else the key."""
        if len(self.cells) == 2:
            return "pair"
        if len(self.arrangements) == 2:
            return "box" if self == BOX else "chain"
        return "finned-box" if self._is_finned_box() else self.key

    def _is_finned_box(self) -> bool:
        if len(self.cells) != 5 or len(self.arrangements) != 3:
            return False
        bit = {cell: 1 << k for k, cell in enumerate(self.cells)}
        for r, c in self.cells:
            a, b, d, e = (bit.get(cell, 0) for cell in ((r, c), (r + 1, c + 1), (r, c + 1), (r + 1, c)))
            fin = 31 - a - b - d - e
            if a and b and d and e:
                for kept in (a, b, d, e):
                    if set(self.arrangements) == {a | b, d | e, kept | fin}:
                        return True
        return False

    def win(self, budget: Budget) -> Fraction:
        """The chance of clearing it by perfect play, with everything outside it known."""
        if "_win" not in self.__dict__:
            mines = np.array(self.arrangements)[:, None] >> np.arange(len(self.cells)) & 1
            side = max(map(max, self.cells)) + 1
            cells = [row * side + col for row, col in self.cells]
            wins = Endgame.of(Geometry(SQUARES, side, side), cells, mines, budget).wins()
            self.__dict__["_win"] = Fraction(wins, len(self.arrangements))
        return self.__dict__["_win"]


def pattern_at(cells: tuple[int, ...], arrangements: tuple[int, ...], cols: int) -> Pattern:
    """The pattern of a pocket whose cells are indices on a board this wide."""
    rows_above = cells[0] - cells[0] % cols
    return _pattern_in_top_row(tuple([cell - rows_above for cell in cells]), arrangements, cols)


@lru_cache(maxsize=4096)
def _pattern_in_top_row(cells: tuple[int, ...], arrangements: tuple[int, ...], cols: int) -> Pattern:
    return Pattern.of([divmod(cell, cols) for cell in cells], arrangements)


@lru_cache(maxsize=4096)
def _canonical(cells: tuple[Cell, ...], arrangements: tuple[int, ...]) -> Pattern:
    shape, places = _least_shape(cells)
    mines = np.array(arrangements) >> np.arange(len(cells))[:, None] & 1
    return _interned(shape, tuple(min(map(sorted, (places @ mines).tolist()))))


@lru_cache(maxsize=4096)
def _least_shape(cells: tuple[Cell, ...]) -> tuple[tuple[Cell, ...], Array]:
    """The least image of the cells and, for each symmetry that gives it, the bit that each cell gets."""
    images = symmetries(cells)
    shapes = [sorted(image) for image in images]
    bit = {cell: 1 << k for k, cell in enumerate(min(shapes))}
    least = list(bit)
    return tuple(bit), np.array(
        [[bit[c] for c in image] for image, s in zip(images, shapes, strict=True) if s == least]
    )


# One object for a pattern however it lies, so that its key and win chance are worked out once.
_interned = lru_cache(maxsize=4096)(Pattern)

BOX = Pattern(((0, 0), (0, 1), (1, 0), (1, 1)), (0b0110, 0b1001))


@dataclass(frozen=True)
class Pocket:
    """Cells that no clue outside them can ever resolve. ``win`` is None if the budget ended first."""

    pattern: str
    cells: list[Cell]
    arrangements: int
    win: Fraction | None
    key: str

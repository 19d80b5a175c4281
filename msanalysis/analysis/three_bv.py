"""Openings, and 3BV: the fewest left clicks that clear a layout."""

from dataclasses import replace

import numpy as np

from ..model.board import Layout
from ..model.cells import Array
from ..model.game_state import GameState
from ..model.geometry import SQUARES


def openings(layout: Layout) -> list[int]:
    """The first zero of each opening, which is a patch of cells that one click opens."""
    return _first_zeros(layout, (layout.counts == 0) & (layout.to_array() == 0))


def _first_zeros(layout: Layout, zeros: Array) -> list[int]:
    cells = np.flatnonzero(zeros)
    if layout.variant.grid == SQUARES:
        # This runs for every layout that is checked, and `GameState` would take longer than the check.
        import cv2

        labels = cv2.connectedComponents(zeros.view(np.uint8), connectivity=8)[1]
        # Going backward leaves each label with its first cell.
        return sorted(dict(zip(labels[zeros][::-1].tolist(), cells[::-1].tolist(), strict=True)).values())
    game = GameState.of(replace(layout, clues="classic"))
    return [cell for cell in cells.tolist() if game.open([cell])]


def three_bv(layout: Layout, among: Array | None = None) -> tuple[int, int]:
    """The 3BV, and how much of it is openings. With ``among``, only the clicks on those cells count."""
    safe = layout.to_array() == 0
    zeros = safe & (layout.counts == 0)
    starts, alone = _first_zeros(layout, zeros), safe & ~zeros & ~layout.geometry.beside(zeros)
    if among is not None:
        starts, alone = [cell for cell in starts if among.flat[cell]], alone & among
    return len(starts) + int(np.count_nonzero(alone)), len(starts)

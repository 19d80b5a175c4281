"""Which part of a lattice is the board, and which is the window around it.

A row belongs if borders part its cells as they do in the rows within, and its cells look like theirs.
"""

from typing import NamedTuple

import cv2
import numpy as np

from ...model.grid import Array
from .glyphs import SIDE
from .lattice import Lattice
from .likeness import distances, looks_of

_FAINTEST_BORDER = 2.0
_REACH = 4  # a border lies within this many pixels of the lattice's line
_ALIKE = 9.0


class Window(NamedTuple):
    top: int
    bottom: int
    left: int
    right: int

    def turned(self) -> "Window":
        return Window(self.left, self.right, self.top, self.bottom)


class _View(NamedTuple):
    """The lattice as it is, or turned so that columns are rows."""

    borders: Array  # between each cell and the next in its row
    looks: Array

    def belongs(self, row: int, core: Window) -> bool:
        if not 0 <= row < len(self.borders):
            return False
        borders = self.borders[:, core.left : core.right - 1]
        share = borders[row].mean() / max(0.1, borders[core.top : core.bottom].mean())
        if share < 0.15:
            return False
        within = self.looks[core.top : core.bottom, core.left : core.right].reshape(-1, self.looks.shape[2])
        alike = np.mean(distances(self.looks[row, core.left : core.right], within).min(axis=1) < _ALIKE)
        return bool(share >= 0.8 or (share >= 0.5 and alike >= 0.3) or alike >= 0.75)

    def grown(self, core: Window) -> Window:
        core = core._replace(top=core.top - self.belongs(core.top - 1, core))
        return core._replace(bottom=core.bottom + self.belongs(core.bottom, core))


def board_in(pixels: Array, lattice: Lattice, size: tuple[int, int] | None) -> Lattice | None:
    """``size`` is the rows and columns, if they are known."""
    rows, cols = lattice.down.cells, lattice.across.cells
    if min(rows, cols) < 3 or (size and (size[0] > rows or size[1] > cols)):
        return None
    picture = lattice.straightened(pixels)
    upright, level = _borders(picture), _borders(cv2.transpose(picture))
    boxed = np.pad(upright, ((0, 0), (1, 0))) * 1.0 + np.pad(upright, ((0, 0), (0, 1)))
    boxed *= (np.pad(level, ((0, 0), (1, 0))) * 1.0 + np.pad(level, ((0, 0), (0, 1)))).T
    if size:
        window = _best_window(boxed, *size)
    else:
        tiles = picture.reshape(rows, SIDE, cols, SIDE, 3).transpose(0, 2, 1, 3, 4)
        looks = looks_of(tiles.reshape(-1, SIDE, SIDE, 3)).reshape(rows, cols, -1)
        window = _grow(_seed(boxed), _View(upright, looks), _View(level, looks.transpose(1, 0, 2)))
    if boxed[window.top : window.bottom, window.left : window.right].mean() < 0.8:
        return None
    return Lattice(
        lattice.down.part(window.top, window.bottom), lattice.across.part(window.left, window.right)
    )


def _borders(picture: Array) -> Array:
    """Whether an upright edge runs between each cell and the next, the same way at its top, middle and
    bottom.
    """
    rows, cols = len(picture) // SIDE, picture.shape[1] // SIDE
    thirds = (
        picture.reshape(rows, SIDE, -1, 3)[:, 3:21].reshape(rows, 3, 6, -1, 3).mean(axis=2, dtype=np.float32)
    )
    steps = thirds[:, :, 2:] - thirds[:, :, :-2]
    steady = np.maximum(steps.min(axis=1), -steps.max(axis=1)).max(axis=2)
    near = np.arange(1, cols)[:, None] * SIDE - 1 + np.arange(-_REACH, _REACH)
    return steady[:, near].max(axis=2) >= _FAINTEST_BORDER


def _best_window(scores: Array, rows: int, cols: int) -> Window:
    sums = np.lib.stride_tricks.sliding_window_view(scores, (rows, cols)).sum(axis=(2, 3))
    top, left = divmod(int(sums.argmax()), sums.shape[1])
    return Window(top, top + rows, left, left + cols)


def _seed(boxed: Array) -> Window:
    """Three cells square, deep among those that have borders."""
    return _best_window(cv2.GaussianBlur(boxed, (0, 0), 2, borderType=cv2.BORDER_CONSTANT) * boxed, 3, 3)


def _grow(window: Window, upright: _View, turned: _View) -> Window:
    while (grown := turned.grown(upright.grown(window).turned()).turned()) != window:
        window = grown
    return window


def is_cut_off(pixels: Array, board: Lattice) -> bool:
    """Whether the board's borders run on to the picture's edge, through part of a further cell."""
    return _runs_off(pixels, board) or _runs_off(cv2.transpose(pixels), Lattice(board.across, board.down))


def _runs_off(pixels: Array, board: Lattice) -> bool:
    down = board.down
    for start, end in ((0.0, down.start), (down.end, len(pixels))):
        if 0.2 * down.pitch <= end - start < down.pitch:
            strip = Lattice(down._replace(start=start, pitch=end - start, cells=1), board.across)
            if _borders(strip.straightened(pixels)).mean() > 0.7:
                return True
    return False

"""How alike two cells look."""

import cv2
import numpy as np

from ...model.cells import Array
from .glyphs import SIDE

_COARSE = 8


def looks_of(tiles: Array) -> Array:
    """Each tile as a short row of numbers, coarse enough that a shift of part of a pixel matters little."""
    column = np.ascontiguousarray(tiles).reshape(-1, SIDE, 3)
    small = cv2.resize(column, (_COARSE, _COARSE * len(tiles)), interpolation=cv2.INTER_AREA)
    return small.reshape(len(tiles), -1).astype(np.float32)


def rims_of(looks: Array) -> Array:
    """The outer ring of each tile's `looks_of`, where no digit reaches."""
    ring = np.pad(np.zeros((_COARSE - 2,) * 2, bool), 1, constant_values=True)
    return looks.reshape(len(looks), _COARSE, _COARSE, 3)[:, ring].reshape(len(looks), 3 * int(ring.sum()))


def distances(some: Array, others: Array) -> Array:
    """The root mean square difference, in levels of 255, for each pair."""
    some, others = some - 128, others - 128
    squares = (some**2).sum(axis=1)[:, None] + (others**2).sum(axis=1) - 2 * some @ others.T
    return np.sqrt(np.maximum(squares, 0) / some.shape[1])

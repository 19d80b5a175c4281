"""The features, or *cues*, that the network in `roles` is given for each cell of a lattice.

A skin may have any colours, so most cues are differences: from a cell's own background, from its neighbours,
and from the cells that plainly show a number.
"""

from collections.abc import Iterator

import cv2
import numpy as np

from ...model.cells import Array
from . import glyphs
from .glyphs import SIDE
from .lattice import Lattice
from .likeness import distances, looks_of, rims_of

KINDS = 40
_SAME_KIND = 6.0
_AROUND = [(down, across) for down in (-1, 0, 1) for across in (-1, 0, 1) if down or across]
_MOST_MODELS = 300


class Cues:
    """The features of every cell. ``values`` has a row of them for each cell.

    Cells that look alike share a number in ``kinds``, and ``digits`` has each clear digit. In both, 0 is
    none.
    """

    def __init__(self, pixels: Array, lattice: Lattice) -> None:
        self.shape = rows, cols = lattice.shape
        picture = lattice.straightened(pixels)
        self.tiles = picture.reshape(rows, SIDE, cols, SIDE, 3).swapaxes(1, 2).reshape(-1, SIDE, SIDE, 3)
        self.chances = glyphs.classify(self.tiles)
        self.looks, self._papers = looks_of(self.tiles), glyphs.paper_of(self.tiles)
        self._rims = rims_of(self.looks)
        self.digits = np.where(self.chances[:, 1:9].max(axis=1) > 0.7, self.chances.argmax(axis=1), 0)
        down, across = lattice
        within = np.outer(down.shares_within(len(pixels)), across.shares_within(pixels.shape[1]))
        columns = [
            within,
            self.chances,
            self._papers / 255,
            self._relief(),
            *self._edges(picture),
            *self._from_neighbours(),
            *self._from_marked_cells(),
            *self._needed_for_mines(),
        ]
        self.values = np.hstack([column.reshape(rows * cols, -1) for column in columns], dtype=np.float32)
        self.kinds = self._kinds()

    def _relief(self) -> Array:
        """How much lighter or darker each part of a cell is than its background, which shows a bevel."""
        relief = self.looks.reshape(len(self.looks), -1, 3).mean(axis=2) - self._papers.mean(axis=1)[:, None]
        return np.sign(relief) * _scaled(np.abs(relief))

    def _edges(self, picture: Array) -> Iterator[Array]:
        """The strength of the vertical edges in each third of a cell, and then of the horizontal ones."""
        for is_turned in False, True:
            view = cv2.transpose(picture) if is_turned else picture
            levels = view.astype(np.float32)
            thirds = cv2.resize(levels, None, fx=1, fy=3 / SIDE, interpolation=cv2.INTER_AREA)
            red, green, blue = cv2.split(np.abs(cv2.Sobel(thirds, -1, 1, 0, ksize=1)))
            steps = np.maximum(np.maximum(red, green), blue)
            steps = np.maximum(steps[:, ::2], steps[:, 1::2]).reshape(len(view) // SIDE, 3, -1, SIDE // 2)
            yield _scaled(steps.transpose(2, 0, 1, 3) if is_turned else steps.transpose(0, 2, 1, 3))

    def _shifted(self, rows: Array, down: int, across: int) -> Array:
        """For each cell, the entry of ``rows`` for the cell at this offset; zeros beyond the lattice."""
        padded = np.pad(rows.reshape(*self.shape, -1), ((2, 2), (2, 2), (0, 0)))
        return padded[2 + down :, 2 + across :][: self.shape[0], : self.shape[1]].reshape(rows.shape)

    def _from_neighbours(self) -> Iterator[Array]:
        for step in (0, 1), (1, 0), (1, 1), (1, -1), (0, 2), (2, 0):
            for rows in self.looks, self._rims, self._papers:
                yield _scaled(_gaps(rows, self._shifted(rows, *step)))

    def _from_marked_cells(self) -> Iterator[Array]:
        """Distances from numbers and flags, whose backgrounds tend to match zeros and hidden cells."""
        for is_marked in self.digits > 0, self.chances[:, glyphs.FLAG] > 0.7:
            models = np.flatnonzero(is_marked)[:: 1 + is_marked.sum() // _MOST_MODELS]
            for rows in self._rims, self._papers:
                gaps = distances(rows, rows[models]) if len(models) else np.full((len(rows), 1), 255.0)
                yield _scaled(np.percentile(gaps, [0, 20, 50], axis=1).T)

    def _needed_for_mines(self) -> Iterator[Array]:
        """Whether a number nearby would lack room for its mines, were this cell and those like it zeros."""
        looks = [self._shifted(self.looks, *step) for step in _AROUND]
        has_room = np.array([self._shifted(self.digits == 0, *step) for step in _AROUND])
        needed = np.zeros((len(self.looks), 2))
        for step, own in zip(_AROUND, looks, strict=True):
            gaps = np.array([_gaps(own, other) for other in looks])
            room = np.stack([(has_room & (gaps > least)).sum(axis=0) for least in (5, 14)], axis=1)
            needed += self._shifted(room < self.digits[:, None], -step[0], -step[1])
        yield np.minimum(needed, 2) * (self.digits == 0)[:, None]

    def _kinds(self) -> Array:
        """Groups the cells by looks. Each group starts from the cell that is most like a neighbour."""
        steps = (0, 1), (1, 0), (1, 1)
        to_neighbour = np.min([_gaps(self.looks, self._shifted(self.looks, *step)) for step in steps], axis=0)
        kinds = np.zeros(len(self.looks), np.int64)
        for kind in range(1, KINDS):
            if len(left := np.flatnonzero(kinds == 0)):
                first = left[to_neighbour[left].argmin()]
                kinds[left[_gaps(self.looks[left], self.looks[first]) < _SAME_KIND]] = kind
        return kinds


def _gaps(some: Array, others: Array) -> Array:
    """The root mean square difference between each row and its counterpart."""
    difference = some - others
    return np.sqrt(np.einsum("ij,ij->i", difference, difference) / some.shape[1])


def _scaled(levels: Array) -> Array:
    """Puts differences on a log scale, since small ones tell as much as large ones."""
    return np.log1p(levels / 2) / 2

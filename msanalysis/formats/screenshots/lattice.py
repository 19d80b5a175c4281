"""Finding the lattice: how far apart the cells are, and where their borders fall.

Edges repeat with the cells, so the pitch is a period of the picture's edges, summed along each axis. Of the
edges that repeat, the borders are those that run the whole length of a cell.
"""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from ...model.grid import Array
from .glyphs import SIDE

_PITCHES = 9, 200
_MOST_PITCHES = 4
_HARMONICS = 6
# Edges count alike from this many levels up, so that faint borders weigh as much as bold digits.
_FULL_EDGE = 12
# How much of a cell may lie outside the picture.
_OVERHANG = 0.2


class Axis(NamedTuple):
    """Cell k spans the pixels from ``start + k * pitch``."""

    start: float
    pitch: float
    cells: int

    def part(self, first: int, stop: int) -> "Axis":
        return Axis(self.start + first * self.pitch, self.pitch, stop - first)

    @property
    def end(self) -> float:
        return self.start + self.cells * self.pitch


class Lattice(NamedTuple):
    down: Axis
    across: Axis

    def tiles(self, pixels: Array) -> Array:
        """An array of rows x columns x SIDE x SIDE x RGB."""
        grid = self.straightened(pixels).reshape(self.down.cells, SIDE, self.across.cells, SIDE, 3)
        return grid.transpose(0, 2, 1, 3, 4)

    def straightened(self, pixels: Array) -> Array:
        """The picture under the lattice, at SIDE pixels a cell."""
        shrink = min(1.0, SIDE / self.across.pitch)
        small = cv2.resize(pixels, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
        (y, dy), (x, dx) = ((axis.start * shrink, axis.pitch * shrink / SIDE) for axis in self)
        places = np.array([[dx, 0, x + dx / 2 - 0.5], [0, dy, y + dy / 2 - 0.5]])
        size, flags = (
            (self.across.cells * SIDE, self.down.cells * SIDE),
            cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        )
        return cv2.warpAffine(small, places, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)


def lattices(pixels: Array) -> Iterator[Lattice]:
    """Lattices over the whole picture, the likeliest first."""
    upright, level = _edges(pixels), _edges(cv2.transpose(pixels))
    by_x, by_y = _profile(upright), _profile(level)
    for pitch in _rough_pitches(by_x, by_y):
        wide, high = _fine_pitch(by_x, pitch), _fine_pitch(by_y, pitch)
        yield Lattice(_axis(level, high, wide), _axis(upright, wide, high))


def _edges(pixels: Array) -> Array:
    """The strength of the upright edge to the right of each pixel."""
    smooth = cv2.blur(pixels, (1, 5))
    red, green, blue = cv2.split(cv2.absdiff(smooth[:, 1:], smooth[:, :-1]))
    return np.clip(np.maximum(np.maximum(red, green), blue), 1, _FULL_EDGE) - 1


def _profile(edges: Array) -> Array:
    sums = edges.sum(axis=0, dtype=np.float32)
    return sums - cv2.blur(sums[None], (31, 1))[0]


def _rough_pitches(by_x: Array, by_y: Array) -> list[int]:
    """Distances at which both profiles repeat.

    A multiple of the pitch is one too, so shorter ones go first.
    """
    lags = np.arange(_PITCHES[0] - 1, min(_PITCHES[1], len(by_x) // 3, len(by_y) // 3) + 2)
    if len(lags) < 3:
        return []
    score = np.zeros(len(lags))
    for profile in (by_x, by_y):
        soft = cv2.GaussianBlur(profile[None], (5, 1), 0.9)[0]
        score += np.correlate(soft, soft, "full")[len(soft) - 1 + lags] / (soft @ soft + 1e-9)
    peaks = [k for k in range(1, len(lags) - 1) if score[k - 1] < score[k] >= score[k + 1] and score[k] > 0.1]
    strong = [k for k in peaks if score[k] >= 0.5 * score[peaks].max()]
    return [int(lags[k]) for k in strong[:_MOST_PITCHES]]


def _fine_pitch(profile: Array, rough: int) -> float:
    """The period nearby whose harmonics hold the most."""
    length = 1 << 17
    spectrum = np.abs(np.fft.rfft(profile, length))
    pitches = np.arange(0.96 * rough - 0.6, 1.04 * rough + 0.6, rough / 8000)
    harmonics = np.arange(1, min(_HARMONICS + 1, 0.45 * rough))
    return float(
        pitches[spectrum[np.rint(length * harmonics / pitches[:, None]).astype(int)].sum(axis=1).argmax()]
    )


def _axis(edges: Array, pitch: float, other_pitch: float) -> Axis:
    """Fold all cells onto one.

    A border is strong at every height of it, and a digit's stroke only at some.
    """
    bins = min(round(pitch), 32)
    folded = _folded(_folded(edges.astype(np.float32), other_pitch, 8).T, pitch, bins)
    strength = np.sort(folded, axis=1)[:, :3].mean(axis=1)
    weight = np.maximum(strength - np.median(strength), 0) ** 2
    angle = np.angle(weight @ np.exp(2j * np.pi * np.arange(bins) / bins))
    start = (angle / (2 * np.pi) * pitch + 1 + _OVERHANG * pitch) % pitch - _OVERHANG * pitch
    return Axis(float(start), pitch, int((edges.shape[1] + 1 - start) / pitch + _OVERHANG))


def _folded(rows: Array, pitch: float, bins: int) -> Array:
    """The mean of the rows that fall at each phase of the pitch."""
    phases = np.arange(len(rows)) / pitch * bins - np.arange(bins)[:, None]
    shares = np.maximum(0, 1 - np.abs((phases + bins / 2) % bins - bins / 2)).astype(np.float32)
    return shares @ rows / (shares.sum(axis=1, keepdims=True) + 1e-9)

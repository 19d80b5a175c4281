"""Finding the lattice: how far apart the cells are, and where their borders fall.

The *pitch*, the distance from one cell to the next, is a period of the picture's edges summed along an axis.
Of the edges that repeat, the borders are those that run the whole length of a cell.
"""

from collections.abc import Iterator
from math import ceil
from typing import NamedTuple

import cv2
import numpy as np

from ...model.cells import Array
from .glyphs import SIDE

_PITCHES = 8, 130
_MOST_PITCHES = 4
_MOST_OBLONG = 1.5
_HARMONICS = 6
# Edges count alike from this many levels up, so that faint borders weigh as much as bold digits.
_FULL_EDGE = 12
# A lattice takes in each cell of which this much lies within the picture.
_SLIVER = 0.2


class Axis(NamedTuple):
    """A row or column of cells. Cell k begins at the pixel ``start + k * pitch``."""

    start: float
    pitch: float
    cells: int

    def part(self, first: int, stop: int) -> "Axis":
        return Axis(self.start + first * self.pitch, self.pitch, stop - first)

    @property
    def end(self) -> float:
        return self.start + self.cells * self.pitch

    def over(self, length: int) -> "Axis":
        """Extends this axis across a whole picture of this length."""
        start = (self.start - _SLIVER * self.pitch) % self.pitch + (_SLIVER - 1) * self.pitch
        return Axis(start, self.pitch, max(1, ceil((length - start) / self.pitch - _SLIVER)))

    def shares_within(self, length: int) -> Array:
        """How much of each cell lies within a picture."""
        return np.diff(np.clip(self.start + self.pitch * np.arange(self.cells + 1), 0, length)) / self.pitch


class Lattice(NamedTuple):
    down: Axis
    across: Axis

    @property
    def shape(self) -> tuple[int, int]:
        return self.down.cells, self.across.cells

    def box(self, margin: float = 0) -> tuple[slice, slice]:
        """The rows and columns of pixels under the lattice, plus ``margin`` cells on each side."""
        down, across = (
            slice(max(0, round(axis.start - margin * axis.pitch)), round(axis.end + margin * axis.pitch))
            for axis in self
        )
        return down, across

    def straightened(self, pixels: Array) -> Array:
        """The picture under the lattice, at SIDE pixels a cell."""
        (y, x), part = (side.start for side in self.box(0.1)), pixels[self.box(0.1)]
        fy, fx = (min(1.0, SIDE / axis.pitch) for axis in self)
        small = cv2.resize(part, None, fx=fx, fy=fy, interpolation=cv2.INTER_AREA)
        top, dy = (self.down.start - y) * fy, self.down.pitch * fy / SIDE
        left, dx = (self.across.start - x) * fx, self.across.pitch * fx / SIDE
        places = np.array([[dx, 0, left + dx / 2 - 0.5], [0, dy, top + dy / 2 - 0.5]])
        size = self.across.cells * SIDE, self.down.cells * SIDE
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(small, places, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)


def lattices(pixels: Array) -> Iterator[Lattice]:
    """Lattices over the whole picture, the likeliest first."""
    if min(pixels.shape[:2]) < 3 * _PITCHES[0]:
        return
    vertical, horizontal = _edges(pixels), _edges(cv2.transpose(pixels))
    for high, wide in _rough_pitches(_profile(horizontal), _profile(vertical)):
        yield _fitted(vertical, horizontal, high, wide)


def refined(pixels: Array, board: Lattice) -> Lattice:
    """A lattice over the whole picture, fitted to the board alone."""
    box = board.box(0.3)
    fitted = _fitted(_edges(pixels[box]), _edges(cv2.transpose(pixels[box])), *(axis.pitch for axis in board))
    down, across = (
        axis._replace(start=axis.start + side.start).over(length)
        for axis, side, length in zip(fitted, box, pixels.shape, strict=False)
    )
    return Lattice(down, across)


def _fitted(vertical: Array, horizontal: Array, high: float, wide: float) -> Lattice:
    high, wide = _fine_pitch(_profile(horizontal), high), _fine_pitch(_profile(vertical), wide)
    return Lattice(_axis(horizontal, high, wide), _axis(vertical, wide, high))


def _edges(pixels: Array) -> Array:
    """The strength of the vertical edge to the right of each pixel."""
    smooth = cv2.blur(pixels, (1, 5))
    red, green, blue = cv2.split(cv2.absdiff(smooth[:, 1:], smooth[:, :-1]))
    return np.clip(np.maximum(np.maximum(red, green), blue), 1, _FULL_EDGE) - 1


def _profile(edges: Array) -> Array:
    sums = edges.sum(axis=0, dtype=np.float32)
    return sums - cv2.blur(sums[None], (31, 1))[0]


def _rough_pitches(by_y: Array, by_x: Array) -> list[tuple[float, float]]:
    """Cell heights and widths at which the profiles repeat. Short ones go first, as multiples repeat too."""
    lags = np.arange(_PITCHES[0] - 1, min(_PITCHES[1], len(by_x) // 3, len(by_y) // 3) + 2)
    down, across = _repeats(by_y, lags), _repeats(by_x, lags)
    square = [(pitch, pitch) for pitch in _peaks(down + across, lags)]
    oblong = [
        (high, wide)
        for high in _peaks(down, lags)[:2]
        for wide in _peaks(across, lags)[:2]
        if 1.04 * min(high, wide) + 0.6 < max(high, wide) < _MOST_OBLONG * min(high, wide)
    ]
    # A chequer, or the blocks of a JPEG, can make every second or third border stand out.
    parts = [(pitch / k, pitch / k) for pitch, _ in square[:1] for k in (2, 3) if pitch / k >= _PITCHES[0]]
    return [*sorted(square + oblong[:2], key=sum), *parts]


def _repeats(profile: Array, lags: Array) -> Array:
    soft = cv2.GaussianBlur(profile[None], (5, 1), 0.9)[0]
    return np.correlate(soft, soft, "full")[len(soft) - 1 + lags] / (soft @ soft + 1e-9)


def _peaks(score: Array, lags: Array) -> list[int]:
    peaks = [k for k in range(1, len(lags) - 1) if score[k - 1] < score[k] >= score[k + 1] and score[k] > 0.1]
    return [int(lags[k]) for k in peaks if score[k] >= 0.5 * score[peaks].max()][:_MOST_PITCHES]


def _fine_pitch(profile: Array, rough: float) -> float:
    """The period near ``rough`` whose harmonics are strongest."""
    length = 1 << 17
    spectrum = np.abs(np.fft.rfft(profile, length))
    pitches = np.arange(0.96 * rough - 0.6, 1.04 * rough + 0.6, rough / 8000)
    harmonics = np.arange(1, min(_HARMONICS + 1, 0.45 * pitches[0]))
    strengths = spectrum[np.rint(length * harmonics / pitches[:, None]).astype(int)].sum(axis=1)
    return float(pitches[strengths.argmax()])


def _axis(edges: Array, pitch: float, other_pitch: float) -> Axis:
    """Finds the borders by averaging all cells. Unlike a digit's stroke, a border is strong all along."""
    bins = min(round(pitch), 32)
    folded = _folded(_folded(edges.astype(np.float32), other_pitch, 8).T, pitch, bins)
    strength = np.sort(folded, axis=1)[:, :3].mean(axis=1)
    weight = np.maximum(strength - np.median(strength), 0) ** 2
    angle = np.angle(weight @ np.exp(2j * np.pi * np.arange(bins) / bins))
    return Axis(float(angle / (2 * np.pi) * pitch + 1), pitch, 0).over(edges.shape[1] + 1)


def _folded(rows: Array, pitch: float, bins: int) -> Array:
    """The mean of the rows that fall at each phase of the pitch."""
    phases = np.arange(len(rows)) / pitch * bins - np.arange(bins)[:, None]
    shares = np.maximum(0, 1 - np.abs((phases + bins / 2) % bins - bins / 2)).astype(np.float32)
    return shares @ rows / (shares.sum(axis=1, keepdims=True) + 1e-9)

"""The red seven-segment counter of mines left, above the board's left half."""

import cv2
import numpy as np

from ...model.cells import Array
from .lattice import Lattice

# Where each segment lies in a digit that is 12 wide and 22 high: its rows, then its columns.
_SEGMENTS = {
    "top": (0, 3, 4, 8),
    "upper-left": (4, 8, 0, 3),
    "upper-right": (4, 8, 9, 12),
    "middle": (10, 12, 4, 8),
    "lower-left": (14, 18, 0, 3),
    "lower-right": (14, 18, 9, 12),
    "bottom": (19, 22, 4, 8),
}
# For each digit from 0 to 9, which of those segments are lit.
_LIT = "1110111 0010010 1011101 1011011 0111010 1101011 1101111 1010010 1111111 1111011"
_SYMBOLS = {lit: str(digit) for digit, lit in enumerate(_LIT.split())} | {"0001000": "-"}
_WIDTH, _HEIGHT, _GAP = 12, 22, 2
_LEAST_STEP = 0.12


def read_counter(pixels: Array, board: Lattice) -> int | None:
    """Returns the counter's value, or None if there is no counter or a segment is not clearly lit or dark."""
    down, across = board
    top, left = max(0, round(down.start - 4 * down.pitch)), max(0, round(across.start - across.pitch / 2))
    bottom, right = max(0, round(down.start)), round((across.start + across.end) / 2)
    strip = pixels[top:bottom, left:right].astype(np.float32)
    if not strip.size:
        return None
    # Compression smears colour but not brightness, so red finds the counter and brightness reads its digits.
    is_red = (strip[..., 0] > 130) & (strip[..., 0] > 2.2 * strip[..., 1:].max(axis=2))
    if (box := _largest_blob(is_red, max(2, round(down.pitch / 3)))) is None:
        return None
    x, y, width, height = box
    if height < 0.6 * down.pitch or not 1.3 * height < width < 2.4 * height:
        return None
    glow = (strip[..., 0] + strip.sum(axis=2) / 3)[y : y + height, x : x + width]
    if width < 1.5 * height:
        # A leading 1 lights only the right of its place.
        glow = np.pad(glow, ((0, 0), (round(width * 0.29), 0)))
    panel = cv2.resize(glow, (3 * _WIDTH + 2 * _GAP, _HEIGHT), interpolation=cv2.INTER_AREA)
    places = [panel[:, k * (_WIDTH + _GAP) :] for k in range(3)]
    levels = np.array([[place[a:b, c:d].mean() for a, b, c, d in _SEGMENTS.values()] for place in places])
    ordered = np.sort(levels.ravel())
    step = int(np.diff(ordered).argmax())
    patterns = ["".join(str(int(level > ordered[step])) for level in digit) for digit in levels]
    text = "".join(_SYMBOLS.get(pattern, "?") for pattern in patterns)
    is_clear = ordered[step + 1] - ordered[step] > _LEAST_STEP * ordered[-1]
    return int(text) if is_clear and text.removeprefix("-").isdigit() else None


def _largest_blob(mask: Array, reach: int) -> tuple[int, int, int, int] | None:
    joined = cv2.dilate(mask.astype(np.uint8), np.ones((reach, 3 * reach), np.uint8))
    count, labels = cv2.connectedComponents(joined)
    if count < 2:
        return None
    largest = mask & (labels == np.bincount(labels[mask]).argmax())
    x, y, width, height = cv2.boundingRect(largest.astype(np.uint8))
    return x, y, width, height

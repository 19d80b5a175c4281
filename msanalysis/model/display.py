"""What a player is shown: the codes of cells, the cascade of zeros, and ranks."""

import numpy as np

from .grid import STEPS, Array, neighbours

# Codes 0 to 9 are clues.
HIDDEN = 10
FLAG = 11  # hidden, with a player's mark that proves nothing
MINE = 12  # a known mine
BLANK = 13  # known to be safe, its number not given
SYMBOLS = "0123456789?F*s"


def cascade(counts: bytes, opened: bytearray, index: int, rows: int, cols: int) -> None:
    """Open a safe cell in ``opened``, and with it whatever its zeros open."""
    opened[index] = 1
    stack = [index]
    while stack:
        cell = stack.pop()
        if counts[cell] == 0:
            for other in neighbours(cell, rows, cols):
                if not opened[other]:
                    opened[other] = 1
                    stack.append(other)


def ranks(counts: Array, opened: Array) -> Array:
    """1 + the number of distinct smaller counts among open neighbours; with none open, the count."""
    rows, cols = counts.shape
    own = 1 << counts.astype(np.int16)
    padded = np.zeros((rows + 2, cols + 2), np.int16)
    padded[1:-1, 1:-1] = own * opened
    seen = np.zeros((rows, cols), np.int16)
    for dr, dc in STEPS:
        seen |= padded[1 + dr : rows + 1 + dr, 1 + dc : cols + 1 + dc]
    return np.where(seen > 0, 1 + np.bitwise_count(seen & (own - 1)), counts)


def show(counts: Array, opened: Array, clues: str) -> bytes:
    """The codes that a player sees when these cells are open."""
    numbers = ranks(counts, opened) if clues == "ranked" else counts
    return np.where(opened, numbers, HIDDEN).astype(np.uint8).tobytes()

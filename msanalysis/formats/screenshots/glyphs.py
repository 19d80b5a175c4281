"""What each cell shows, by shape: a small convolutional network, trained by `training/fit_glyphs.py`.

That script runs this file by itself, so it imports nothing of ours.
"""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

SIDE = 24
# 1 to 8 are the digits. An EMPTY cell is a zero or hidden, which its shape cannot tell. A NOUGHT is a zero
# that is written out.
EMPTY, FLAG, MINE, CROSSED, QUESTION, OTHER, NOUGHT = 0, 9, 10, 11, 12, 13, 14
CLASSES = 15
_NO_INK, _FAINTEST_INK = 12, 40
_LEAST_RED = 20
_RATHER_A_ONE = 7  # added to the log odds of a 1, for a flag that is not red
_BATCH = 256


def paper_of(tiles: NDArray[Any]) -> NDArray[Any]:
    """Each tile's background colour."""
    return np.median(tiles[:, 2:-2:2, 2:-2:2].reshape(len(tiles), -1, 3), axis=1).astype(np.float32)


def ink_of(tiles: NDArray[Any]) -> NDArray[Any]:
    """How each pixel differs from the background, in each colour and in all, at full contrast."""
    ink = tiles.astype(np.float32) - paper_of(tiles)[:, None, None]
    size = np.abs(ink)
    strength = np.maximum(np.maximum(size[..., 0], size[..., 1]), size[..., 2])
    contrast = np.maximum(strength[:, 5:-5, 5:-5].max(axis=(1, 2)), _FAINTEST_INK)
    channels = np.concatenate([ink, strength[..., None]], axis=3)
    return np.clip(channels / contrast[:, None, None, None], -1.5, 1.5)


@cache
def _weights() -> list[NDArray[Any]]:
    with np.load(Path(__file__).with_name("glyphs.npz")) as stored:
        return [stored[name].astype(np.float32) for name in stored.files]


def classify(tiles: NDArray[Any]) -> NDArray[Any]:
    """From tiles of SIDE x SIDE in RGB, the chance of each class."""
    middles = tiles[:, 4:-4, 4:-4]
    contrast = np.abs(middles - middles[:, :1, :1].astype(np.int16)).max(axis=(1, 2, 3))
    marked = np.flatnonzero(contrast > _NO_INK)
    scores = np.zeros((len(tiles), CLASSES), np.float32)
    scores[:, EMPTY] = 20
    for first in range(0, len(marked), _BATCH):
        batch = marked[first : first + _BATCH]
        scores[batch] = _scores(tiles[batch])
    # A 1 with serifs has the same shape as a flag that flies left, but such flags are red.
    flags = np.flatnonzero(scores.argmax(axis=1) == FLAG)
    redness = middles[flags, ..., 0].astype(np.int16) - middles[flags, ..., 1:].max(axis=3)
    scores[flags[redness.max(axis=(1, 2)) < _LEAST_RED], 1] += _RATHER_A_ONE
    chances = np.exp(scores - scores.max(axis=1, keepdims=True))
    return chances / chances.sum(axis=1, keepdims=True)


def _scores(tiles: NDArray[Any]) -> NDArray[Any]:
    *convolutions, hidden, hidden_bias, last, last_bias = _weights()
    maps = ink_of(tiles)
    for kernels, bias in zip(convolutions[::2], convolutions[1::2], strict=True):
        windows = sliding_window_view(np.pad(maps, ((0, 0), (1, 1), (1, 1), (0, 0))), (3, 3), axis=(1, 2))
        maps = np.tensordot(windows, kernels, ((4, 5, 3), (2, 3, 1)))
        maps = np.maximum(maps[:, ::2], maps[:, 1::2])
        maps = np.maximum(np.maximum(maps[:, :, ::2], maps[:, :, 1::2]) + bias, 0)
    flat = maps.transpose(0, 3, 1, 2).reshape(len(tiles), -1)
    return np.maximum(flat @ hidden.T + hidden_bias, 0) @ last.T + last_bias

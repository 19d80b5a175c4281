"""The role of each cell of a lattice, from a second small network, trained by `training/fit_roles.py`.

In each round, a cell takes input from its neighbours, its row, its column and the cells that look like it. So
the network can tell the board from the window around it, and a zero from a hidden cell, even in a new skin.
"""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ...model.cells import Array
from .cues import KINDS, Cues

# A COVERED cell is on the board but cannot be seen. A CLOSED one is hidden, or shows a flag or a mine.
OUTSIDE, COVERED, ZERO, NUMBER, CLOSED = range(5)
ROLES = 5


@cache
def _weights() -> list[Array]:
    with np.load(Path(__file__).with_name("roles.npz")) as stored:
        return [stored[name].astype(np.float32) for name in stored.files]


def roles_of(cues: Cues) -> Array:
    """The chance of each role for each cell, as an array of rows x columns x roles."""
    first, first_bias, *rounds, last, last_bias = _weights()
    members = (cues.kinds == np.arange(KINDS)[:, None]).astype(np.float32)
    members[0] = 1  # a cell of no kind takes input from every cell
    members /= np.maximum(1, members.sum(axis=1, keepdims=True))
    state = np.maximum(cues.values @ first.T + first_bias, 0)
    for k in range(0, len(rounds), 5):
        near, bias, far, out, out_bias = rounds[k : k + 5]
        flat = _normalised(state)
        grid = flat.reshape(*cues.shape, -1)
        windows = sliding_window_view(np.pad(grid, ((1, 1), (1, 1), (0, 0))), (3, 3), axis=(0, 1))
        by_row, by_column, by_kind = np.split(far.T, 3, axis=1)
        inputs = np.tensordot(windows, near, ((2, 3, 4), (1, 2, 3))) + bias
        inputs += (grid @ by_row).max(axis=1, keepdims=True) + (grid @ by_column).max(axis=0, keepdims=True)
        inputs = inputs.reshape(len(flat), -1) + (members @ flat @ by_kind)[cues.kinds]
        state = state + np.maximum(inputs, 0) @ out.T + out_bias
    scores = (_normalised(state) @ last.T + last_bias).reshape(*cues.shape, ROLES)
    chances = np.exp(scores - scores.max(axis=2, keepdims=True))
    return chances / chances.sum(axis=2, keepdims=True)


def _normalised(state: Array) -> Array:
    return state / np.sqrt((state**2).mean(axis=1, keepdims=True) + 1e-6)

"""Telling zeros from hidden cells, which both show nothing.

A zero touches no hidden cell, so each patch of empty cells is all one or all the other. Patches that must
hold a mine show what hidden cells look like, and the others are compared with them.
"""

import cv2
import numpy as np

from ...model.grid import Array, count_around
from .glyphs import CROSSED, EMPTY, FLAG, MINE, QUESTION
from .likeness import distances, rims_of

_LEAST_DIFFERENCE = 3.0
_TOO_CLOSE = 0.7


def find_zeros(names: Array, looks: Array) -> tuple[Array, Array]:
    """Which cells are zeros, and which empty ones are unsure. ``looks`` has a row for each cell."""
    count, labels = cv2.connectedComponents((names == EMPTY).astype(np.uint8), connectivity=8)
    patches = [labels == label for label in range(1, count)]
    is_clue = (names > EMPTY) & (names < FLAG)
    hidden = [patch for patch in patches if not is_clue.any() or not _may_be_zeros(patch, names, is_clue)]
    known = np.any([np.zeros_like(is_clue), *hidden], axis=0)
    others = [patch for patch in patches if not (patch & known).any()]
    zeros, unsure = np.zeros((2, *names.shape), bool)
    if not hidden:
        for patch in others:
            is_open = _looks_open(patch, names, looks, is_clue)
            zeros[patch], unsure[patch] = is_open, not is_open
        return zeros, unsure

    def gap(patch: Array, kind: Array, of: Array = looks) -> float:
        return float(np.median(distances(of[patch.ravel()], of[kind.ravel()]).min(axis=1)))

    rims = rims_of(looks)
    plain = [patch for patch in others if gap(patch, known, rims) > gap(patch, is_clue, rims)]
    if not plain:
        # In some skins a number has a background of its own, which says nothing of a zero's.
        plain = [p for p in others if gap(p, known) > max(_LEAST_DIFFERENCE, 0.15 * gap(p, is_clue, rims))]
    model = max(plain, key=lambda patch: patch.sum() * gap(patch, known), default=known)
    for patch in others if plain else ():
        to_zero, to_hidden = gap(patch, model), gap(patch, known)
        is_plain = any(patch is one for one in plain)
        zeros[patch] = to_zero < to_hidden or (is_plain and to_zero < 2 * to_hidden)
        unsure[patch] = min(to_zero, to_hidden) > _TOO_CLOSE * max(to_zero, to_hidden) and not (
            is_plain and zeros[patch].all()
        )
    return zeros, unsure | _odd_ones(known, looks)


def _may_be_zeros(patch: Array, names: Array, is_clue: Array) -> bool:
    beside = (count_around(patch) > 0) & ~patch
    if np.isin(names[beside], (FLAG, MINE, CROSSED, QUESTION)).any():
        return False
    return bool((count_around(~is_clue & ~patch) >= names)[beside & is_clue].all())


def _looks_open(patch: Array, names: Array, looks: Array, is_clue: Array) -> bool:
    """Where no patch must be hidden, a flag's background is the best guide to a hidden cell's."""
    rims = rims_of(looks)
    to_open, to_flags = (
        np.median(distances(rims[patch.ravel()], rims[kind.ravel()]).min(axis=1, initial=255))
        for kind in (is_clue, names == FLAG)
    )
    return bool(to_open < to_flags)


def _odd_ones(hidden: Array, looks: Array) -> Array:
    """Where the look jumps within a patch, something covers it, or zeros and hidden cells have run
    together.
    """
    grid, odd = looks.reshape(*hidden.shape, -1), np.zeros_like(hidden)
    for view, mask, marks in ((grid, hidden, odd), (grid.transpose(1, 0, 2), hidden.T, odd.T)):
        jumps = np.sqrt(((view[1:] - view[:-1]) ** 2).mean(axis=2))
        both = mask[1:] & mask[:-1]
        if both.any():
            is_jump = both & (jumps > max(22.0, 4 * np.median(jumps[both])))
            marks[1:] |= is_jump
            marks[:-1] |= is_jump
    return odd

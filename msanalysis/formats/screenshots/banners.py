"""Tells whether a board ends at an edge, or runs on under a banner or a window.

Where a board ends, the frame or margin along its sides goes round the corner. A banner cuts across both.
"""

import numpy as np

from ...model.cells import Array
from .lattice import Axis, Lattice

# In cells beyond an edge: where a frame would be, and where a banner would be even if it left a sliver.
_NEAR, _FAR = (0.08, 0.22), (0.45, 0.65)
_INSIDE = -1.3, -0.9
_ALIKE, _UNLIKE = 8, 14  # in levels of 255


def sides_under_a_banner(pixels: Array, board: Lattice) -> list[str]:
    turned = pixels.swapaxes(0, 1)
    views = {
        "top": (pixels[::-1], _mirrored(board.down, len(pixels)), board.across),
        "bottom": (pixels, board.down, board.across),
        "left": (turned[::-1], _mirrored(board.across, len(turned)), board.down),
        "right": (turned, board.across, board.down),
    }
    return [side for side, view in views.items() if _is_bottom_under_a_banner(*view)]


def _mirrored(axis: Axis, length: int) -> Axis:
    return axis._replace(start=length - axis.end)


def _is_bottom_under_a_banner(pixels: Array, down: Axis, across: Axis) -> bool:
    width = slice(max(0, round(across.start)), round(across.end))
    just_below, below = (_colour(pixels[_beyond(down, span), width]) for span in (_NEAR, _FAR))
    just_above = _colour(pixels[::-1][_beyond(_mirrored(down, len(pixels)), _NEAR), width])
    if just_below is None or below is None:
        return False
    if just_above is not None and _gap(just_above, just_below) < _ALIKE:
        return False
    for view, axis in (pixels, across), (pixels[:, ::-1], _mirrored(across, pixels.shape[1])):
        for span in _NEAR, _FAR:
            corner = _colour(view[_beyond(down, _FAR), _beyond(axis, span)])
            flank = _colour(view[_beyond(down, _INSIDE), _beyond(axis, span)])
            if corner is None or flank is None:
                if span == _NEAR:
                    return False
            elif _gap(corner, below) > _ALIKE or min(_gap(flank, below), _gap(flank, just_below)) < _UNLIKE:
                return False
    return True


def _beyond(axis: Axis, span: tuple[float, float]) -> slice:
    first = round(axis.end + span[0] * axis.pitch)
    return slice(first, max(first + 1, round(axis.end + span[1] * axis.pitch)))


def _colour(patch: Array) -> Array | None:
    """The median colour of a patch, or None if the patch is outside the picture."""
    return np.median(patch, axis=(0, 1)) if patch.size else None


def _gap(one: Array, other: Array) -> float:
    return float(np.abs(one - other).max())

"""Whether a board's four sides are certain. A line too few or too many would make mines look safe."""

from collections.abc import Iterator

import numpy as np

from ...model.cells import Array
from .banners import sides_under_a_banner
from .finding import Sighting
from .roles import COVERED, OUTSIDE
from .totals import standard_total

_SIDES = ("top", "bottom", "left", "right")
_MOST_DOUBT = 0.25
# In cells: a board with less than this beyond it is flush with the picture, and one that lacks more is cut.
_FLUSH, _CUT = 0.12, 0.3


def side_that_is_cut(pixels: Array, sighting: Sighting) -> str | None:
    margins = zip(_SIDES, _margins(pixels, sighting), strict=True)
    return next((side for side, margin in margins if margin < -_CUT), None)


def doubt_of_size(pixels: Array, sighting: Sighting, is_told: bool) -> str | None:
    """Why the size is not certain. If we are told it, only what plainly disagrees counts."""
    for side, (inner, outer) in zip(_SIDES, _lines(sighting), strict=True):
        # What only might be a cover, such as a button beside the board, counts for half.
        goes_on = 1 - outer[:, OUTSIDE].mean() - outer[:, COVERED].mean() / 2 if outer.size else 0
        if goes_on > (1 - _MOST_DOUBT if is_told else _MOST_DOUBT):
            return f"the board may go on at the {side}"
        if not is_told and inner[:, OUTSIDE].mean() > _MOST_DOUBT:
            return f"it is not clear where the board ends at the {side}"
    unseen = sighting.roles[sighting.window][..., OUTSIDE : COVERED + 1].sum(axis=2) > 0.5
    if not is_told and (unseen.all(axis=0).any() or unseen.all(axis=1).any()):
        return "a whole line of it is covered, or it is more than one board, which --crop would settle"
    return None


def doubt_of_crop(pixels: Array, sighting: Sighting) -> str | None:
    """Why a board of no standard size may go on, under a banner or past the picture's edge.

    One that meets the edge on opposite sides is taken to fill its window.
    """
    rows, cols = sighting.board.shape
    if standard_total(rows, cols):
        return None
    if sides := sides_under_a_banner(pixels, sighting.board):
        return f"something may cover the {sides[0]} of the board"
    flush = {side for side, margin in zip(_SIDES, _margins(pixels, sighting), strict=True) if margin < _FLUSH}
    fills_a_window = flush >= {"top", "bottom"} or flush >= {"left", "right"}
    if not flush or (fills_a_window and (len(flush) < 4 or rows == cols)):
        return None
    return f"the board meets the picture's edge at the {min(flush)}, and may be cut off"


def _margins(pixels: Array, sighting: Sighting) -> Iterator[float]:
    for axis, length in zip(sighting.board, pixels.shape, strict=False):
        yield axis.start / axis.pitch
        yield (length - axis.end) / axis.pitch


def _lines(sighting: Sighting) -> Iterator[tuple[Array, Array]]:
    """For each side, the roles in the board's last line and in the next, if there is one."""
    rows, cols = sighting.window
    for span, lines in (rows, sighting.roles[:, cols]), (cols, sighting.roles[rows].swapaxes(0, 1)):
        for inner, outer in (span.start, span.start - 1), (span.stop - 1, span.stop):
            yield lines[inner], lines[outer] if 0 <= outer < len(lines) else np.empty(0)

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
# In cells. A margin under _FLUSH meets the picture's edge, and a board that overhangs by _CUT is cut off.
_FLUSH, _CUT = 0.12, 0.3


def side_that_is_cut(pixels: Array, sighting: Sighting) -> str | None:
    margins = zip(_SIDES, _margins(pixels, sighting), strict=True)
    return next((side for side, margin in margins if margin < -_CUT), None)


def doubt_of_size(pixels: Array, sighting: Sighting, size_is_given: bool) -> str | None:
    """Returns a reason to doubt the board's size, or None. A given size is doubted only on clear evidence."""
    for side, (inner, outer) in zip(_SIDES, _lines(sighting), strict=True):
        # What only might be a cover, such as a button beside the board, counts for half.
        goes_on = 1 - outer[:, OUTSIDE].mean() - outer[:, COVERED].mean() / 2 if outer.size else 0
        if goes_on > (1 - _MOST_DOUBT if size_is_given else _MOST_DOUBT):
            return f"the board may go on at the {side}"
        if not size_is_given and inner[:, OUTSIDE].mean() > _MOST_DOUBT:
            return f"it is not clear where the board ends at the {side}"
    unseen = sighting.roles[sighting.window][..., OUTSIDE : COVERED + 1].sum(axis=2) > 0.5
    if not size_is_given and (unseen.all(axis=0).any() or unseen.all(axis=1).any()):
        return "a whole line of it is covered, or it is more than one board, which --crop would settle"
    return None


def doubt_of_crop(pixels: Array, sighting: Sighting) -> str | None:
    """Returns a reason why a board of no standard size may go on under a banner or past the edge, or None.

    A board that meets the picture's edge on opposite sides is taken to fill its window.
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

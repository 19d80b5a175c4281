"""3BV: the fewest left clicks that clear a layout."""

import numpy as np

from ..model.board import Layout
from ..model.budget import UNLIMITED
from ..model.grid import Array, count_around
from .checking import openings


def three_bv(layout: Layout, among: Array | None = None) -> tuple[int, int]:
    """The 3BV, and how much of it is openings. With ``among``, only the clicks on those cells count."""
    safe = np.logical_not(layout.to_array())
    among = safe if among is None else among
    zeros = safe & (layout.counts == 0)
    alone = safe & ~zeros & (count_around(zeros) == 0)
    starts = sum(bool(among[cell]) for cell in openings(layout, UNLIMITED)[0])
    return starts + int((alone & among).sum()), starts

"""3BV: the fewest left clicks that clear a layout."""

import numpy as np

from ..model.board import Layout
from ..model.cells import Array, count_around


def three_bv(layout: Layout, among: Array | None = None) -> tuple[int, int]:
    """The 3BV, and how much of it is openings. With ``among``, only the clicks on those cells count."""
    # Every layout that is checked comes through here, and a cascade in Python costs more than the check.
    import cv2

    safe = np.logical_not(layout.to_array())
    zeros = safe & (layout.counts == 0)
    alone = safe & ~zeros & (count_around(zeros) == 0)
    count, labels = cv2.connectedComponents(zeros.astype(np.uint8), connectivity=8)
    if among is None:
        return count - 1 + int(alone.sum()), count - 1
    first_zeros = np.unique(labels[zeros], return_index=True)[1]
    starts = int(among[zeros][first_zeros].sum())
    return starts + int((alone & among).sum()), starts

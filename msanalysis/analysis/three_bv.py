"""Openings, and 3BV: the fewest left clicks that clear a layout."""

import numpy as np

from .. import solver
from ..model.board import Layout
from ..model.cells import Array


def zeros_of(layout: Layout) -> Array:
    """A mask of the cells that open their neighbours."""
    if layout.variant.is_standard:
        return (layout.counts == 0) & (layout.to_array() == 0)
    stops = np.frombuffer(layout.faces.stops_cascade, np.uint8).reshape(layout.rows, layout.cols)
    return (stops == 0) & _safe_cells(layout)


def _safe_cells(layout: Layout) -> Array:
    safe = layout.to_array() == 0
    return safe & ~layout.geometry.hole_mask if layout.variant.holes else safe


def openings(layout: Layout) -> list[int]:
    """The first zero of each opening, which is a patch of cells that one click opens."""
    return _first_zeros(layout, zeros_of(layout))


def _first_zeros(layout: Layout, zeros: Array) -> list[int]:
    cells = np.flatnonzero(zeros)
    if layout.geometry.is_plain:
        # This may run for every layout of a batch, and networkx would take longer than checking it.
        import cv2

        labels = cv2.connectedComponents(zeros.view(np.uint8), connectivity=8)[1]
        # Going backward leaves each label with its first cell.
        return sorted(dict(zip(labels[zeros][::-1].tolist(), cells[::-1].tolist(), strict=True)).values())
    import networkx as nx

    # A zero may open another that does not open it in return. Only patches that no other opens need a click.
    neighbours = layout.geometry.neighbours
    patches = nx.condensation(
        nx.DiGraph({k: [n for n in neighbours(k) if zeros.flat[n]] for k in cells.tolist()})
    )
    return sorted(
        min(members) for patch, members in patches.nodes(data="members") if not patches.in_degree(patch)
    )


def lone_numbers(layout: Layout) -> Array:
    """A mask of the safe cells that no opening shows."""
    return _outside(layout, zeros_of(layout))


def _outside(layout: Layout, zeros: Array) -> Array:
    return _safe_cells(layout) & ~zeros & ~layout.geometry.beside(zeros)


def three_bv(layout: Layout, among: Array | None = None) -> tuple[int, int]:
    """The 3BV, and how much of it is openings. With ``among``, only the clicks on those cells count."""
    if among is None and (counted := solver.three_bv_in_one_call(layout)):
        return counted
    zeros = zeros_of(layout)
    starts, alone = _first_zeros(layout, zeros), _outside(layout, zeros)
    if among is not None:
        starts, alone = [cell for cell in starts if among.flat[cell]], alone & among
    return len(starts) + int(np.count_nonzero(alone)), len(starts)

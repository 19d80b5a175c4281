"""The *news* of a hidden cell under ranked clues: all that opening it now would show."""

import numpy as np

from ...model.cells import Array
from ...model.geometry import Geometry


def news_of(geometry: Geometry, opened: Array, layouts: Array, cells: Array) -> Array:
    """A row for each layout, with a small number for each cell that stands for its news, if it is safe.

    The news is the cell's rank, and which of its neighbours' ranks rise. All zeros have the same news, though
    they would go on to open more.
    """
    table = geometry.table()
    around = table[:, cells]
    # From here on there is a row for each cell, and one of zeros for the neighbours that are missing.
    mines = np.pad(layouts.T, ((0, 1), (0, 0)))
    # A set of counts is a mask with a bit for each. They are filled in only where they bear on the news.
    counts, open_counts, seen = np.zeros((3, *mines.shape), np.int16)
    near = _with_neighbours(table, cells)
    further = _with_neighbours(table, near)
    counts[further] = 1 << mines[table[:, further]].sum(axis=0, dtype=np.uint8).astype(np.int16)
    open_counts[further] = counts[further] * opened[further, None]
    seen[near] = np.bitwise_or.reduce(open_counts[table[:, near]])

    own = counts[cells]
    ranks = np.where(seen[cells], np.bitwise_count(seen[cells] & own - 1), own).astype(np.int64)
    rises = (own < open_counts[around]) & (own & seen[around] == 0)
    news = ranks << len(table) | np.tensordot(1 << np.arange(len(table)), rises, 1)
    news[(own == 1) | (mines[cells] == 1)] = -1
    return np.transpose([np.unique(row, return_inverse=True)[1] for row in news])


def _with_neighbours(table: Array, cells: Array) -> Array:
    found = np.union1d(cells, table[:, cells])
    return found[found < table.shape[1]]

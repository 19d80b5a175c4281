"""Counting along a sweep, in floats.

A node has a *series*: a value for each number of mines from its ``fewest`` to its ``most``. Going forward,
the values count the ways to reach the node. Going backward, they weigh the ways to go on from it.
"""

from math import comb

import numpy as np

from .arrays import Floats, Int32s
from .field import Field
from .jit import kernel, shared
from .structs import Struct, struct
from .sweep import NO_BOX, Sweep

WAYS = np.array([[comb(n, k) for k in range(9)] for n in range(9)], np.float64)


@struct
class Weights(Struct):
    most_values: int  # the capacity of each array of series
    series_at: Int32s  # for a node: where its series starts. The next node's start ends it.
    ahead: Floats  # the forward series
    behind: Floats  # the backward series

    # The result. The two chances are summed separately, so that a zero in either is exact.
    mined: Floats  # for a box: P(mine) of each of its cells
    clear: Floats  # for a box: P(safe) of each of its cells
    free_mined: float  # P(mine) of each free cell
    free_clear: float
    free_varies: bool  # they hold more mines in some layouts than in others
    log_layouts: float

    # The tree that multiplies the parts. See `total`.
    counts: Floats
    weights: Floats
    tree_at: Int32s  # for a node of the tree: where its series starts, in both of those
    tree_length: Int32s
    leaf_part: Int32s
    n_leaves: int
    root_weights: Floats  # kept for `drawing`


# Multiplying series is quadratic in the *spread*: how far the number of mines on the frontier can vary.
MOST_SPREAD = 12_000


def new_weights(f: Field, s: Sweep) -> Weights:
    w, spread = Weights(most_values=12 * s.most_nodes), min(f.size, MOST_SPREAD)
    w.allocate(len(s.key) + 1, "series_at")
    w.allocate(w.most_values, "ahead", "behind")
    w.allocate(f.size, "mined", "clear")
    # A level of the tree has at most twice the spread in values, and there are at most 15 levels.
    w.allocate(40 * spread, "counts", "weights")
    w.allocate(2 * spread + 2, "tree_at", "tree_length", "leaf_part", "root_weights")
    return w


@kernel
def place_series(s: Sweep, w: Weights) -> bool:
    """Give each node's series its place in the arrays. False if they do not all fit."""
    at = 0
    for node in range(s.n_nodes):
        w.series_at[node] = at
        at += s.most[node] - s.fewest[node] + 1
    w.series_at[s.n_nodes] = at
    return at <= w.most_values


@kernel
def end_of(s: Sweep, w: Weights, part: int) -> tuple[int, int]:
    """Where the series of a part's last node starts, and its length."""
    node = s.end_node[part]
    return w.series_at[node], w.series_at[node + 1] - w.series_at[node]


@kernel
def ends_of_edge(s: Sweep, w: Weights, edge: int) -> tuple[int, int, int]:
    """Where the source's series starts, the place in the target's that this leads to, and the length."""
    source, target = s.source[edge], s.target[edge]
    shift = s.fewest[source] + s.edge_mines[edge] - s.fewest[target]
    return w.series_at[source], w.series_at[target] + shift, w.series_at[source + 1] - w.series_at[source]


@shared
def forward(s: Sweep, w: Weights, part: int, marked: int, values: Floats) -> None:
    """Count a part's arrangements. If a box is ``marked``, each counts once for each mine in that box."""
    start = w.series_at[s.start_node[part]]
    for k in range(start, w.series_at[s.end_node[part] + 1]):
        values[k] = 0.0
    values[start] = 1.0
    for box in range(s.first_box[part], s.first_box[part + 1]):
        size = s.box_size[box]
        for edge in range(s.first_edge[box], s.first_edge[box + 1]):
            mines = s.edge_mines[edge]
            ways = WAYS[size, mines] * (mines if box == marked else 1)
            source, target, length = ends_of_edge(s, w, edge)
            k = 0
            while k < length:
                values[target + k] += ways * values[source + k]
                k += 1


@shared
def backward(s: Sweep, w: Weights, part: int, marked: int, mined: Floats, clear: Floats) -> None:
    """From the weights at a part's end, sum each box's mines and its safe cells over the arrangements."""
    ahead, behind = w.ahead, w.behind
    for k in range(w.series_at[s.start_node[part]], w.series_at[s.end_node[part]]):
        behind[k] = 0.0
    for box in range(s.first_box[part + 1] - 1, s.first_box[part] - 1, -1):
        size, with_mine, without = s.box_size[box], 0.0, 0.0
        for edge in range(s.first_edge[box], s.first_edge[box + 1]):
            mines, through = s.edge_mines[edge], 0.0
            ways = WAYS[size, mines] * (mines if box == marked else 1)
            source, target, length = ends_of_edge(s, w, edge)
            for k in range(length):
                onward = ways * behind[target + k]
                behind[source + k] += onward
                through += onward * ahead[source + k]
            with_mine += through * mines
            without += through * (size - mines)
        mined[box], clear[box] = with_mine, without


@kernel
def chance_mined(s: Sweep, w: Weights, cell: int) -> float:
    """P(mine) of a cell that was unknown when the sweep was built."""
    return w.free_mined if s.box_of[cell] == NO_BOX else w.mined[s.box_of[cell]]

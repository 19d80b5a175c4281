"""Tying the parts together by the mine total, which turns counts into probabilities.

The parts' series are multiplied in a balanced tree. If they hold k mines, the free cells hold the rest in
C(free, left - k) ways. Those weights then go back down the tree to each part's last node.

Series in the tree are rescaled, and on a large board *tilted*: value k is multiplied by exp(k * tilt), so
that the likely numbers of mines are the large ones. A positive value is kept at TINY or above. So a
weight is zero only where no layout exists, and deductions from these floats are exact.
"""

from math import exp, inf, lgamma, log

from .arrays import Floats
from .field import IMPOSSIBLE, OK, TOO_WIDE, Field
from .jit import kernel, shared
from .sweep import NO_BOX, Sweep
from .weigh import MOST_SPREAD, Weights, backward, end_of, forward, place_series

TINY = 1e-140
# A sum this small may owe something to values that were raised to TINY, and is not trusted.
_DOUBTFUL = 1e-100
_MOST_ARRANGEMENTS = 1e250
_UNTILTED_SPREAD = 30


@kernel
def _rescale(values: Floats, at: int, length: int, tilt: float) -> float:
    """Tilt a series, and scale its greatest value to 1. Returns the log of the scale that was taken out."""
    top = -inf
    if tilt == 0.0:
        for k in range(at, at + length):
            top = max(top, values[k])
        for k in range(at, at + length):
            if values[k] > 0:
                values[k] = max(values[k] / top, TINY)
        return log(top)
    for k in range(length):
        if values[at + k] > 0:
            top = max(top, log(values[at + k]) + k * tilt)
    for k in range(length):
        if values[at + k] > 0:
            values[at + k] = max(exp(log(values[at + k]) + k * tilt - top), TINY)
    return top


@kernel
def _add_multiple(values: Floats, to: int, factor: float, source: int, length: int) -> None:
    for k in range(length):
        values[to + k] += factor * values[source + k]


@kernel
def _multiply_up(w: Weights, leaves: int) -> float:
    """Make node leaves + j the product of nodes 2j and 2j + 1. Returns the log of the scale taken out."""
    scale = 0.0
    for j in range(leaves - 1):
        node, a, b = leaves + j, 2 * j, 2 * j + 1
        at, length = w.tree_at[node - 1] + w.tree_length[node - 1], w.tree_length[a] + w.tree_length[b] - 1
        w.tree_at[node], w.tree_length[node] = at, length
        for k in range(at, at + length):
            w.counts[k] = 0.0
        for i in range(w.tree_length[a]):
            _add_multiple(w.counts, at + i, w.counts[w.tree_at[a] + i], w.tree_at[b], w.tree_length[b])
        scale += _rescale(w.counts, at, length, 0.0)
    return scale


@kernel
def _hand_down(w: Weights, parent: int, node: int, sibling: int) -> None:
    """A node's weights are its parent's, with the mines of its sibling summed out."""
    at, length = w.tree_at[node], w.tree_length[node]
    for k in range(at, at + length):
        w.weights[k] = 0.0
    for j in range(w.tree_length[sibling]):
        _add_multiple(w.weights, at, w.counts[w.tree_at[sibling] + j], w.tree_at[parent] + j, length)
    _rescale(w.weights, at, length, 0.0)


@kernel
def _weigh_root(w: Weights, root: int, free: int, left: int, tilt: float) -> int:
    """Give the root the weights C(free, left - k), tilted back, and the free cells their chances."""
    at, length = w.tree_at[root], w.tree_length[root]
    first, last = max(0, left - free), min(length - 1, left)
    if first > last:
        return IMPOSSIBLE
    # First as logs, relative to the first weight.
    relative = top = 0.0
    for k in range(first, last + 1):
        w.weights[at + k], top = relative, max(top, relative)
        if k < last:
            relative += log((left - k) / (free - left + k + 1)) - tilt
    whole = mined = clear = 0.0
    terms = 0
    for k in range(length):
        w.weights[at + k] = max(exp(w.weights[at + k] - top), TINY) if first <= k <= last else 0.0
        w.root_weights[k] = w.weights[at + k]
        term = w.weights[at + k] * w.counts[at + k]
        whole += term
        mined += term * (left - k)
        clear += term * (free - left + k)
        terms += term > 0
    if whole < _DOUBTFUL:
        return TOO_WIDE if whole else IMPOSSIBLE
    w.free_mined, w.free_clear = mined / whole / max(free, 1), clear / whole / max(free, 1)
    w.free_varies = terms > 1
    log_first = lgamma(free + 1.0) - lgamma(left - first + 1.0) - lgamma(free - left + first + 1.0)
    w.log_layouts += log(whole) + top + log_first - first * tilt
    return OK


@kernel
def _plant_leaves(f: Field, s: Sweep, w: Weights) -> int:
    """Make a leaf of each part that the total affects. The rest have weight 1, and are counted at once.

    Returns the number of leaves, or -1 if they are too much for floats or for the tree.
    """
    leaves = at = 0
    for part in range(s.n_parts):
        start, length = end_of(s, w, part)
        whole = 0.0
        for k in range(start, start + length):
            w.behind[k] = 1.0
            whole += w.ahead[k]
        if not whole < _MOST_ARRANGEMENTS:
            return -1
        if length == 1 or not f.has_total:
            w.log_layouts += log(whole)
            continue
        if at + length - leaves > MOST_SPREAD:
            return -1
        w.tree_at[leaves], w.tree_length[leaves], w.leaf_part[leaves] = at, length, part
        for k in range(length):
            w.counts[at + k] = w.ahead[start + k]
        leaves, at = leaves + 1, at + length
    return leaves


@kernel
def _weigh_leaf(s: Sweep, w: Weights, leaf: int, tilt: float) -> bool:
    """Move a leaf's weights to its part's last node. False if they cannot be trusted."""
    start, length = end_of(s, w, w.leaf_part[leaf])
    for k in range(length):
        w.behind[start + k] = w.weights[w.tree_at[leaf] + k]
    _rescale(w.behind, start, length, tilt)
    whole = weighted = 0.0
    for k in range(start, start + length):
        whole += w.ahead[k]
        weighted += w.ahead[k] * w.behind[k]
    return weighted >= _DOUBTFUL * whole


@kernel
def _weigh_ends(f: Field, s: Sweep, w: Weights) -> int:
    """Weigh the last node of each part by the ways to finish the rest of the board."""
    w.log_layouts = 0.0
    leaves = w.n_leaves = _plant_leaves(f, s, w)
    if leaves < 0:
        return TOO_WIDE
    if not f.has_total:
        w.log_layouts += s.n_free * log(2.0)
        w.free_mined = w.free_clear = 0.5
        return OK

    left, spread = f.mines_left, 0
    for part in range(s.n_parts):
        left -= s.fewest[s.end_node[part]]
        spread += end_of(s, w, part)[1] - 1
    f.fuel -= spread * spread // 4
    tilt = 0.0
    if spread > _UNTILTED_SPREAD:
        # The log odds of a mine, were the mines that are left spread evenly.
        tilt = log((max(left, 0) + 0.5) / (max(s.n_free + spread - left, 0) + 0.5))
    for leaf in range(leaves):
        w.log_layouts += _rescale(w.counts, w.tree_at[leaf], w.tree_length[leaf], tilt)
    if leaves == 0:
        w.tree_at[0], w.tree_length[0], w.counts[0] = 0, 1, 1.0
    w.log_layouts += _multiply_up(w, leaves)
    status = _weigh_root(w, max(2 * leaves - 2, 0), s.n_free, left, tilt)
    if status != OK:
        return status
    for j in range(leaves - 2, -1, -1):
        _hand_down(w, leaves + j, 2 * j, 2 * j + 1)
        _hand_down(w, leaves + j, 2 * j + 1, 2 * j)
    for leaf in range(leaves):
        if not _weigh_leaf(s, w, leaf, tilt):
            return TOO_WIDE
    return OK


@shared
def weigh(f: Field, s: Sweep, w: Weights) -> int:
    """Fill in the result of `Weights`, for a sweep that has been built."""
    if not place_series(s, w):
        return TOO_WIDE
    f.fuel -= w.series_at[s.n_nodes]
    for part in range(s.n_parts):
        forward(s, w, part, NO_BOX, w.ahead)
    status = _weigh_ends(f, s, w)
    if status != OK:
        return status
    for part in range(s.n_parts):
        backward(s, w, part, NO_BOX, w.mined, w.clear)
    for box in range(s.n_boxes):
        whole = w.mined[box] + w.clear[box]
        w.mined[box] /= whole
        w.clear[box] /= whole
    return OK

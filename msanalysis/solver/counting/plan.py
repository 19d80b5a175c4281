"""The order in which a component's tables are joined: always the join with the smallest result.

Tables are numbered: first one for each box, then one for each join. Because any two neighbouring tables
may be joined, the plan is a tree, and its width follows the narrowest cuts of the constraint graph.
A sweep would have to carry a whole cross-section of the board.
"""

from heapq import heapify, heappop, heappush

from ...model.budget import Budget
from .lanes import Lanes


def plan(lanes: Lanes, budget: Budget) -> list[tuple[int, int]]:
    """The pairs of tables to join, in order."""
    shape, guards, capacity = lanes.shape, lanes.guards, lanes.capacity
    boxes = len(shape.sizes)
    if boxes <= 2:
        return [(0, 1)][: boxes - 1]
    one, two = guards - lanes.ones, guards - 2 * lanes.ones
    roomy = (lanes.high + two) & (capacity - lanes.low + two) & guards

    def size(inside: int) -> int:
        """About 5 log2 of the number of states: a sum that is cut has two values, or three or more."""
        outside = capacity - inside
        cut = lanes.pending(inside) if shape.tests else (inside + one) & (outside + one) & guards
        return 5 * cut.bit_count() + 3 * ((inside + two) & (outside + two) & roomy).bit_count()

    covered = list(map(int.__mul__, lanes.steps, shape.sizes))
    near: list[set[int] | None] = list(_neighbours(lanes))
    heap = [(size(covered[a] + covered[b]), a, b) for a in range(boxes) for b in near[a] or () if b < a]
    heapify(heap)
    joins: list[tuple[int, int]] = []
    while len(joins) < boxes - 1:
        _, a, b = heappop(heap)
        near_a, near_b = near[a], near[b]
        if near_a is None or near_b is None:
            continue
        joined, inside = len(near), covered[a] + covered[b]
        near[a] = near[b] = None
        others = {other for other in near_a | near_b if near[other] is not None}
        for other in others:
            near[other].add(joined)  # type: ignore[union-attr]
            heappush(heap, (size(inside + covered[other]), joined, other))
        near.append(others)
        covered.append(inside)
        joins.append((a, b))
        if not joined & 255:
            budget.check()
    return joins


def _neighbours(lanes: Lanes) -> list[set[int]]:
    """For each box, the boxes with which it shares a sum or a relation, and itself."""
    shape = lanes.shape
    boxes_in: list[list[int]] = [[] for _ in shape.domains]
    for box, feed in enumerate(shape.feeds):
        for s in feed:
            boxes_in[s].append(box)
    near = [set().union(*map(boxes_in.__getitem__, feed)) for feed in shape.feeds]
    for sums, _ in shape.tests:
        scope = set().union(*map(boxes_in.__getitem__, sums))
        for box in scope:
            near[box] |= scope
    return near

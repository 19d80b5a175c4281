"""The order in which to join a component's tables. Mostly, the neighbours that score least go next.

Tables are numbered: first one for each box, then one for each join. Because any two neighbouring tables
may be joined, the plan is a tree, and its width follows the narrowest cuts of the constraint graph.
A sweep would have to carry a whole cross-section of the board.
"""

from collections.abc import Callable
from heapq import heapify, heappop, heappush
from math import log2

from ....model.budget import Budget
from ..components import Shape
from .lanes import Lanes

# Scores a join by the sizes of its result and of its two tables, and by the number of boxes that it covers.
# A *size* is about 5 log2 of a number of states.
Score = Callable[[int, int, int, int], float]
Pair = tuple[int, int]

# With this few boxes, scoring the joins costs more than it saves.
_FEW_BOXES = 30


def _smallest_result(joined: int, left: int, right: int, boxes: int) -> float:
    return joined


def _least_growth(joined: int, left: int, right: int, boxes: int) -> float:
    """A score for long components of plain sums, where a join costs its links times both series' lengths.

    It puts off joins of many boxes, so that long series are met late, when few states are left.
    """
    return joined - 0.75 * max(left, right) - 0.25 * min(left, right) + 4 * log2(4 + boxes)


def plan(lanes: Lanes, budget: Budget) -> list[Pair]:
    """The pairs of tables to join, in order."""
    if len(lanes.shape.sizes) <= 2:
        return [(0, 1)][: len(lanes.shape.sizes) - 1]
    if lanes.shape.tests:
        return _greedy(lanes, _smallest_result, budget)
    if len(lanes.shape.sizes) <= _FEW_BOXES:
        return _chain(lanes.shape)
    return _greedy(lanes, _least_growth if lanes.shape.is_long else _smallest_result, budget)


def _chain(shape: Shape) -> list[Pair]:
    """Joins one box at a time, always taking it from the begun sum that has the fewest boxes left."""
    left, order = _boxes_in(shape), []
    begun = {0: left[0]}
    while begun:
        order.append(box := min(begun.values(), key=len)[0])
        for s in shape.feeds[box]:
            begun[s] = left[s]
            left[s].remove(box)
            if not left[s]:
                del begun[s]
    first, *others = order
    return list(zip([first, *range(len(order), 2 * len(order))], others, strict=False))


def _greedy(lanes: Lanes, score: Score, budget: Budget) -> list[Pair]:
    shape, guards, capacity = lanes.shape, lanes.guards, lanes.capacity
    boxes = len(shape.sizes)
    one, two = guards - lanes.ones, guards - 2 * lanes.ones
    roomy = (lanes.high + two) & (capacity - lanes.low + two) & guards

    def size(inside: int) -> int:
        """Each unfinished sum adds 5 if it can have two values, and 8 if it can have more."""
        outside = capacity - inside
        cut = lanes.pending(inside) if shape.tests else (inside + one) & (outside + one) & guards
        return 5 * cut.bit_count() + 3 * ((inside + two) & (outside + two) & roomy).bit_count()

    def offer(a: int, b: int) -> tuple[float, int, int, int]:
        joined = size(covered[a] + covered[b])
        return score(joined, sizes[a], sizes[b], lengths[a] + lengths[b]), a, b, joined

    covered = list(map(int.__mul__, lanes.steps, shape.sizes))
    sizes, lengths = list(map(size, covered)), [1] * boxes
    near = dict(enumerate(_neighbours(lanes)))
    heap = [offer(a, b) for a in range(boxes) for b in near[a] if b < a]
    heapify(heap)
    joins: list[Pair] = []
    while len(near) > 1:
        _, a, b, joined_size = heappop(heap)
        if a not in near or b not in near:
            continue
        joined = len(covered)
        covered.append(covered[a] + covered[b])
        sizes.append(joined_size)
        lengths.append(lengths[a] + lengths[b])
        near[joined] = {other for other in near.pop(a) | near.pop(b) if other in near}
        for other in near[joined]:
            near[other].add(joined)
            heappush(heap, offer(joined, other))
        joins.append((a, b))
        if not joined & 255:
            budget.check()
    return joins


def _boxes_in(shape: Shape) -> list[list[int]]:
    boxes_in: list[list[int]] = [[] for _ in shape.domains]
    for box, feed in enumerate(shape.feeds):
        for s in feed:
            boxes_in[s].append(box)
    return boxes_in


def _neighbours(lanes: Lanes) -> list[set[int]]:
    """For each box, the boxes with which it shares a sum or a relation, and itself."""
    shape, boxes_in = lanes.shape, _boxes_in(lanes.shape)
    near = [set().union(*map(boxes_in.__getitem__, feed)) for feed in shape.feeds]
    for sums, _ in shape.tests:
        scope = set().union(*map(boxes_in.__getitem__, sums))
        for box in scope:
            near[box] |= scope
    return near

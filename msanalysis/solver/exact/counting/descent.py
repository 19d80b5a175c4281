"""The pass down a component's tables, which counts the mines of every box at once.

Usually it passes down each table's *outside*: for each state, the series of the ways to arrange all the other
boxes. The result serves for any weights, and so can be cached.

Those series are longest at the small tables, which are the most numerous. So in a very long component it
passes down the weights instead: one for each term of a state's own series.
"""

from itertools import repeat
from operator import add, mul

from ....model.budget import Budget
from .series import Series, dot, unpack
from .tally import Tally, paced

# The length of the component's packed series at which the two ways cost about the same.
_VERY_LONG_BITS = 25_000


def mines_in_boxes(tally: Tally, weights: Series, budget: Budget) -> list[int]:
    """For each box, its mines summed over all arrangements. One with k mines has the weight of k."""
    if tally.total.bit_length() > _VERY_LONG_BITS:
        return _by_weights(tally, weights, budget)
    if tally.box_values is None:
        tally.box_values = _by_outsides(tally, budget)
    # Many boxes have the same value.
    distinct = set(tally.box_values)
    weighted = {(value, low): dot(unpack(value, tally.limb, low), weights) for value, low in distinct}
    return list(map(weighted.__getitem__, tally.box_values))


def _by_outsides(tally: Tally, budget: Budget) -> list[tuple[int, int]]:
    """For each box, the packed series of its mines, and the component's number of mines at its start."""
    values, lows = tally.values, [0] * len(tally.values)
    outsides: list[list[int]] = [[]] * len(values)
    outsides[-1] = [1] * len(values[-1])
    for left, right, _, links in reversed(tally.tables.joins):
        above, low, these, those = outsides.pop(), lows.pop(), values[left], values[right]
        lows[left], lows[right] = low + tally.lows[right], low + tally.lows[left]
        to_left = outsides[left] = [0] * len(these)
        to_right = outsides[right] = [0] * len(those)
        for i, j, k in paced(links, tally.long, budget):
            to_left[i] += above[k] * those[j]
            to_right[j] += above[k] * these[i]
    return [
        (sum(map(mul, map(mul, mines, inside), outside)), low)
        for mines, inside, outside, low in zip(tally.tables.choices, values, outsides, lows, strict=False)
    ]


def _by_weights(tally: Tally, weights: Series, budget: Budget) -> list[int]:
    # For each table that is reached and not yet split: its states' series, and their weights.
    insides: list[list[Series]] = [[]] * len(tally.values)
    weighed: list[list[list[int]]] = [[]] * len(tally.values)
    insides[-1] = tally.series_of(-1)
    weighed[-1] = [weights.counts[inside.low - weights.low :] for inside in insides[-1]]
    for left, right, _, links in reversed(tally.tables.joins):
        joined, above = insides.pop(), weighed.pop()
        these = insides[left] = tally.series_of(left)
        those = insides[right] = tally.series_of(right)
        to_left = weighed[left] = [[0] * len(counts) for _, counts in these]
        to_right = weighed[right] = [[0] * len(counts) for _, counts in those]
        for i, j, k in paced(links, True, budget):
            (low, ours), (their_low, theirs) = these[i], those[j]
            first = low + their_low - joined[k].low
            if len(ours) == 1 == len(theirs):
                to_left[i][0] += above[k][first] * theirs[0]
                to_right[j][0] += above[k][first] * ours[0]
            else:
                together = above[k][first : first + len(ours) + len(theirs) - 1]
                _add_share(to_left[i], together, theirs)
                _add_share(to_right[j], together, ours)
    # A state of a box stands for one number of mines.
    return [
        sum([mines * sum(map(mul, ways, weight)) for (mines, ways), weight in zip(*box, strict=True)])
        for box in zip(insides, weighed, strict=True)
    ]


def _add_share(weights: list[int], together: list[int], other: list[int]) -> None:
    """To one side's weights, add those of both sides together, with the ``other`` side summed out."""
    if len(other) > len(weights):
        for k in range(len(weights)):
            weights[k] += sum(map(mul, other, together[k:]))
    elif other == [1]:
        weights[:] = map(add, weights, together)
    else:
        for k, count in enumerate(other):
            weights[:] = map(add, weights, map(mul, together[k:], repeat(count)))

"""Telling a player's habits, and changes in them, from chance."""

from collections.abc import Callable, Sequence
from math import sqrt
from typing import NamedTuple

import numpy as np

#: With fewer values than this on a side, even a perfect split could be chance.
FEWEST_A_SIDE = 5
# A report tests a dozen figures at once, so each is held to 99%.
_Z = 2.576


class Trend(NamedTuple):
    """``change`` is ``better`` or ``worse``, or None if chance could explain the difference."""

    older: float
    newer: float
    change: str | None


def trend(
    older: Sequence[float],
    newer: Sequence[float],
    typical: Callable[[Sequence[float]], float],
    *,
    more_is_better: bool = False,
) -> Trend | None:
    """Compares two samples by their ``typical`` values. Returns None if there are too few to tell."""
    if min(len(older), len(newer)) < FEWEST_A_SIDE:
        return None
    before, after, score = typical(older), typical(newer), _rank_sum_score(older, newer)
    if abs(score) < _Z or score * (after - before) <= 0:
        return Trend(before, after, None)
    return Trend(before, after, "better" if (after > before) == more_is_better else "worse")


def is_most(hits: int, trials: int) -> bool:
    """The sign test: whether so many hits show, at 95%, that a hit is likelier than a miss."""
    if 2 * hits <= trials:
        return False
    ways, tail = 1, 0
    for misses in range(trials - hits + 1):
        tail += ways
        ways = ways * (trials - misses) // (misses + 1)
    return 40 * tail < 2**trials


def _rank_sum_score(older: Sequence[float], newer: Sequence[float]) -> float:
    """Mann and Whitney's z, with ties. It is positive if the newer values tend to be the larger."""
    values = np.round([*older, *newer], 9)
    ordered = np.sort(values)
    ranks = np.searchsorted(ordered, values, "left") + np.searchsorted(ordered, values, "right")
    spread = sqrt(ranks.var(ddof=1) * (1 / len(older) + 1 / len(newer)))
    return float(ranks[len(older) :].mean() - ranks[: len(older)].mean()) / spread if spread else 0.0

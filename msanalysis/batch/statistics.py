"""95% intervals, from whole-number sums so that the way a run is split cannot change them."""

from collections.abc import Sequence
from math import sqrt

Interval = tuple[float, float]
_Z = 1.959964


def wilson(hits: int, trials: int) -> Interval:
    if not trials:
        return 0.0, 1.0
    centre = (hits + _Z**2 / 2) / (trials + _Z**2)
    half = _Z * sqrt(hits * (trials - hits) / trials + _Z**2 / 4) / (trials + _Z**2)
    return centre - half if hits else 0.0, centre + half if hits < trials else 1.0


class Mean:
    """The mean of a stream of whole numbers."""

    def __init__(self) -> None:
        self.count = self.total = self.squares = 0

    @staticmethod
    def sums(values: Sequence[int]) -> list[int]:
        return [len(values), sum(values), sum(value * value for value in values)]

    def add(self, sums: list[int]) -> None:
        self.count += sums[0]
        self.total += sums[1]
        self.squares += sums[2]

    def estimate(self, unit: int, lowest: float) -> tuple[float, Interval]:
        """Returns the mean and its interval as shares of ``unit``. Shares lie between ``lowest`` and 1.

        As in Agresti and Coull's interval, about two made-up values at each extreme join the sample. So the
        interval has a width even if every value is the same.
        """
        mean, made_up = self.total / self.count / unit, _Z**2 / 2
        count = self.count + 2 * made_up
        centre = (self.total / unit + made_up * (1 + lowest)) / count
        variance = (self.squares / unit**2 + made_up * (1 + lowest**2)) / count - centre**2
        half = _Z * sqrt(variance / count)
        return mean, (max(lowest, min(mean, centre - half)), min(1.0, max(mean, centre + half)))


def paired_interval(differences: Mean) -> Interval:
    """Tango's score interval for a difference of two rates, from the pairs' differences: 1, 0 or -1."""
    pairs = differences.count
    gains = (differences.squares + differences.total) // 2
    losses = (differences.squares - differences.total) // 2
    return -_upper_limit(losses, gains, pairs), _upper_limit(gains, losses, pairs)


def _upper_limit(gains: int, losses: int, pairs: int) -> float:
    """The greatest difference that the score test does not reject, by bisection."""
    low, high = (gains - losses) / pairs, 1.0
    for _ in range(60):
        difference = (low + high) / 2
        # The likeliest chance of a loss, given this difference, is the root of a quadratic.
        linear = -gains - losses + (2 * pairs - gains + losses) * difference
        constant = -losses * difference * (1 - difference)
        loss = (sqrt(max(0.0, linear**2 - 8 * pairs * constant)) - linear) / (4 * pairs)
        variance = pairs * (2 * loss + difference * (1 - difference))
        if (gains - losses - pairs * difference) ** 2 <= _Z**2 * variance:
            low = difference
        else:
            high = difference
    return high

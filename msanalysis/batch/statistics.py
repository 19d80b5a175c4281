"""95% intervals, from whole-number sums so that the way a run is split cannot change them."""

from math import sqrt

from ..model.grid import Array

Interval = tuple[float, float]
_Z = 1.959964


def wilson(hits: int, trials: int) -> Interval:
    if not trials:
        return 0.0, 1.0
    centre = (hits + _Z**2 / 2) / (trials + _Z**2)
    half = _Z * sqrt(hits * (trials - hits) / trials + _Z**2 / 4) / (trials + _Z**2)
    return centre - half if hits else 0.0, centre + half if hits < trials else 1.0


class Mean:
    """The mean of a stream of whole numbers, with its normal interval."""

    def __init__(self) -> None:
        self.count = self.total = self.squares = 0

    @staticmethod
    def sums(values: Array) -> list[int]:
        return [len(values), int(values.sum()), int((values * values).sum())]

    def add(self, sums: list[int]) -> None:
        self.count, self.total, self.squares = (
            self.count + sums[0],
            self.total + sums[1],
            self.squares + sums[2],
        )

    def estimate(self, unit: int, lowest: float) -> tuple[float, Interval]:
        """In shares of ``unit``, which lie between ``lowest`` and 1."""
        n, mean = self.count, self.total / self.count / unit
        half = _Z * sqrt((n * self.squares - self.total**2) / (n * n * (n - 1))) / unit if n > 1 else 2.0
        return mean, (max(lowest, mean - half), min(1.0, mean + half))

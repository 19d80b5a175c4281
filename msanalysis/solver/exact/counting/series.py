"""Counts by number of mines, as polynomials with whole coefficients.

To multiply them, each is packed into one big integer, ``limb`` bits a coefficient (Kronecker substitution).
"""

from collections.abc import Sequence
from operator import mul
from typing import NamedTuple

import gmpy2


class Series(NamedTuple):
    """Counts by number of mines: ``counts[k]`` is for ``low + k`` mines."""

    low: int
    counts: list[int]

    @property
    def high(self) -> int:
        return self.low + len(self.counts) - 1

    def at(self, mines: int) -> int:
        return self.counts[mines - self.low] if self.low <= mines <= self.high else 0


def unpack(packed: int, limb: int, low: int = 0) -> Series:
    if not packed:
        return Series(low, [])
    skip = gmpy2.bit_scan1(packed) // limb
    return Series(low + skip, gmpy2.unpack(gmpy2.mpz(packed >> skip * limb), limb))


def product(a: Series, b: Series) -> Series:
    return Series(a.low + b.low, _convolve(a.counts, b.counts))


def dot(counts: Series, weights: Series) -> int:
    """The sum of counts times weights. The weights must start no later than the counts."""
    return sum(map(mul, counts.counts, weights.counts[counts.low - weights.low :]))


def absorb(weights: Series, other: Series) -> Series:
    """Turns weights for the mines of two parts into weights for one, by summing out the ``other``."""
    size, length = len(other.counts), len(weights.counts) - len(other.counts) + 1
    if min(size, length) <= 12:
        counts = [sum(map(mul, other.counts, weights.counts[k : k + size])) for k in range(length)]
    else:
        counts = _convolve(weights.counts, other.counts[::-1])[size - 1 : size - 1 + length]
    return Series(weights.low - other.low, counts)


def _convolve(a: Sequence[int], b: Sequence[int]) -> list[int]:
    limb = sum(a).bit_length() + sum(b).bit_length() + 1
    counts = gmpy2.unpack(gmpy2.pack(list(a), limb) * gmpy2.pack(list(b), limb), limb)
    return counts + [0] * (len(a) + len(b) - 1 - len(counts))

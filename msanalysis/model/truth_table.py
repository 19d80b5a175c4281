"""Any condition on a few small counts, as the table of the cases in which it holds."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import product
from math import prod
from typing import NamedTuple

import numpy as np

from .cells import Array
from .constraints import Test


class _Fields(NamedTuple):
    sizes: tuple[int, ...]
    cases: int


class TruthTable(_Fields, Test):
    """Count k runs from 0 to ``sizes[k] - 1``. ``cases`` has a bit for each case, the last count fastest."""

    __slots__ = ()

    @staticmethod
    def of(passes: Array) -> TruthTable:
        """The table of a boolean array, which has an axis for each count."""
        return TruthTable(passes.shape, _as_bits(passes))

    @staticmethod
    def where(sizes: Sequence[int], passes: Callable[..., bool]) -> TruthTable:
        cases = [passes(*counts) for counts in product(*map(range, sizes))]
        return TruthTable.of(np.array(cases, bool).reshape(sizes))

    @lru_cache(maxsize=1 << 15)  # noqa: B019
    def narrow(self, domains: tuple[int, ...]) -> tuple[int, ...] | None:
        masks, alive = _cases_by_value(self.sizes), self.cases
        for by_value, domain in zip(masks, domains, strict=True):
            alive &= sum([cases for value, cases in enumerate(by_value) if domain >> value & 1])
        if not alive:
            return None
        return tuple(
            [sum([1 << v for v, cases in enumerate(by_value) if cases & alive]) for by_value in masks]
        )

    @lru_cache(maxsize=1 << 12)  # noqa: B019
    def ignores(self, position: int) -> bool:
        return len({self.given(position, value) for value in range(self.sizes[position])}) == 1

    @lru_cache(maxsize=1 << 15)  # noqa: B019
    def given(self, position: int, value: int) -> TruthTable:
        size = prod(self.sizes)
        packed = np.frombuffer(self.cases.to_bytes(size // 8 + 1, "little"), np.uint8)
        passes = np.unpackbits(packed, count=size, bitorder="little").reshape(self.sizes)
        return TruthTable.of(np.asarray(passes.take(value, axis=position)))


@lru_cache(maxsize=256)
def _cases_by_value(sizes: tuple[int, ...]) -> list[list[int]]:
    """For each count and each of its values, the cases in which it has that value."""
    axes = np.indices(sizes, np.uint8)
    return [
        [_as_bits(axis == value) for value in range(size)] for axis, size in zip(axes, sizes, strict=True)
    ]


def _as_bits(marked: Array) -> int:
    return int.from_bytes(np.packbits(np.ravel(marked), bitorder="little").tobytes(), "little")

"""Three kinds of clue rule, by what a clue depends on. A rule then only gives its clue, and its words."""

from abc import abstractmethod
from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import product

import numpy as np

from .cells import Cell, Clue
from .constraints import domain_of
from .geometry import Geometry
from .pieces import CountLimit, CountsTest, Piece, count_in, one_by_one
from .rule import ClueRule
from .truth_table import TruthTable
from .words import either


class CountRule(ClueRule):
    """The clue depends on the number of mines among the neighbours."""

    @abstractmethod
    def clues_for(self, count: int) -> Sequence[Clue]:
        """The clues that may be shown for this many mines."""

    def shows(self, geometry: Geometry, cell: int, mines: bytes) -> Sequence[Clue]:
        return self.clues_for(count_in(geometry.neighbours(cell), mines))

    def piece(self, geometry: Geometry, cell: int, clue: Clue) -> Piece:
        around = geometry.neighbours(cell)
        return CountLimit(around, self._domain(len(around), clue))

    def possible_clues(self, geometry: Geometry, cell: int) -> Collection[Clue]:
        return {clue for k in range(len(geometry.neighbours(cell)) + 1) for clue in self.clues_for(k)}

    def says(self, geometry: Geometry, cell: int, clue: Clue) -> str:
        return f"has {mines_in_words(self._domain(len(geometry.neighbours(cell)), clue))}"

    @lru_cache(maxsize=1024)  # noqa: B019
    def _domain(self, neighbours: int, clue: Clue) -> int:
        return domain_of(count for count in range(neighbours + 1) if clue in self.clues_for(count))


class ChequeredRule(ClueRule):
    """The clue depends on the mines on odd and on even neighbours. A cell is odd if row + column is."""

    @abstractmethod
    def clue_for(self, odd: int, even: int) -> Clue: ...

    def shows(self, geometry: Geometry, cell: int, mines: bytes) -> Sequence[Clue]:
        return (self.clue_for(*(count_in(group, mines) for group in _odd_and_even(geometry, cell))),)

    def piece(self, geometry: Geometry, cell: int, clue: Clue) -> Piece:
        odd, even = _odd_and_even(geometry, cell)
        return CountsTest((odd, even), self._table(len(odd), len(even), clue))

    def possible_clues(self, geometry: Geometry, cell: int) -> Collection[Clue]:
        return {self.clue_for(*counts) for counts in self._counts(geometry, cell)}

    def ways(self, geometry: Geometry, cell: int, clue: Clue) -> str:
        """The mines on odd and on even neighbours that give this clue, in words."""
        ways = [f"{a} and {b}" for a, b in self._counts(geometry, cell) if self.clue_for(a, b) == clue]
        return f"its odd and its even neighbours hold {', or '.join(ways)} mines"

    def _counts(self, geometry: Geometry, cell: int) -> list[tuple[int, int]]:
        odd, even = _odd_and_even(geometry, cell)
        return list(product(range(len(odd) + 1), range(len(even) + 1)))

    @lru_cache(maxsize=1024)  # noqa: B019
    def _table(self, odd: int, even: int, clue: Clue) -> TruthTable:
        return TruthTable.where((odd + 1, even + 1), lambda a, b: self.clue_for(a, b) == clue)


@lru_cache(maxsize=1 << 14)
def _odd_and_even(geometry: Geometry, cell: int) -> tuple[tuple[int, ...], tuple[int, ...]]:
    odd = tuple([other for other in geometry.neighbours(cell) if sum(divmod(other, geometry.cols)) % 2])
    return odd, tuple([other for other in geometry.neighbours(cell) if other not in odd])


class PatternRule(ClueRule):
    """The clue depends on which neighbours are mines. Every pattern is tried, so they must be few."""

    MOST_NEIGHBOURS = 16

    @abstractmethod
    def clue_for(self, around: dict[Cell, bool]) -> Clue:
        """``around`` maps the offset of each neighbour that exists to whether it is a mine."""

    def shows(self, geometry: Geometry, cell: int, mines: bytes) -> Sequence[Clue]:
        around, pattern = geometry.around(cell), 0
        for other in around.values():
            pattern = 2 * pattern + mines[other]
        return (self._clues(tuple(around))[pattern],)

    def piece(self, geometry: Geometry, cell: int, clue: Clue) -> Piece:
        around = geometry.around(cell)
        condition = self._condition(tuple(around), clue)
        if isinstance(condition, int):
            return CountLimit(geometry.neighbours(cell), condition)
        return one_by_one(around.values(), condition)

    def possible_clues(self, geometry: Geometry, cell: int) -> Collection[Clue]:
        return self._distinct_clues(tuple(geometry.around(cell)))

    @lru_cache(maxsize=512)  # noqa: B019
    def _clues(self, offsets: tuple[Cell, ...]) -> list[Clue]:
        """The clue for each pattern. A pattern is a binary number, whose first digit is the first offset."""
        patterns = product((False, True), repeat=len(offsets))
        return [self.clue_for(dict(zip(offsets, pattern, strict=True))) for pattern in patterns]

    @lru_cache(maxsize=512)  # noqa: B019
    def _distinct_clues(self, offsets: tuple[Cell, ...]) -> frozenset[Clue]:
        return frozenset(self._clues(offsets))

    @lru_cache(maxsize=4096)  # noqa: B019
    def _condition(self, offsets: tuple[Cell, ...], clue: Clue) -> TruthTable | int:
        """The patterns that show a clue or, if only the number of mines matters, the domain of that."""
        passes = np.array([shown == clue for shown in self._clues(offsets)])
        counts = np.bitwise_count(np.arange(len(passes)))
        if np.array_equal(passes, np.isin(counts, counts[passes])):
            return domain_of(counts[passes].tolist())
        return TruthTable.of(passes.reshape((2,) * len(offsets)))


def mines_in_words(domain: int) -> str:
    """Such as "2 or 4 mines"."""
    counts = [str(count) for count in range(domain.bit_length()) if domain >> count & 1]
    return f"{either(counts)} {'mine' if counts == ['1'] else 'mines'}"

"""What one clue, or one piece of a placement, says of the mines. Rules are written in these terms."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from .constraints import FIRST_HELPER, Problem, Relation, Test, domain_of, sum_over


class CountLimit(NamedTuple):
    """The number of mines in these ``cells`` is in the ``domain``."""

    cells: tuple[int, ...]
    domain: int

    def is_met(self, mines: bytes) -> bool:
        return bool(self.domain >> count_in(self.cells, mines) & 1)

    def proved_safe(self) -> set[int]:
        """The cells that this proves safe, with nothing else known."""
        return set(self.cells) if self.domain & _any_count(self.cells) == 1 else set()


class CountsTest(NamedTuple):
    """The numbers of mines in these ``groups`` of cells pass the ``test``."""

    groups: tuple[tuple[int, ...], ...]
    test: Test

    @property
    def cells(self) -> tuple[int, ...]:
        return tuple([cell for group in self.groups for cell in group])

    def is_met(self, mines: bytes) -> bool:
        return self.test.allows(tuple([1 << count_in(group, mines) for group in self.groups]))

    def proved_safe(self) -> set[int]:
        domains = self.test.narrow(tuple(map(_any_count, self.groups))) or ()
        empty = [group for group, domain in zip(self.groups, domains, strict=False) if domain == 1]
        return {cell for group in empty for cell in group}


Piece = CountLimit | CountsTest


def holds(cells: Iterable[int], counts: Iterable[int]) -> CountLimit:
    return CountLimit(tuple(cells), domain_of(counts))


def one_by_one(cells: Iterable[int], test: Test) -> CountsTest:
    """A test of single cells, each of which counts 1 for a mine."""
    return CountsTest(tuple([(cell,) for cell in cells]), test)


def count_in(cells: Sequence[int], mines: bytes) -> int:
    return sum([mines[cell] for cell in cells])


def _any_count(cells: Sequence[int]) -> int:
    return (2 << len(cells)) - 1


def add_pieces(problem: Problem, pieces: Iterable[tuple[int, Piece]]) -> Problem:
    """Writes pieces, each under its id, into a problem that is being built. Returns that problem."""
    state, sums = problem.state, problem.sums
    helpers = {count.cells: one for one, count in sums.items() if one >= FIRST_HELPER and not count.base}

    def helper_for(group: tuple[int, ...]) -> int:
        if group not in helpers:
            helpers[group] = FIRST_HELPER + len(sums)
            sums[helpers[group]] = sum_over(group, state)
        return helpers[group]

    for number, piece in pieces:
        if isinstance(piece, CountLimit):
            sums[number] = sum_over(piece.cells, state, piece.domain)
        else:
            problem.relations.append(Relation(number, tuple(map(helper_for, piece.groups)), piece.test))
    return problem

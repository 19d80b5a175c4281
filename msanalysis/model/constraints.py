"""The constraints that every engine works on, and their propagation.

A *domain* is a set of small numbers held as a bit mask: bit k is set if k is possible.

Every sum and relation has an *id*, which tells where it comes from. A clue's has the index of its cell. A
placement's are negative. A *helper* is a sum that says nothing by itself, and only gives a relation a count.
A constraint's *source* is what a proof names: a clue's cell, or -1, -2… for the variant's placements.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import TYPE_CHECKING, ClassVar, NamedTuple, Protocol

import numpy as np

from .budget import Budget
from .errors import InconsistentError

if TYPE_CHECKING:
    from .board import Board

SAFE, MINED, UNDECIDED = 0, 1, 2
_STATE_OF_CODE = bytes([SAFE] * 10 + [UNDECIDED, UNDECIDED, MINED]).ljust(256, bytes([SAFE]))

FIRST_HELPER = 1 << 24
_MOST_PLACEMENTS = 16

Clause = list[int]


def placement_id(placement: int, piece: int) -> int:
    """The id of a piece of a placement. Both are numbered from 0."""
    return -1 - placement - _MOST_PLACEMENTS * piece


def source_of(constraint: int) -> int:
    return constraint if constraint >= 0 else -1 - (-1 - constraint) % _MOST_PLACEMENTS


class Sum(NamedTuple):
    """A count of mines: ``base`` known mines plus those in ``cells`` is in ``domain``."""

    cells: tuple[int, ...]
    base: int
    domain: int


class Variables(Protocol):
    def fresh(self) -> int:
        """A new variable."""

    def any_of(self, literals: Sequence[int]) -> int:
        """A literal that is true just when one of these is."""


class Test(ABC):
    """A condition on several counts. A subclass is hashable, and defines `narrow` and `given`."""

    __slots__ = ()
    #: Whether it has too many counts for a table to remember, so that it must be counted by a sweep.
    is_long: ClassVar[bool] = False
    #: Whether it spans the board. A sweep then follows its order, and SAT learns it from its `faults`.
    is_global: ClassVar[bool] = False

    @abstractmethod
    def narrow(self, domains: tuple[int, ...]) -> tuple[int, ...] | None:
        """The values that may take part in a solution, or None if there is none.

        It may keep values that do not, but only while two or more counts are unknown. Only a global test is
        narrowed again after its own narrowing.
        """

    @abstractmethod
    def given(self, position: int, value: int) -> Test:
        """The condition on the other counts once this one is known."""

    def allows(self, domains: tuple[int, ...]) -> bool:
        """False only if there is no solution. With no count left, it is exact."""
        return self.narrow(domains) is not None

    def ignores(self, position: int) -> bool:
        """True only if this count makes no difference."""
        return False

    def faults(self, counts: tuple[int, ...]) -> list[list[int]]:
        """Sets of positions whose counts cannot all be as they are. There are none if the counts pass."""
        return [] if self.allows(tuple([1 << count for count in counts])) else [list(range(len(counts)))]

    def clauses(self, counts: Sequence[Mapping[int, int]], variables: Variables) -> Iterable[Clause]:
        """The condition in CNF; ``counts`` maps each count's values to literals.

        By default it is a decision diagram, with a variable for each condition that `given` leads to.
        """
        domains = tuple([domain_of(count) for count in counts])
        layer: dict[Test, int] = {self: variables.fresh()}
        yield [layer[self]] if self.allows(domains) else []
        for position, count in enumerate(counts):
            below: dict[Test, int] = {}
            for test, node in layer.items():
                for value, literal in count.items():
                    rest = test.given(0, value)
                    if rest not in below and rest.allows(domains[position + 1 :]):
                        below[rest] = variables.fresh()
                    yield [-node, -literal, below[rest]] if rest in below else [-node, -literal]
            layer = below


class Relation(NamedTuple):
    """The counts of the ``sums`` pass the ``test``. ``clue`` is the relation's id."""

    clue: int
    sums: tuple[int, ...]
    test: Test


@dataclass(frozen=True)
class Problem:
    """Each cell's state, and the constraints on those undecided. ``sums`` is keyed by id."""

    state: bytes
    sums: dict[int, Sum]
    relations: list[Relation]
    total: int | None

    @property
    def mines_left(self) -> int | None:
        return None if self.total is None else self.total - self.state.count(MINED)

    @property
    def clues(self) -> list[int]:
        """The sources that say something: open cells and placements."""
        limiting = [clue for clue, count in self.sums.items() if is_limiting(count)]
        return sorted({source_of(one) for one in (*limiting, *(tie.clue for tie in self.relations))})

    @property
    def has_global_test(self) -> bool:
        return any(relation.test.is_global for relation in self.relations)

    @property
    def free(self) -> list[int]:
        """The undecided cells that no clue touches."""
        state = bytearray(self.state)
        for count in self.sums.values():
            for cell in count.cells:
                state[cell] = SAFE
        return undecided_in(state)

    def only(self, clues: Iterable[int]) -> Problem:
        """The problem with only these sources. Nothing may have been deduced in it yet."""
        sources = set(clues)
        relations = [relation for relation in self.relations if source_of(relation.clue) in sources]
        kept = sources & self.sums.keys()
        if min(sources, default=0) < 0:
            kept |= {one for one in self.sums if source_of(one) in sources}
        needed = kept.union(*(relation.sums for relation in relations))
        sums = {clue: self.sums[clue] for clue in sorted(needed)}
        for clue in needed - kept:
            sums[clue] = sums[clue]._replace(domain=reach(sums[clue]))
        return replace(self, sums=sums, relations=relations)

    def assuming(
        self, cells: Mapping[int, int], budget: Budget, domains: Mapping[int, int] | None = None
    ) -> Problem:
        """This problem with some cells decided and some counts narrowed, propagated."""
        state, sums = bytearray(self.state), dict(self.sums)
        for cell, value in cells.items():
            if state[cell] not in (value, UNDECIDED):
                raise InconsistentError
            state[cell] = value
        for clue, domain in (domains or {}).items():
            sums[clue] = sums[clue]._replace(domain=sums[clue].domain & domain)
        return propagate(state, sums, self.relations, self.total, budget)


def undecided_in(state: bytes | bytearray) -> list[int]:
    return (np.frombuffer(state, np.uint8) == UNDECIDED).nonzero()[0].tolist()


def state_of(board: Board) -> bytes:
    return board.cells.translate(_STATE_OF_CODE)


def sum_over(cells: Sequence[int], state: bytes | bytearray, domain: int = -1, base: int = 0) -> Sum:
    """The count over these cells, with the decided ones taken out."""
    undecided = tuple([cell for cell in cells if state[cell] == UNDECIDED])
    if len(undecided) < len(cells):
        base += [state[cell] for cell in cells].count(MINED)
    return Sum(undecided, base, domain & (((2 << len(undecided)) - 1) << base))


def reach(count: Sum) -> int:
    """The domain that a count has if nothing is said of it."""
    return ((2 << len(count.cells)) - 1) << count.base


def is_limiting(count: Sum) -> bool:
    """Whether a sum rules out any count that its cells could make."""
    return bool(reach(count) & ~count.domain)


def domain_of(counts: Iterable[int]) -> int:
    return sum([1 << count for count in set(counts)])


def values(domain: int) -> list[int]:
    return [k for k in range(domain.bit_length()) if domain >> k & 1]


def between(literals: Sequence[int], low: int, high: int) -> Iterator[Clause]:
    """Clauses that make from ``low`` to ``high`` of the literals true. It suits only a few literals."""
    if low > min(high, len(literals)) or high < 0:
        yield []
        return
    for group in combinations(literals, high + 1):
        yield [-literal for literal in group]
    for group in combinations(literals, len(literals) - max(low, 0) + 1):
        yield list(group)


def propagate(
    state: bytearray, sums: dict[int, Sum], relations: list[Relation], total: int | None, budget: Budget
) -> Problem:
    """Apply each constraint by itself until nothing changes, and drop those that are used up."""
    sums_at: dict[int, list[int]] = defaultdict(list)
    for clue, count in budget.pace(sums.items()):
        for cell in count.cells:
            sums_at[cell].append(clue)
    relations_on: dict[int, list[int]] = defaultdict(list)
    for number, relation in budget.pace(enumerate(relations)):
        for clue in relation.sums:
            relations_on[clue].append(number)

    stale_sums, stale_relations = set(sums), set(range(len(relations)))
    steps = 0
    while stale_sums or stale_relations:
        steps += 1
        if steps % 1000 == 0:
            budget.check()
        if stale_sums:
            clue = stale_sums.pop()
            old = sums[clue]
            cells, base, domain = sums[clue] = sum_over(old.cells, state, old.domain, old.base)
            if not domain:
                raise InconsistentError
            if domain != old.domain:
                stale_relations.update(relations_on[clue])
            if domain in (1 << base, 1 << base + len(cells)):
                for cell in cells:
                    state[cell] = SAFE if domain == 1 << base else MINED
                    stale_sums.update(sums_at[cell])
            continue
        number = stale_relations.pop()
        _, clues, test = relations[number]
        domains = tuple([sums[clue].domain for clue in clues])
        narrowed = test.narrow(domains)
        if narrowed is None:
            raise InconsistentError
        for clue, before, after in zip(clues, domains, narrowed, strict=True):
            if after != before:
                sums[clue] = Sum(sums[clue].cells, sums[clue].base, after)
                stale_sums.add(clue)
                stale_relations.update(relations_on[clue])
        if test.is_global:
            budget.check()
        else:
            stale_relations.discard(number)
    live = list(_unsettled(budget.pace(relations), sums))
    related = {clue for relation in live for clue in relation.sums}
    kept = {
        clue: count
        for clue, count in budget.pace(sums.items())
        if count.domain != reach(count) or clue in related
    }
    return Problem(bytes(state), kept, live, total)


def _unsettled(relations: Iterable[Relation], sums: dict[int, Sum]) -> Iterator[Relation]:
    """The relations that still tie two or more unknown counts, restated over those counts alone."""
    seen = set()
    for clue, clues, test in relations:
        unknown = tuple([other for other in clues if sums[other].domain.bit_count() > 1])
        if len(unknown) < 2:
            continue
        for position in reversed(range(len(clues))):
            if (domain := sums[clues[position]].domain).bit_count() == 1:
                test = test.given(position, domain.bit_length() - 1)
        for position in reversed(range(len(unknown))) if test.is_long else ():
            if test.ignores(position):
                test, unknown = test.given(position, 0), unknown[:position] + unknown[position + 1 :]
        if len(unknown) > 1 and (unknown, test) not in seen:
            seen.add((unknown, test))
            yield Relation(clue, unknown, test)

"""Reasoning as a player does, under any rule but ranked: by one fact, by two, and by supposing."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from copy import copy
from typing import NamedTuple

from ...model.budget import Budget
from ...model.constraints import MINED, SAFE, UNDECIDED, undecided_in
from .facts import Fact, Forced

# Facts in the order in which they were followed, each with what it then decided.
Chain = list[tuple[Fact, Forced]]


class Clash(NamedTuple):
    """Why a ``cell`` cannot have a ``value``: after the ``chain``, a fact has ``failed``, or the total."""

    cell: int
    value: int
    chain: Chain
    failed: Fact | None

    @property
    def facts(self) -> list[Fact]:
        """The facts that the clash depends on, last first."""
        if self.failed is None:
            return [fact for fact, _ in reversed(self.chain)]
        needed, cells = [self.failed], set(self.failed.cells)
        for fact, forced in reversed(self.chain):
            if any(cell in cells for cell, _ in forced):
                needed.append(fact)
                cells.update(fact.cells)
        return needed


class Reasoner:
    """What is known of a position: each cell's ``state``, its facts, and the ``total`` if it has one.

    The questions change nothing but the record of which facts are worth another look. To go on, tell it what
    was proved with `decide`, and each new clue with `add`.
    """

    def __init__(self, state: bytes | bytearray, facts: Iterable[Fact], total: int | None) -> None:
        self.state, self.total = bytearray(state), total
        self._global_facts: list[Fact] = []
        self._facts_at: dict[int, tuple[Fact, ...]] = defaultdict(tuple)
        # The local facts that may prove something alone, and with another. A dict is a set that keeps order.
        self._singles: dict[Fact, None] = {}
        self._pairs: dict[Fact, None] = {}
        for fact in facts:
            self.add(fact)

    def copy(self) -> Reasoner:
        other = copy(self)
        other.state, other._facts_at = self.state.copy(), copy(self._facts_at)
        other._singles, other._pairs = self._singles.copy(), self._pairs.copy()
        return other

    def add(self, fact: Fact) -> None:
        if fact.is_global:
            self._global_facts = [*self._global_facts, fact]
            return
        for cell in fact.cells:
            self._facts_at[cell] += (fact,)
        self._singles[fact] = self._pairs[fact] = None

    def decide(self, cell: int, value: int) -> None:
        self.state[cell] = value
        for fact in self._facts_at[cell]:
            self._singles[fact] = self._pairs[fact] = None

    def facts_on(self, cells: Iterable[int]) -> list[Fact]:
        """The local facts that speak of any of these cells."""
        return list(dict.fromkeys(fact for cell in cells for fact in self._facts_at[cell]))

    def by_one_fact(self) -> dict[int, int]:
        """All that single facts prove, the global ones aside, or else all that the mine counter proves."""
        found: dict[int, int] = {}
        for fact in list(self._singles):
            if forced := fact.forces(self.state):
                found.update(forced)
            else:
                del self._singles[fact]
        return found or self._by_the_counter()

    def _by_the_counter(self) -> dict[int, int]:
        mines = self.state.count(MINED)
        if self.total not in (mines, mines + self.state.count(UNDECIDED)):
            return {}
        return dict.fromkeys(undecided_in(self.state), SAFE if self.total == mines else MINED)

    def by_a_global_fact(self) -> dict[int, int]:
        """All that a fact which spans the board, such as connectedness, proves by itself."""
        return {cell: value for fact in self._global_facts for cell, value in fact.forces(self.state) or ()}

    def by_two_facts(self, budget: Budget) -> Iterator[tuple[Fact, Fact, Forced]]:
        """Yields each two local facts that prove something together. Single facts must prove nothing."""
        state, tried = self.state, set[Fact]()
        for fact in list(self._pairs):
            budget.check()
            tried.add(fact)
            near = (
                other for cell in fact.cells if state[cell] == UNDECIDED for other in self._facts_at[cell]
            )
            # Two facts that share only one undecided cell prove no more than each does alone.
            others = [other for other, shared in Counter(near).items() if shared > 1 and other not in tried]
            found = [(fact, other, forced) for other in others if (forced := fact.forces_with(other, state))]
            if not found:
                del self._pairs[fact]
            yield from found

    def by_supposing(self, with_total: bool, budget: Budget) -> Iterator[Clash]:
        """Yields each supposition that single facts lead to a clash. They must prove nothing without it."""
        harmless: set[tuple[int, int]] = set()
        for cell in undecided_in(self.state):
            if not self._facts_at[cell] and not self._global_facts:
                continue
            for value in (MINED, SAFE):
                if (cell, value) not in harmless:
                    budget.check()
                    state, chain = self.state.copy(), Chain()
                    state[cell] = value
                    failed = self._follow(state, cell, with_total, chain)
                    if failed or (with_total and self._miscounts(state)):
                        yield Clash(cell, value, chain, failed)
                    else:
                        # What follows from a supposition that holds up would hold up too.
                        harmless.update(*(forced for _, forced in chain))

    def _follow(self, state: bytearray, changed: int, with_total: bool, chain: Chain) -> Fact | None:
        """Applies single facts to a state, adding each to the chain. Returns one that fails, if any does."""
        waiting = list(self._facts_at[changed])
        for fact in waiting:
            if fact.uses_total and not with_total:
                continue
            if (forced := fact.forces(state)) is None:
                return fact
            if forced:
                chain.append((fact, forced))
                for cell, value in forced:
                    state[cell] = value
                    waiting += self._facts_at[cell]
        return next((fact for fact in self._global_facts if fact.fails(state)), None)

    def _miscounts(self, state: bytearray) -> bool:
        mines = state.count(MINED)
        return self.total is not None and not mines <= self.total <= mines + state.count(UNDECIDED)

"""Constraints as clauses. A small sum is simply spelt out, and a larger one gets a counter in unary."""

from collections.abc import Callable, Iterable, Sequence
from itertools import product

from ....model.budget import Budget
from ....model.constraints import FIRST_HELPER, Clause, Problem, Sum, between, reach, source_of, values
from ....model.errors import BudgetError

_MOST_SPELT_OUT = 8
_VARIABLE_BYTES = 400


class Formula:
    """A problem in CNF, without its total.

    ``mine[cell]`` is a cell's variable, and ``counts[clue][k]`` says that a count is k. With ``optional``,
    a clue binds only while its literal in ``switches`` is true. With ``spell_sums`` off, the sums that are
    one range are left in ``linear``, for a solver that can add. With ``lazy``, global tests are left in
    ``unwritten``, for a solver that asks for their `cuts`.
    """

    def __init__(
        self,
        problem: Problem,
        budget: Budget,
        *,
        optional: bool = False,
        spell_sums: bool = True,
        lazy: bool = False,
    ) -> None:
        self._budget = budget
        cells = sorted({cell for count in problem.sums.values() for cell in count.cells})
        self.mine = {cell: number for number, cell in enumerate(cells, 1)}
        self.size = len(cells)
        self.clauses: list[Clause] = []
        self.switches = {clue: self.fresh() for clue in problem.clues} if optional else {}
        self.counts: dict[int, dict[int, int]] = {}
        self.linear: list[tuple[int, list[int], int, int]] = []
        self.unwritten = [relation for relation in problem.relations if lazy and relation.test.is_global]
        self._ors: dict[tuple[int, ...], int] = {}
        self._counters: dict[tuple[int, ...], list[int]] = {}
        related = {clue for relation in problem.relations for clue in relation.sums}
        for clue, count in problem.sums.items():
            budget.charge(0 if not spell_sums else 60 << min(len(count.cells), _MOST_SPELT_OUT))
            self._add_sum(clue, count, clue in related, optional, spell_sums)
        for clue, sums, test in problem.relations:
            budget.check()
            if not (lazy and test.is_global):
                self._require(clue, budget.pace(test.clauses([self.counts[other] for other in sums], self)))

    def cuts(self, holds: Callable[[int], bool]) -> list[Clause]:
        """Clauses that rule out a model if it fails one of the ``unwritten`` tests; otherwise none."""
        cuts = []
        for clue, sums, test in self.unwritten:
            unless = self._unless(clue)
            if not any(map(holds, unless)):
                true = [next(pair for pair in self.counts[one].items() if holds(pair[1])) for one in sums]
                faults = test.faults(tuple([count for count, _ in true]))
                cuts += [[-true[position][1] for position in fault] + unless for fault in faults]
        return cuts

    def fresh(self) -> int:
        self.size += 1
        self._budget.memory -= _VARIABLE_BYTES
        if self._budget.memory < 0:
            raise BudgetError("the clauses outgrew their memory cap")
        return self.size

    def watch(self, cells: Iterable[int]) -> None:
        """Give these cells a variable, even if no clue touches them."""
        for cell in cells:
            if cell not in self.mine:
                self.mine[cell] = self.fresh()

    def any_of(self, literals: Sequence[int]) -> int:
        key = tuple(sorted(literals))
        if len(key) == 1:
            return key[0]
        if key not in self._ors:
            result = self._ors[key] = self.fresh()
            self.clauses += [[-result, *key], *([-literal, result] for literal in key)]
        return self._ors[key]

    def _add_sum(self, clue: int, count: Sum, related: bool, optional: bool, spell: bool) -> None:
        literals = [self.mine[cell] for cell in count.cells]
        allowed = [k - count.base for k in values(count.domain & reach(count))]
        if not allowed:
            self._require(clue, [[]])
        if clue >= FIRST_HELPER and len(allowed) == 2 and len(literals) == 1:
            self.counts[clue] = {count.base: -literals[0], count.base + 1: literals[0]}
        elif related or (allowed and len(allowed) <= allowed[-1] - allowed[0]):
            possible = range(len(literals) + 1) if optional else allowed
            count_is = {k: self.fresh() for k in possible}
            self.counts[clue] = {k + count.base: literal for k, literal in count_is.items()}
            self.clauses += between(list(count_is.values()), 1, 1)
            for k, literal in count_is.items():
                exactly = self._between(literals, k, k)
                self.clauses += [[*clause, -literal] for clause in exactly]
            self._require(clue, [[-literal] for k, literal in count_is.items() if k not in allowed])
        elif allowed and spell:
            self._require(clue, self._between(literals, allowed[0], allowed[-1]))
        elif allowed:
            self.linear.append((source_of(clue), literals, allowed[0], allowed[-1]))

    def _between(self, literals: list[int], low: int, high: int) -> list[Clause]:
        if len(literals) <= _MOST_SPELT_OUT:
            return list(between(literals, low, high))
        more_than = self._counter(tuple(literals))
        return [[literal] for literal in more_than[max(0, low - 1) : low]] + [
            [-x] for x in more_than[high : high + 1]
        ]

    def _counter(self, literals: tuple[int, ...]) -> list[int]:
        """For each k from 0, a literal that is true just when more than k of these are. It is a totalizer."""
        if len(literals) == 1:
            return list(literals)
        if literals not in self._counters:
            half = len(literals) // 2
            left, right = self._counter(literals[:half]), self._counter(literals[half:])
            self._budget.charge(250 * len(left) * len(right))
            total = self._counters[literals] = [self.fresh() for _ in literals]
            for i, j in product(range(len(left) + 1), range(len(right) + 1)):
                if i + j:
                    self.clauses.append([total[i + j - 1], *(-x for x in left[:i][-1:] + right[:j][-1:])])
                if i + j < len(total):
                    self.clauses.append([-total[i + j], *left[i : i + 1], *right[j : j + 1]])
        return self._counters[literals]

    def _unless(self, clue: int) -> Clause:
        """The literal that excuses a constraint, if it is optional."""
        source = source_of(clue)
        return [-self.switches[source]] if source in self.switches else []

    def _require(self, clue: int, clauses: Iterable[Clause]) -> None:
        # The list is made before it is added, since making a clause can itself add to ``self.clauses``.
        unless = self._unless(clue)
        required = [clause + unless for clause in clauses]
        self.clauses += required

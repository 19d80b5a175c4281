"""Constraints as clauses. A sum has at most eight cells, so its clauses are simply spelt out."""

from collections.abc import Iterable, Sequence

from ....model.budget import Budget
from ....model.constraints import Clause, Problem, Sum, between, reach, values


class Formula:
    """A problem in CNF, without its total.

    ``mine[cell]`` is a cell's variable, and ``counts[clue][k]`` says that a count is k. With ``optional``,
    a clue binds only while its literal in ``switches`` is true. With ``spell_sums`` off, the sums that are
    one range are left in ``linear``, for a solver that can add.
    """

    def __init__(
        self, problem: Problem, budget: Budget, *, optional: bool = False, spell_sums: bool = True
    ) -> None:
        cells = sorted({cell for count in problem.sums.values() for cell in count.cells})
        self.mine = {cell: number for number, cell in enumerate(cells, 1)}
        self.size = len(cells)
        self.clauses: list[Clause] = []
        self.switches = {clue: self.fresh() for clue in problem.clues} if optional else {}
        self.counts: dict[int, dict[int, int]] = {}
        self.linear: list[tuple[int, list[int], int, int]] = []
        self._ors: dict[tuple[int, ...], int] = {}
        related = {clue for relation in problem.relations for clue in relation.sums}
        for clue, count in problem.sums.items():
            budget.charge(0 if not spell_sums else 60 << len(count.cells))
            self._add_sum(clue, count, clue in related, optional, spell_sums)
        for clue, sums, test in problem.relations:
            budget.check()
            self._require(clue, test.clauses([self.counts[other] for other in sums], self))

    def fresh(self) -> int:
        self.size += 1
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
        if related or (allowed and len(allowed) <= allowed[-1] - allowed[0]):
            possible = range(len(literals) + 1) if optional else allowed
            count_is = {k: self.fresh() for k in possible}
            self.counts[clue] = {k + count.base: literal for k, literal in count_is.items()}
            self.clauses += between(list(count_is.values()), 1, 1)
            for k, literal in count_is.items():
                self.clauses += [[*clause, -literal] for clause in between(literals, k, k)]
            self._require(clue, [[-literal] for k, literal in count_is.items() if k not in allowed])
        elif allowed and spell:
            self._require(clue, between(literals, allowed[0], allowed[-1]))
        elif allowed:
            self.linear.append((clue, literals, allowed[0], allowed[-1]))

    def _require(self, clue: int, clauses: Iterable[Clause]) -> None:
        # The list is made before it is added, since making a clause can itself add to ``self.clauses``.
        unless = [-self.switches[clue]] if clue in self.switches else []
        required = [clause + unless for clause in clauses]
        self.clauses += required

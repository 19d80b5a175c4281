"""The fewest clues that prove a cell, by implicit hitting sets (Ignatiev et al., CP 2015).

Assume the opposite of the claim, and find a layout that meets some of the clues. A proof needs at least one
of the clues that this layout breaks. A smallest set with a clue from every such layout is a lower bound, and
if no layout meets it, it is the proof.
"""

from __future__ import annotations

from math import inf
from typing import NamedTuple

from ..model.budget import Budget
from ..model.constraints import MINED, Problem
from ..model.errors import BudgetError
from ..solver.exact.logic.conflict import shrink
from ..solver.exact.logic.sat import SatSolver
from ..solver.exact.logic.total import AnySolver, total_solver


class Proof(NamedTuple):
    """Sources that always suffice to prove a cell. They are ``minimal``, or ``fewest``, if time allowed."""

    clues: list[int]
    uses_total: bool
    minimal: bool
    fewest: bool


class Prover:
    """Finds proofs from unsimplified constraints. It uses the total only if the clues do not suffice."""

    def __init__(self, raw: Problem, cols: int, budget: Budget) -> None:
        self.raw, self.cols, self.budget = raw, cols, budget
        self._sat = SatSolver(raw, budget, optional=True)

    def by_clues(self, cell: int, value: int) -> Proof | None:
        """A minimal proof without the total, if there is one."""
        if cell not in self._sat.formula.mine:
            return None
        switches, denial = self._sat.formula.switches, _denial(self._sat, cell, value)
        if self._sat.solve(denial + [switches[clue] for clue in self._nearest(cell, list(switches))]):
            return None
        core = set(self._sat.core)
        used = [clue for clue in switches if switches[clue] in core]
        clues, minimal = shrink(self._sat, self._nearest(cell, used), denial)
        return Proof(clues, False, minimal, minimal and len(clues) <= 1)

    def fewest(self, cell: int, value: int, seconds: float) -> Proof:
        """The smallest proof of a cell's known value. Shrinking a minimal proof gets ``seconds`` at most."""
        solver: AnySolver = self._sat
        if (proof := self.by_clues(cell, value)) is None:
            solver = total_solver(self.raw, self.budget, optional=True, watch=[cell])
            clues, minimal = shrink(solver, self._nearest(cell, self.raw.clues), _denial(solver, cell, value))
            proof = Proof(clues, True, minimal, not clues)
        if proof.fewest or not proof.minimal:
            return proof
        solver.budget = self.budget.at_most(seconds)
        try:
            return proof._replace(clues=self._improve(solver, cell, value, proof.clues), fewest=True)
        except BudgetError:
            return proof
        finally:
            solver.budget = self.budget

    def _nearest(self, cell: int, clues: list[int]) -> list[int]:
        row, col = divmod(cell, self.cols)

        def distance(clue: int) -> float:
            """A placement comes last, so that it is the first to be dropped."""
            return inf if clue < 0 else (clue // self.cols - row) ** 2 + (clue % self.cols - col) ** 2

        return sorted(clues, key=distance)

    def _improve(self, solver: AnySolver, cell: int, value: int, best: list[int]) -> list[int]:
        from ..solver.exact.logic.cpsat import smallest_hitting_set

        switches, denial = solver.formula.switches, _denial(solver, cell, value)
        order = self._nearest(cell, list(switches))[::-1]
        needs: list[list[int]] = []
        chosen: list[int] | None = []
        while chosen is not None:
            held = list(chosen)
            while unmet := _unmet(solver, denial, held, order):
                needs.append(unmet)
                held += unmet
            if held == chosen:
                return sorted(chosen)
            chosen = smallest_hitting_set(needs, len(best) - 1, solver.budget)
        return best


def _denial(solver: AnySolver, cell: int, value: int) -> list[int]:
    return [-solver.formula.mine[cell] if value == MINED else solver.formula.mine[cell]]


def _unmet(solver: AnySolver, denial: list[int], held: list[int], order: list[int]) -> list[int]:
    """A few clues that some layout breaks while it meets the ``held`` ones; none if no layout does."""
    switches = solver.formula.switches
    facts = denial + [switches[clue] for clue in held]
    if not isinstance(solver, SatSolver):
        fits = solver.solve(facts, most=list(switches.values()), effort=0.05)
        return [clue for clue in order if not solver.holds(switches[clue])] if fits else []
    if not solver.solve(facts):
        return []
    unmet, waiting = [], [clue for clue in order if clue not in held]
    while waiting and not solver.solve(facts + [switches[clue] for clue in waiting]):
        core = set(solver.core)
        unmet.append(next(clue for clue in reversed(waiting) if switches[clue] in core))
        waiting.remove(unmet[-1])
    return unmet

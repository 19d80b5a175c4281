"""Deduction a step at a time, the easiest first."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from .. import solver
from ..model.budget import Budget
from ..model.constraints import Problem
from ..model.errors import BudgetError
from . import familiar
from .arguments import argue
from .smallest import Prover
from .steps import Notes, Step

# Where no named step applies, proofs of this many cells are compared, and the shortest is polished.
_CANDIDATES = 40
_POLISH_SECONDS = 1.0
_NAMED_FIRST = ("1-2-2-1", "1-2-1", "subset", "1-2", "two clues")


def steps(
    notes: Notes,
    budget: Budget,
    prefer: int | None = None,
    go_on: Callable[[], bool] = lambda: True,
    named_only: bool = False,
) -> Iterator[Step]:
    """Every step there is, each recorded in the notes. Among hard steps, the cell ``prefer`` wins a tie.

    ``go_on`` is asked before each round: a pass over the single clues, or else one harder step.
    """
    while go_on():
        budget.check()
        found = False
        for clue in budget.pace(notes.sums) if notes.rule.shows_counts else ():
            if step := familiar.one_clue(notes, clue):
                found = True
                notes.record(step)
                yield step
        if not found:
            step = familiar.mine_counter(notes) or _two_clues(notes, budget)
            if not (step := step or (None if named_only else _hard(notes, budget, prefer))):
                return
            notes.record(step)
            yield step


def _two_clues(notes: Notes, budget: Budget) -> Step | None:
    clues = budget.pace(notes.sums) if notes.rule.shows_counts else ()
    found = (step for clue in clues for step in familiar.two_clues(notes, clue))
    return min(found, key=lambda step: _NAMED_FIRST.index(step.kind), default=None)


def forced_cells(problem: Problem, budget: Budget) -> dict[int, int]:
    """`solver.forced_cells`, for constraints in which nothing has been deduced."""
    propagated = problem.assuming({}, budget)
    before, after = (np.frombuffer(stage.state, np.uint8) for stage in (problem, propagated))
    plain = {cell: propagated.state[cell] for cell in np.flatnonzero(before != after).tolist()}
    try:
        return dict(sorted((plain | solver.forced_cells(propagated, budget)).items()))
    except BudgetError:
        if not plain:
            raise
        return plain


def _hard(notes: Notes, budget: Budget, prefer: int | None) -> Step | None:
    problem = notes.problem()
    by_clues = forced_cells(replace(problem, total=None), budget)
    if not (forced := by_clues or (forced_cells(problem, budget) if problem.total is not None else {})):
        return None
    # Safe cells come before mines, since they are what a player wants.
    cells = sorted(forced, key=lambda cell: (cell != prefer, forced[cell], cell))[:_CANDIDATES]
    prover, cell, shortest = Prover(problem, notes.board.cols, budget), cells[0], len(problem.sums) + 1
    for other in cells if by_clues else ():
        if shortest > 1 and (proof := prover.by_clues(other, forced[other])) and len(proof.clues) < shortest:
            cell, shortest = other, len(proof.clues)
    proof = prover.fewest(cell, forced[cell], _POLISH_SECONDS)
    step = argue(notes, cell, forced[cell], proof, budget)
    if not (proof.uses_total or notes.rule.shows_counts):
        return step
    part = replace(problem.only(proof.clues), total=problem.total if proof.uses_total else None)
    return _with_the_rest(notes, step, part, budget)


def _with_the_rest(notes: Notes, step: Step, part: Problem, budget: Budget) -> Step:
    """One argument often settles many cells, and need not be told again for each."""
    forced, told = forced_cells(part, budget), set(map(notes.board.index, step.safe + step.mines))
    if forced.keys() <= told:
        return step
    found = [[other for other in forced if forced[other] == value] for value in (0, 1)]
    others = notes.conclusion(*([other for other in cells if other not in told] for cells in found))
    whole = notes.step(step.kind, [], found[0], found[1], "")
    return replace(step, safe=whole.safe, mines=whole.mines, text=f"{step.text} In the same way, {others}.")

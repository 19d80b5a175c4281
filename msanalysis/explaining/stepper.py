"""Deduction a step at a time, the easiest first."""

from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

import numpy as np

from .. import solver
from ..model.budget import Budget
from ..model.constraints import SAFE, Problem
from ..model.errors import BudgetError
from . import named_steps, piece_steps
from .arguments import argue, plainest_count
from .pair_steps import pair_step
from .smallest import Proof, Prover
from .steps import Notes, Step

# Where no named step applies, proofs of this many cells are compared, and the shortest is then shrunk.
_CANDIDATES = 40
_SHRINK_SECONDS = 1.0


def steps(
    notes: Notes,
    budget: Budget,
    prefer: Collection[int] = (),
    go_on: Callable[[], bool] = lambda: True,
    named_only: bool = False,
) -> Iterator[Step]:
    """Yields every step, and records it in the notes. A hard step proves a cell in ``prefer`` if it can.

    ``go_on`` is asked before each round: a pass over the single clues, or else one harder step.
    """
    while go_on():
        budget.check()
        found = False
        for single in single_steps(notes, budget):
            found = True
            notes.record(single)
            yield single
        if not found:
            step = named_steps.mine_counter(notes) or _two_at_a_time(notes, budget)
            if not (step := step or (None if named_only else _hard_step(notes, budget, prefer))):
                return
            notes.record(step)
            yield step


def single_steps(notes: Notes, budget: Budget) -> Iterator[Step]:
    """One pass over the constraints, each by itself. Record each step before taking the next."""
    if notes.variant.has_plain_counts:
        return filter(None, (named_steps.one_clue(notes, clue) for clue in budget.pace(notes.sums)))
    return iter(()) if notes.rule.changes else piece_steps.single_steps(notes, budget)


def _two_at_a_time(notes: Notes, budget: Budget) -> Step | None:
    if notes.variant.has_plain_counts:
        return next(iter(named_steps.every_two_clues(notes, budget)), None)
    return None if notes.rule.changes else pair_step(notes, budget)


def forced_cells(problem: Problem, budget: Budget, only_if_narrow: bool = False) -> dict[int, int]:
    """`solver.forced_cells`, for constraints that have not been propagated."""
    propagated = problem.assuming({}, budget)
    before, after = (np.frombuffer(stage.state, np.uint8) for stage in (problem, propagated))
    plain = {cell: propagated.state[cell] for cell in np.flatnonzero(before != after).tolist()}
    try:
        forced = solver.forced_cells(propagated, budget, only_if_narrow=only_if_narrow)
        return dict(sorted((plain | forced).items()))
    except BudgetError:
        if not plain:
            raise
        return plain


def _hard_step(notes: Notes, budget: Budget, prefer: Collection[int] = ()) -> Step | None:
    """A step for when no named one applies. It uses the total only if the clues alone prove nothing."""
    for with_total in (False, True):
        if step := _by_one_supposition(notes, with_total, prefer, budget):
            return step
        if forced := provable(notes, with_total, budget):
            # Safe cells come before mines, since they are what a player wants.
            safe = {cell: value for cell, value in forced.items() if value == SAFE}
            return plainest_step(notes, among(forced, prefer) or safe or forced, with_total, budget)
    return None


def _by_one_supposition(
    notes: Notes, with_total: bool, prefer: Collection[int], budget: Budget
) -> Step | None:
    """The shortest step that follows single facts from a supposition. Plain counts have better ways."""
    if not notes.variant.needs_pieces:
        return None
    clashes = piece_steps.reasoner_of(notes, budget).by_supposing(with_total, budget)
    found = [(clash, clash.facts) for clash in islice(clashes, _CANDIDATES)]
    if not found:
        return None
    clash, facts = min(found, key=lambda pair: (pair[0].cell not in prefer, len(pair[1])))
    proof = Proof(sorted({fact.source for fact in facts}), with_total, minimal=False, fewest=False)
    return argue(notes, clash.cell, 1 - clash.value, proof, budget)


def among(forced: dict[int, int], wanted: Collection[int]) -> dict[int, int]:
    return {cell: value for cell, value in forced.items() if cell in wanted}


def provable(notes: Notes, with_total: bool, budget: Budget) -> dict[int, int]:
    """The undecided cells that the clues force, with their values."""
    problem = notes.problem()
    if with_total and problem.total is None:
        return {}
    # Most variants are often too wide to count.
    only_if_narrow = notes.variant.needs_pieces
    return forced_cells(problem if with_total else replace(problem, total=None), budget, only_if_narrow)


def plainest_step(notes: Notes, forced: dict[int, int], with_total: bool, budget: Budget) -> Step:
    """The shortest argument that is found for any one of these cells."""
    if with_total and notes.variant.has_plain_counts:
        with suppress(BudgetError):
            if step := plainest_count(notes, forced, budget.share(0.6)):
                return step
    cells = list(forced)[:_CANDIDATES]
    prover, cell, fewest = (
        Prover(notes.problem(), notes.board.cols, budget),
        cells[0],
        len(notes.sums) + len(notes.raw.relations) + 1,
    )
    for other in () if with_total else cells:
        if fewest > 1 and (proof := prover.by_clues(other, forced[other])) and len(proof.clues) < fewest:
            cell, fewest = other, len(proof.clues)
    return argue(notes, cell, forced[cell], prover.fewest(cell, forced[cell], _SHRINK_SECONDS), budget)

"""Whole proofs of a cell: by the fewest clues, or by the easiest steps."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from itertools import groupby

import numpy as np

from ..analysis.position import Analysis, proved_state_of
from ..model.board import Board
from ..model.budget import Budget
from ..model.cells import FLAG, Cell, label, to_cells
from ..model.constraints import MINED, SAFE, UNDECIDED
from ..model.errors import BudgetError
from ..model.words import counted
from . import piece_steps
from .arguments import argue
from .easiest import Route, after_single_clues, easiest_route
from .explanation import Explanation
from .rank_hints import easiest_way
from .smallest import Proof, Prover
from .stepper import among, plainest_step, provable, single_steps, steps
from .steps import Notes, Step, needed_for

_LONGEST_RUN = 4
_SECONDS_TO_COMPARE = 1.0
_SECONDS_TO_READ = 0.3


def smallest_proof(board: Board, result: Analysis, cell: Cell, budget: Budget) -> Explanation:
    """Proves a cell by the fewest clues. A proof that needs the total starts from the settled cells."""
    index, value = board.index(cell), int(proved_state_of(result)[cell])
    start = Notes.of(board, budget.at_least(_SECONDS_TO_READ))
    try:
        search = budget.share(0.8)
        prover = Prover(start.problem(), board.cols, search)
        if prover.by_clues(index, value) is None:
            start = _start_of_a_count(start, result, index, search)
            prover = Prover(start.problem(), board.cols, search)
        proof = prover.fewest(index, value, 0.6 * budget.seconds)
    except BudgetError:
        proof = Proof(start.problem().clues, board.mines is not None, False, False)
    part = start.only(proof.clues, proof.uses_total)
    try:
        taken = _steps_to(index, part, budget)
    except BudgetError:
        taken = [argue(part, index, value, proof, budget)]
    if not proof.minimal:
        proof = _as_used(start, taken)
    return _explanation_of(Route(start, taken), cell, proof, cut_short=not proof.fewest)


def _start_of_a_count(notes: Notes, result: Analysis, cell: int, budget: Budget) -> Notes:
    """Settles the right flags, unless they make a count needless, and then all that single clues prove."""
    start = after_single_clues(_with_right_flags(notes, result, [cell]), budget)
    if start.state[cell] != UNDECIDED or cell in provable(start, False, budget):
        return after_single_clues(notes, budget)
    return start


def easiest_proof(board: Board, result: Analysis, cells: list[Cell], budget: Budget) -> Explanation:
    """Proves whichever of these certain cells is easiest, starting from the flags that are right."""
    start = Notes.of(board, budget)
    wanted = set(start.indices(cells))
    try:
        if start.rule.changes and (found := _by_ranks(start, result, wanted, budget.share(0.4))):
            return found
        if not start.variant.has_plain_counts:
            return smallest_proof(board, result, _by_fewest_clues(start, cells, budget.share(0.4)), budget)
        route = easiest_route(_with_right_flags(start, result, wanted), wanted, budget.share(0.7))
    except BudgetError:
        found = smallest_proof(board, result, cells[0], budget)
        text = f"{found.text}\nThe budget ended the search for an easier move."
        return replace(found, text=text, cut_short=True)
    last = route.steps[-1]
    cell = next(one for one in [last.supposed, *last.safe, *last.mines] if one and board.index(one) in wanted)
    proof, value = _as_used(start, route.steps), int(proved_state_of(result)[cell])
    is_least = _has_fewest_clues(route.start, board.index(cell), value, proof, budget)
    return _explanation_of(route, cell, proof._replace(minimal=is_least, fewest=is_least))


def _by_ranks(notes: Notes, result: Analysis, wanted: set[int], budget: Budget) -> Explanation | None:
    start = _with_right_flags(notes, result, wanted)
    if (way := easiest_way(start, sorted(wanted), budget)) is None:
        return None
    value = int(proved_state_of(result).flat[way.cell])
    proof = Proof(way.clues, uses_total=False, minimal=False, fewest=False)
    route = Route(start, [argue(start, way.cell, value, proof, budget)])
    return _explanation_of(route, divmod(way.cell, notes.board.cols), proof)


def _as_used(notes: Notes, taken: list[Step]) -> Proof:
    """The clues that these steps use, as a proof that does not claim to be minimal."""
    clues = sorted({clue for step in taken for clue in notes.sources(step)})
    return Proof(clues, any(step.uses_total for step in taken), minimal=False, fewest=False)


def _by_fewest_clues(notes: Notes, cells: list[Cell], budget: Budget) -> Cell:
    """The cell that is proved by the fewest clues, for a clue rule that has no named steps."""
    for step in single_steps(notes, budget):
        for cell in (cell for cell in step.safe + step.mines if cell in cells):
            return cell
    forced = among(provable(notes, False, budget), set(notes.indices(cells)))
    if not forced:
        return cells[0]
    step = plainest_step(notes, forced, False, budget)
    return (step.safe + step.mines)[0]


def _has_fewest_clues(start: Notes, cell: int, value: int, proof: Proof, budget: Budget) -> bool:
    """Whether no proof has fewer clues than this one. It is false if that cannot be shown quickly."""
    if len(proof.clues) == 1 and not proof.uses_total:
        return True
    with suppress(BudgetError):
        brief = budget.at_most(_SECONDS_TO_COMPARE)
        least = Prover(start.problem(), start.board.cols, brief).fewest(cell, value, brief.seconds)
        return least.fewest and (len(least.clues), least.uses_total) == (len(proof.clues), proof.uses_total)
    return False


def _with_right_flags(notes: Notes, result: Analysis, wanted: Iterable[int]) -> Notes:
    """A copy of the notes in which flags on certain mines are settled, except on the wanted cells."""
    is_right = (notes.board.to_array() == FLAG) & (proved_state_of(result) == MINED)
    is_right.flat[list(wanted)] = False
    notes = notes.copy()
    notes.decide(np.flatnonzero(is_right).tolist(), MINED)
    return notes


def _steps_to(cell: int, start: Notes, budget: Budget) -> list[Step]:
    """The steps that the cell's proof depends on, ending with the one that proves it."""
    notes, taken = start.copy(), []
    for step in steps(notes, budget, [cell]):
        taken.append(step)
        if notes.state[cell] != UNDECIDED:
            break
    *earlier, last = taken
    if last.uses_total or start.rule.changes:
        return taken
    if not start.variant.has_plain_counts:
        return piece_steps.without_detours(start, taken)
    return [*needed_for(start, earlier, set(start.indices(last.clues))), last]


def _merged(notes: Notes, taken: list[Step]) -> list[Step]:
    """The steps, with each long run of one-clue steps merged into one."""
    told: list[Step] = []
    for kind, group in groupby(taken[:-1], lambda step: step.kind):
        run = list(group)
        if kind == "one clue" and notes.variant.has_plain_counts and len(run) > _LONGEST_RUN:
            clues = notes.indices(cell for step in run for cell in step.clues)
            safe = notes.indices({cell for step in run for cell in step.safe})
            mines = notes.indices({cell for step in run for cell in step.mines})
            reason = f"each of {notes.names(clues)} in turn has all its mines or needs all its cells"
            run = [notes.step("one clue", clues, safe, mines, reason)]
        told += run
    return told + taken[-1:]


def _explanation_of(route: Route, cell: Cell, proof: Proof, cut_short: bool = False) -> Explanation:
    start, board, taken = route.start, route.start.board, _merged(route.start, route.steps)
    is_safe = cell in taken[-1].safe
    clues = [source for source in proof.clues if source >= 0]
    placements = [one.name for one in board.variant.placements_in(proof.clues)]
    uses = [counted(len(clues), "clue")] if clues else []
    uses += [f"the {name} rule" for name in placements]
    uses += ["the mine total"] if proof.uses_total else []
    lines = [f"{label(cell)} is {'safe' if is_safe else 'a mine'}, by {' and '.join(uses)}."]
    if cut_short:
        lines[0] += " The budget ended the search for fewer"
        lines[0] += "; none of these can be dropped." if proof.minimal else "."
    mines, safe = (_settled(start, proof, value) for value in (MINED, SAFE))
    lines += _starting_point(start, mines, safe, proof.uses_total)
    for number, step in enumerate(taken, 1):
        lines.append(step.told(number if taken[1:] else None))
    return Explanation(
        board,
        cell,
        "safe" if is_safe else "mine",
        "\n".join(lines),
        to_cells(clues, board.cols),
        proof.uses_total,
        proof.minimal,
        proof.fewest,
        taken,
        settled_mines=to_cells(mines, board.cols),
        settled_safe=to_cells(safe, board.cols),
        placements=placements,
        cut_short=cut_short or any(step.cut_short for step in taken),
    )


def _settled(start: Notes, proof: Proof, value: int) -> list[int]:
    """The hidden cells of this value that a proof assumes: those beside its clues, or all for a count."""
    board = start.board
    cells = np.flatnonzero(board.hidden.ravel() & (np.frombuffer(start.state, np.uint8) == value)).tolist()
    if proof.uses_total:
        return cells
    near = {cell for clue in proof.clues if clue >= 0 for cell in board.geometry.neighbours(clue)}
    return [cell for cell in cells if cell in near]


def _starting_point(start: Notes, mines: list[int], safe: list[int], uses_total: bool) -> list[str]:
    flags = [cell for cell in mines if start.board.cells[cell] == FLAG]
    if not uses_total:
        noun, verb = ("flags", "are") if flags[1:] else ("flag", "is")
        return [f"It starts from the {noun} at {start.at(flags)}, which {verb} right."] if flags else []
    settled = [f"{counted(len(flags), 'flag')} that {'are' if flags[1:] else 'is'} right"] if flags else []
    plain = [counted(len(mines) - len(flags), "mine")] if len(mines) > len(flags) else []
    plain += [counted(len(safe), "safe cell")] if safe else []
    settled += [f"{' and '.join(plain)} that single clues settle"] if plain else []
    return [f"It starts from {', and '.join(settled)}."] if settled else []

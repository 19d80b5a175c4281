"""Steps that match no named pattern: count the mines, or suppose the opposite and show what goes wrong."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from ..model.budget import Budget
from ..model.constraints import MINED
from ..model.errors import BudgetError, InconsistentError
from . import counting, piece_steps
from .rank_words import reason_by_ranks
from .refuting import Refutation, Refuter
from .smallest import Proof
from .steps import Group, Notes, Step

# A player would not follow an argument that goes past these limits.
_MOST_DEPTH = 3
_MOST_CLUES = 150
_MOST_CELLS_COMPARED = 12


def plainest_count(notes: Notes, forced: Mapping[int, int], budget: Budget) -> Step | None:
    """The shortest count of mines that proves one of these cells, which only the total forces.

    It may use any clue, and clues must be plain counts. A direct count is preferred, and then the supposition
    that tries the fewest cells both ways.
    """
    if len(notes.live_clues()) > _MOST_CLUES:
        return None
    kinds = {tuple(notes.clues_at[cell]): cell for cell in reversed(list(forced))}
    cells = sorted(kinds.values())[:_MOST_CELLS_COMPARED]
    found = [counting.count_directly(notes, cell, forced[cell], budget) for cell in cells]
    for depth in (0, 1, _MOST_DEPTH):
        if not any(found):
            found = [_by_supposing(notes, cell, forced[cell], depth, budget) for cell in cells]
    return min(filter(None, found), key=lambda step: len(step.text), default=None)


def argue(notes: Notes, cell: int, value: int, proof: Proof, budget: Budget) -> Step:
    """The step that proves a cell from this proof's clues. At worst it only states what a search found."""
    part = notes.only(proof.clues, proof.uses_total)
    if part.variant.needs_pieces:
        reason, cut_short = piece_steps.reason_against(part, cell, 1 - value, proof.clues, budget.share(0.8))
        return replace(
            part.step_proving(_kind_of(proof), proof.clues, [cell], value, reason), cut_short=cut_short
        )
    if part.variant.has_plain_counts and len(proof.clues) <= _MOST_CLUES:
        try:
            step = _by_supposing(part, cell, value, _MOST_DEPTH, budget.share(0.8))
        except BudgetError:
            step = _by_search(part, cell, value, proof, budget)
            text = f"{step.text}\nThe budget left no time to tell this in full."
            return replace(step, text=text, cut_short=True)
        if step:
            return step
    return _by_search(part, cell, value, proof, budget)


def _by_search(part: Notes, cell: int, value: int, proof: Proof, budget: Budget) -> Step:
    """The last resort: a step that only states what the solver found."""
    if proof.uses_total:
        return _by_search_with_total(part, cell, value, proof.clues, budget)
    if part.variant.has_plain_counts:
        lines = [f"A search finds no way to place the mines of {part.names(proof.clues)} with that"]
        return _supposed(part, cell, value, Refutation(lines, set(proof.clues)))
    reason, cut_short = reason_by_ranks(part, cell, value, proof.clues, budget.share(0.8))
    return replace(
        part.step_proving(_kind_of(proof), proof.clues, [cell], value, reason), cut_short=cut_short
    )


def _kind_of(proof: Proof) -> str:
    if proof.uses_total:
        return counting.KIND
    is_of_clues = min(proof.clues, default=0) >= 0
    return {1: "one clue", 2: "two clues"}.get(len(proof.clues) if is_of_clues else 0, "several clues")


def _by_supposing(notes: Notes, cell: int, value: int, depth: int, budget: Budget) -> Step | None:
    if not (found := Refuter(notes, budget).refute(cell, 1 - value, depth)):
        return None
    return _supposed(notes, cell, value, found, found.count.groups(notes.board.cols) if found.count else None)


def _by_search_with_total(notes: Notes, cell: int, value: int, sources: list[int], budget: Budget) -> Step:
    clues = [source for source in sources if source >= 0]
    what = notes.names(clues) if clues else "the hidden cells"
    lines, groups = [placement.sentence for placement in notes.variant.placements_in(sources)], None
    lines.append(f"A search finds no way to meet {what} with just that many mines")
    if notes.variant.has_plain_counts:
        with suppress(BudgetError, InconsistentError):
            lines, groups = counting.count_by_parts(notes, cell, 1 - value, budget)
    return _supposed(notes, cell, value, Refutation(lines, set(sources)), groups)


def _supposed(
    notes: Notes, cell: int, value: int, found: Refutation, groups: list[Group] | None = None
) -> Step:
    opening = f"Suppose that {notes.at([cell])} is {'safe' if value == MINED else 'a mine'}."
    if notes.raw.total is None:
        reason = "\n".join([opening, *found.lines])
        step = notes.step_proving("several clues", found.clues, [cell], value, reason)
    else:
        reason = "\n".join([f"{counting.left_to_find(notes.mines_left())} {opening}", *found.lines])
        step = replace(
            notes.step_proving(counting.KIND, found.clues, [cell], value, reason),
            groups=groups or [],
            mines_left=notes.mines_left(),
            supposed=divmod(cell, notes.board.cols),
        )
    return _with_equivalent_cells(notes, step, cell, value)


def _with_equivalent_cells(notes: Notes, step: Step, cell: int, value: int) -> Step:
    """Extends a step to the cells that touch exactly the same of its clues, since they can trade places."""
    part = notes.only(notes.sources(step), step.uses_total)
    clues = part.clues_at[cell]
    near = part.sums[clues[0]].cells if clues else part.undecided()
    others = [other for other in near if other != cell and part.clues_at.get(other, []) == clues]
    if not others:
        return step
    touch, each = ("touch", "each") if others[1:] else ("touches", "it")
    what = f"the same clues of this argument as {notes.at([cell])}" if clues else "none of these clues either"
    said = f"{notes.at(others)} {touch} {what}, so the argument holds for {each} too."
    whole = notes.step_proving(step.kind, [], [cell, *others], value, "")
    return replace(step, safe=whole.safe, mines=whole.mines, text=f"{step.text}\n{said}")

"""Groups of cells whose mines a player can count at a glance, chosen to reach a given number of mines."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from ..model.budget import Budget
from ..model.words import counted
from .steps import Notes

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import CpModel, IntVar

# To a reader, a group that takes two clues is as much work as this many that take one.
_WORK_OF_TWO_CLUES = 3


class Bound(NamedTuple):
    """The ``cells`` hold from ``least`` to ``most`` mines, by these ``clues``. ``why`` puts that in words."""

    cells: frozenset[int]
    least: int
    most: int
    clues: tuple[int, ...] = ()
    why: str = ""


def holding_at_least(
    notes: Notes, mines: int, budget: Budget, spared: int | None = None
) -> list[Bound] | None:
    """Groups that share no cell and leave out ``spared``, and hold at least this many mines in all."""
    from ortools.sat.python.cp_model import CpModel

    model, bounds = CpModel(), [bound for bound in _floors(notes) if spared not in bound.cells]
    taken = {bound: model.new_bool_var("") for bound in bounds}
    for choices in _by_cell(taken).values():
        model.add_at_most_one(choices)
    model.add(sum(bound.least * choice for bound, choice in taken.items()) >= mines)
    return _easiest(model, taken, budget)


def holding_at_most(
    notes: Notes, mines: int, budget: Budget, spared: int | None = None
) -> list[Bound] | None:
    """Groups that divide up all the undecided cells, and hold at most this many mines in all.

    Cells that need no clue, ``spared`` among them, make a last group that has no clues.
    """
    from ortools.sat.python.cp_model import CpModel

    model, bounds = CpModel(), [bound for bound in _ceilings(notes) if spared not in bound.cells]
    taken = {bound: model.new_bool_var("") for bound in bounds}
    undecided, by_cell = notes.undecided(), _by_cell(taken)
    covered = [model.new_bool_var("") for _ in by_cell]
    for is_covered, choices in zip(covered, by_cell.values(), strict=True):
        model.add(is_covered <= sum(choices))
    in_groups = sum(bound.most * choice for bound, choice in taken.items())
    model.add(in_groups + len(undecided) - sum(covered) <= mines)
    if (chosen := _easiest(model, taken, budget)) is None:
        return None
    groups, rest = [], frozenset(undecided)
    for bound in chosen:
        # A cell that lies in two groups is left to the first, and what remains of the second may hold none.
        groups.append(bound if bound.cells <= rest else bound._replace(cells=bound.cells & rest, least=0))
        rest -= bound.cells
    return [*groups, Bound(rest, 0, len(rest))] if rest else groups


def _by_cell(taken: dict[Bound, IntVar]) -> dict[int, list[IntVar]]:
    choices = defaultdict(list)
    for bound, choice in taken.items():
        for cell in sorted(bound.cells):
            choices[cell].append(choice)
    return choices


def _easiest(model: CpModel, taken: dict[Bound, IntVar], budget: Budget) -> list[Bound] | None:
    from ..solver.exact.logic.cpsat import new_solver, run, verdict

    work = {bound: _WORK_OF_TWO_CLUES if bound.clues[1:] else 1 for bound in taken}
    model.minimize(sum(work[bound] * choice for bound, choice in taken.items()))
    solver = new_solver(budget)
    if not verdict(run(solver, model)):
        return None
    return [bound for bound, choice in taken.items() if solver.value(choice)]


def _of_single_clues(notes: Notes) -> Iterator[Bound]:
    """A group for each clue that still needs mines. One that has them all is better told as a step."""
    for clue in filter(notes.need, notes.live_clues()):
        need, found = notes.need(clue), notes.sums[clue].base
        why = f"by {notes.name(clue)}, which has {found} already" if found else f"by {notes.name(clue)}"
        yield Bound(frozenset(notes.cells(clue)), need, need, (clue,), why)


def _pairs(notes: Notes) -> Iterator[tuple[int, int, frozenset[int]]]:
    """Each two clues that share cells, with the cells that only the first one touches."""
    for clue in notes.live_clues():
        for other in notes.partners(clue):
            if own := notes.cells(clue) - notes.cells(other):
                yield clue, other, frozenset(own)


def _floors(notes: Notes) -> Iterator[Bound]:
    yield from _of_single_clues(notes)
    for clue, other, own in _pairs(notes):
        if (least := notes.need(clue) - notes.need(other)) > 0:
            why = _shared_with(notes, clue, other, f"at most {notes.need(other)}")
            yield Bound(own, least, min(len(own), notes.need(clue)), (clue, other), why)


def _ceilings(notes: Notes) -> Iterator[Bound]:
    yield from _of_single_clues(notes)
    for clue, other, own in _pairs(notes):
        if (shared := notes.need(other) - len(notes.cells(other) - notes.cells(clue))) > 0:
            why = _shared_with(notes, clue, other, f"at least {shared}")
            yield Bound(own, 0, notes.need(clue) - shared, (clue, other), why)


def _shared_with(notes: Notes, clue: int, other: int, how_many: str) -> str:
    needs = counted(notes.need(clue), "more mine" if notes.sums[clue].base else "mine")
    return f"since {notes.name(clue)} needs {needs} and shares {how_many} with {notes.name(other)}"

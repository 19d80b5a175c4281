"""The easiest way to prove any one of some cells: the lowest grade, the best-known step, the fewest steps.

It goes in rounds. A round takes, all at once, every step of the easiest kind that applies. The first round to
prove a wanted cell ends the search, and only the steps that this cell depends on are kept.
"""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from ..model.budget import Budget
from ..model.errors import BudgetError
from . import named_steps
from .stepper import among, plainest_step, provable, steps
from .steps import Notes, Step, hardest

_MOST_COMPARED = 200
# If more steps than this come before a count of the mines, a count without them is tried too.
_SHORT_LEAD = 4


class Route(NamedTuple):
    """The ``steps`` of a proof. They take for granted whatever is decided in the ``start`` notes."""

    start: Notes
    steps: list[Step]


def after_single_clues(notes: Notes, budget: Budget) -> Notes:
    """A copy of the notes, with all decided that single clues prove. A count of the mines starts there."""
    notes = notes.copy()
    while found := named_steps.every_one_clue(notes, budget):
        notes = notes.after(found)
    return notes


def easiest_route(start: Notes, wanted: Collection[int], budget: Budget) -> Route:
    """The easiest proof of any wanted cell. All must be provable, from plain counts. Raises BudgetError."""
    notes, rounds = start.copy(), _Rounds(start)
    while found := _next_round(notes, wanted, budget):
        if hits := [step for step in found if _proves(notes, step, wanted)]:
            routes = map(rounds.leading_to, hits[:_MOST_COMPARED])
            return Route(start, _without_repeats(start, min(routes, key=_effort)))
        rounds.add(found)
        notes = notes.after(found)
    return _by_counting(after_single_clues(start, budget), wanted, budget)


def _effort(route: list[Step]) -> tuple[int, int, int]:
    step = hardest(route)
    return step.grade, named_steps.obscurity(step), len(route)


def named_steps_to(start: Notes, wanted: Collection[int], budget: Budget) -> list[Step]:
    """The easiest one-clue and two-clue steps that lead to each wanted cell. Some may be beyond them."""
    notes, rounds, left = start.copy(), _Rounds(start), set(wanted)
    route: list[Step] = []
    while left and (found := named_steps.easiest_named(notes, budget)):
        for step in found:
            if _proves(notes, step, left):
                route += rounds.leading_to(step)
                left.difference_update(notes.indices(step.safe + step.mines))
        rounds.add(found)
        notes = notes.after(found)
    return route


def _next_round(notes: Notes, wanted: Collection[int], budget: Budget) -> list[Step]:
    """The easiest steps that apply. There are none once the mine total is the easiest or only way on."""
    if singles := named_steps.every_one_clue(notes, budget):
        return singles
    if (counter := named_steps.mine_counter(notes)) and _proves(notes, counter, wanted):
        return []
    if pairs := named_steps.every_two_clues(notes, budget):
        return pairs
    forced = among(provable(notes, False, budget), wanted)
    return [plainest_step(notes, forced, False, budget)] if forced else []


def _without_repeats(start: Notes, route: list[Step]) -> list[Step]:
    """Rewrites each one-clue step to prove only what is new, since steps of one round may overlap."""
    notes, told = start.copy(), []
    for step in route:
        fresh = named_steps.one_clue(notes, notes.indices(step.clues)[0]) if step.kind == "one clue" else step
        if fresh:
            notes.record(fresh)
            told.append(fresh)
    return told


def _proves(notes: Notes, step: Step, wanted: Collection[int]) -> bool:
    return any(cell in wanted for cell in notes.indices(step.safe + step.mines))


def _by_counting(start: Notes, wanted: Collection[int], budget: Budget) -> Route:
    """A route that ends by counting mines. Named steps go first, since each leaves less to count."""
    notes, lead = start.copy(), []
    for step in steps(notes, budget, named_only=True):
        lead.append(step)
        if _proves(notes, step, wanted):
            return Route(start, lead)
    routes = [[*lead, _count(notes, wanted, budget)]]
    if len(lead) > _SHORT_LEAD:
        routes.append([_count(start, wanted, budget)])
    return Route(start, min(routes, key=lambda route: sum(len(step.text) for step in route)))


def _count(notes: Notes, wanted: Collection[int], budget: Budget) -> Step:
    if not (forced := among(provable(notes, True, budget), wanted)):
        raise BudgetError("the budget ran out before a proof was found")
    return plainest_step(notes, forced, True, budget)


class _Rounds:
    """A record of the round in which each cell was proved, and of the steps that proved it."""

    def __init__(self, start: Notes) -> None:
        self._start, self._count = start, 0
        self._round_of: dict[int, int] = {}
        self._provers: dict[int, list[Step]] = defaultdict(list)

    def add(self, found: list[Step]) -> None:
        for step in found:
            for cell in self._proved_by(step):
                self._round_of[cell] = self._count
                self._provers[cell].append(step)
        self._count += 1

    def leading_to(self, last: Step) -> list[Step]:
        """The route to a step: the earlier steps that settled the cells around its clues, and then itself."""
        route, needed = [last], self._around(last)
        for number in reversed(range(self._count)):
            due = {cell for cell in needed if self._round_of.get(cell) == number}
            while due:
                step = max(self._provers[min(due)], key=lambda step: len(due & self._proved_by(step)))
                due -= self._proved_by(step)
                needed |= self._around(step)
                route.append(step)
        return route[::-1]

    def _proved_by(self, step: Step) -> set[int]:
        return set(self._start.indices(step.safe + step.mines))

    def _around(self, step: Step) -> set[int]:
        return set[int]().union(*map(self._start.cells, self._start.indices(step.clues)))

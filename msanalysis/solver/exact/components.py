"""The constraint graph and its components.

Cells that lie in the same sums are interchangeable, and are merged into a *box*. Sums are the graph's
nodes, joined where they share a box or a relation. Only the mine total ties one component to another.
"""

from collections import defaultdict
from typing import NamedTuple

from ...model.budget import Budget
from ...model.constraints import Problem, Test

_SHORT_CELLS = 96


class Shape(NamedTuple):
    """A component with its place on the board left out, so that equal ones are counted once.

    Box b has ``sizes[b]`` cells and feeds the sums ``feeds[b]``. Sum s starts from ``bases[s]``, and the
    mines added to that must be in ``domains[s]``. A component that holds a placement lies over a whole area,
    and has its boxes in reading order in ``reading_order``.
    """

    sizes: tuple[int, ...]
    feeds: tuple[tuple[int, ...], ...]
    domains: tuple[int, ...] = ()
    bases: tuple[int, ...] = ()
    tests: tuple[tuple[tuple[int, ...], Test], ...] = ()
    reading_order: tuple[int, ...] = ()

    @property
    def is_long(self) -> bool:
        """Whether it has so many cells that arithmetic on its series outweighs all other work."""
        return sum(self.sizes) > _SHORT_CELLS


class Component(NamedTuple):
    clues: list[int]
    boxes: list[list[int]]
    shape: Shape

    @property
    def cells(self) -> list[int]:
        return [cell for box in self.boxes for cell in box]


def components(problem: Problem, budget: Budget) -> list[Component]:
    """The components of a propagated problem, in reading order."""
    clues_at: dict[int, list[int]] = defaultdict(list)
    for clue in budget.pace(sorted(problem.sums)):
        for cell in problem.sums[clue].cells:
            clues_at[cell].append(clue)
    boxes: dict[tuple[int, ...], list[int]] = defaultdict(list)
    for cell, clues in budget.pace(clues_at.items()):
        boxes[tuple(clues)].append(cell)

    links = [*boxes, *(relation.sums for relation in problem.relations)]
    groups = _connected(sorted(problem.sums), links, budget)
    group_of = {clue: number for number, group in enumerate(groups) for clue in group}
    local = {clue: place for group in groups for place, clue in enumerate(group)}.__getitem__
    members: list[list[list[int]]] = [[] for _ in groups]
    feeds: list[list[tuple[int, ...]]] = [[] for _ in groups]
    tests: list[list[tuple[tuple[int, ...], Test]]] = [[] for _ in groups]
    for key, cells in budget.pace(boxes.items()):
        members[group_of[key[0]]].append(cells)
        feeds[group_of[key[0]]].append(tuple(map(local, key)))
    placed = {number for number, group in enumerate(groups) if group[0] < 0}
    for clue, key, test in budget.pace(problem.relations):
        if clue < 0:
            placed.add(group_of[key[0]])
        tests[group_of[key[0]]].append((tuple(map(local, key)), test))

    found: list[Component] = []
    for group, cells_of, feed, checks in budget.pace(zip(groups, members, feeds, tests, strict=True)):
        sums = [problem.sums[clue] for clue in group]
        domains = tuple([count.domain >> count.base for count in sums])
        bases = tuple([count.base for count in sums]) if checks else ()
        shape = Shape(tuple(map(len, cells_of)), tuple(feed), domains, bases, tuple(checks))
        if len(found) in placed:
            shape = shape._replace(
                reading_order=tuple(sorted(range(len(cells_of)), key=cells_of.__getitem__))
            )
        found.append(Component(group, cells_of, shape))
    return found


def _connected(clues: list[int], links: list[tuple[int, ...]], budget: Budget) -> list[list[int]]:
    """The groups of clues that the links join. Each is sorted, and they are ordered by first clue."""
    group_of = {clue: [clue] for clue in clues}
    for link in budget.pace(links):
        group = group_of[link[0]]
        for clue in link:
            if (other := group_of[clue]) is not group:
                if len(other) > len(group):
                    group, other = other, group
                group += other
                for member in other:
                    group_of[member] = group
    return [sorted(group) for group in {group[0]: group for group in group_of.values()}.values()]


def part_of(problem: Problem, parts: list[Component]) -> Problem:
    """The constraints of these components alone, without the total."""
    sums = {clue: problem.sums[clue] for part in parts for clue in part.clues}
    relations = [relation for relation in problem.relations if relation.sums[0] in sums]
    return Problem(problem.state, sums, relations, None)

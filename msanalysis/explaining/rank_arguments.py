"""An argument from ranked clues that a player can follow: one rank, or one count, at a time.

An open cell's *count* is its number of mines, which is not shown. A rank narrows the counts that it compares,
and a narrowed count may settle its hidden cells. `rank_words` tells such an argument.
"""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from ..model.budget import Budget
from ..model.cells import BLANK, is_clue
from ..model.constraints import MINED, SAFE, UNDECIDED, Relation, Sum, sum_over
from .steps import Notes

# A player would not follow an argument that goes past these limits.
_MOST_DEPTH = 2
_MOST_CELLS_TRIED = 6


class Narrowing(NamedTuple):
    """A rank narrows the count at this ``position`` of its ``relation``. The rank's own count is at 0."""

    relation: Relation
    position: int


class Settling(NamedTuple):
    """The count of this open ``cell`` settles its hidden neighbours."""

    cell: int


Link = Narrowing | Settling


class Argument(NamedTuple):
    """A chain of ``links``. If that is not enough, the cell ``tried`` has an argument each way."""

    links: list[Link]
    tried: int | None = None
    ways: tuple[Argument, ...] = ()

    @property
    def length(self) -> int:
        return len(self.links) + sum(1 + way.length for way in self.ways)


class Outcome(Enum):
    """What comes of following a link."""

    NOTHING = auto()
    PROGRESS = auto()
    CLASH = auto()


@dataclass
class Known:
    """What is known part of the way through an argument. ``limits`` holds what ranks have said of counts."""

    sums: dict[int, Sum]
    state: bytearray
    limits: dict[int, int] = field(default_factory=dict)

    def copy(self) -> Known:
        return Known(self.sums, self.state.copy(), dict(self.limits))

    def supposing(self, cell: int, value: int) -> Known:
        known = self.copy()
        known.state[cell] = value
        return known

    def count(self, cell: int) -> Sum:
        cells, base, domain = self.sums[cell]
        return sum_over(cells, self.state, domain & self.limits.get(cell, -1), base)

    def domains(self, relation: Relation) -> tuple[int, ...]:
        return tuple([self.count(cell).domain for cell in relation.sums])

    def follow(self, link: Link) -> Outcome:
        return self._narrow(link) if isinstance(link, Narrowing) else self._settle(link.cell)

    def _narrow(self, link: Narrowing) -> Outcome:
        relation, position = link
        before = self.domains(relation)
        # A count that has no value left is a clash for its own link to find.
        if not all(before):
            return Outcome.NOTHING
        if (after := relation.test.narrow(before)) is None:
            return Outcome.CLASH
        if after[position] == before[position]:
            return Outcome.NOTHING
        self.limits[relation.sums[position]] = after[position]
        return Outcome.PROGRESS

    def _settle(self, clue: int) -> Outcome:
        cells, base, domain = self.count(clue)
        if not domain:
            return Outcome.CLASH
        if not cells or domain not in (1 << base, 1 << base + len(cells)):
            return Outcome.NOTHING
        for cell in cells:
            self.state[cell] = SAFE if domain == 1 << base else MINED
        return Outcome.PROGRESS


def direct_argument(notes: Notes, cell: int, budget: Budget) -> Argument | None:
    """A chain that settles the cell with nothing supposed."""
    start = known_in(notes)
    chain, _ = _chain(notes, start.copy(), budget, until=cell)
    argument = Argument(chain)
    return _shortened(argument, start, budget, cell) if holds(argument, start, cell) else None


def refutation(notes: Notes, start: Known, budget: Budget) -> Argument | None:
    """An argument that what is known cannot be, with the fewest cells tried both ways."""
    found = (_refutation(notes, start, depth, budget) for depth in range(_MOST_DEPTH + 1))
    return next(filter(None, found), None)


def known_in(notes: Notes) -> Known:
    return Known(notes.sums, notes.state.copy())


def is_shown_now(notes: Notes, relation: Relation) -> bool:
    """Whether a rank is the one on the board, and not one that has changed since."""
    codes = [notes.board.cells[cell] for cell in notes.board.geometry.neighbours(relation.clue)]
    return len(relation.sums) - 1 == sum(is_clue(code) or code == BLANK for code in codes)


def _links(notes: Notes) -> list[Link]:
    """Every link, the easiest first. An earlier rank must be remembered, so it comes last."""
    relations = [one for one in notes.raw.relations if any(notes.sums[count].cells for count in one.sums)]
    relations.sort(key=lambda relation: not is_shown_now(notes, relation))
    narrowings = [Narrowing(one, position) for one in relations for position in range(len(one.sums))]
    return [*map(Settling, notes.sums), *narrowings]


def _chain(notes: Notes, known: Known, budget: Budget, until: int | None = None) -> tuple[list[Link], bool]:
    """Follows links while any adds to what is known. Returns them, and whether they ended in a clash."""
    chain: list[Link] = []
    links = _links(notes)
    while until is None or known.state[until] == UNDECIDED:
        budget.check()
        for link in links:
            if (outcome := known.follow(link)) is not Outcome.NOTHING:
                break
        else:
            break
        chain.append(link)
        if outcome is Outcome.CLASH:
            return chain, True
    return chain, False


def _refutation(notes: Notes, start: Known, depth: int, budget: Budget) -> Argument | None:
    known = start.copy()
    chain, has_failed = _chain(notes, known, budget)
    if has_failed:
        return _shortened(Argument(chain), start, budget)
    met = Counter(cell for count in notes.sums for cell in known.count(count).cells)
    found = []
    for cell, _ in met.most_common(_MOST_CELLS_TRIED if depth else 0):
        mined = _refutation(notes, known.supposing(cell, MINED), depth - 1, budget)
        if mined and (safe := _refutation(notes, known.supposing(cell, SAFE), depth - 1, budget)):
            found.append(_shortened(Argument(chain, cell, (mined, safe)), start, budget))
    return min(found, key=lambda argument: argument.length, default=None)


def _shortened(argument: Argument, start: Known, budget: Budget, goal: int | None = None) -> Argument:
    """The argument without the links that it can do without."""
    for place in reversed(range(len(argument.links))):
        budget.check()
        shorter = argument._replace(links=argument.links[:place] + argument.links[place + 1 :])
        if holds(shorter, start, goal):
            argument = shorter
    return argument


def holds(argument: Argument, start: Known, goal: int | None = None) -> bool:
    """Whether the argument settles the ``goal`` or, with none, ends in a clash whichever way it goes."""
    known = start.copy()
    has_failed = any(known.follow(link) is Outcome.CLASH for link in argument.links)
    if goal is not None:
        return known.state[goal] != UNDECIDED
    if has_failed or argument.tried is None:
        return has_failed
    ways = zip(argument.ways, (MINED, SAFE), strict=True)
    return all(holds(way, known.supposing(argument.tried, value)) for way, value in ways)

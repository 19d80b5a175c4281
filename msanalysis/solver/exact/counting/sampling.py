"""Layouts out of the counting tables: one exactly uniform draw, or all of them.

The tables are read as a grammar. A *goal*, such as "state 3 of table 7 with 5 mines", has *options*,
each a list of smaller goals weighted by its exact number of arrangements. Choosing by weight at every
goal is a uniform draw, with no rejection; taking every option lists the layouts.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate, combinations
from random import Random
from typing import NamedTuple

from ....model.constraints import UNDECIDED
from .count import Count
from .series import Series, unpack

_TOP, _TREE, _PART, _TABLE, _BOX, _FREE = range(6)
_CACHED_GOALS = 100_000


class Goal(NamedTuple):
    kind: int
    mines: int | None = None
    part: int = 0
    table: int = 0
    state: int = 0


Option = tuple[int, list[Goal]]


class Sampler:
    """Draws or lists the layouts of a count. Each is bytes in reading order, with 1 at a mine."""

    def __init__(self, count: Count) -> None:
        self.count = count
        self._base = count.problem.state.replace(bytes([UNDECIDED]), b"\0")
        self._choices: dict[Goal, tuple[list[int], list[list[Goal]]]] = {}
        self._links: dict[tuple[int, int], dict[int, list[tuple[int, int]]]] = {}

    def draw(self, rng: Random) -> bytes:
        layout, goals = bytearray(self._base), [Goal(_TOP)]
        while goals:
            goal = goals.pop()
            if goal.kind < _BOX:
                bounds, options = self._choose(goal)
                goals += options[bisect_right(bounds, rng.randrange(bounds[-1])) if len(bounds) > 1 else 0]
            elif goal.mines is None:
                for cell in self._cells(goal):
                    layout[cell] = rng.getrandbits(1)
            elif goal.mines:
                for cell in rng.sample(self._cells(goal), goal.mines):
                    layout[cell] = 1
        return bytes(layout)

    def __iter__(self) -> Iterator[bytes]:
        stack: list[tuple[tuple[Goal, ...], tuple[int, ...]]] = [((Goal(_TOP),), ())]
        while stack:
            goals, mines = stack.pop()
            if not goals:
                layout = bytearray(self._base)
                for cell in mines:
                    layout[cell] = 1
                yield bytes(layout)
            elif (goal := goals[-1]).kind < _BOX:
                stack += [((*goals[:-1], *option), mines) for option in self._choose(goal)[1]]
            else:
                cells = self._cells(goal)
                sizes = range(len(cells) + 1) if goal.mines is None else [goal.mines]
                stack += [(goals[:-1], mines + chosen) for m in sizes for chosen in combinations(cells, m)]

    def _cells(self, goal: Goal) -> list[int]:
        return self.count.free if goal.kind == _FREE else self.count.parts[goal.part].boxes[goal.table]

    def _choose(self, goal: Goal) -> tuple[list[int], list[list[Goal]]]:
        if goal not in self._choices:
            if len(self._choices) >= _CACHED_GOALS:
                self._choices.clear()
            expand = (self._top, self._tree, self._part, self._table)[goal.kind]
            options = [option for option in expand(goal) if option[0]]
            self._choices[goal] = list(accumulate(int(w) for w, _ in options)), [g for _, g in options]
        return self._choices[goal]

    def _top(self, _: Goal) -> Iterator[Option]:
        combination = self.count.combination
        tied = set(combination.tied)
        apart = [Goal(_PART, part=i) for i in range(len(self.count.parts)) if i not in tied]
        if self.count.problem.total is None:
            yield 1, [*apart, Goal(_FREE)]
            return
        root = combination.nodes[-1]
        for mines in range(root.low, root.high + 1):
            goals = [*apart, Goal(_FREE, combination.left - mines)]
            if tied:
                goals.append(Goal(_TREE, mines, table=len(combination.nodes) - 1))
            yield root.at(mines) * combination.top.at(mines), goals

    def _tree(self, goal: Goal) -> Iterator[Option]:
        combination = self.count.combination
        first = 2 * (goal.table - len(combination.tied))
        if first < 0:
            yield 1, [Goal(_PART, goal.mines, combination.tied[goal.table])]
            return
        for weight, a, b in _splits(combination.nodes[first], combination.nodes[first + 1], goal.mines):
            yield weight, [Goal(_TREE, a, table=first), Goal(_TREE, b, table=first + 1)]

    def _part(self, goal: Goal) -> Iterator[Option]:
        values = self.count.tallies[goal.part].values
        root = len(values) - 1
        for state in range(len(values[root])):
            series = self._series(goal.part, root, state)
            for mines in range(series.low, series.high + 1) if goal.mines is None else [goal.mines]:
                yield series.at(mines), [self._goal(mines, goal.part, root, state)]

    def _table(self, goal: Goal) -> Iterator[Option]:
        part, tables = goal.part, self.count.tallies[goal.part].tables
        left, right, _, links = tables.joins[goal.table - len(tables.choices)]
        if (part, goal.table) not in self._links:
            by_result = self._links[part, goal.table] = defaultdict(list)
            for i, j, k in links:
                by_result[k].append((i, j))
        for i, j in self._links[part, goal.table][goal.state]:
            sides = self._series(part, left, i), self._series(part, right, j)
            for weight, a, b in _splits(*sides, goal.mines):
                yield weight, [self._goal(a, part, left, i), self._goal(b, part, right, j)]

    def _goal(self, mines: int, part: int, table: int, state: int) -> Goal:
        return Goal(_BOX if table < len(self.count.parts[part].boxes) else _TABLE, mines, part, table, state)

    def _series(self, part: int, table: int, state: int) -> Series:
        tally = self.count.tallies[part]
        return unpack(tally.values[table][state], tally.limb, tally.lows[table])


def _splits(a: Series, b: Series, mines: int | None) -> Iterator[tuple[int, int, int]]:
    """The ways to share the mines between two series, with their weights."""
    assert mines is not None
    for k in range(max(a.low, mines - b.high), min(a.high, mines - b.low) + 1):
        yield a.at(k) * b.at(mines - k), k, mines - k

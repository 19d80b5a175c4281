"""The search for pockets, where constraints are not plain counts.

Two things that `PocketSearch` relies on then fail. Cells can depend on each other though no two covary, as
under parity. And whether an onlooker tells two arrangements apart can depend on the cells outside. Samples
find most such cases quickly, and an exact count settles the rest: see `_leave_the_same`.
"""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from random import Random

import numpy as np

from ...model.board import Board
from ...model.budget import Budget
from ...model.cells import Array, Clue, is_clue
from ...model.constraints import FIRST_HELPER, MINED, SAFE, UNDECIDED, Problem, Relation
from ...model.errors import InconsistentError
from ...model.pieces import add_pieces
from ..exact.counting.sampling import Sampler
from ..exact.engine import Solution, count_layouts
from .pockets import LARGEST, PocketSearch

_SAMPLES = 6

Cells = tuple[int, ...]


class GeneralSearch(PocketSearch):
    def __init__(self, board: Board, solution: Solution, budget: Budget) -> None:
        self._solution, self._sampler, self._rng = solution, Sampler(solution.tables), Random(0)
        super().__init__(board, solution, budget)
        self._samples = [self._sampler.draw(self._rng) for _ in range(_SAMPLES if self.possible else 0)]
        self._onlookers: dict[Cells, int | None] = {}

    @cached_property
    def _problem(self) -> Problem:
        return self._solution.settled(self.budget)

    def _candidates(self) -> Array:
        possible = self.state == UNDECIDED
        if self.left is not None and len(free := self._solution.tables.free) > LARGEST:
            possible[free] = False
        return possible

    def _factor(self, seed: int) -> frozenset[int] | None:
        # Without a total, a cell may be free of the others in its box.
        if (
            self.left is None
            and seed in self.place
            and self.chances[seed] == 0.5
            and self._is_factor((seed,))
        ):
            return frozenset([seed])
        return super()._factor(seed)

    def arrangements(self, cells: Cells) -> Array:
        """The arrangements that fit beside one sampled layout. For whole factors, those are all."""
        if cells not in self._arrangements:
            found = self._beside(self._samples[0], cells) if self._is_bound(cells) else range(1 << len(cells))
            self._arrangements[cells] = np.array(sorted(found))
        return self._arrangements[cells]

    def _is_bound(self, cells: Cells) -> bool:
        return self.left is not None or any(cell in self.place for cell in cells)

    def _beside(self, layout: bytes, cells: Cells) -> set[int]:
        held = {cell: layout[cell] for cell in self._solution.undecided if cell not in cells}
        inside = Sampler(count_layouts(self._problem.assuming(held, self.budget), self.budget.share()))
        return {sum(found[cell] << k for k, cell in enumerate(cells)) for found in self.budget.pace(inside)}

    def _onlooker(self, cells: Cells) -> int | None:
        """A cell that any pocket around these must include, or None if they lean on nothing else."""
        if cells not in self._onlookers:
            self._onlookers[cells] = next(self._leaned_on(cells), None)
        return self._onlookers[cells]

    def _leaned_on(self, cells: Cells) -> Iterator[int]:
        if not self._is_factor(cells):
            yield self._dependent(cells)
        rule, geometry = self.board.variant.rule, self.board.geometry
        around = {other for cell in cells for other in rule.watchers(geometry, cell)}.difference(cells)
        # Those that can be in no pocket go first, since they end the search.
        watchers = sorted(around, key=lambda cell: (cell in self.possible, cell))
        watchers = [
            cell for cell in watchers if self.state[cell] != MINED and not is_clue(self.board.cells[cell])
        ]
        for layout in self._samples:
            yield from (cell for cell in watchers if not layout[cell] and self._tells(cell, cells, layout))
        yield from (cell for cell in watchers if self._may_tell(cell, cells))

    def _tells(self, watcher: int, cells: Cells, layout: bytes) -> bool:
        """Whether a cell's clue depends on the arrangement of these, with the rest as in this layout."""
        mines, shown = bytearray(layout), set[tuple[Clue, ...]]()
        for arrangement in self.budget.pace(self.arrangements(cells).tolist()):
            for cell, value in _unpacked(arrangement, cells).items():
                mines[cell] = value
            shown.add(tuple(self.board.variant.rule.shows(self.board.geometry, watcher, bytes(mines))))
            if len(shown) > 1:
                return True
        return False

    def _may_tell(self, watcher: int, cells: Cells) -> bool:
        """Whether `_tells` is true in any layout in which the watcher is safe."""
        rule, geometry, problem = self.board.variant.rule, self.board.geometry, self._problem
        others = (cell for cell in self._solution.undecided if cell not in cells)
        if not any(cell == watcher or watcher in rule.watchers(geometry, cell) for cell in others):
            return False  # every layout is like the samples here
        safe = problem.assuming({watcher: SAFE}, self.budget)
        for clue in rule.possible_clues(geometry, watcher):
            told = _joined([safe, self._clue_alone(safe, watcher, clue)])
            if told and not self._leave_the_same(told, cells):
                return True
        return False

    def _clue_alone(self, problem: Problem, cell: int, clue: Clue) -> Problem:
        piece = self.board.variant.rule.piece(self.board.geometry, cell, clue)
        return add_pieces(Problem(problem.state, {}, [], problem.total), [(cell, piece)])

    def _is_factor(self, cells: Cells) -> bool:
        """Whether the layouts are every arrangement of these cells beside every one of the rest."""
        return not self._is_bound(cells) or self._leave_the_same(self._problem, cells)

    def _leave_the_same(self, problem: Problem, cells: Cells) -> bool:
        """Whether every arrangement of these cells leaves the same ways to fill the rest.

        It counts the ways that fit every arrangement. They are all the ways just if that count, times the
        number of arrangements, is the number of layouts.
        """
        left = self._left_by_each(problem, cells)
        common = self._count(_joined(left)) if len(left) == len(self.arrangements(cells)) else 0
        layouts = self._solution.layouts if problem is self._problem else self._count(problem)
        return common * len(left) == layouts

    def _left_by_each(self, problem: Problem, cells: Cells) -> list[Problem]:
        """For each arrangement that propagation allows, the problem that it leaves on the other cells."""
        found = []
        for arrangement in self.arrangements(cells).tolist():
            held = _unpacked(arrangement, cells)
            try:
                left = problem.assuming(held, self.budget)
            except InconsistentError:
                continue
            state = bytes(SAFE if cell in held else value for cell, value in enumerate(left.state))
            total = None if left.total is None else left.total - arrangement.bit_count()
            found.append(replace(left, state=state, total=total))
        return found

    def _count(self, problem: Problem | None) -> int:
        try:
            settled = problem and problem.assuming({}, self.budget)
            return count_layouts(settled, self.budget.share()).layouts if settled else 0
        except InconsistentError:
            return 0

    def _dependent(self, cells: Cells) -> int:
        """A cell outside these that shares a factor with one of them. There must be one.

        The other cells of a sampled layout are given one by one, until that changes how these may lie.
        """
        others = [cell for cell in self._solution.undecided if cell not in cells]
        prior = self._shares({}, cells)
        while True:
            self.budget.check()
            layout = self._sampler.draw(self._rng)

            def differs(length: int, layout: bytes = layout) -> bool:
                return self._shares({cell: layout[cell] for cell in others[:length]}, cells) != prior

            if differs(len(others)):
                return others[bisect_left(range(len(others) + 1), True, key=differs) - 1]

    def _shares(self, held: dict[int, int], cells: Cells) -> list[Fraction]:
        """The chance of each known arrangement of the cells, with these others held."""
        problem = self._problem.assuming(held, self.budget)
        whole = self._count(problem)
        each = (
            self._count_with(problem, cells, arrangement) for arrangement in self.arrangements(cells).tolist()
        )
        return [Fraction(layouts, whole) for layouts in each]

    def _count_with(self, problem: Problem, cells: Cells, arrangement: int) -> int:
        held = _unpacked(arrangement, cells)
        try:
            return self._count(problem.assuming(held, self.budget))
        except InconsistentError:
            return 0


def _joined(problems: list[Problem]) -> Problem | None:
    """The problem of meeting all of these at once, not yet propagated. None if they plainly clash."""
    states = np.array([np.frombuffer(problem.state, np.uint8) for problem in problems])
    if (
        len({problem.total for problem in problems}) > 1
        or ((states == SAFE).any(0) & (states == MINED).any(0)).any()
    ):
        return None
    # Equal sums get one id, so that what the problems share is counted only once.
    ids = {count: None for problem in problems for count in problem.sums.values()}
    id_of = {count: FIRST_HELPER + number for number, count in enumerate(ids)}
    relations = {
        Relation(0, tuple([id_of[problem.sums[one]] for one in relation.sums]), relation.test): None
        for problem in problems
        for relation in problem.relations
    }
    sums = {number: count for count, number in id_of.items()}
    return Problem(states.min(axis=0).tobytes(), sums, list(relations), problems[0].total)


def _unpacked(arrangement: int, cells: Cells) -> dict[int, int]:
    """Each cell's value in an arrangement, which has a bit for each."""
    return {cell: arrangement >> k & 1 for k, cell in enumerate(cells)}

"""How Python calls the core kernels: their arrays for one size of board, with plain values in and out.

A method answers None or False where the position is too wide for the kernels.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...model.budget import Budget
from ...model.cells import HIDDEN, Array
from ...model.grades import WITH_TOTAL
from . import deduce, factors, field, pockets, referee, stacks, sweep, ties, walking, weigh
from .field import NO_TOTAL, OK, PAUSED
from .jit import direct

# The work that a kernel does between budget checks: about a twentieth of a second.
_FUEL = 10_000_000


class Reported(NamedTuple):
    """A pocket. In a walk, ``guess`` is the number of the guess at which it stood, from 1."""

    guess: int
    cells: tuple[int, ...]
    arrangements: tuple[int, ...]


class Workspace:
    def __init__(self, rows: int, cols: int) -> None:
        self._take_codes, self._posteriors = direct(field.load), direct(deduce.posteriors)
        self._begin, self._click = direct(referee.begin), direct(referee.click)
        self._advance, self._list_edge = direct(referee.advance), direct(referee.list_edge)
        self._safest, self._find_pockets = direct(ties.safest), direct(pockets.find_pockets)
        self._walk = direct(walking.walk)
        self._all_hidden = bytes([HIDDEN]) * (rows * cols)
        self._field = field.new_field(rows, cols)
        self._sweep = sweep.new_sweep(self._field)
        self._weights = weigh.new_weights(self._field, self._sweep)
        self._truth = referee.new_truth(self._field)
        self._counting = self._field, self._sweep, self._weights
        # A memoryview takes bytes faster than an array does.
        self._codes, self._layout = (
            self._field.codes.view(np.uint8).data,
            self._truth.layout.view(np.uint8).data,
        )
        self._chances = self._field.chances.reshape(rows, cols)
        self._flat_chances = self._field.chances.data
        self._chances_are_for: tuple[bytes, int | None] | None = None
        #: Stands for the game that the arrays hold, so that it can go on without being loaded again.
        self.holds: object = None
        self._is_weighed = False

    # Positions.

    def _load(self, codes: bytes | bytearray, total: int | None) -> None:
        self.holds, self._codes[:] = None, codes
        self._take_codes(self._field, NO_TOTAL if total is None else total)

    def _weigh(self, codes: bytes | bytearray, total: int | None) -> bool:
        self._load(codes, total)
        self._chances_are_for = (bytes(codes), total) if self._posteriors(*self._counting) == OK else None
        return self._chances_are_for is not None

    def posteriors(self, codes: bytes | bytearray, total: int | None) -> Array | None:
        return self._chances.copy() if self._weigh(codes, total) else None

    # A referee's agent has often just asked for the very posteriors that the referee needs.

    def _weigh_again(self, codes: bytes | bytearray, total: int | None) -> bool:
        return self._chances_are_for == (codes, total) or self._weigh(codes, total)

    def posteriors_again(self, codes: bytes | bytearray, total: int | None) -> Array | None:
        return self._chances.copy() if self._weigh_again(codes, total) else None

    def are_safe(self, codes: bytes | bytearray, total: int | None, cells: list[int]) -> bool:
        return self._weigh_again(codes, total) and not any(map(self._flat_chances.__getitem__, cells))

    def posteriors_into(self, chances: Array, codes: Array, totals: Sequence[int | None]) -> list[int]:
        """Fill ``chances`` for a contiguous stack of positions. Returns the numbers of those left out."""
        self.holds = self._chances_are_for = None
        stack, left_out = stacks.Stack(), []
        stack.attach("codes", codes.view(np.int8))
        stack.attach("totals", np.array([NO_TOTAL if total is None else total for total in totals]))
        stack.attach("chances", chances)
        number, fill = -1, direct(stacks.posteriors_of)
        while (number := fill(*self._counting, stack, number + 1, len(codes))) < len(codes):
            left_out.append(number)
        return left_out

    def plainly_safe(self, codes: bytes | bytearray, total: int | None) -> list[int] | None:
        """The hidden cells that single clues prove safe."""
        self._load(codes, total)
        found = field.list_plainly_safe(self._field)
        return sorted(self._field.listed[:found].tolist()) if found >= 0 else None

    # Playing a layout. `exact.deducer.Deducer` has the same methods.

    def begin(self, layout: bytes, shown: bytes | bytearray, total: int | None) -> None:
        self._layout[:], self._codes[:] = layout, shown
        self._begin(self._field, self._truth, NO_TOTAL if total is None else total)

    def advance(self, clicks: list[int], hardest: int, budget: Budget) -> bool:
        """Open these safe cells and all that logic then can. False if there may be more to open."""
        for cell in clicks:
            self._click(self._field, cell)
        while (status := self._advance(*self._counting, self._truth, hardest, _FUEL)) == PAUSED:
            budget.check()
        self._is_weighed = status == OK and hardest == WITH_TOTAL
        return status == OK

    @property
    def shown(self) -> bytearray:
        return bytearray(self._codes)

    @property
    def grade(self) -> int:
        return self._field.grade

    @property
    def undecided(self) -> int:
        return self._field.unknowns

    def edge(self, barred: bytes) -> tuple[list[int], list[int]]:
        t = self._truth
        t.barred.data[:] = memoryview(barred).cast("b")
        self._list_edge(self._field, t)
        return t.edge[: t.n_edge].tolist(), t.beyond[: t.n_beyond].tolist()

    # At a forced guess that `advance` has just reached.

    @cached_property
    def _shares(self) -> tuple[ties.Share, ties.Share]:
        return ties.new_share(self._field, self._weights), ties.new_share(self._field, self._weights)

    @cached_property
    def _pocket_search(self) -> tuple[factors.Factors, pockets.Pockets]:
        return factors.new_factors(self._field), pockets.new_pockets(self._field)

    @cached_property
    def _indices(self) -> Array:
        """For each cell of the walled grid, its index on the board."""
        return np.pad(np.arange(self._chances.size).reshape(self._chances.shape), 2).ravel()

    def safest(self, truly_safe: bool) -> int | None:
        if not self._is_weighed:
            return None
        cell = self._safest(*self._counting, self._truth, *self._shares, truly_safe)
        return None if cell == ties.UNSETTLED else cell

    def all_safest(self) -> list[int] | None:
        if self.safest(truly_safe=False) is None:
            return None
        return self._indices[self._field.listed[: self._field.n_listed]].tolist()

    def pockets(self) -> list[Reported] | None:
        """The pockets at this guess. Finding them overwrites the weights, so ask for `safest` first."""
        was_weighed, self._is_weighed = self._is_weighed, False
        if (
            was_weighed
            and self._find_pockets(*self._counting, self._truth, *self._pocket_search, 4 * _FUEL) == OK
        ):
            return self._report()
        return None

    def _report(self) -> list[Reported]:
        search, found, at = self._pocket_search[1], [], 0
        report = tuple(search.report[: search.report_length].tolist())
        while at < len(report):
            guess, n_cells, n_arrangements = report[at : at + 3]
            middle = at + 3 + n_cells
            found.append(Reported(guess, report[at + 3 : middle], report[middle : middle + n_arrangements]))
            at = middle + n_arrangements
        return found

    # A whole walk.

    def walk(self, layout: bytes, start: int, total: int) -> tuple[int, list[Reported]] | None:
        """A walk's number of guesses, and their pockets. None if it is too wide, or too long for one call."""
        self.holds = None
        self.begin(layout, self._all_hidden, total)
        self._click(self._field, start)
        if self._walk(*self._counting, self._truth, *self._shares, *self._pocket_search, _FUEL):
            return self._pocket_search[1].guess, self._report()
        return None

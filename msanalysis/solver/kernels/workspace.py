"""How Python calls the core kernels: their arrays for one size of board, with plain values in and out.

A method answers None or False where the position is too wide for the kernels. An `Analyser`, a `Checker`
and a `Walker` work on these arrays too.
"""

from functools import cached_property

import numpy as np

from ...model.budget import Budget
from ...model.cells import Array
from ...model.grades import WITH_TOTAL
from . import deduce, field, referee, sweep, ties, weigh
from .field import NO_TOTAL, OK, PAUSED
from .jit import direct

#: The work that a kernel does between budget checks: about a twentieth of a second.
FUEL = 10_000_000


class Workspace:
    def __init__(self, rows: int, cols: int) -> None:
        self.field = field.new_field(rows, cols)
        self._sweep = sweep.new_sweep(self.field)
        self._weights = weigh.new_weights(self.field, self._sweep)
        self.truth = referee.new_truth(self.field)
        self.counting = self.field, self._sweep, self._weights
        # A memoryview takes bytes faster than an array does.
        self._codes, self._layout = (
            self.field.codes.view(np.uint8).data,
            self.truth.layout.view(np.uint8).data,
        )
        self._chances = self.field.chances.reshape(rows, cols)
        self._flat_chances = self.field.chances.data
        self._chances_are_for: tuple[bytes, int | None] | None = None
        #: Stands for the game that the arrays hold, so that it can go on without being loaded again.
        self.holds: object = None
        #: Whether the weights are those of the position where `advance` stopped.
        self.is_weighed = False

    def release(self) -> None:
        """Forget what the arrays hold, since other work is about to use them."""
        self.holds, self._chances_are_for, self.is_weighed = None, None, False

    # Positions.

    def load(self, codes: bytes | bytearray, total: int | None) -> None:
        self.release()
        self._codes[:] = codes
        direct(field.load)(self.field, NO_TOTAL if total is None else total)

    def _weigh(self, codes: bytes | bytearray, total: int | None) -> bool:
        self.load(codes, total)
        self._chances_are_for = (
            (bytes(codes), total) if direct(deduce.posteriors)(*self.counting) == OK else None
        )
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

    def plainly_safe(self, codes: bytes | bytearray, total: int | None) -> list[int] | None:
        """The hidden cells that single clues prove safe."""
        self.load(codes, total)
        found = direct(field.list_plainly_safe)(self.field)
        return sorted(self.field.listed[:found].tolist()) if found >= 0 else None

    # Playing a layout. From `begin` on, `exact.deducer.Deducer` has the same methods.

    def lay(self, layout: bytes) -> None:
        """Take a layout for a kernel that starts a game by itself."""
        self.release()
        self._layout[:] = layout

    def begin(self, layout: bytes, shown: bytes | bytearray, total: int | None) -> None:
        self._layout[:], self._codes[:] = layout, shown
        direct(referee.begin)(self.field, self.truth, NO_TOTAL if total is None else total)

    def advance(self, clicks: list[int], hardest: int, budget: Budget) -> bool:
        """Open these safe cells and all that logic then can. False if there may be more to open."""
        for cell in clicks:
            direct(referee.click)(self.field, cell)
        while (status := direct(referee.advance)(*self.counting, self.truth, hardest, FUEL)) == PAUSED:
            budget.check()
        self.is_weighed = status == OK and hardest == WITH_TOTAL
        return status == OK

    @property
    def shown(self) -> bytearray:
        return bytearray(self._codes)

    @property
    def grade(self) -> int:
        return self.field.grade

    @property
    def undecided(self) -> int:
        return self.field.unknowns

    def edge(self, barred: bytes) -> tuple[list[int], list[int]]:
        t = self.truth
        t.barred.data[:] = memoryview(barred).cast("b")
        direct(referee.list_edge)(self.field, t)
        return t.edge[: t.n_edge].tolist(), t.beyond[: t.n_beyond].tolist()

    # Where the position has just been weighed.

    @cached_property
    def shares(self) -> tuple[ties.Share, ties.Share]:
        return ties.new_share(self.field, self._weights), ties.new_share(self.field, self._weights)

    @cached_property
    def _indices(self) -> Array:
        """For each cell of the walled grid, its index on the board."""
        return np.pad(np.arange(self._chances.size).reshape(self._chances.shape), 2).ravel()

    def safest(self, truly_safe: bool) -> int | None:
        if not self.is_weighed:
            return None
        cell = direct(ties.safest)(*self.counting, self.truth, *self.shares, truly_safe)
        return None if cell == ties.UNSETTLED else cell

    def least_risky(self) -> Array:
        """The unknown cells that are least likely to be mines. There are none if a tie cannot be proved."""
        is_settled = direct(ties.safest)(*self.counting, self.truth, *self.shares, False) != ties.UNSETTLED
        return self._indices[self.field.listed[: self.field.n_listed if is_settled else 0]]

    def all_safest(self) -> list[int]:
        return self.least_risky().tolist() if self.is_weighed else []

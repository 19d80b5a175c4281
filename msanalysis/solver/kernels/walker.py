"""How Python calls the kernels that find pockets: at one guess, or all along a walk.

A method answers None where the work is too wide for the kernels, or too long for one call.
"""

from typing import NamedTuple

from . import factors, pockets, walking
from .field import OK
from .jit import direct
from .workspace import FUEL, Workspace


class Reported(NamedTuple):
    """A pocket. In a walk, ``guess`` is the number of the guess at which it stood, from 1."""

    guess: int
    cells: tuple[int, ...]
    arrangements: tuple[int, ...]


class Walker:
    def __init__(self, space: Workspace) -> None:
        self.space, self._playing = space, (*space.counting, space.truth)
        self._factors, self._pockets = factors.new_factors(space.field), pockets.new_pockets(space.field)

    def walk(self, layout: bytes, start: int) -> tuple[int, list[Reported]] | None:
        """A walk's number of guesses, and their pockets."""
        self.space.lay(layout)
        if direct(walking.walk)(
            *self._playing, *self.space.shares, self._factors, self._pockets, start, FUEL
        ):
            return self._pockets.guess, self._report()
        return None

    def pockets(self) -> list[Reported] | None:
        """The pockets where `advance` has just stopped. This overwrites the weights: ask `safest` first."""
        was_weighed, self.space.is_weighed = self.space.is_weighed, False
        search = direct(pockets.find_pockets)
        if was_weighed and search(*self._playing, self._factors, self._pockets, 4 * FUEL) == OK:
            return self._report()
        return None

    def _report(self) -> list[Reported]:
        found, at = [], 0
        report = tuple(self._pockets.report[: self._pockets.report_length].tolist())
        while at < len(report):
            guess, n_cells, n_arrangements = report[at : at + 3]
            middle = at + 3 + n_cells
            found.append(Reported(guess, report[at + 3 : middle], report[middle : middle + n_arrangements]))
            at = middle + n_arrangements
        return found

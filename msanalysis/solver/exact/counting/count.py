"""The count of a whole position, and the exact odds of each undecided cell."""

from __future__ import annotations

from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import gmpy2

from ....model.budget import Budget
from ....model.constraints import UNDECIDED, Problem
from ....model.errors import InconsistentError
from ..components import Component
from .combine import Combination
from .descent import mines_in_boxes
from .series import dot
from .tally import Tally


class Odds(NamedTuple):
    """Each of ``cells`` is a mine in ``mined`` layouts out of ``of``. The fraction is not reduced."""

    cells: list[int]
    mined: int
    of: int

    def chance(self) -> float:
        """The probability, correctly rounded."""
        return int(self.mined) / int(self.of)

    def fraction(self) -> Fraction:
        common = gmpy2.gcd(self.mined, self.of)
        return Fraction(int(self.mined // common), int(self.of // common))


class Count:
    """The counts of all of a problem's components. Raises InconsistentError if no layout fits."""

    def __init__(
        self, problem: Problem, parts: list[Component], tallies: list[Tally], budget: Budget
    ) -> None:
        self.problem, self.parts, self.tallies = problem, parts, tallies
        if not all(tally.total for tally in tallies):
            raise InconsistentError
        self.n_free = problem.state.count(UNDECIDED) - sum([sum(part.shape.sizes) for part in parts])
        series = [tally.counts for tally in tallies]
        self.combination = Combination(series, self.n_free, problem.mines_left, budget)
        self.layouts = int(self.combination.layouts)
        if not self.layouts:
            raise InconsistentError

    @cached_property
    def free(self) -> list[int]:
        return self.problem.free

    def odds(self, budget: Budget) -> list[Odds]:
        """The odds of each box, then those of the free cells, if any."""
        found = []
        weighted = zip(self.parts, self.tallies, self.combination.weights, strict=True)
        for part, tally, weights in budget.pace(weighted):
            whole = dot(tally.counts, weights)
            for box, mines in zip(part.boxes, mines_in_boxes(tally, weights, budget), strict=True):
                found.append(Odds(box, mines, whole * len(box)))
        if self.n_free:
            found.append(Odds(self.free, *self.combination.free_odds))
        return found

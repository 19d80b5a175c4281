"""What a clue rule must provide. The rules themselves are in `rules/`."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, ClassVar

from .budget import Budget
from .cells import Array
from .constraints import Problem, propagate, values
from .geometry import ByValue, Geometry

if TYPE_CHECKING:
    from .board import Board


class ClueRule(ByValue, ABC):
    """What the number in an open cell means.

    A new rule is a subclass with a ``name``, `show` and `constraints`. Under every rule, a cell with no mine
    among its neighbours opens them.
    """

    name: ClassVar[str]
    #: What messages call one of its numbers.
    noun: ClassVar[str] = "clue"
    highest: ClassVar[int] = 8
    #: Whether a number can change as other cells open. If so, the order of opening matters.
    changes: ClassVar[bool] = False
    #: Whether every number is the plain count of mines.
    shows_counts: ClassVar[bool] = False

    @abstractmethod
    def show(self, geometry: Geometry, mines: Array, opened: Array) -> Array:
        """The number in each open cell, given where the mines are and which cells are open."""

    @abstractmethod
    def constraints(self, board: Board, budget: Budget) -> Problem:
        """Every clue's own constraints, with nothing deduced. Proofs and conflicts are made of these."""

    def problem(self, board: Board, budget: Budget) -> Problem:
        """The constraints after propagation. Raises InconsistentError if that alone finds a clash."""
        raw = self.constraints(board, budget)
        return propagate(bytearray(raw.state), raw.sums, raw.relations, raw.total, budget)

    def updated(self, known: Problem, before: bytes, board: Board, budget: Budget) -> Problem:
        """For a rule that `changes`: adds this display to what was ``known`` at the one ``before``."""
        raise TypeError(f"the rule {self.name} changes its numbers, so it must define `updated`")

    def says(self, board: Board, raw: Problem, clue: int) -> str:
        """What one clue tells, in words that follow the clue's name in a proof."""
        return f"has a count of {self.possible_counts(raw, clue)}."

    @staticmethod
    def possible_counts(raw: Problem, clue: int) -> str:
        cells, base, domain = raw.sums[clue]
        found = [k for k in values(domain) if base <= k <= base + len(cells)]
        return str(found[0]) if len(found) == 1 else f"{found[0]} to {found[-1]}"

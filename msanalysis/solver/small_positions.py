"""Solving a position by the kernels, if it is small. The answers are the exact engine's, to the bit."""

from functools import cached_property
from typing import TYPE_CHECKING

from ..model.board import Board
from ..model.budget import UNLIMITED, Budget
from ..model.cells import Array
from ..model.constraints import SAFE, UNDECIDED, Problem
from . import paths
from .exact.counting.count import Count, Odds
from .exact.engine import Solution, solve_board
from .kernels.compile_groups import ANALYSING

if TYPE_CHECKING:
    from .kernels.analyser import Summary

# On a larger board, even the moment that the exact engine may need later could overrun a budget.
_MOST_CELLS = 2500


def solve_position(board: Board, budget: Budget) -> Solution:
    """`solve_board`, for a caller that may need no more than the states, the count and the probabilities."""
    kernels_could = board.variant.is_standard and len(board.cells) <= _MOST_CELLS
    if kernels_could and budget.seconds and paths.use_for_short_work(ANALYSING):
        analyser = paths.analyser(board.variant, board.rows, board.cols)
        if analyser and (summary := analyser.summary(board.cells, board.mines)):
            return _SmallSolution(board, summary)
    with paths.standing_in(kernels_could):
        return solve_board(board, budget)


class _SmallSolution(Solution):
    """What the kernels found. The constraints and their tables are worked out when first asked for."""

    def __init__(self, board: Board, summary: "Summary") -> None:
        self._board, self.complete, self.reason = board, True, ""
        self.state, self._chances, self._layouts, self._least_risky = summary

    @cached_property
    def _whole(self) -> Solution:
        return solve_board(self._board, UNLIMITED)

    @cached_property
    def problem(self) -> Problem:  # type: ignore[override]
        return self._whole.problem

    @cached_property
    def count(self) -> Count | None:  # type: ignore[override]
        return self._whole.count

    @cached_property
    def odds(self) -> list[Odds]:  # type: ignore[override]
        return self._whole.odds

    @property
    def is_counted(self) -> bool:
        return True

    @property
    def layouts(self) -> int:
        return self._layouts

    def probabilities(self) -> Array:
        return self._chances.copy()

    def safest(self, among: Array, chances: Array) -> list[int]:
        if safe := (among & (self.state == SAFE)).nonzero()[0].tolist():
            return safe
        tied = self._least_risky[self.state[self._least_risky] == UNDECIDED]
        return tied[among[tied]].tolist() or super().safest(among, chances)

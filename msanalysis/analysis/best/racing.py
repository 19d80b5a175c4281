"""Comparing a few moves by playing each out on the same series of random layouts, the *draws*.

The *leader* is the move that looks best, and it has the most draws. Every rival is measured by its gap to the
leader on the draws that they share, which is far less noisy than either move's own mean. Errors are the
half-widths of 95% intervals.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from math import sqrt
from typing import NamedTuple

import numpy as np

from ...model.budget import Budget
from ...model.cells import Array
from ...model.errors import BudgetError

# With fewer draws than this, there is no estimate at all.
FEWEST_DRAWS = 8
# With fewer draws than this, a move neither drops out nor takes the lead.
FAIR_DRAWS = 96
_STEP = 16
# A move that is less safe than this is not played out. Its win chance is between 0 and its safety.
_HOPELESS = 0.02
# A gap smaller than this is only rounding error.
TIE = 1e-9


class Estimate(NamedTuple):
    value: float
    error: float


@dataclass(eq=False)
class Contender:
    """A move that opens ``cells``. ``play(n)`` is its win chance on draw n, given that it is safe."""

    cells: Sequence[int]
    safety: float
    play: Callable[[int], float]
    may_lead: bool = True
    wins: list[float] = field(default_factory=list)

    @property
    def draws(self) -> int:
        return len(self.wins)

    def play_up_to(self, draws: int, budget: Budget) -> None:
        for number in range(self.draws, draws):
            budget.check()
            self.wins.append(self.safety * self.play(number))


class Race:
    """A contest between moves, which goes on until what is asked is known to within ``error``.

    If the budget ends first, ``cut_short`` is set and the errors are wider. If it ends before there is any
    estimate, BudgetError is raised. ``doubt`` is how much better than the leader a rival could still be.
    """

    def __init__(self, favourite: Contender, error: float) -> None:
        self.leader, self.cut_short = favourite, False
        self.doubt, self._error = 0.0, error

    def choose(self, rivals: Sequence[Contender], budget: Budget) -> None:
        """Play until no rival looks better than the leader, nor could be better by more than the error."""
        moves = [self.leader, *rivals]
        self._run(rivals, lambda gap: _could_be_ahead_by(gap) > self._error, budget)
        gaps = [self.gap(move) for move in moves if move is not self.leader]
        # The doubt is never 0, since that would look like an exact answer.
        self.doubt = max([1 / self.leader.draws, *map(_could_be_ahead_by, gaps)])

    def price(self, move: Contender, budget: Budget) -> None:
        """Play until this move's gap to the leader is known. If it turns out ahead, it takes the lead."""
        self._run([move], lambda gap: gap.error > self._error, budget)

    def gap(self, move: Contender) -> Estimate:
        """How much more often the leader wins than this move."""
        if not move.wins:
            own, ahead = self.win(move), self.win(self.leader)
            return Estimate(ahead.value - own.value, ahead.error + own.error)
        gaps = self._gaps(move)
        return Estimate(float(gaps.mean()), _error(_variance(gaps, move.safety) / len(gaps), len(gaps)))

    def win(self, move: Contender) -> Estimate:
        """A move's win chance. The leader's is its mean, and a rival's is that mean less its gap."""
        if not move.wins:
            return Estimate(move.safety / 2, move.safety / 2)
        gaps, all_draws = self._gaps(move), self.leader.draws
        # The second term is the uncertainty from the draws that only the leader has had.
        variance = _variance(np.array(move.wins), move.safety) / all_draws
        variance += _variance(gaps, move.safety) * (1 / len(gaps) - 1 / all_draws)
        win = np.clip(np.mean(self.leader.wins) - gaps.mean(), 0, move.safety)
        return Estimate(float(win), _error(variance, len(gaps)))

    def _gaps(self, move: Contender) -> Array:
        return np.subtract(self.leader.wins[: move.draws], move.wins)

    def _run(self, rivals: Sequence[Contender], is_vague: Callable[[Estimate], bool], budget: Budget) -> None:
        running = [self.leader, *(rival for rival in rivals if rival.safety >= _HOPELESS)]
        for move in running:
            move.play_up_to(FEWEST_DRAWS, budget)
        try:
            while True:
                self._pass_the_lead(running)
                needy = [move for move in running if self._needs_draws(move, is_vague)]
                if not needy:
                    return
                move = min(needy, key=lambda move: move.draws)
                draws = (move.draws // _STEP + 1) * _STEP
                self.leader.play_up_to(draws, budget)
                move.play_up_to(draws, budget)
        except BudgetError:
            self.cut_short = True

    def _is_ahead(self, move: Contender) -> bool:
        return move.may_lead and self.gap(move).value < -TIE

    def _pass_the_lead(self, running: list[Contender]) -> None:
        """A rival takes the lead only if it is ahead on all of the leader's draws."""
        for move in running:
            if move.draws == self.leader.draws >= FAIR_DRAWS and self._is_ahead(move):
                self.leader = move

    def _needs_draws(self, move: Contender, is_vague: Callable[[Estimate], bool]) -> bool:
        if move.draws < FAIR_DRAWS:
            return True
        if move is self.leader:
            return self.win(move).error > self._error
        return self._is_ahead(move) or is_vague(self.gap(move))


def _could_be_ahead_by(gap: Estimate) -> float:
    """The most by which a rival with this gap to the leader may in truth be ahead of it."""
    return gap.error - gap.value


def _variance(values: Array, safety: float) -> float:
    """The sample variance, raised to what one odd draw would give, since draws that agree prove little."""
    return max(float(values.var(ddof=1)), (safety / 2) ** 2 / len(values))


def _error(variance: float, draws: int) -> float:
    """The half-width of a 95% interval. The factor is Student's t, to within 2% from eight draws on."""
    return (1.96 + 2.7 / (draws - 1)) * sqrt(variance)

"""Estimating the win chances of a few moves, by playouts from the same draws.

The first move is the *anchor*, and is played out until its error is small enough. Any other is estimated as
the anchor plus their difference on the draws that they share, which is far less noisy than either. The
agent's own score is the prior for that difference, so a few lucky draws do not put a poor move first.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from math import sqrt
from typing import NamedTuple

import numpy as np

from ..model.board import Board
from ..model.budget import Budget
from ..model.errors import BudgetError
from ..model.streams import stream_key
from ..solver import playouts

_Z = 1.96
_FEWEST_DRAWS = 8
_FIRST_DRAWS = 32
_LEAD_DRAWS = 100
_STEP = 16
# A move that stays close to the best gets up to this share of the anchor's draws.
_CLOSE_SHARE = 1 / 8
# How far the agent's score is taken to miss a difference in win chance.
_PRIOR_SPREAD = 0.015
# A move with less safety is not played out: its win chance is somewhere from 0 to that.
_HOPELESS = 0.02


@dataclass
class Entrant:
    """A move that opens ``cells``.

    ``score`` is in proportion to its expected win chance, where one is known.
    """

    cells: Sequence[int]
    safety: float
    score: float | None
    wins: list[float] = field(default_factory=list)


class Estimate(NamedTuple):
    """Errors are half-widths of 95% intervals; ``gap_error`` is that of the difference from the anchor."""

    win: float
    error: float
    gap_error: float


def race(board: Board, entrants: list[Entrant], error: float, seed: int, budget: Budget) -> list[Estimate]:
    """Draw until the leader's error is at most ``error``, or time is up.

    Raises BudgetError if it gave too few.
    """
    playouts.get_ready()
    running = [entrants[0], *(entrant for entrant in entrants[1:] if entrant.safety >= _HOPELESS)]
    for draws in range(1, _FEWEST_DRAWS + 1):
        for entrant in running:
            _play_up_to(draws, board, entrant, seed, budget)
    with suppress(BudgetError):
        while (needy := _next_to_play(running, error)) is not None:
            draws = len(needy.wins) + _STEP
            _play_up_to(draws, board, running[0], seed, budget)
            _play_up_to(draws, board, needy, seed, budget)
    return [_estimate(entrant, entrants[0]) for entrant in entrants]


def _play_up_to(draws: int, board: Board, entrant: Entrant, seed: int, budget: Budget) -> None:
    for number in range(len(entrant.wins), draws):
        budget.check()
        key = stream_key(seed, "playout", number)
        layout = playouts.draw_layout(board, entrant.cells, key, budget)
        entrant.wins.append(entrant.safety * playouts.play_out(board, entrant.cells, layout, key, budget))


def _next_to_play(entrants: list[Entrant], error: float) -> Entrant | None:
    anchor = entrants[0]
    estimates = [_estimate(entrant, anchor) for entrant in entrants]
    lead = max(range(len(entrants)), key=lambda k: estimates[k].win)
    for entrant, estimate in zip(entrants, estimates, strict=True):
        is_close = not is_beaten(estimate, estimates[lead])
        if len(entrant.wins) < max(_FIRST_DRAWS, is_close * _CLOSE_SHARE * len(anchor.wins)):
            return entrant
    for k in (0, lead):
        if estimates[k].error > error or len(entrants[k].wins) < _LEAD_DRAWS:
            return entrants[k]
    return None


def is_beaten(move: Estimate, other: Estimate) -> bool:
    return other.win - move.win > sqrt(move.gap_error**2 + other.gap_error**2)


def _estimate(entrant: Entrant, anchor: Entrant) -> Estimate:
    if not entrant.wins:
        return Estimate(entrant.safety / 2, entrant.safety / 2, entrant.safety / 2)
    own, base = np.array(entrant.wins), np.array(anchor.wins)
    # Draws that all agree prove little, so each variance allows for a rare result that has not come up yet.
    unseen = 0.5 * entrant.safety**2 / len(own)
    if entrant is anchor:
        return Estimate(float(base.mean()), _Z * sqrt((base.var(ddof=1) + unseen) / len(base)), 0.0)
    gaps = own - base[: len(own)]
    gap, gap_variance = gaps.mean(), (gaps.var(ddof=1) + unseen) / len(own)
    variance = gap_variance + max(0.0, own.var(ddof=1) / len(base) - gaps.var(ddof=1) / len(base))
    if entrant.score is not None and anchor.score:
        # The more the draws contradict the score, the less say it has. What it moves counts as error.
        surprise = base.mean() * (entrant.score / anchor.score - 1) - gap
        pull = surprise * gap_variance / max(gap_variance + _PRIOR_SPREAD**2, surprise**2)
        gap, variance = gap + pull, variance + (pull / _Z) ** 2
    win = float(np.clip(base.mean() + gap, 0, entrant.safety))
    return Estimate(win, _Z * sqrt(variance), _Z * sqrt(gap_variance))

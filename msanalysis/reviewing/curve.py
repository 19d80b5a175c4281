"""The win chance through a game."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..analysis.best.evaluation import Effort, evaluate
from ..analysis.position import analyze
from ..model.budget import Budget
from ..model.errors import BudgetError

if TYPE_CHECKING:
    from .games import ReviewedMove

_EVEN_POINTS = 10
_SHARE_OF_BUDGET = 0.1
# A point that judges no move may be this many times as vague as one that does, and so takes far less time.
_VAGUER = 2.5


class CurvePoint(NamedTuple):
    """The win chance of the position before a move, and its 95% error, which is 0 if it is exact."""

    move: int
    win_chance: float
    win_error: float


def curve_of(moves: list[ReviewedMove], seconds: float, effort: Effort) -> list[CurvePoint]:
    """A point at each risky move and the next, and at some evenly spaced moves.

    A point that runs out of time is left out. So is the first move, since programs differ in what they
    promise it.
    """
    numbers = set(np.linspace(2, len(moves), _EVEN_POINTS).round().astype(int).tolist())
    numbers |= {move.number + after for move in moves if move.mine != 0 for after in (0, 1)}
    rough = effort._replace(error=_VAGUER * effort.error)
    points = (_point(move, rough, _SHARE_OF_BUDGET * seconds) for move in moves[1:] if move.number in numbers)
    return [point for point in points if point]


def _point(move: ReviewedMove, effort: Effort, seconds: float) -> CurvePoint | None:
    if move.win_chance is not None and move.error is not None:
        return CurvePoint(move.number, move.win_chance, move.error)
    budget = Budget(seconds)
    result = analyze(move.position.without_flags(), budget=seconds, estimate=False)
    with suppress(BudgetError):
        if result.exact:
            best = evaluate(result, [], effort, budget).moves[0]
            return CurvePoint(move.number, best.win, best.error)
    return None

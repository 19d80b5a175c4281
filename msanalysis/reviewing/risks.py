"""Which moves of a game had any risk. Most had none, so that is made quick to see."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from ..analysis.best.verdict import RISK_SECONDS
from ..model.budget import Budget
from ..model.constraints import SAFE
from ..model.errors import BudgetError
from ..model.replay import REFEREED, Played, Replay
from ..solver import Follower


def screened(replay: Replay, seconds: float) -> Iterator[tuple[Played, bool]]:
    """Each move, and whether it is proved safe. What was proved safe stays so, unless the clues change."""
    layout, safe = replay.layout, set[int]()
    follower = Follower(layout.rows, layout.cols, layout.mines, layout.clues)
    for number, played in enumerate(replay.moves()):
        if replay.rules == REFEREED and played.action.layout:
            follower, safe = Follower(layout.rows, layout.cols, layout.mines, layout.clues), set()
        if number and not safe.issuperset(played.targets):
            follower.see(played.before.without_flags())
            with suppress(BudgetError):
                safe.update(_safe_cells(follower, Budget(seconds).at_least(RISK_SECONDS)))
        yield played, safe.issuperset(played.targets)


def _safe_cells(follower: Follower, budget: Budget) -> list[int]:
    if follower.rule.shows_counts:
        return np.flatnonzero(follower.posteriors(budget) == 0).tolist()
    return np.flatnonzero(follower.solution(budget).state == SAFE).tolist()

"""Finding quickly which moves of a game had no risk, as most have none."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from ..analysis.best.verdict import RISK_SECONDS
from ..model.budget import Budget
from ..model.constraints import SAFE
from ..model.errors import BudgetError
from ..model.game_rules import REFEREED
from ..model.replay import PlayedMove, Replay
from ..solver import GameSolver


def screened(replay: Replay, seconds: float) -> Iterator[tuple[PlayedMove, bool]]:
    """Yields each move, and whether it is proved safe. Proofs carry over unless a referee moves mines."""
    layout, safe = replay.layout, set[int]()
    game = GameSolver(layout.rows, layout.cols, layout.mines, layout.variant)
    for number, played in enumerate(replay.moves()):
        if replay.rules == REFEREED and played.action.layout:
            game, safe = GameSolver(layout.rows, layout.cols, layout.mines, layout.variant), set()
        if number and not safe.issuperset(played.targets):
            game.see(played.before.without_flags())
            with suppress(BudgetError):
                safe.update(_safe_cells(game, Budget(seconds).at_least(RISK_SECONDS)))
        yield played, safe.issuperset(played.targets)


def _safe_cells(game: GameSolver, budget: Budget) -> list[int]:
    if game.variant.has_plain_counts:
        return np.flatnonzero(game.posteriors(budget) == 0).tolist()
    return np.flatnonzero(game.solution(budget).state == SAFE).tolist()

"""Counting an agent's moves by kind. A run has millions, so forced guesses are told apart by safety alone."""

from collections import Counter

import numpy as np

from ...model.budget import Budget
from ...model.cell_codes import HIDDEN
from ...model.errors import BudgetError
from ...solver import Follower

KINDS = ("first", "safe", "safest-guess", "riskier-guess", "needless-guess", "provable-mine", "unknown")
FORCED = ("safest-guess", "riskier-guess")
_ROUNDING = 1e-9


class Tally:
    """For one game."""

    def __init__(self) -> None:
        self.kinds: Counter[str] = Counter()
        self.last: str | None = None
        self.was_forced = False
        self._safe: set[int] = set()

    def judge(self, game: Follower, cells: list[int], seconds: float) -> str:
        """A move that is about to open these cells. A chord counts as its riskiest."""
        if not game.opened:
            return "first"
        if self._safe.issuperset(cells):
            return "safe"
        try:
            budget = Budget(seconds)
            safe = game.safe_cells(budget)
            self._safe.update(safe)
            self.was_forced |= not safe
            return "safe" if self._safe.issuperset(cells) else self._by_risk(game, cells, budget)
        except BudgetError:
            return "unknown"

    def _by_risk(self, game: Follower, cells: list[int], budget: Budget) -> str:
        chances = game.posteriors(budget).ravel()
        risk = max(map(chances.item, cells))
        if risk in (0, 1):
            return "provable-mine" if risk else "safe"
        least = chances[np.frombuffer(game.shown, np.uint8) == HIDDEN].min()
        return "needless-guess" if least == 0 else FORCED[bool(risk > least + _ROUNDING)]

    def add(self, kind: str, times: int = 1) -> None:
        self.kinds[kind] += times
        self.last = kind

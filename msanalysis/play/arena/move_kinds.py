"""Counting an agent's moves by kind. A run has millions, so guesses are compared by risk, with no search."""

from collections import Counter

import numpy as np

from ...analysis.outcomes import joint_safety
from ...model.budget import Budget
from ...model.cells import HIDDEN
from ...model.errors import BudgetError
from ...model.game_rules import is_left_to_chance
from ...solver import GameSolver

KINDS = ("first", "safe", "safest-guess", "riskier-guess", "needless-guess", "provable-mine", "unknown")
_ROUNDING = 1e-9


class MoveCounts:
    """The moves of one game, counted by kind."""

    def __init__(self) -> None:
        self.kinds: Counter[str] = Counter()
        self.last: str | None = None
        self.was_forced = False
        self._safe: set[int] = set()

    def judge(self, game: GameSolver, cells: list[int], seconds: float, rules: str) -> str:
        """The kind of a move that is about to open these cells. A chord counts as its riskiest cell."""
        if not game.opened:
            return "first"
        if self._safe.issuperset(cells):
            return "safe"
        try:
            budget = Budget(seconds)
            safe = game.safe_cells(budget)
            self._safe.update(safe)
            self.was_forced |= not safe
            return "safe" if self._safe.issuperset(cells) else _kind_by_risk(game, cells, budget, rules)
        except BudgetError:
            return "unknown"

    def add(self, kind: str, times: int = 1) -> None:
        self.kinds[kind] += times
        self.last = kind


def _kind_by_risk(game: GameSolver, cells: list[int], budget: Budget, rules: str) -> str:
    chances = game.posteriors(budget).ravel()
    risk = max(map(chances.item, cells))
    if risk in (0, 1):
        return "provable-mine" if risk else "safe"
    if not game.safe_cells(budget):
        least = chances[np.frombuffer(game.shown, np.uint8) == HIDDEN].min()
    else:
        # A pocket must be guessed some time, so a guess there is no more needless here than in a review.
        guessed = [cell for cell in cells if chances[cell]]
        has_pockets = not game.variant.rule.changes and is_left_to_chance(rules)
        pocket = game.pocket_of(guessed[0], budget) if has_pockets else ()
        if not set(guessed) <= set(pocket):
            return "needless-guess"
        least = chances[list(pocket)].min()
    return "riskier-guess" if risk > least + _ROUNDING else "safest-guess"


def risks_of(
    game: GameSolver, cells: list[int], kind: str, seconds: float
) -> tuple[float | None, float | None]:
    """The chance of a mine in any of the cells that a move opens, and the least that any one cell had."""
    if kind in ("first", "safe"):
        return 0.0, 0.0
    try:
        budget = Budget(seconds)
        solution = game.solution(budget, counted=True)
        least = solution.probabilities()[game.board.hidden.ravel()].min()
        return float(1 - joint_safety(solution, cells, budget)), float(least)
    except BudgetError:
        return None, None

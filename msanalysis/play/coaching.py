"""What a game says to its player: hints, and why they lost. Both agree with the review's verdict."""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from ..analysis.best import best_move
from ..analysis.evaluation import Effort, error_for
from ..analysis.position import analyze
from ..analysis.verdict import judge
from ..explaining import Explanation, explain
from ..model.board import Board, Layout
from ..model.budget import Budget
from ..model.errors import BudgetError
from ..model.grid import label
from ..model.replay import BAYESWEEPER
from ..model.words import percents
from .moves import Loss

_PROOF_SECONDS = 3


class Fatal(NamedTuple):
    """The move that lost: where it was made, what it was to open, the mine that it hit and what was seen."""

    cell: int
    targets: list[int]
    hit: int
    position: Board


def judge_loss(fatal: Fatal, layout: Layout, rules: str, seconds: float) -> Loss:
    position, budget = fatal.position, Budget(seconds)
    result, effort = analyze(position, budget=seconds, estimate=False), Effort(error=error_for(seconds))
    made, hit = divmod(fatal.cell, position.cols), divmod(fatal.hit, position.cols)
    verdict = judge(
        result, made, fatal.targets, budget, effort=effort, by_safety=rules in BAYESWEEPER, with_cost=False
    )
    if verdict.kind == "unknown" or not result.exact:
        return Loss(hit, "unknown", None, None, [], position, layout, verdict)
    kind = "bad-luck" if verdict.kind == "best-guess" else verdict.kind
    return Loss(
        hit, kind, verdict.mine, result.fraction(result.optimal[0]), result.optimal, position, layout, verdict
    )


def hint(position: Board, rules: str, seconds: float) -> Explanation:
    budget = Budget(seconds)
    explanation = explain(position, budget=min(seconds, _PROOF_SECONDS))
    if explanation.verdict == "undecided" and rules not in BAYESWEEPER:
        with suppress(BudgetError):
            for move in best_move(position, budget=budget.seconds, error=error_for(seconds)).candidates[:1]:
                wins = f"{'about ' * bool(move.win_error)}{move.win_chance:.0%}"
                risk = percents([move.mine])[0]
                text = (
                    f"No cell is safe. The best guess is {label(move.cell)}: a {risk} risk, "
                    f"and {wins} to win."
                )
                return replace(explain(position, move.cell, budget=_PROOF_SECONDS), text=text)
    return explanation

"""Why a player lost a game. It agrees with the review's verdict."""

from typing import NamedTuple

from ..analysis.best.evaluation import Effort, error_for
from ..analysis.best.verdict import judge
from ..analysis.position import analyze
from ..model.board import Board, Layout
from ..model.budget import Budget
from .moves import Loss


class Fatal(NamedTuple):
    """The move that lost: where it was made, what it was to open, the mine that it hit and what was seen."""

    cell: int
    targets: list[int]
    hit: int
    position: Board


def judge_loss(fatal: Fatal, layout: Layout, by_safety: bool, seconds: float) -> Loss:
    position, budget = fatal.position, Budget(seconds)
    result, effort = analyze(position, budget=seconds, estimate=False), Effort(error=error_for(seconds))
    made, hit = divmod(fatal.cell, position.cols), divmod(fatal.hit, position.cols)
    verdict = judge(result, made, fatal.targets, budget, effort=effort, by_safety=by_safety, with_cost=False)
    if verdict.kind == "unknown" or not result.exact:
        return Loss(hit, "unknown", None, None, [], position, layout, verdict)
    kind = "bad-luck" if verdict.kind in ("best-guess", "close-guess") else verdict.kind
    return Loss(
        hit, kind, verdict.mine, result.fraction(result.optimal[0]), result.optimal, position, layout, verdict
    )

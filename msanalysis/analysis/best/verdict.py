"""The verdict on a move, judged on the position that the player saw. Every command uses this one."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction

from ...model.budget import Budget
from ...model.cells import Cell, to_cells
from ...model.constraints import SAFE
from ...model.errors import BudgetError
from ..outcomes import joint_safety
from ..position import Analysis, solution_of
from . import perfect_play, verdict_words
from .evaluation import Effort, Evaluation, evaluate

#: The verdicts on a move that missed a proof.
MISSED_PROOFS = ("needless-guess", "provable-mine")
MISTAKES = ("worse-guess", *MISSED_PROOFS)
# A move's risk gets this long however small the budget is, since it is quick and all else rests on it.
RISK_SECONDS = 1.0


@dataclass(frozen=True)
class Verdict:
    """How good a move was.

    ``kind`` is ``first``, ``safe``, ``best-guess``, ``close-guess``, ``worse-guess``, ``needless-guess``,
    ``provable-mine`` or, if the budget ended first, ``unknown``. ``mine`` is the chance of a mine in any of
    the ``guessed`` cells. ``win_chance`` is the position's before the move, and ``cost`` is how much of it
    the move gave up. Their 95% errors are ``error`` and ``cost_error``, where 0 means exact. Each is None if
    it was not worked out. ``cut_short`` says that the budget ended before the verdict was as precise as was
    asked. ``had_safe_move`` says that the move took a risk while some cell was proved safe.
    """

    cell: Cell
    kind: str
    mine: Fraction | None
    best: Cell | None = None
    win_chance: float | None = None
    cost: float | None = None
    error: float | None = None
    cost_error: float | None = None
    guessed: tuple[Cell, ...] = ()
    cut_short: bool = False
    had_safe_move: bool = False

    @property
    def is_chord(self) -> bool:
        """Whether the risk was run at other cells than the one that was pressed."""
        return bool(self.guessed) and self.cell not in self.guessed

    def __str__(self) -> str:
        return verdict_words.told(self)


def riskless(cell: Cell, kind: str) -> Verdict:
    """The verdict on a ``first`` or a ``safe`` move."""
    return Verdict(cell, kind, Fraction(0), cost=0.0, cost_error=0.0)


def judge(
    result: Analysis,
    cell: Cell,
    targets: Sequence[int],
    budget: Budget,
    *,
    effort: Effort = Effort(),  # noqa: B008
    by_safety: bool = False,
    with_cost: bool = True,
) -> Verdict:
    """The verdict on a click or chord at ``cell`` that opens the ``targets``.

    Only risks are compared if ``by_safety`` is set, as in Bayesweeper, or if the variant has no win chance
    here. Without ``with_cost``, a needless guess gets no playouts.
    """
    verdict = by_risk(result, cell, targets, budget)
    if not needs_comparing(verdict):
        return verdict
    if by_safety or result.board.variant.rule.changes:
        return among_safest(verdict, result)
    if not with_cost and result.safe and not perfect_play.is_worth_searching(result, budget):
        return replace(by_win_chance(verdict, result, None), cut_short=False)
    try:
        may_play_out = with_cost or not result.safe
        evaluation = evaluate(result, _indices(verdict, result), effort, budget, may_play_out=may_play_out)
    except BudgetError:
        evaluation = None
    return by_win_chance(verdict, result, evaluation)


def by_risk(result: Analysis, cell: Cell, targets: Sequence[int], budget: Budget) -> Verdict:
    """The first stage of a verdict, from the move's risk alone. A forced guess is left ``unknown``."""
    if result.board.hidden.all():
        return riskless(cell, "first")
    solution = solution_of(result)
    try:
        risk = 1 - joint_safety(solution, targets, budget.at_least(RISK_SECONDS))
    except BudgetError:
        return Verdict(cell, "unknown", None, cut_short=True)
    if risk == 0:
        return riskless(cell, "safe")
    kind = "provable-mine" if risk == 1 else "needless-guess" if result.safe else "unknown"
    guessed = to_cells([target for target in targets if solution.state[target] != SAFE], result.board.cols)
    best = result.optimal[0] if result.optimal else None
    verdict = Verdict(cell, kind, risk, best, guessed=tuple(guessed))
    return replace(verdict, cut_short=not result.exact, had_safe_move=bool(result.safe))


def needs_comparing(verdict: Verdict) -> bool:
    """Whether a verdict from `by_risk` is for a risky move that has other moves to be compared with."""
    return verdict.best is not None and not verdict.cut_short


def among_safest(verdict: Verdict, result: Analysis) -> Verdict:
    """Finishes a verdict by safety alone: a forced guess is best if no cell was safer."""
    if verdict.kind != "unknown":
        return verdict
    if verdict.mine == result.fraction(result.optimal[0]):
        return _as_best(verdict)
    return replace(verdict, kind="worse-guess")


def by_win_chance(verdict: Verdict, result: Analysis, evaluation: Evaluation | None) -> Verdict:
    """Finishes a verdict by the position's win chances.
    Without an evaluation it is marked cut short or, in a variant, which has no playouts, finished by safety.
    """
    is_by_safety = not evaluation and not result.board.variant.is_standard
    if evaluation:
        verdict = _with_cost(verdict, evaluation, result)
    elif not is_by_safety:
        verdict = replace(verdict, cut_short=True)
    if verdict.kind == "provable-mine":
        return verdict
    is_searched = bool(evaluation and evaluation.exact)
    if is_searched and verdict.cost == 0:
        return _as_best(verdict)
    with suppress(BudgetError):
        pocket = perfect_play.pocket_guess(result, _indices(verdict, result), Budget(RISK_SECONDS))
        # If a search of the whole game found a cost, that outweighs being the pocket's best cell.
        if pocket and (pocket.share < 1 or not is_searched):
            return _in_pocket(verdict, pocket, result)
    if is_by_safety:
        return among_safest(verdict, result)
    return verdict if verdict.kind == "needless-guess" else _as_forced_guess(verdict)


def _as_forced_guess(verdict: Verdict) -> Verdict:
    if verdict.cost is None or verdict.cost_error is None:
        return replace(verdict, best=None)
    if verdict.cost == 0:
        return _as_best(verdict)
    return replace(verdict, kind="worse-guess" if verdict.cost > verdict.cost_error else "close-guess")


def _indices(verdict: Verdict, result: Analysis) -> list[int]:
    return [result.board.index(cell) for cell in verdict.guessed]


def _as_best(verdict: Verdict) -> Verdict:
    return replace(verdict, kind="best-guess", best=verdict.guessed[0])


def _with_cost(verdict: Verdict, evaluation: Evaluation, result: Analysis) -> Verdict:
    best, made = evaluation.moves[0], evaluation.made
    return replace(
        verdict,
        best=divmod(best.cells[0], result.board.cols),
        win_chance=best.win,
        error=best.error,
        cost=made.cost if made else None,
        cost_error=made.cost_error if made else None,
        cut_short=evaluation.cut_short,
    )


def _in_pocket(verdict: Verdict, pocket: perfect_play.PocketGuess, result: Analysis) -> Verdict:
    """A pocket must be guessed some time, so a guess there loses only what its best cell would have saved."""
    if pocket.share == 1:
        return replace(_as_best(verdict), cost=0.0, cost_error=0.0)
    verdict = replace(verdict, kind="worse-guess")
    if result.safe or verdict.win_chance is None:
        verdict = replace(verdict, best=divmod(pocket.best, result.board.cols))
    if verdict.win_chance is None or not verdict.error:
        # There is no win chance to take a share of, or a search has given the cost exactly.
        return verdict
    lost = float(1 - pocket.share)
    return replace(verdict, cost=lost * verdict.win_chance, cost_error=lost * verdict.error)

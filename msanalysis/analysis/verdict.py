"""The one verdict on a move, judged on the position that the player saw."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction

from ..model.budget import Budget
from ..model.constraints import SAFE
from ..model.errors import BudgetError
from ..model.grid import Cell, label
from ..model.rule import rule_of
from ..model.words import percents
from . import perfect
from .evaluation import Effort, Evaluation, evaluate
from .outcomes import joint_safety
from .position import Analysis, solution_of

GUESSES = ("best-guess", "worse-guess", "needless-guess")
MISTAKES = ("worse-guess", "needless-guess", "provable-mine")
# With so few layouts the search is quick, and may show that a guess beside safe moves cost nothing.
_SMALL = 10_000


@dataclass(frozen=True)
class Verdict:
    """``kind`` is ``first``, ``safe``, ``best-guess``, ``worse-guess``, ``needless-guess``, ``provable-mine``
    or, if the budget ended first, ``unknown``.

    ``mine`` is the move's risk. ``win_chance`` is that of the position before it, ``cost`` is how much of
    that the move gave up, and ``error`` is 0 where both are exact. Each is None where it was not worked out.
    """

    cell: Cell
    kind: str
    mine: Fraction | None
    best: Cell | None = None
    win_chance: float | None = None
    cost: float | None = None
    error: float | None = None

    def __str__(self) -> str:
        cell, best = label(self.cell), label(self.best or self.cell)
        risk = "" if self.mine is None else percents([self.mine])[0]
        text = {
            "first": f"{cell} was the first move.",
            "safe": f"{cell} was safe.",
            "best-guess": f"{cell} was a {risk} guess, and no move is shown to beat it.",
            "worse-guess": f"{cell} was a {risk} guess, and {best} was better.",
            "needless-guess": f"{cell} was a needless {risk} guess: {best} was safe.",
            "provable-mine": f"{cell} hit a provable mine; {best} was the move.",
            "unknown": f"{cell} could not be judged within the budget.",
        }[self.kind]
        if self.kind in MISTAKES and self.cost:
            text += f" It cost {'about ' * bool(self.error)}{100 * self.cost:.1f} points of win chance."
        return text


def judge(
    result: Analysis,
    cell: Cell,
    targets: Sequence[int],
    budget: Budget,
    *,
    effort: Effort = Effort(),  # noqa: B008
    by_safety: bool = False,
    with_cost: bool = True,
    evaluation: Evaluation | None = None,
) -> Verdict:
    """A click on ``cell``, or a chord there, that opens the ``targets``.

    In Bayesweeper a move is judged ``by_safety``, as it is under clues that are no plain counts. Unless it is
    asked for ``with_cost``, the win chance is worked out only where the kind depends on it.
    """
    if result.board.hidden.all():
        return Verdict(cell, "first", Fraction(0), cost=0.0)
    solution = solution_of(result)
    try:
        risk = 1 - joint_safety(solution, targets, budget)
    except BudgetError:
        return Verdict(cell, "unknown", None)
    if risk == 0:
        return Verdict(cell, "safe", risk, cost=0.0)
    safest = result.optimal[0] if result.optimal else None
    kind = "provable-mine" if risk == 1 else "needless-guess" if result.safe else "unknown"
    verdict = Verdict(cell, kind, risk, safest)
    if safest is None or not result.exact:
        return verdict
    if by_safety or not rule_of(result.board).shows_counts:
        if kind != "unknown":
            return verdict
        return replace(verdict, kind="best-guess" if risk == result.fraction(safest) else "worse-guess")
    guessed = [target for target in targets if solution.state[target] != SAFE]
    with suppress(BudgetError):
        verdict = _in_pocket(verdict, result, guessed, budget) if risk < 1 else verdict
        if evaluation or with_cost or verdict.kind == "unknown" or solution.layouts <= _SMALL:
            evaluation = evaluation or evaluate(result.board, solution, targets, effort, budget)
            verdict = _valued(verdict, evaluation, result.board.cols)
    return verdict


def _in_pocket(verdict: Verdict, result: Analysis, guessed: list[int], budget: Budget) -> Verdict:
    """A pocket's guess must be made some time, so it is judged against the pocket's other cells alone."""
    board = result.board
    for pocket in result.pockets or []:
        cells = [board.index(cell) for cell in pocket.cells]
        if set(guessed) <= set(cells):
            game = perfect.pocket_game(board, solution_of(result), cells, budget)
            best, most = game.best()
            if game.win_chance(guessed) == most:
                return replace(verdict, kind="best-guess", best=divmod(guessed[0], board.cols), cost=0.0)
            return replace(verdict, kind="worse-guess", best=divmod(best, board.cols))
    return verdict


def _valued(verdict: Verdict, evaluation: Evaluation, cols: int) -> Verdict:
    best, made = evaluation.moves[0], evaluation.made
    assert made is not None
    verdict = replace(verdict, win_chance=best.win, error=best.error)
    if verdict.kind == "best-guess":
        return verdict
    verdict = replace(verdict, cost=max(0.0, best.win - made.win))
    if verdict.kind == "needless-guess" and evaluation.exact and not made.is_beaten:
        return replace(verdict, kind="best-guess")
    if verdict.kind == "unknown":
        verdict = replace(verdict, kind="worse-guess" if made.is_beaten else "best-guess")
    elif verdict.kind != "provable-mine":
        return verdict
    return replace(verdict, best=divmod(best.cells[0], cols))

"""`best_move`, and the results that it returns."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction

from ...model.boundary import as_seed
from ...model.budget import DEFAULT_SECONDS, Budget
from ...model.cells import Cell, label, to_cells
from ...model.errors import BudgetError, MinesweeperError
from ...model.level import AnyBoard
from ..outcomes import dead_cells, has_one_clue_a_layout, progress
from ..position import Analysis, analyze, solution_of
from ..provisional import Provisional
from .evaluation import Effort, Evaluation, Valued, error_for, evaluate, first_safest
from .verdict import Verdict, by_risk, by_win_chance, needs_comparing


@dataclass(frozen=True)
class Candidate:
    """One of the best few moves. It is ``tied`` if it cannot be told apart from the best.

    ``progress`` is the chance that the cell is safe, and that a safe move follows or the game is won.
    ``win_error`` is the half-width of a 95% interval.
    """

    cell: Cell
    mine: float
    win_chance: float
    win_error: float
    progress: float | None
    tied: bool


@dataclass(frozen=True)
class BestMove:
    """The ``cell`` to open, or None if only mines are left. ``exact`` says that no move wins more often.

    ``win`` has the win chance of every hidden cell if the search finished, and is otherwise empty.
    ``win_chance`` is the position's, or None if it is not known; it is exact if ``win_error`` is 0. ``dead``
    cells can show only one number. ``clicked`` is the verdict on the move that was asked about. ``cut_short``
    says that the budget ended before the answer was as precise as was asked.
    """

    cell: Cell | None
    exact: bool
    reason: str
    win: dict[Cell, Fraction]
    win_chance: float | None = None
    win_error: float | None = None
    candidates: list[Candidate] = field(default_factory=list)
    dead: list[Cell] = field(default_factory=list)
    clicked: Verdict | None = None
    cut_short: bool = False


def best_move(
    position: AnyBoard | Analysis,
    *,
    budget: float = DEFAULT_SECONDS,
    seed: int = 0,
    error: float | None = None,
    clicked: Cell | None = None,
    search: bool = True,
) -> BestMove:
    """The cell to open in order to win, with ranked candidates. Raises InconsistentError or BudgetError.

    If the game tree is too large, or ``search`` is off, playouts go on until the win chance is known to
    within ``error``: 0.02 by default, and less for a larger budget. The move ``clicked``, by default the one
    that the board records, is judged to the same error.
    """
    limit = Budget(budget)
    if error is not None and not 0 < error <= 1:
        raise MinesweeperError(f"the error is a share above 0, such as 0.01 for one point; not {error}")
    effort = Effort(as_seed(seed), error or error_for(budget), search)
    result = position if isinstance(position, Analysis) else analyze(position, budget=budget)
    return find_best(result, effort, limit, clicked)


def find_best(result: Analysis, effort: Effort, limit: Budget, clicked: Cell | None = None) -> BestMove:
    """`best_move` for a caller that already has an analysis and a budget."""
    if isinstance(result, Provisional):
        return _without_assumed_claims(find_best(result.odds, effort, limit, clicked), result)
    board, solution = result.board, solution_of(result)
    verdict = _first_verdict(result, clicked, limit)
    evaluation, dead = None, []
    if result.exact and result.status != "solved" and not board.variant.rule.changes:
        made = [board.index(cell) for cell in verdict.guessed] if verdict else []
        with suppress(BudgetError):
            if has_one_clue_a_layout(board):
                dead = to_cells(dead_cells(board, solution, limit.share(0.1)), board.cols)
        with suppress(BudgetError):
            evaluation = evaluate(result, made, effort, limit.share(0.95))
    best = _without_win_chance(result) if evaluation is None else _from_evaluation(evaluation, result, limit)
    if verdict and needs_comparing(verdict):
        verdict = by_win_chance(verdict, result, evaluation)
    return replace(best, dead=dead, clicked=verdict)


def _first_verdict(result: Analysis, clicked: Cell | None, budget: Budget) -> Verdict | None:
    board = result.board
    # A board that shows a hit and has no safe cell left was uncovered after the loss, so it is not judged.
    if clicked is None and result.status != "solved":
        clicked = board.clicked
    if clicked is None:
        return None
    cell = divmod(board.index(clicked), board.cols)
    if not board.hidden[cell]:
        raise MinesweeperError(f"{label(cell)} is not hidden, so it cannot be clicked")
    return by_risk(result, cell, [board.index(cell)], budget)


def _without_assumed_claims(best: BestMove, result: Provisional) -> BestMove:
    """The best move by a provisional analysis's odds, less any claim that rests on what they assume."""
    candidates = [one for one in best.candidates if one.cell not in result.unsure]
    cells = [*(one.cell for one in candidates), best.cell, *result.optimal]
    # The player saw the cells that could not be read, so a guess cannot be judged without them.
    is_judged = best.clicked and not (result.unsure and best.clicked.mine not in (0, 1))
    return replace(
        best,
        cell=next((cell for cell in cells if cell not in result.unsure), None),
        exact=bool(result.safe),
        reason=best.reason if result.safe else f"{best.reason}, on what the odds assume",
        candidates=candidates,
        dead=[],
        clicked=best.clicked if is_judged else None,
    )


def _without_win_chance(result: Analysis) -> BestMove:
    if result.status == "solved":
        return BestMove(None, True, "only mines are left", {}, 1.0, 0.0)
    is_standard = result.board.variant.is_standard
    is_ranked = result.board.variant.rule.changes
    if result.safe and not is_ranked:
        return BestMove(result.safe[0], True, "a safe cell costs nothing", {}, cut_short=is_standard)
    cell = result.safe[0] if result.safe else divmod(first_safest(result), result.board.cols)
    if is_standard:
        reason = "the safest cell: the budget ended before any playouts did"
        return BestMove(cell, False, reason, {}, cut_short=True)
    if is_ranked:
        return BestMove(cell, False, "the safest cell: ranked clues have no win chances", {})
    return BestMove(cell, False, "the safest cell: a variant has win chances only in an endgame", {})


def _from_evaluation(evaluation: Evaluation, result: Analysis, budget: Budget) -> BestMove:
    candidates = [_candidate(move, result, budget) for move in evaluation.moves]
    first = candidates[0]
    win = {divmod(cell, result.board.cols): chance for cell, chance in evaluation.exact.items()}
    if win:
        reason = "perfect play"
    else:
        reason = "a safe cell costs nothing" if result.safe else "playouts by the best agent"
    is_exact = bool(win or result.safe)
    best = BestMove(first.cell, is_exact, reason, win, first.win_chance, first.win_error, candidates)
    return replace(best, cut_short=evaluation.cut_short)


def _candidate(move: Valued, result: Analysis, budget: Budget) -> Candidate:
    cell, chance = divmod(move.cells[0], result.board.cols), None
    with suppress(BudgetError):
        if has_one_clue_a_layout(result.board):
            chance = progress(result.board, solution_of(result), move.cells[0], budget)
    risk = float(result.mine_probability[cell])
    return Candidate(cell, risk, move.win, move.error, chance, tied=not move.is_beaten)

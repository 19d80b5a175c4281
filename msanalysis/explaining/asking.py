"""Explaining one cell of a position, or choosing one to give as a hint."""

from collections.abc import Collection
from dataclasses import replace

from ..analysis.best.evaluation import Effort, error_for
from ..analysis.best.move import BestMove, find_best
from ..analysis.best.perfect_play import is_worth_searching
from ..analysis.flags import flag_warnings, trust_warning
from ..analysis.position import Analysis, analyze, proved_state_of, solution_of
from ..model.board import Board
from ..model.budget import DEFAULT_SECONDS, Budget
from ..model.cells import FLAG, HOLE, MINE, Cell, label
from ..model.constraints import UNDECIDED
from ..model.errors import BudgetError, InconsistentError, MinesweeperError
from ..model.fitting import layout_behind
from ..model.level import AnyBoard, as_position
from ..model.words import article, estimate, listed, percents
from .explanation import Explanation
from .proofs import easiest_proof, smallest_proof
from .witnesses import two_layouts

# The time allowed for drawing a guess's two layouts, even if the playouts have used up the budget.
_SECONDS_TO_DRAW = 0.3


def explain(board: AnyBoard, cell: Cell | None = None, *, budget: float = DEFAULT_SECONDS) -> Explanation:
    """Why a hidden cell is safe, a mine or neither. With no cell: the easiest safe move, or the best guess.

    Raises InconsistentError, BudgetError if the verdict is not known, or MinesweeperError for an open cell.
    """
    board, limit = as_position(board), Budget(budget)
    if cell is None:
        return hint(board, budget)
    cell = divmod(board.index(cell), board.cols)
    if not board.hidden[cell]:
        known = {MINE: "given as a mine", HOLE: "a hole"}.get(board.cells[board.index(cell)], "open already")
        raise MinesweeperError(f"cell {label(cell)} is {known}; ask about a hidden cell")
    result = _analysed(board, budget)
    if proved_state_of(result)[cell] != UNDECIDED:
        found = smallest_proof(board, result, cell, limit)
    elif result.status == "unknown":
        raise BudgetError(f"the budget ran out before {label(cell)} was decided")
    else:
        found = _undecided(result, cell, _odds(result, cell), limit)
    return _with_warnings(found, trust_warning(board))


def hint(board: Board, seconds: float, by_safety: bool = False, unsure: Collection[Cell] = ()) -> Explanation:
    """The easiest safe move or, with none, the guess that `best_move` and a review advise.

    In Bayesweeper a guess is chosen ``by_safety``. A safe move is never one of the ``unsure`` cells.
    """
    budget, result = Budget(seconds), _analysed(board, seconds)
    if safe := [cell for cell in result.safe if cell not in unsure]:
        found = easiest_proof(board, result, safe, budget)
    elif unsure:
        raise MinesweeperError(f"no cell is proved safe, but {listed(sorted(unsure))} could not be read")
    elif result.status == "solved":
        raise MinesweeperError("this position is solved: no safe cell is still hidden")
    else:
        solution_of(result).counted()
        has_win_chances = board.variant.is_standard or is_worth_searching(result, budget)
        found = _guess(result, by_safety or not has_win_chances, budget)
        if board.to_array()[found.cell] == FLAG:
            found = _with_warnings(found, [f"To open {label(found.cell)}, take its flag off first."])
    return _with_warnings(found, [*flag_warnings(result), *trust_warning(board)])


def _analysed(board: Board, seconds: float) -> Analysis:
    result = analyze(replace(board, clicked=None), budget=seconds / 2, estimate=False)
    if result.status == "inconsistent":
        raise InconsistentError
    return result


def _with_warnings(found: Explanation, warnings: list[str]) -> Explanation:
    return replace(found, text="\n".join([found.text, *warnings]))


def _guess(result: Analysis, by_safety: bool, budget: Budget) -> Explanation:
    forced = "No cell is safe, so a guess is forced."
    if by_safety:
        cell, least = result.optimal[0], percents([result.fraction(result.optimal[0])])[0]
        text = f"{forced} The best guess is {label(cell)}: no cell is safer, at {least}."
        return replace(_undecided(result, cell, text, budget), is_advice=True)
    best = find_best(result, Effort(error=error_for(budget.granted)), budget.share(0.95))
    assert best.cell is not None
    text = f"{forced} {_advice(result, best, best.cell)}"
    found = _undecided(result, best.cell, text, budget.at_least(_SECONDS_TO_DRAW))
    return replace(found, cut_short=best.cut_short, is_advice=True)


def _advice(result: Analysis, best: BestMove, cell: Cell) -> str:
    risk, least = percents([result.fraction(cell), result.fraction(result.optimal[0])])
    if best.win_chance is None:
        return f"The budget ended before guesses could be compared. The safest is {label(cell)}, at {risk}."
    wins = estimate(best.win_chance, best.win_error) if best.win_error else percents([best.win_chance])[0]
    text = f"The best guess is {label(cell)}: {article(risk)} {risk} risk, and {wins} to win."
    if risk != least:
        text += f" It is not the safest, which is {label(result.optimal[0])} at {least}."
    return f"{text} The budget cut the comparison short." if best.cut_short else text


def _odds(result: Analysis, cell: Cell) -> str:
    text = f"{label(cell)} is undecided: some layouts that fit have a mine there, and some do not."
    if result.exact:
        text += f" The chance of a mine is {percents([result.fraction(cell)])[0]}."
        if result.status == "forced-guess":
            least = percents([result.fraction(result.optimal[0])])[0]
            text += "\nNo cell is safe, so a guess is forced. "
            text += f"The safest cells are {listed(result.optimal, 6)}, at {least}."
    return text


def _undecided(result: Analysis, cell: Cell, text: str, budget: Budget) -> Explanation:
    board = result.board
    pair = two_layouts(solution_of(result), board.index(cell), budget)
    layouts = [layout_behind(board, cells) for cells in pair]
    return Explanation(board, cell, "undecided", text, layouts=layouts)

"""The best move: exact by game-tree search in an endgame, and by a labelled heuristic before it."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from random import Random

import numpy as np

from ..model.board import Board, Layout
from ..model.budget import DEFAULT_SECONDS, Budget
from ..model.constraints import MINED, UNDECIDED
from ..model.display import HIDDEN
from ..model.errors import BudgetError
from ..model.grid import Array, Cell, count_around, to_cells
from ..model.rule import rule_of
from ..solver.counting.sampling import Sampler
from ..solver.engine import count_layouts
from ..solver.guesses.endgame import Endgame, counts_among
from ..solver.guesses.outlook import look_ahead
from ..solver.guesses.pockets import find_pockets
from .position import Analysis, analyze, solution_of

# The search is not tried beyond these.
MOST_LAYOUTS = 10_000
MOST_CELLS = 400
# Candidates for the look-ahead are within this share of the safest cell's safety.
_NEARLY_SAFEST = 0.88
_MOST_CANDIDATES = 40
_PROGRESS_WEIGHT = 0.03


@dataclass(frozen=True)
class BestMove:
    """``cell`` is None if only mines are left. ``exact`` says that no move wins more often.

    ``win`` has the win chance of every hidden cell if the search finished, and is otherwise empty.
    """

    cell: Cell | None
    exact: bool
    reason: str
    win: dict[Cell, Fraction]


def best_move(position: Board | Layout | Analysis, *, budget: float = DEFAULT_SECONDS) -> BestMove:
    """The cell to open in order to win. Raises InconsistentError or BudgetError."""
    limit = Budget(budget)
    result = position if isinstance(position, Analysis) else analyze(position, budget=budget)
    if result.status == "solved":
        return BestMove(None, True, "only mines are left", {})
    if not rule_of(result.board).shows_counts:
        if not result.safe:
            solution_of(result).counted()
        return BestMove(result.optimal[0], False, "the safest cell: the search is for classic clues only", {})
    with suppress(BudgetError):
        if win := _win_chances(result, limit.share(0.9)):
            cell = max(win, key=lambda cell: (win[cell], -result.fraction(cell)))
            return BestMove(cell, True, "perfect play", win)
    if result.safe:
        return BestMove(result.safe[0], True, "a safe cell costs nothing", {})
    index, reason = choose_guess(result, limit)
    return BestMove(divmod(index, result.board.cols), False, reason, {})


def _endgame(result: Analysis, most: int, budget: Budget) -> tuple[Endgame, list[int]] | None:
    """The game tree, and the cells of its columns: the hidden ones that may be safe."""
    board, solution = result.board, solution_of(result).counted()
    cells = np.flatnonzero(board.hidden.ravel() & (solution.state != MINED)).tolist()
    if solution.layouts > most or len(cells) > MOST_CELLS:
        return None
    columns = np.flatnonzero(solution.state == UNDECIDED)
    varying = np.array([np.frombuffer(layout, np.uint8)[columns] for layout in Sampler(solution.tables)])
    mines = np.zeros((len(varying), len(cells)), np.uint8)
    mines[:, np.searchsorted(cells, columns)] = varying
    return Endgame(mines, counts_among(np.divmod(cells, board.cols), mines), budget), cells


def _win_chances(result: Analysis, budget: Budget) -> dict[Cell, Fraction]:
    found = _endgame(result, MOST_LAYOUTS, budget)
    if found is None:
        return {}
    game, cells = found
    win = dict.fromkeys(result.certain_mines, Fraction(0))
    for column, cell in enumerate(to_cells(cells, result.board.cols)):
        win[cell] = Fraction(game.wins_opening(column), len(game.shows))
    return dict(sorted(win.items()))


def search_guess(result: Analysis, most: int, budget: Budget) -> int | None:
    """A perfect move, if no more than ``most`` layouts are left."""
    found = _endgame(result, most, budget)
    return found and found[1][found[0].best_opening()]


def choose_guess(result: Analysis, budget: Budget) -> tuple[int, str]:
    """At a forced guess: a good cell, and why it was chosen."""
    board, solution = result.board, solution_of(result).counted()
    with suppress(BudgetError):
        for cells, pattern in sorted(find_pockets(board, solution, budget), key=lambda found: len(found[0])):
            if len(pattern.arrangements) <= 500:
                return _pocket_move(result, cells, budget), "pockets first: this guess cannot be avoided"
    safety = np.where(solution.state == UNDECIDED, 1 - result.mine_probability.ravel(), 0)
    candidates = _candidates(board, solution.state, safety)
    try:
        survival, progress, numbers = np.transpose(look_ahead(board, solution.layouts, candidates, budget))
    except BudgetError:
        return candidates[0], "the safest cell: the position is too wide to look ahead"
    # A cell that can show only one number tells nothing.
    score = survival * (1 + _PROGRESS_WEIGHT * progress) * np.where(numbers > 1, 1, 0.5)
    k = int(np.argmax(score.round(12)))
    reason = (
        f"look-ahead: {safety[candidates[k]]:.1%} safe, and a {progress[k]:.1%} chance of a safe move next"
    )
    return candidates[k], reason


def _pocket_move(result: Analysis, cells: tuple[int, ...], budget: Budget) -> int:
    """The best first move within a pocket."""
    board, solution = result.board, solution_of(result).counted()
    if len(cells) == 2:
        return cells[int(result.mine_probability.flat[cells[1]] < result.mine_probability.flat[cells[0]])]
    outside = Sampler(solution.tables).draw(Random(0))
    held = {
        cell: outside[cell]
        for cell in np.flatnonzero(solution.state == UNDECIDED).tolist()
        if cell not in cells
    }
    inside = Sampler(count_layouts(solution.problem.assuming(held, budget), budget))
    mines = np.array([[layout[cell] for cell in cells] for layout in inside], np.uint8)
    game = Endgame(mines, counts_among(np.divmod(cells, board.cols), mines), budget)
    return cells[game.best_opening()]


def _candidates(board: Board, state: Array, safety: Array) -> list[int]:
    """The nearly safest cells, safest first. Of those far from any clue, one of each kind is enough."""
    undecided = (state == UNDECIDED).reshape(board.rows, board.cols)
    frontier = count_around(board.to_array() < HIDDEN) > 0
    room, beside = count_around(undecided).ravel(), count_around(frontier & undecided).ravel()
    near = np.flatnonzero(safety >= _NEARLY_SAFEST * safety.max())
    chosen, kinds = [], set()
    for cell in near[np.lexsort((room[near], -safety[near].round(12)))].tolist():
        if not frontier.flat[cell] and not beside[cell]:
            if room[cell] in kinds:
                continue
            kinds.add(room[cell])
        chosen.append(cell)
    edge = [cell for cell in chosen if frontier.flat[cell]]
    away = [cell for cell in chosen if not frontier.flat[cell]]
    return sorted(edge[:_MOST_CANDIDATES] + away[:_MOST_CANDIDATES], key=chosen.index)

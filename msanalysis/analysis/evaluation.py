"""The win chances of the best few moves of a position, and of one move that was made. Cells are indices."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from math import sqrt
from typing import NamedTuple

from ..model.board import Board
from ..model.budget import DEFAULT_SECONDS, Budget
from ..model.constraints import SAFE
from ..model.errors import BudgetError
from ..solver import playouts
from ..solver.engine import Solution
from ..solver.guesses import advice, policy
from . import perfect
from .outcomes import joint_safety
from .racing import Entrant, Estimate, is_beaten, race

DEFAULT_ERROR = 0.02
_LEAST_ERROR = 0.002
_MOST_EXACT = 8
_MOST_ESTIMATED = 4


class Effort(NamedTuple):
    """How an evaluation is made.

    ``error`` is the most that an estimate of the best move's win chance may have.
    """

    seed: int = 0
    error: float = DEFAULT_ERROR
    search: bool = True


def error_for(seconds: float) -> float:
    """Four times the default budget halves the default error."""
    return max(_LEAST_ERROR, DEFAULT_ERROR * sqrt(DEFAULT_SECONDS / max(DEFAULT_SECONDS, seconds)))


class Valued(NamedTuple):
    """``is_beaten`` says that the best move wins more often, beyond the error."""

    cells: Sequence[int]
    win: float
    error: float
    is_beaten: bool


@dataclass(frozen=True)
class Evaluation:
    """``moves`` open one cell each, and are best first.

    ``exact`` has every hidden cell if the search finished.
    """

    moves: list[Valued]
    made: Valued | None
    exact: dict[int, Fraction] = field(default_factory=dict)


def evaluate(
    board: Board, solution: Solution, made: Sequence[int], effort: Effort, budget: Budget
) -> Evaluation:
    """For a counted position of plain counts, with some cell left to open. Raises BudgetError."""
    if effort.search:
        with suppress(BudgetError):
            if game := perfect.whole_game(board, solution, budget.share(0.85)):
                return _searched(board, solution, game, made)
    return _estimated(board, solution, made, effort, budget.share(0.95))


def first_safest(board: Board, solution: Solution) -> int:
    return solution.safest(board.hidden.ravel(), solution.probabilities())[0]


def _searched(board: Board, solution: Solution, game: perfect.PerfectPlay, made: Sequence[int]) -> Evaluation:
    win, chances = perfect.win_chances(board, game), solution.probabilities()
    ranked = sorted(game.cells, key=lambda cell: (-win[cell], round(float(chances[cell]), 12)))
    shown = {*ranked[:_MOST_EXACT], first_safest(board, solution)}

    def valued(cells: Sequence[int], chance: Fraction) -> Valued:
        return Valued(cells, float(chance), 0.0, chance < win[ranked[0]])

    moves = [valued([cell], win[cell]) for cell in ranked if cell in shown]
    return Evaluation(moves, valued(made, game.win_chance(made)) if made else None, win)


def _estimated(
    board: Board, solution: Solution, made: Sequence[int], effort: Effort, budget: Budget
) -> Evaluation:
    budget.check()
    playouts.get_ready()
    entrants = _shortlist(board, solution, made, budget)
    # Every safe move is worth the same, so the first entrant stands for them all.
    is_safe = bool(made) and (solution.state[list(made)] == SAFE).all()
    place = 0 if is_safe else next((k for k, one in enumerate(entrants) if one.cells == list(made)), None)
    if made and place is None:
        place = len(entrants)
        entrants.append(Entrant(list(made), float(joint_safety(solution, made, budget)), None))
    estimates = race(board, entrants, effort.error, effort.seed, budget)
    if entrants[0].safety == 1:
        # No guess can beat a safe move, whatever the draws say.
        estimates = [one._replace(win=min(one.win, estimates[0].win)) for one in estimates]
    singles = [k for k, one in enumerate(entrants) if len(one.cells) == 1 and one.safety > 0]
    order = sorted(singles, key=lambda k: -estimates[k].win)

    def valued(cells: Sequence[int], estimate: Estimate) -> Valued:
        return Valued(cells, estimate.win, estimate.error, is_beaten(estimate, estimates[order[0]]))

    moves = [valued(entrants[k].cells, estimates[k]) for k in order]
    return Evaluation(moves, None if place is None else valued(made, estimates[place]))


def _shortlist(board: Board, solution: Solution, made: Sequence[int], budget: Budget) -> list[Entrant]:
    """The agent's own move first; then its next choices, the safest cell and the one that was clicked."""
    safety, safest = 1 - solution.probabilities(), first_safest(board, solution)
    if solution.state[safest] == SAFE:
        return [Entrant([safest], 1.0, None)]
    also = [safest, *(made if len(made) == 1 and safety[made[0]] > 0 else [])]

    def rank(adviser: advice.Adviser) -> list[Entrant]:
        first = policy.choose(adviser, board.rows, board.cols, budget, search=False).cell
        liked = [advice.cell_at(place, board.cols) for place in adviser.shortlist(policy.CANDIDATES)]
        cells = list(dict.fromkeys([first, *liked, *also]))
        places = [advice.place_of(cell, board.cols) for cell in cells]
        score = dict(
            zip(cells, policy.scores(adviser, places, len(board.cells), budget).tolist(), strict=True)
        )
        # The agent's move may be a guess that cannot be avoided, which the score knows nothing of.
        score[first] = max(score.values())
        chosen = [first, *sorted(liked, key=lambda cell: -score[cell])]
        chosen = [*list(dict.fromkeys(chosen))[:_MOST_ESTIMATED], *also]
        return [Entrant([cell], float(safety[cell]), score[cell]) for cell in dict.fromkeys(chosen)]

    return advice.ask(board.rows, board.cols, board.cells, board.mines, budget, rank)

"""The win chances of the best few moves of a position, and of one move that was made. Cells are indices."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from math import sqrt
from typing import NamedTuple

from ...model.budget import DEFAULT_SECONDS, Budget
from ...model.errors import BudgetError
from ...model.streams import stream_key
from ...solver import Choices, play_out, promising_guesses
from ..outcomes import joint_safety
from ..position import Analysis, solution_of
from . import perfect_play
from .racing import TIE, Contender, Race

DEFAULT_ERROR = 0.02
_LEAST_ERROR = 0.002
_MOST_EXACT = 8
_MOST_ESTIMATED = 4


class Effort(NamedTuple):
    """The settings of an evaluation. ``error`` is the most allowed in the best win chance, or in a cost."""

    seed: int = 0
    error: float = DEFAULT_ERROR
    search: bool = True


def error_for(seconds: float) -> float:
    """The error to aim for in this much time. Four times the default budget halves the default error."""
    return max(_LEAST_ERROR, DEFAULT_ERROR * sqrt(DEFAULT_SECONDS / max(DEFAULT_SECONDS, seconds)))


class Valued(NamedTuple):
    """A move with its win chance and its ``cost``, which is how much more often the best move wins."""

    cells: Sequence[int]
    win: float
    error: float
    cost: float
    cost_error: float

    @property
    def is_beaten(self) -> bool:
        """Whether the best move is shown to win more often."""
        return self.cost > self.cost_error


@dataclass(frozen=True)
class Evaluation:
    """The win chances of a position's best few ``moves``, which open one cell each and are best first.

    ``made`` is the move that was asked about: None if there was none, or the budget ended before it was
    played out. ``exact`` has every hidden cell's win chance if the search finished. ``cut_short`` says that
    the budget ended the playouts early.
    """

    moves: list[Valued]
    made: Valued | None
    exact: dict[int, Fraction] = field(default_factory=dict)
    cut_short: bool = False


def evaluate(
    result: Analysis, made: Sequence[int], effort: Effort, budget: Budget, *, may_play_out: bool = True
) -> Evaluation:
    """Values the best moves of a counted position that has a cell left to open. Raises BudgetError.

    ``made`` holds the cells that a move to be judged put at risk. The best move is chosen without looking at
    that move, so that a hint and a review agree. That move replaces it only if it then looks better.
    Only the standard game has playouts, so any other must be small enough to search.
    """
    if effort.search and perfect_play.is_worth_searching(result, budget):
        with suppress(BudgetError):
            return _searched(result, perfect_play.whole_game(result, budget.share(0.75)), made)
    if not (may_play_out and result.board.variant.is_standard):
        raise BudgetError("the game tree is too large to search")
    return _estimated(result, made, effort, budget.share(0.95))


def first_safest(result: Analysis) -> int:
    """The first of the safest cells. On a large board, listing all of them would overrun the budget."""
    solution = solution_of(result).counted()
    return solution.safest(result.board.hidden.ravel(), solution.probabilities())[0]


def _searched(result: Analysis, game: perfect_play.PerfectPlay, made: Sequence[int]) -> Evaluation:
    win, chances = perfect_play.win_chances(result.board, game), result.mine_probability.ravel()
    ranked = sorted(game.cells, key=lambda cell: (-win[cell], round(float(chances[cell]), 12)))
    shown = {*ranked[:_MOST_EXACT], first_safest(result)}

    def valued(cells: Sequence[int], chance: Fraction) -> Valued:
        return Valued(cells, float(chance), 0.0, float(win[ranked[0]] - chance), 0.0)

    moves = [valued([cell], win[cell]) for cell in ranked if cell in shown]
    return Evaluation(moves, valued(made, game.win_chance(made)) if made else None, win)


def _estimated(result: Analysis, made: Sequence[int], effort: Effort, budget: Budget) -> Evaluation:
    budget.check()
    chosen: Choices = {}

    def contender(cells: Sequence[int], may_lead: bool = True) -> Contender:
        def play(draw: int) -> float:
            return play_out(result.board, cells, stream_key(effort.seed, "playout", draw), budget, chosen)

        safety = float(joint_safety(solution_of(result), cells, budget))
        return Contender(cells, safety, play, may_lead)

    contenders = [contender([cell]) for cell in _shortlist(result, budget)]
    race = Race(contenders[0], effort.error)
    race.choose(contenders[1:], budget.share(0.7) if made else budget)
    judged = next((one for one in contenders if one.cells == list(made)), None)
    if made and judged is None:
        judged = contender(list(made), _may_be_best(result, made, budget))
    if judged and judged is not race.leader:
        try:
            race.price(judged, budget)
        except BudgetError:
            judged, race.cut_short = None, True
    if judged and judged not in contenders:
        contenders.append(judged)
    valued = {one: _valued(race, one) for one in contenders}
    singles = [one for one in contenders if len(one.cells) == 1 and one.safety > 0]
    singles.sort(key=lambda one: (one is not race.leader, -valued[one].win))
    moves = [valued[one] for one in singles]
    return Evaluation(moves, valued[judged] if judged else None, cut_short=race.cut_short)


def _valued(race: Race, move: Contender) -> Valued:
    win, error = race.win(move)
    if move is race.leader:
        return Valued(move.cells, win, error, 0.0, race.doubt)
    cost, cost_error = race.gap(move)
    win = min(win, race.win(race.leader).value)
    return Valued(move.cells, win, error, cost if cost > TIE else 0.0, cost_error)


def _shortlist(result: Analysis, budget: Budget) -> list[int]:
    """The cells to play out: a safe one if there is one, or else the agent's favourites and the safest."""
    board, safest = result.board, first_safest(result)
    if result.safe:
        return [safest]
    cells = [*promising_guesses(board, budget)[:_MOST_ESTIMATED], safest]
    return list(dict.fromkeys(_or_better_in_its_pocket(result, cell, budget) for cell in cells))


def _or_better_in_its_pocket(result: Analysis, cell: int, budget: Budget) -> int:
    guess = perfect_play.pocket_guess(result, [cell], budget)
    return guess.best if guess and guess.share < 1 else cell


def _may_be_best(result: Analysis, cells: Sequence[int], budget: Budget) -> bool:
    """Rules out any guess while a cell is safe, a chord on several cells, and a pocket's worse cell."""
    return not result.safe and list(cells) == [_or_better_in_its_pocket(result, cells[0], budget)]

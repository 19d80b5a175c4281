"""How `best` plays under ranked clues, where what a cell tells depends on when it is opened."""

from contextlib import suppress

import numpy as np

from ...model.budget import Budget
from ...model.cells import Array
from ...model.constraints import UNDECIDED
from ...model.errors import BudgetError
from ...model.geometry import Geometry
from ...solver import Endgame, GameSolver, estimate

ENDGAME_LAYOUTS = 600
_ZERO_WEIGHT = 0.12
_FRONTIER_WEIGHT = 0.04
# Scores are rounded to this many places, so that a tie goes to the first, whichever path worked it out.
_PLACES = 9


def next_cells(game: GameSolver, budget: Budget) -> list[int]:
    """The cells to open in turn: a safe one if there is any, and otherwise a guess."""
    try:
        chances = game.posteriors(budget).ravel()
    except BudgetError:
        return game.safe_cells(budget) or [_by_estimate(game, budget)]
    hidden = game.board.hidden.ravel()
    safe = (hidden & (chances == 0)).nonzero()[0]
    if not len(safe):
        return [_guess(game, chances, budget)]
    if len(safe) == 1 or not (chances % 1).any():
        return safe.tolist()
    # An open cell's rank rises only for the first of its neighbours to have each lower count. So a high count
    # is opened early, to see the others arrive, and a low one late, lest it hide a neighbour's that is in doubt.
    counts = np.append(chances, 0)[game.geometry.table()[:, safe]].sum(axis=0)
    return [int(safe[counts.round(_PLACES).argmax()])]


def _guess(game: GameSolver, chances: Array, budget: Budget) -> int:
    with suppress(BudgetError):
        share = budget.share(0.7)
        if len(layouts := game.layouts_if_at_most(ENDGAME_LAYOUTS, share)):
            cells = (layouts.any(axis=0) & ~layouts.all(axis=0)).nonzero()[0]
            told = what_cells_tell(game.geometry, ~game.board.hidden.ravel(), layouts, cells)
            return int(cells[Endgame(layouts[:, cells], told, share).best_opening()[0]])
    return _likely_to_open_up(game, chances, (chances > 0) & (chances < 1))


def _by_estimate(game: GameSolver, budget: Budget) -> int:
    solution = game.solution(budget)
    chances = estimate(solution.problem, budget.share(0.3))[0].ravel()
    return _likely_to_open_up(game, chances, solution.state == UNDECIDED)


def _likely_to_open_up(game: GameSolver, chances: Array, among: Array) -> int:
    """A cell that is likely to be safe, and to be a zero or to tell something of the frontier."""
    logs = np.log(np.maximum(1 - chances, 1e-9))
    zero = np.exp(logs + game.geometry.values_around(logs).sum(axis=0).ravel())
    on_frontier = game.geometry.beside(~game.board.hidden).ravel()
    scores = (1 - chances) * (1 + _FRONTIER_WEIGHT * on_frontier) + _ZERO_WEIGHT * zero
    return int(np.where(among, scores.round(_PLACES), -1).argmax())


def what_cells_tell(geometry: Geometry, opened: Array, layouts: Array, cells: Array) -> Array:
    """For each layout and hidden cell: a number that stands for all that opening that cell now would show.

    That is its rank, whether it is a zero, and which neighbours' ranks rise. Should a cell have more ways to
    do so than `Endgame.NUMBERS`, some share a number.
    """
    table = geometry.table()
    around = table[:, cells]

    def padded(values: Array) -> Array:
        return np.pad(values, ((0, 0), (0, 1)))

    # A set of counts is a mask with a bit for each.
    own = 1 << padded(layouts)[:, table].sum(axis=1, dtype=np.int16)
    own_if_open = padded(own * opened)
    seen = padded(np.bitwise_or.reduce(own_if_open[:, table], axis=1))
    ours = own[:, cells]
    ranks = np.where(seen[:, cells], np.bitwise_count(seen[:, cells] & ours - 1), ours)
    is_lower_and_new = (ours[:, None] < own_if_open[:, around]) & (ours[:, None] & seen[:, around] == 0)
    rises = (is_lower_and_new << np.arange(len(table))[:, None]).sum(axis=1)
    told = np.where((ours == 1) | layouts[:, cells], -1, ranks.astype(np.int64) << len(table) | rises)
    return np.transpose([np.unique(one, return_inverse=True)[1] for one in told.T]) % Endgame.NUMBERS

"""How `best` plays under ranked clues, where what a cell tells depends on when it is opened.

A guess is chosen from some layouts that fit. If those are all that do, it searches the game tree. Otherwise
they are a sample, in which it looks one move ahead.
"""

from contextlib import suppress

import numpy as np

from ...model.budget import Budget
from ...model.cells import Array
from ...model.constraints import UNDECIDED
from ...model.errors import BudgetError
from ...solver import Endgame, GameSolver, estimate
from .ranked_news import news_of

#: A first click that is promised an opening is this far from two sides. Ranks settle a corner less often than
#: counts do, and an opening that reaches into one wins over a point more than one a step further in.
INLAND = 2
LAYOUTS = 640  # a multiple of 64, so that a set of them fills whole words
_BYTES_A_CELL = 10 * LAYOUTS
_SHORTLIST = 12
_ZERO_WEIGHT, _FRONTIER_WEIGHT = 0.05, 0.01
# What it is worth to leave any safe cell, and to leave plenty.
_PROGRESS_WEIGHT, _PLENTY_WEIGHT, _PLENTY = 0.03, 0.03, 5
# A cell's risk after a guess is drawn toward its risk before, as if by this many more layouts.
_PRIOR_LAYOUTS = 2
# A cell counts as safe after a guess if no layout has a mine there, though this many would be expected to.
_TELLING_MINES = 3
# Scores are rounded to this many places, so that a tie goes to the first, whichever path worked it out.
_PLACES = 9


def next_cells(game: GameSolver, budget: Budget) -> list[int]:
    """The cells to open in turn: a safe one or else a guess; or, once every mine is known, all the rest."""
    game.load_ranked_kernels()
    try:
        chances = game.posteriors(budget).ravel()
    except BudgetError:
        return game.safe_by_engine(budget) or [_by_estimate(game, budget)]
    safe = (game.board.hidden.ravel() & (chances == 0)).nonzero()[0].tolist()
    if not safe:
        return [_guess(game, chances, budget)]
    if len(safe) == 1 or np.count_nonzero(chances) == game.mines:
        return safe
    return [_with_the_highest_count(game, chances, safe)]


def _with_the_highest_count(game: GameSolver, chances: Array, cells: list[int]) -> int:
    """An open cell's rank rises only for the first of its neighbours to have each lower count.

    So a high count is opened early, to see the others arrive. A low one is opened late, lest it take the
    place of a neighbour whose count is in doubt.
    """
    counts = np.concatenate([chances, [0]]).take(game.geometry.table().take(cells, axis=1)).sum(axis=0)
    return cells[counts.round(_PLACES).argmax()]


def _guess(game: GameSolver, chances: Array, budget: Budget) -> int:
    promising = _most_promising(game, chances, (chances > 0) & (chances < 1))
    with suppress(BudgetError):
        share, opened = budget.share(0.7), ~game.board.hidden.ravel()
        share.charge(_BYTES_A_CELL * len(chances))
        layouts, are_all = game.some_layouts(LAYOUTS, share)
        if not are_all:
            news = news_of(game.geometry, opened, layouts, promising)
            scores = _looking_ahead(chances, layouts, promising, news, share)
            return int(promising[scores.round(_PLACES).argmax()])
        # The search takes each cell to tell what it would tell now. The rare cell with more kinds of news
        # than the kernel can take has some of them merged.
        cells = np.flatnonzero(np.ptp(layouts, axis=0))
        news = news_of(game.geometry, opened, layouts, cells) % Endgame.NUMBERS
        return int(cells[Endgame(layouts[:, cells], news, share).best_opening()[0]])
    return int(promising[0])


def _by_estimate(game: GameSolver, budget: Budget) -> int:
    solution = game.solution(budget)
    chances = estimate(solution.problem, budget.share(0.3))[0].ravel()
    return int(_most_promising(game, chances, solution.state == UNDECIDED)[0])


def _most_promising(game: GameSolver, chances: Array, among: Array) -> Array:
    """The cells that are likeliest to be safe, and to be a zero or to tell of the frontier; best first."""
    logs = np.log(np.maximum(1 - chances, 1e-9))
    zero = np.exp(logs + game.geometry.values_around(logs).sum(axis=0).ravel())
    on_frontier = game.geometry.beside(~game.board.hidden).ravel()
    scores = (1 - chances) * (1 + _FRONTIER_WEIGHT * on_frontier) + _ZERO_WEIGHT * zero
    cells = among.nonzero()[0]
    return cells[(-scores[cells]).round(_PLACES).argsort(kind="stable")[:_SHORTLIST]]


def _looking_ahead(chances: Array, layouts: Array, guesses: Array, news: Array, budget: Budget) -> Array:
    """For each guess: its safety, times that of the safest move after it, with a little more for progress."""
    cells = ((chances > 0) & (chances < 1)).nonzero()[0]
    mines, before = _as_bits(layouts[:, cells].T), chances[cells]
    scores = np.zeros(len(guesses))
    for k, guess in enumerate(guesses.tolist()):
        budget.check()
        is_safe = layouts[:, guess] == 0
        # From here on there is a row for each outcome.
        outcomes = (news[:, k] == np.unique(news[is_safe, k])[:, None]) & is_safe
        sizes = outcomes.sum(axis=1, keepdims=True)
        mined = np.bitwise_count(_as_bits(outcomes)[:, None] & mines).sum(axis=2)
        risks = (mined + _PRIOR_LAYOUTS * before) / (sizes + _PRIOR_LAYOUTS)
        risks[(mined == 0) & (sizes * before >= _TELLING_MINES)] = 0
        risks[:, cells == guess] = 1
        safe_cells = np.minimum((risks == 0).sum(axis=1), _PLENTY)
        progress = _PROGRESS_WEIGHT * (safe_cells > 0) + _PLENTY_WEIGHT * safe_cells / _PLENTY
        worth = (sizes.ravel() * (1 - risks.min(axis=1) + progress)).sum() / max(1, is_safe.sum())
        scores[k] = (1 - chances[guess]) * worth
    return scores


def _as_bits(rows: Array) -> Array:
    return np.ascontiguousarray(np.packbits(rows, axis=1)).view(np.uint64)

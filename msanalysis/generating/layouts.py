"""Endless streams of candidate layouts. Each ends only by raising BudgetError."""

from collections.abc import Iterator
from itertools import count
from random import Random

import numpy as np

from ..analysis.walking import trace_all
from ..model.board import Layout
from ..model.budget import Budget
from ..model.dealing import Deal
from ..model.errors import BudgetError
from ..model.grid import Array
from ..solver.kernels import deal as dealer
from ..solver.kernels import making, solver
from ..solver.kernels.deduce import WITH_TOTAL

# Cells replayed between two looks at the clock.
_SLICE = 200_000
# Dealing is affordable if it succeeds this often within this many cells.
_TRIAL_HITS, _TRIAL_CELLS = 3, 3_000_000


def new_order(deal: Deal, grade: int | None, key: int) -> making.Order:
    order = making.new_order(deal.barred, deal.start_index, deal.mines, grade or WITH_TOTAL)
    dealer.start_stream(order.rng, key, 0)
    return order


def _tries(deal: Deal, cells: int) -> int:
    return max(4, min(cells // 100, cells // (deal.rows * deal.cols)))


def _deal_until(deal: Deal, order: making.Order, grade: int | None, cells: int) -> bool:
    compiled = solver.solver_for(deal.rows, deal.cols)
    return making.deal_until(*compiled.arrays, compiled.truth, order, grade or 0, _tries(deal, cells))


def dealt(deal: Deal, grade: int | None, key: int, budget: Budget) -> Iterator[Layout]:
    """Uniform layouts, less those that need a guess under classic clues, and so under ranked ones too."""
    order = new_order(deal, grade, key)
    while True:
        budget.check()
        if _deal_until(deal, order, grade, _SLICE):
            yield deal.wrap(order.layout)


def dealing_finds_no_guess(deal: Deal, grade: int | None) -> bool:
    order, cells = new_order(deal, grade, 0), _TRIAL_CELLS // _TRIAL_HITS
    return all(_deal_until(deal, order, grade, cells) for _ in range(_TRIAL_HITS))


def mend(deal: Deal, order: making.Order, budget: Budget) -> bool:
    """Deal the order's layout and repair it. False if the repair stops getting anywhere."""
    compiled = solver.solver_for(deal.rows, deal.cols)
    dealer.deal(order.rng, order.barred, order.n[making.MINES], order.layout)
    tries, best, idle = _tries(deal, _SLICE), len(order.layout) + 1, 0
    while best and idle < 400:
        budget.check()
        unknown = making.repair(*compiled.arrays, compiled.truth, order, tries)
        best, idle = unknown, 0 if unknown < best else idle + tries
    return not best


def repaired(deal: Deal, grade: int | None, key: int, budget: Budget) -> Iterator[Layout]:
    order = new_order(deal, grade, key)
    while True:
        if mend(deal, order, budget):
            yield deal.wrap(order.layout)


def count_guesses(deal: Deal, layouts: Array, budget: Budget) -> Iterator[int]:
    starts = np.full(len(layouts), deal.start_index)
    for trace in trace_all(
        layouts, starts, deal.wrap(layouts[0]), lambda k: deal.wrap(layouts[k]), budget.seconds
    ):
        if isinstance(trace, BudgetError):
            raise trace
        yield trace[0]


def dealt_with_guesses(deal: Deal, guesses: int | None, key: int, budget: Budget) -> Iterator[Layout]:
    size = 1 if guesses is None or deal.rows * deal.cols > 2000 else 8
    for first in count(0, size):
        budget.check()
        layouts = deal.arrays(key, first, size)
        for layout, found in zip(layouts, count_guesses(deal, layouts, budget), strict=True):
            if found and guesses in (None, found):
                yield deal.wrap(layout)


def dealing_finds_guesses(deal: Deal, guesses: int | None) -> bool:
    compiled, hits = solver.solver_for(deal.rows, deal.cols), 0
    for number in range(_tries(deal, _TRIAL_CELLS // 5)):
        layouts, starts = deal.arrays(0, number, 1), np.array([deal.start_index])
        if guesses is None:
            hits += compiled.check(layouts, starts)[0, solver.UNOPENED] > 0
        else:
            hits += (
                compiled.walk(layouts, np.eye(1, layouts.size, deal.start_index, np.uint8))[0][
                    0, solver.GUESSES
                ]
                == guesses
            )
        if hits == _TRIAL_HITS:
            return True
    return False


def climb(
    deal: Deal, layout: Array, barred: Array, guesses: int, rng: Random, budget: Budget
) -> Array | None:
    """Move mines, keeping each move that brings the walk no further from this many guesses."""
    movable = np.flatnonzero(barred == 0)
    mines, clear = movable[layout[movable] == 1].tolist(), movable[layout[movable] == 0].tolist()
    layout = layout.copy()[None]
    miss, idle = abs(next(count_guesses(deal, layout, budget)) - guesses), 0
    while miss and mines and clear and idle < 3000:
        budget.check()
        i, j = rng.randrange(len(mines)), rng.randrange(len(clear))
        layout[0, [mines[i], clear[j]]] = 0, 1
        now = abs(next(count_guesses(deal, layout, budget)) - guesses)
        idle = 0 if now < miss else idle + 1
        if now <= miss:
            miss, mines[i], clear[j] = now, clear[j], mines[i]
        else:
            layout[0, [mines[i], clear[j]]] = 1, 0
    return None if miss else layout[0]


def spoilt(deal: Deal, guesses: int | None, key: int, budget: Budget) -> Iterator[Layout]:
    """No-guess layouts, changed until they need the guesses."""
    rng, order = Random(key), new_order(deal, None, key)
    while True:
        mend(deal, order, budget)
        if (layout := climb(deal, order.layout, order.barred, guesses or 1, rng, budget)) is not None:
            yield deal.wrap(layout)

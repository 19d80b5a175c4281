"""Endless streams of candidate layouts. Each ends only by raising BudgetError."""

from collections.abc import Iterator
from itertools import count
from math import inf
from random import Random

import numpy as np

from ..model.board import Layout
from ..model.budget import Budget
from ..model.dealing import Deal
from ..solver import GameSolver
from .workbench import ANY_GRADE, Workbench, tries_for

# Dealing is affordable if it succeeds this often within this many cells. A walk costs five times as much.
_TRIAL_HITS, _TRIAL_CELLS = 3, 3_000_000
_PATIENCE = 3000


def any_layout(deal: Deal, rng: Random, budget: Budget, *, may_count: bool = True) -> Layout:
    """A layout with no start, and so no cell kept clear. ``may_count`` is as for `Placer.draw`."""
    if deal.variant.placements:
        mines = deal.placer.draw((), rng.getrandbits(53), budget, may_count=may_count)
    else:
        cells = np.zeros(deal.size, np.uint8)
        cells[rng.sample(np.flatnonzero(~deal.geometry.hole_mask).tolist(), deal.mines)] = 1
        mines = cells.tobytes()
    return Layout(deal.rows, deal.cols, mines, variant=deal.variant)


def dealt(deal: Deal, grades: range, key: int, budget: Budget) -> Iterator[Layout]:
    """Uniform layouts, less those that would need a guess even if their clues were plain counts."""
    bench = Workbench(deal, grades, key)
    while True:
        bench.deal_until_no_guess(budget)
        yield bench.layout


def dealing_finds_no_guess(deal: Deal, grades: range, budget: Budget) -> bool:
    bench, tries = Workbench(deal, grades, 0), tries_for(deal, _TRIAL_CELLS // _TRIAL_HITS)
    return all(any(bench.deal_no_guess(budget) for _ in range(tries)) for _ in range(_TRIAL_HITS))


def repaired(deal: Deal, grades: range, key: int, budget: Budget) -> Iterator[Layout]:
    bench = Workbench(deal, grades, key)
    while True:
        if bench.deal_and_repair(budget):
            yield bench.layout


def _count_guesses(layout: Layout, deal: Deal, budget: Budget, most: int | None = None) -> int:
    """The number of guesses in a layout's walk. It stops counting once there are more than ``most``."""
    budget.check()
    guesses = 0
    for _ in GameSolver.of(layout).forced_guesses(deal.start_index, budget):
        guesses += 1
        if most is not None and guesses > most:
            break
    return guesses


def _has_guesses(layout: Layout, deal: Deal, guesses: int | None, budget: Budget) -> bool:
    found = _count_guesses(layout, deal, budget, guesses or 0)
    return found > 0 and guesses in (None, found)


def dealt_with_guesses(deal: Deal, guesses: int | None, key: int, budget: Budget) -> Iterator[Layout]:
    layouts = (deal.layout(key, number, budget=budget.seconds) for number in count())
    return (layout for layout in layouts if _has_guesses(layout, deal, guesses, budget))


def dealing_finds_guesses(deal: Deal, guesses: int | None, budget: Budget) -> bool:
    hits = 0
    for number in range(tries_for(deal, _TRIAL_CELLS // 5)):
        hits += _has_guesses(deal.layout(0, number, budget=budget.seconds), deal, guesses, budget)
        if hits == _TRIAL_HITS:
            return True
    return False


def adjust_guesses(
    deal: Deal, start: Layout, barred: bytes, guesses: int, rng: Random, budget: Budget
) -> Layout | None:
    """Move mines until the walk has this many guesses, undoing any move that goes the wrong way."""
    cells, movable = start.to_array().flatten(), np.flatnonzero(np.frombuffer(barred, np.uint8) == 0)
    mines, clear = movable[cells[movable] == 1].tolist(), movable[cells[movable] == 0].tolist()
    miss, idle = abs(_count_guesses(start, deal, budget) - guesses), 0

    def miss_now() -> float:
        if not deal.variant.allows(deal.geometry, cells.tobytes()):
            return inf
        return abs(_count_guesses(deal.wrap(cells, start.lies), deal, budget, guesses + miss) - guesses)

    while miss and mines and clear and idle < _PATIENCE:
        i, j = rng.randrange(len(mines)), rng.randrange(len(clear))
        cells[[mines[i], clear[j]]] = 0, 1
        now = miss_now()
        idle = 0 if now < miss else idle + 1
        if now <= miss:
            miss, mines[i], clear[j] = int(now), clear[j], mines[i]
        else:
            cells[[mines[i], clear[j]]] = 1, 0
    return None if miss else deal.wrap(cells, start.lies)


def repaired_with_guesses(deal: Deal, guesses: int | None, key: int, budget: Budget) -> Iterator[Layout]:
    """Layouts changed until they need the guesses. Under plain counts, they start out no-guess."""
    rng, bench = Random(key), Workbench(deal, ANY_GRADE, key)
    while True:
        if deal.variant.has_plain_counts:
            bench.deal_and_repair(budget)
            start = bench.layout
        else:
            start = deal.layout(rng.getrandbits(53), budget=budget.seconds)
        if layout := adjust_guesses(deal, start, bench.blank, guesses or 1, rng, budget):
            yield layout

"""Bringing a layout's 3BV into a range that dealing would seldom hit."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import islice
from random import Random

import numpy as np

from ..analysis.three_bv import three_bv
from ..model.board import Layout
from ..model.budget import Budget
from ..model.dealing import Deal
from .workbench import tries_for

# Dealing is affordable if the range is hit this often within this many cells.
_TRIAL_HITS, _TRIAL_CELLS = 3, 300_000
# After this many moves that come no closer, another layout is taken.
_PATIENCE = 2000


def distance(layout: Layout, wanted: range) -> int:
    """How far a layout's 3BV is from the range."""
    bbbv = three_bv(layout)[0]
    return max(0, wanted[0] - bbbv, bbbv - wanted[-1])


def dealing_finds_bbbv(deal: Deal, wanted: range, layouts: Iterable[Layout]) -> bool:
    hits = (one for one in islice(layouts, tries_for(deal, _TRIAL_CELLS)) if not distance(one, wanted))
    return len(list(islice(hits, _TRIAL_HITS))) == _TRIAL_HITS


def steered(
    deal: Deal,
    layouts: Iterable[Layout],
    wanted: range,
    fits: Callable[[Layout], bool],
    key: int,
    budget: Budget,
) -> Iterator[Layout]:
    """Moves mines one at a time. A move is kept if the layout still ``fits``, and is no further off."""
    rng, movable = Random(key), np.flatnonzero(deal.barred == 0).tolist()
    for layout in filter(fits, layouts):
        mines, clear = ([cell for cell in movable if layout.cells[cell] == value] for value in (1, 0))
        miss, idle = distance(layout, wanted), 0
        while miss and mines and clear and idle < _PATIENCE:
            budget.check()
            i, j, cells = rng.randrange(len(mines)), rng.randrange(len(clear)), bytearray(layout.cells)
            cells[mines[i]], cells[clear[j]] = 0, 1
            idle += 1
            if not deal.variant.allows(deal.geometry, bytes(cells)):
                continue
            trial = replace(layout, cells=bytes(cells))
            if (now := distance(trial, wanted)) <= miss and fits(trial):
                idle = 0 if now < miss else idle
                layout, miss, mines[i], clear[j] = trial, now, clear[j], mines[i]
        yield layout

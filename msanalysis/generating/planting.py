"""Planting a pocket: fix its cells and their neighbours, then repair the rest until only it is undecided.

Some patterns need a clue or a known mine inside their wall of mines, where logic cannot reach. Such a pattern
shows only after a guess, so the repair leaves the walled-in cells undecided as well.
"""

from collections.abc import Iterator
from itertools import cycle, islice
from random import Random
from typing import NamedTuple

import numpy as np

from ..analysis.atlas import ring, walls
from ..model.board import Layout
from ..model.budget import Budget, remembered
from ..model.cells import Cell
from ..model.dealing import Deal
from ..model.errors import ImpossibleError
from ..model.grades import WITH_TOTAL
from ..solver import Pattern, symmetries
from .layouts import adjust_guesses
from .workbench import ANY_GRADE, Workbench, play_as_counts

_MOST_PLACES = 400
_TRIAL_SITES = 3000


class _Site(NamedTuple):
    pinned: dict[int, int]
    spared: int  # cells that logic leaves unknown if there are no other mines


def planted(deal: Deal, pattern: Pattern, guesses: int | None, key: int, budget: Budget) -> Iterator[Layout]:
    rng, alone = Random(key), stands_alone(deal, pattern, budget)
    for site in _sites(deal, pattern, rng, budget):
        if site is None or (alone and site.spared > len(pattern.cells)):
            continue
        bench = Workbench(deal, ANY_GRADE, rng.getrandbits(63), site.pinned, site.spared)
        if not bench.deal_and_repair(budget):
            continue
        if not guesses:
            yield bench.layout
        elif layout := adjust_guesses(deal, bench.layout, bench.blank, guesses, rng, budget):
            yield layout


@remembered
def stands_alone(deal: Deal, pattern: Pattern, budget: Budget) -> bool:
    """Whether logic can clear all but the pocket. Raises ImpossibleError if no walk was found to meet it."""
    # Only the edges matter, so a small board stands in for a large one.
    rows, cols = min(deal.rows, 30), min(deal.cols, 30)
    if (rows, cols) != (deal.rows, deal.cols):
        deal = Deal(rows, cols, min(deal.mines, rows * cols // 2), deal.first)
    met = False
    for site in filter(None, islice(_sites(deal, pattern, Random(0), budget), _TRIAL_SITES)):
        if site.spared == len(pattern.cells):
            return True
        met = True
    if not met:
        raise ImpossibleError(
            f"{pattern.name} cannot be planted in {deal}: it does not fit with its wall of mines, "
            "or it needs clues inside that wall which no walk opens in time"
        )
    return False


def _sites(deal: Deal, pattern: Pattern, rng: Random, budget: Budget) -> Iterator[_Site | None]:
    """Yields random placings without end, with None for each one whose walk would not meet the pattern."""
    for cells in cycle(_places(deal, pattern, rng)):
        budget.check()
        pinned = _pin(deal, cells, pattern, rng)
        yield _site(deal, pinned, pattern, budget) if pinned else None


def _site(deal: Deal, pinned: dict[int, int], pattern: Pattern, budget: Budget) -> _Site | None:
    mines = np.zeros(deal.size, np.uint8)
    mines[list(pinned)] = list(pinned.values())
    game = play_as_counts(deal, mines.tobytes(), sum(pinned.values()), WITH_TOTAL, budget)
    if (spared := game.undecided()) <= len(pinned):
        for _ in game.forced_guesses(deal.start_index, budget):
            if any(found == pattern for _, found in game.pockets(budget)):
                return _Site(pinned, spared)
    return None


def _places(deal: Deal, pattern: Pattern, rng: Random) -> list[list[Cell]]:
    """The pattern's cells in every orientation and place. A large board gets its corners and a sample."""
    places = []
    for image in symmetries(pattern.cells):
        last_row, last_col = np.max(image, axis=0).tolist()
        down, across = deal.rows - last_row, deal.cols - last_col
        if down > 0 and across > 0:
            spots = rng.sample(range(down * across), min(down * across, _MOST_PLACES // 8))
            for spot in {*spots, 0, across - 1, (down - 1) * across, down * across - 1}:
                places.append([(r + spot // across, c + spot % across) for r, c in image])
    rng.shuffle(places)
    return places


def _pin(deal: Deal, cells: list[Cell], pattern: Pattern, rng: Random) -> dict[int, int] | None:
    """The value of each cell of the pocket and its ring; None if the start or the total forbids it here."""
    arrangement = rng.choice(pattern.arrangements)
    # A cell of the ring that counts the same in all arrangements may be a mine, if its clue can be spared.
    density = rng.choice((0, 0, 0.2, 0.5))
    values = {cell: int(rng.random() < density) for cell in ring(cells)}
    values |= dict.fromkeys(walls(cells, pattern.arrangements), 1)
    values |= {cell: arrangement >> k & 1 for k, cell in enumerate(cells)}
    rows, cols = deal.rows, deal.cols
    pinned = {r * cols + c: value for (r, c), value in values.items() if 0 <= r < rows and 0 <= c < cols}
    if any(pinned.get(cell) or divmod(cell, deal.cols) in cells for cell in deal.kept_clear):
        return None
    room = deal.size - len({*pinned, *deal.kept_clear})
    return pinned if 0 <= deal.mines - sum(pinned.values()) <= room else None

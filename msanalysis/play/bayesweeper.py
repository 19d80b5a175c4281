"""Bayesweeper's referee: it decides whether a click is a mine, and then finds a layout that agrees.

The hidden layout is kept if it agrees already, since it is then still uniform. With a bias, a draw is
*steered*: it picks, among many uniform layouts, one that leads to a forced guess.
"""

from collections.abc import Iterable, Iterator
from itertools import islice
from random import Random
from typing import NamedTuple

import numpy as np

from .. import solver
from ..analysis.position import Analysis, solution_of
from ..model.board import Board
from ..model.budget import Budget
from ..model.cells import HIDDEN
from ..model.dealing import Deal
from ..model.streams import stream_key
from ..solver import Sampler

# A steered draw looks at up to this many layouts, fewer on a large board.
_FIRST_CANDIDATES = 400
_LATER_CANDIDATES = 4
_CANDIDATE_CELLS = 400_000
# Where logic leads.
_TO_THE_END, _TO_EQUAL_ODDS, _TO_UNEQUAL_ODDS = range(3)


class Click(NamedTuple):
    position: Analysis
    cell: int
    lenient: bool
    bias: float


def dice_for(seed: int, number: int, board: Board, cell: int) -> Random:
    """The random numbers for a click. They are the same if it is undone and made again."""
    return Random(stream_key(seed, number, board.cells.count(HIDDEN), cell))


def judged_layout(click: Click, layout: bytes, rng: Random, budget: Budget) -> bytes:
    """Decide the click by the rule, then make the layout agree."""
    result, cell = click.position, divmod(click.cell, click.position.board.cols)
    if cell in result.safe:
        return layout
    chance, mined = result.fraction(cell), cell not in result.optimal
    if mined and click.lenient:
        mined = rng.randrange(chance.denominator) < chance.numerator
    if layout[click.cell] == mined:
        return layout
    steered = not mined and rng.random() < click.bias
    draws = _draws(result, click.cell, mined, rng, budget)
    if not steered:
        return next(draws)
    return _most_interesting(islice(draws, _LATER_CANDIDATES), result.board, click.cell, budget)


def _draws(result: Analysis, cell: int, mined: bool, rng: Random, budget: Budget) -> Iterator[bytes]:
    """Endless uniform draws from the fitting layouts that have a mine at this cell, or have none."""
    count = solution_of(result).tables
    # Where the cell is likely enough to be as asked, drawing again is cheaper than counting again.
    if abs(result.mine_probability.flat[cell] - mined) > 0.6:
        count = solver.count_layouts(count.problem.assuming({cell: int(mined)}, budget), budget)
    sampler = Sampler(count)
    while True:
        budget.check()
        if (layout := sampler.draw(rng))[cell] == mined:
            yield layout


def steered_deal(deal: Deal, board: Board, key: int, budget: Budget) -> bytes:
    """A first layout that leads to a forced guess, if any of many does."""
    tries = max(4, min(_FIRST_CANDIDATES, _CANDIDATE_CELLS // len(board.cells)))
    batches = (deal.arrays(key, first, min(16, tries - first)) for first in range(0, tries, 16))
    layouts = (layout.tobytes() for batch in batches for layout in batch)
    if deal.variant.placements:
        layouts = (deal.layout(key, number, budget=budget.seconds).cells for number in range(tries))
    return _most_interesting(layouts, board, deal.start_index, budget)


def _most_interesting(layouts: Iterable[bytes], board: Board, cell: int, budget: Budget) -> bytes:
    best, choice = -1, b""
    for layout in layouts:
        if (interest := _interest(layout, board, cell, budget)) > best:
            best, choice = interest, layout
        if best == _TO_UNEQUAL_ODDS:
            break
    return choice


def _interest(layout: bytes, board: Board, cell: int, budget: Budget) -> int:
    game = solver.GameSolver.seeing(board)
    game.lies = bytes(len(layout))  # any will do to tell where logic leads
    game.lay(layout)
    if game.advance([cell], budget):
        return _TO_THE_END
    chances = game.posteriors(budget)
    return _TO_UNEQUAL_ODDS if np.ptp(chances[(chances > 0) & (chances < 1)]) > 1e-9 else _TO_EQUAL_ODDS

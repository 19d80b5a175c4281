"""Bayesweeper's draws: a layout that agrees with the position and with the verdict on one click.

A hidden layout that is uniform given the position stays uniform if it already agrees with the verdict,
so a new one is drawn only when it does not. A steered draw picks among many uniform ones.
"""

from collections.abc import Iterable, Iterator
from itertools import islice
from random import Random

import numpy as np

from ..analysis.position import Analysis
from ..model.board import Board
from ..model.budget import Budget
from ..model.dealing import Deal
from ..model.display import HIDDEN, show
from ..model.grid import Array, count_around
from ..solver.counting.sampling import Sampler
from ..solver.engine import count_layouts

# A steered draw looks at up to this many layouts, fewer on a large board.
_FIRST_CANDIDATES = 400
_LATER_CANDIDATES = 4
_CANDIDATE_CELLS = 400_000


def redraw(result: Analysis, cell: int, mined: bool, rng: Random, steered: bool, seconds: float) -> bytes:
    """A consistent layout with this cell as asked: uniform, unless ``steered``."""
    solution, board = result._counted(), result.board
    count = solution.count
    # Where the cell is likely enough to be as asked, drawing again is cheaper than counting again.
    if count is None or abs(result.mine_probability.flat[cell] - mined) > 0.6:
        count = count_layouts(solution.problem.assuming({cell: int(mined)}), Budget(seconds))
    sampler = Sampler(count)
    draws = (layout for layout in iter(lambda: sampler.draw(rng), None) if layout[cell] == mined)
    if not steered:
        return next(draws)
    opened = (board.to_array() < HIDDEN).astype(np.uint8).ravel()
    opened[cell] = 1
    return _most_interesting(islice(draws, _LATER_CANDIDATES), board, opened)


def steered_deal(deal: Deal, board: Board, key: int) -> bytes:
    """A first layout that leads to a forced guess, if any of many does."""
    opened = np.zeros(len(board.cells), np.uint8)
    opened[deal.start_index] = 1
    tries = max(4, min(_FIRST_CANDIDATES, _CANDIDATE_CELLS // len(opened)))

    def draws() -> Iterator[bytes]:
        for first in range(0, tries, 16):
            yield from (layout.tobytes() for layout in deal.arrays(key, first, min(16, tries - first)))

    return _most_interesting(draws(), board, opened)


def _most_interesting(layouts: Iterable[bytes], board: Board, opened: Array) -> bytes:
    best, choice = -1, b""
    for layout in layouts:
        if (interest := _interest(layout, board, opened.copy())) > best:
            best, choice = interest, layout
        if best == 2:
            break
    return choice


def _interest(layout: bytes, board: Board, opened: Array) -> int:
    """Where logic leads: 0 to the end, 1 to a guess at equal odds, 2 to a guess at unequal odds."""
    from ..solver.kernels import solver

    compiled, shape = solver.solver_for(board.rows, board.cols), (board.rows, board.cols)
    if compiled.settle(layout, opened) != solver.OK or opened.sum() == layout.count(0):
        return 0
    counts = count_around(np.frombuffer(layout, np.uint8).reshape(shape))
    status, chances = compiled.posteriors(show(counts, opened.reshape(shape), "classic"), board.mines)
    undecided = chances[(chances > 0) & (chances < 1)]
    return 2 if status == solver.OK and len(undecided) and np.ptp(undecided) > 1e-9 else 1

"""How `best` guesses under ranked clues."""

from contextlib import suppress

import numpy as np

from ...analysis.position import Analysis, solution_of
from ...model.budget import Budget
from ...model.constraints import MINED, UNDECIDED
from ...model.errors import BudgetError
from ...solver import Endgame, Sampler, estimate

_ENDGAME_LAYOUTS = 600
_ZERO_WEIGHT = 0.12
_FRONTIER_WEIGHT = 0.04


def guess(result: Analysis, budget: Budget) -> int:
    """The best cell by search in an endgame. Earlier, a safe cell that is also likely to be a zero."""
    solution, chances = solution_of(result), result.mine_probability
    if result.layouts is None:
        chances = estimate(solution.problem, budget.share(0.3))[0].reshape(chances.shape)
    elif result.layouts <= _ENDGAME_LAYOUTS:
        with suppress(BudgetError):
            return _search(result, budget)
    geometry, logs = result.board.geometry, np.log(np.maximum(1 - chances, 1e-9))
    zero = np.exp(logs + geometry.values_around(logs).sum(axis=0))
    score = (1 - chances) * (
        1 + _FRONTIER_WEIGHT * geometry.beside(~result.board.hidden)
    ) + _ZERO_WEIGHT * zero
    return int(np.argmax(np.where(solution.state == UNDECIDED, score.ravel().round(12), -1)))


def _search(result: Analysis, budget: Budget) -> int:
    """Perfect play in a game where each cell tells only what it would tell if it were opened now."""
    board, solution = result.board, solution_of(result)
    mines = np.array([np.frombuffer(layout, np.uint8) for layout in Sampler(solution.tables)])
    bits = 1 << np.array(
        [board.geometry.count_around(layout.reshape(board.rows, -1)).ravel() for layout in mines], np.int64
    )
    hidden = board.hidden.ravel()
    cells = np.flatnonzero(hidden & (solution.state != MINED))

    def open_around(cell: int) -> list[int]:
        return [other for other in board.geometry.neighbours(cell) if not hidden[other]]

    shows = []
    for cell in cells.tolist():
        own, around = bits[:, cell], open_around(cell)
        told = np.bitwise_count(np.bitwise_or.reduce(bits[:, around], axis=1) & own - 1) if around else own
        told = np.where(own == 1, -1, told.astype(np.int64))
        for other in around:
            unseen = ~np.bitwise_or.reduce(bits[:, open_around(other)], axis=1)
            told = 2 * told + (own & unseen & bits[:, other] - 1 > 0)
        shows.append(np.unique(np.where(mines[:, cell], -1, told), return_inverse=True)[1] % Endgame.NUMBERS)
    return int(cells[Endgame(mines[:, cells], np.transpose(shows), budget).best_opening()[0]])

"""Playing a position out, to estimate how often the `best` agent wins from it.

A playout never dies. At each guess its *weight* is multiplied by the cell's safety, and if its layout has a
mine there, it draws another that has none. The mean weight is the win chance, with far less noise than a
count of wins. Once the agent would search the game tree, the exact win chance ends the playout.

Two moves are compared by playouts with the same key. The key shuffles the cells, and in every layout that is
drawn, the mines that lie beside no open cell take the first places in that order. So both playouts meet
nearly the same board ahead of them, which cuts the variance of their difference by half or more. The draws
stay uniform, because nothing that has been seen depends on the order of those cells.
"""

from collections.abc import Sequence
from itertools import count

import numpy as np

from ...model.board import Board
from ...model.budget import Budget
from ...model.cells import HIDDEN, Array
from ...model.streams import stream_key
from .. import paths
from ..game_solver import GameSolver
from ..kernels.compile_groups import GUESSING
from . import policy
from .advice import Adviser, ask
from .policy import Guess


def _get_ready() -> None:
    """Load the kernels now. The two paths draw different layouts, so a seed must not change path midway."""
    paths.use(GUESSING, needed=True)


def promising_guesses(board: Board, budget: Budget) -> list[int]:
    """The guesses that are worth playing out: the agent's own, and then its next choices in order."""

    def favourites(adviser: Adviser) -> list[int]:
        early = adviser.early_guess()
        return ([] if early is None else [early]) + policy.best_first(adviser, budget)

    _get_ready()
    return list(dict.fromkeys(ask(board.rows, board.cols, board.cells, board.mines, budget, favourites)))


def draw_layout(adviser: Adviser, safe: Sequence[int], key: int, budget: Budget) -> bytes:
    """A layout drawn uniformly from those in which these cells are safe."""
    for attempt in count():
        layout = adviser.draw(stream_key(key, attempt))
        if not any(layout[cell] for cell in safe):
            break
        budget.check()
    return layout


def _in_order(layout: bytes, board: Board, safe: Sequence[int], order: Array) -> bytes:
    """The layout, with the mines that lie beside no open cell moved to the first such cells in ``order``."""
    is_far = (board.hidden & ~board.geometry.beside(board.to_array() < HIDDEN)).ravel()
    is_far[list(safe)] = False
    far, mines = order[is_far[order]], np.frombuffer(layout, np.uint8).copy()
    mines[far] = np.arange(len(far)) < mines[far].sum()
    return mines.tobytes()


def play_out(board: Board, cells: Sequence[int], key: int, budget: Budget) -> float:
    """The weight of one game in which these cells turn out to be safe, and the agent plays on from there."""
    order = np.random.default_rng(key).permutation(len(board.cells))
    game = GameSolver.seeing(board.without_flags())
    _get_ready()

    def lay(adviser: Adviser, safe: Sequence[int]) -> None:
        layout = draw_layout(adviser, safe, stream_key(key, game.opened), budget)
        game.lay(_in_order(layout, game.board, safe, order))

    def guess(adviser: Adviser) -> Guess:
        chosen = policy.choose(adviser, budget)
        if chosen.win is None and game.layout[chosen.cell]:
            lay(adviser, [chosen.cell])
        return chosen

    weight = 1.0
    game.ask(lambda adviser: lay(adviser, cells), budget)
    game.advance(list(cells), budget)
    while game.undecided():
        budget.check()
        chosen = game.ask(guess, budget)
        if chosen.win is not None:
            return weight * chosen.win
        weight *= chosen.safety
        game.advance([chosen.cell], budget)
    return weight

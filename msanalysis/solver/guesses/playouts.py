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
from functools import lru_cache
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

#: The agent's guesses by the position's codes. The playouts of one board often meet, so they share these.
Choices = dict[bytes, Guess]
_MOST_BYTES_KEPT = 20_000_000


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


@lru_cache(maxsize=32)  # rivals are played on one short run of keys after another
def _order_for(key: int, cells: int) -> Array:
    return np.random.default_rng(key).permutation(cells)


def _in_order(layout: bytes, board: Board, safe: Sequence[int], order: Array) -> bytes:
    """The layout, with the mines that lie beside no open cell moved to the first such cells in ``order``."""
    is_far = (board.hidden & ~board.geometry.beside(board.to_array() < HIDDEN)).ravel()
    is_far[list(safe)] = False
    far, mines = order[is_far[order]], np.frombuffer(layout, np.uint8).copy()
    mines[far] = np.arange(len(far)) < mines[far].sum()
    return mines.tobytes()


def play_out(board: Board, cells: Sequence[int], key: int, budget: Budget, chosen: Choices) -> float:
    """The weight of one game in which these cells turn out to be safe, and the agent plays on from there."""
    order = _order_for(key, len(board.cells))
    game = GameSolver.seeing(board.without_flags())
    _get_ready()

    def lay(safe: Sequence[int]) -> None:
        key_now = stream_key(key, game.opened)
        layout = game.ask(lambda adviser: draw_layout(adviser, safe, key_now, budget), budget)
        game.lay(_in_order(layout, game.board, safe, order))

    weight = 1.0
    lay(cells)
    game.advance(list(cells), budget)
    while game.undecided():
        budget.check()
        if (guess := chosen.get(shown := game.shown)) is None:
            guess = game.ask(lambda adviser: policy.choose(adviser, budget), budget)
            if len(chosen) * len(shown) < _MOST_BYTES_KEPT:
                chosen[shown] = guess
        if guess.win is not None:
            return weight * guess.win
        if game.layout[guess.cell]:
            lay([guess.cell])
        weight *= guess.safety
        game.advance([guess.cell], budget)
    return weight

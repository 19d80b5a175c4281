"""Playing a position out, to estimate how often the `best` agent wins from it.

A playout never dies. At each guess its *weight* is multiplied by the cell's safety, and if its layout has a
mine there, it draws another that has none. The mean weight is the win chance, with far less noise than a
count of wins. Once the agent would search the game tree, the exact win chance ends the playout.
"""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import count

from ..model.board import Board
from ..model.budget import Budget
from ..model.streams import stream_key
from . import paths
from .follower import Follower
from .guesses import advice, policy
from .guesses.advice import Adviser
from .guesses.policy import Guess
from .kernels.kits import GUESSING

Chooser = Callable[[Adviser, int, int, Budget], Guess]


def get_ready() -> None:
    """Playouts are never small work. And their draws differ between the paths, so a seed must keep to one."""
    paths.use(GUESSING, needed=True)


def draw_layout(board: Board, safe: Sequence[int], key: int, budget: Budget) -> bytes:
    """Uniform among the layouts in which these cells are safe.

    With the same key, it is often the same one.
    """
    question = partial(_draw_safe, safe=safe, key=key, budget=budget)
    return advice.ask(board.rows, board.cols, board.cells, board.mines, budget, question)


def _draw_safe(adviser: Adviser, safe: Sequence[int], key: int, budget: Budget) -> bytes:
    for attempt in count():
        layout = adviser.draw(stream_key(key, attempt))
        if not any(layout[cell] for cell in safe):
            break
        budget.check()
    return layout


def play_out(
    board: Board,
    cells: Sequence[int],
    layout: bytes,
    key: int,
    budget: Budget,
    choose: Chooser = policy.choose,
) -> float:
    """The weight of one game that opens these cells, which must be safe in the layout, and plays on."""
    rows, cols = board.rows, board.cols
    game = Follower(rows, cols, board.mines, board.clues)
    game.see(board.without_flags())
    game.lay(layout)

    def guess(adviser: Adviser) -> Guess:
        chosen = choose(adviser, rows, cols, budget)
        if chosen.win is None and game.layout[chosen.cell]:
            game.lay(_draw_safe(adviser, [chosen.cell], stream_key(key, game.opened), budget))
        return chosen

    weight = 1.0
    game.advance(list(cells), budget)
    while game.undecided():
        budget.check()
        chosen = game.ask(guess, budget)
        if chosen.win is not None:
            return weight * chosen.win
        weight *= chosen.safety
        game.advance([chosen.cell], budget)
    return weight

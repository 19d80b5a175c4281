"""P(mine) as floats, for one position or a stack of them."""

from collections.abc import Sequence

from ..model.board import Board
from ..model.budget import Budget
from ..model.cells import Array
from ..model.errors import BudgetError, InconsistentError
from ..model.variant import as_variant
from . import paths
from .exact.engine import solve_board
from .kernels.compile_groups import ANALYSING


def posteriors(board: Board, budget: Budget) -> Array:
    """P(mine) as a grid of floats, in which a 0 is exact. Raises InconsistentError."""
    # The workspace would do, but whoever asks for many posteriors wants `analyze` compiled with them.
    analyser = paths.analyser(board.variant, board.rows, board.cols)
    if analyser is not None and (chances := analyser.space.posteriors(board.cells, board.mines)) is not None:
        return chances
    paths.note_board(board.variant, len(board.cells))
    with paths.standing_in(board.variant.is_standard):
        return solve_board(board, budget).counted().probabilities().reshape(board.rows, board.cols)


def quick_posteriors_into(chances: Array, stack: Array, totals: Sequence[int | None]) -> Sequence[int]:
    """Fills ``chances`` for those standard positions that need no budget. Returns the numbers of the rest."""
    analyser = paths.analyser(as_variant(None), *stack.shape[1:])
    return range(len(stack)) if analyser is None else analyser.posteriors_into(chances, stack, totals)


def posteriors_into(
    chances: Array, stack: Array, totals: Sequence[int | None], numbers: range, seconds: float
) -> None:
    """Fills ``chances`` for the standard positions that have these ``numbers``, with ``seconds`` for each."""
    paths.note_batch(ANALYSING, as_variant(None), stack.size)
    (rows, cols), part = stack.shape[1:], slice(numbers.start, numbers.stop)
    for number in (numbers[k] for k in quick_posteriors_into(chances[part], stack[part], totals[part])):
        try:
            chances[number] = posteriors(
                Board(rows, cols, stack[number].tobytes(), totals[number]), Budget(seconds)
            )
        except (BudgetError, InconsistentError) as error:
            raise type(error)(f"position {number} of the stack: {error}") from None

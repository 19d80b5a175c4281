"""Classic clues: an open cell shows the number of mines around it."""

import numpy as np

from ..model.board import Board
from ..model.budget import Budget
from ..model.constraints import MINED, SAFE, UNDECIDED, Problem, Sum, propagate, state_of
from ..model.display import HIDDEN
from ..model.errors import InconsistentError
from ..model.grid import STEPS, Array, count_around
from ..model.rule import ClueRule

# A round over the whole grid is cheap, but a long chain of deductions is better followed clue by clue.
_ROUNDS = 24
_PICKS = [tuple(k for k in range(8) if mask >> k & 1) for mask in range(256)]


class Classic(ClueRule):
    name = "classic"
    shows_counts = True

    def show(self, counts: Array, opened: Array) -> Array:
        return counts

    def constraints(self, board: Board, budget: Budget) -> Problem:
        state = state_of(board)
        grid = np.frombuffer(state, np.uint8).reshape(board.rows, board.cols)
        return Problem(state, _sums(board, grid, budget), [], board.mines)

    def problem(self, board: Board, budget: Budget) -> Problem:
        shown = board.to_array().view(np.int8)
        is_clue = shown < HIDDEN
        state = np.frombuffer(bytearray(state_of(board)), np.uint8).reshape(shown.shape)
        for _ in range(_ROUNDS):
            undecided = state == UNDECIDED
            room, need = count_around(undecided), shown - count_around(state == MINED)
            if (is_clue & ((need < 0) | (need > room))).any():
                raise InconsistentError
            active = is_clue & (room > 0)
            full, empty = active & (need == room), active & (need == 0)
            if not (full.any() or empty.any()):
                return Problem(state.tobytes(), _sums(board, state, budget), [], board.mines)
            state[undecided & (count_around(full) > 0)] = MINED
            state[undecided & (count_around(empty) > 0)] = SAFE
        return propagate(bytearray(state.tobytes()), _sums(board, state, budget), [], board.mines, budget)


def _sums(board: Board, state: Array, budget: Budget) -> dict[int, Sum]:
    """A sum for each clue that has undecided neighbours or is not met."""
    rows, cols = state.shape
    shown, bases = board.to_array(), count_around(state == MINED)
    padded = np.zeros((rows + 2, cols + 2), np.uint8)
    padded[1:-1, 1:-1] = state == UNDECIDED
    masks = np.zeros((rows, cols), np.uint8)
    for k, (dr, dc) in enumerate(STEPS):
        masks |= padded[1 + dr : rows + 1 + dr, 1 + dc : cols + 1 + dc] << k
    clues = np.flatnonzero((shown < HIDDEN) & ((masks > 0) | (shown != bases)))
    steps = [dr * cols + dc for dr, dc in STEPS]
    columns = (array.ravel()[clues].tolist() for array in (masks, bases, shown))
    return {
        clue: Sum(tuple([clue + steps[k] for k in _PICKS[mask]]), base, 1 << number)
        for clue, mask, base, number in budget.pace(zip(clues.tolist(), *columns, strict=True))
    }

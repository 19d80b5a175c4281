"""What single counts decide on any grid, worked out for all clues at once. `bitboard` does it on squares."""

import numpy as np

from ...model.board import Board
from ...model.budget import Budget
from ...model.cells import LONG_CLUE, is_clue
from ...model.constraints import MINED, SAFE, UNDECIDED, Problem, Sum, propagate, state_of
from ...model.errors import InconsistentError

# A round over every clue is cheap, but a long chain of deductions is better followed clue by clue.
_ROUNDS = 24
# A cell's weight, by its state. One sum of weights then gives both the mines and the undecided cells.
_ONE_UNDECIDED = 256
_WEIGHTS = np.array([0, 1, _ONE_UNDECIDED], np.int32)


def after_single_counts(board: Board, budget: Budget) -> Problem:
    """The constraints that are left once single clues have decided all they can. Raises InconsistentError."""
    codes = np.frombuffer(board.cells, np.uint8)
    clues = is_clue(codes).nonzero()[0]
    shown = codes[clues].astype(np.int32)
    if board.long_clues:
        shown[shown == LONG_CLUE] = [clue if isinstance(clue, int) else -1 for _, clue in board.long_clues]
    # One more cell, which is safe, stands for every missing neighbour.
    state = np.frombuffer(bytearray(state_of(board) + bytes([SAFE])), np.uint8)
    around = board.geometry.table().take(clues, axis=1)
    for rounds in range(_ROUNDS + 1):
        room, found = np.divmod(_WEIGHTS.take(state).take(around).sum(axis=0), _ONE_UNDECIDED)
        need = shown - found
        if ((need < 0) | (need > room)).any():
            raise InconsistentError
        live = room.nonzero()[0]
        clues, shown, around = clues[live], shown[live], around.take(live, axis=1)
        is_full, is_empty = (need == room)[live], need[live] == 0
        is_done = not (is_full | is_empty).any()
        if is_done or rounds == _ROUNDS:
            break
        for cells, value in ((around[:, is_full], MINED), (around[:, is_empty], SAFE)):
            state[cells[state.take(cells) == UNDECIDED]] = value
        budget.check()
    states, neighbours = state[:-1].tobytes(), board.geometry.neighbours
    sums = {
        clue: Sum(tuple([cell for cell in neighbours(clue) if states[cell] == UNDECIDED]), base, 1 << number)
        for clue, base, number in budget.pace(
            zip(clues.tolist(), found[live].tolist(), shown.tolist(), strict=True)
        )
    }
    if is_done:
        return Problem(states, sums, [], board.mines)
    return propagate(bytearray(states), sums, [], board.mines, budget)

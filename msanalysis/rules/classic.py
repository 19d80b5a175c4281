"""Classic clues: an open cell shows the number of mines around it."""

from functools import lru_cache

import numpy as np

from ..model.board import Board
from ..model.budget import Budget
from ..model.cell_codes import HIDDEN
from ..model.cells import STEPS, Array
from ..model.constraints import MINED, UNDECIDED, Problem, Sum, propagate, state_of
from ..model.errors import InconsistentError
from ..model.rule import ClueRule
from .bitboard import bitboard

# A round over the whole grid is cheap, but a long chain of deductions is better followed clue by clue.
_ROUNDS = 24
_IS_CLUE = bytes([code < HIDDEN for code in range(256)])


class Classic(ClueRule):
    name = "classic"
    shows_counts = True

    def show(self, counts: Array, opened: Array) -> Array:
        return counts

    def constraints(self, board: Board, budget: Budget) -> Problem:
        return Problem(state_of(board), _Position(board).sums(budget), [], board.mines)

    def problem(self, board: Board, budget: Budget) -> Problem:
        position = _Position(board)
        for _ in range(_ROUNDS):
            if not position.apply_singles():
                sums = position.sums(budget)
                if not all(1 <= domain >> base < 2 << len(cells) for cells, base, domain in sums.values()):
                    raise InconsistentError
                return Problem(position.state(), sums, [], board.mines)
            budget.check()
        return propagate(bytearray(position.state()), position.sums(budget), [], board.mines, budget)


class _Position:
    """Its sets of cells, and its numbers, as bitboards."""

    def __init__(self, board: Board) -> None:
        self._board = board
        grid = self._grid = bitboard(board.rows, board.cols)
        self._shown, state = grid.pack(board.cells), grid.pack(state_of(board))
        self._clues = grid.pack(board.cells.translate(_IS_CLUE))
        self._undecided, self._mined = state >> 1 & grid.everywhere, state & grid.everywhere
        self._recount()

    def _recount(self) -> None:
        self._room, self._found = self._grid.around(self._undecided), self._grid.around(self._mined)

    def _clues_showing(self, numbers: int) -> int:
        return self._clues & ~self._grid.nonzero(self._shown ^ numbers)

    def apply_singles(self) -> bool:
        """Decide all that single clues prove, at once. Returns whether there was anything."""
        grid = self._grid
        full, empty = self._clues_showing(self._found + self._room), self._clues_showing(self._found)
        decided = self._undecided & grid.nonzero(grid.around(full | empty))
        if decided:
            self._mined |= decided & grid.nonzero(grid.around(full))
            self._undecided ^= decided
            self._recount()
        return bool(decided)

    def state(self) -> bytes:
        return self._grid.unpack(UNDECIDED * self._undecided + MINED * self._mined)

    def sums(self, budget: Budget) -> dict[int, Sum]:
        """A sum for each clue that has undecided neighbours or is not met."""
        grid, shown = self._grid, self._board.cells
        says = grid.unpack(self._clues & grid.nonzero(self._room | self._shown ^ self._found))
        masks, bases = grid.unpack(grid.neighbours_in(self._undecided)), grid.unpack(self._found)
        steps = _steps_in(self._board.cols)
        return {
            clue: Sum(tuple([clue + step for step in steps[masks[clue]]]), bases[clue], 1 << shown[clue])
            for clue in budget.pace(np.frombuffer(says, bool).nonzero()[0].tolist())
        }


@lru_cache(maxsize=16)
def _steps_in(cols: int) -> list[list[int]]:
    """For each mask of neighbours, the steps to them in reading order."""
    return [[dr * cols + dc for k, (dr, dc) in enumerate(STEPS) if mask >> k & 1] for mask in range(256)]

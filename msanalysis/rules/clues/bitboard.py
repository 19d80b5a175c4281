"""The standard game's fast path: a board in one integer, a byte to a cell, so one addition does every cell.

On a board of the usual size that is several times faster than NumPy. A *set* of cells has 1 in each of them.
Every row is followed by one spare byte, which keeps the rows apart.
"""

from functools import lru_cache

import numpy as np

from ...model.board import Board
from ...model.budget import Budget
from ...model.cells import HIDDEN
from ...model.constraints import MINED, UNDECIDED, Problem, Sum, propagate, state_of
from ...model.errors import InconsistentError
from ...model.geometry import SQUARE_OFFSETS

# A round over the whole board is cheap, but a long chain of deductions is better followed clue by clue.
_ROUNDS = 24
_IS_CLUE = bytes([code < HIDDEN for code in range(256)])


class Bitboard:
    """The arithmetic for one size of grid. No cell's value may pass 127."""

    def __init__(self, rows: int, cols: int) -> None:
        self._width = cols + 1
        self._length = rows * self._width
        self._rows = [slice(row * cols, (row + 1) * cols) for row in range(rows)]
        self.everywhere = self.pack(b"\1" * (rows * cols))
        self._all_bits, self._low_bits = 255 * self.everywhere, 127 * self.everywhere

    def pack(self, cells: bytes) -> int:
        return int.from_bytes(b"\0".join(map(cells.__getitem__, self._rows)), "little")

    def unpack(self, grid: int) -> bytes:
        cells = bytearray((grid & self._all_bits).to_bytes(self._length, "little"))
        del cells[self._width - 1 :: self._width]
        return bytes(cells)

    def around(self, cells: int) -> int:
        """How many of a set are in each cell's block of nine."""
        across, row = cells + (cells << 8) + (cells >> 8), 8 * self._width
        return across + (across << row) + (across >> row)

    def nonzero(self, grid: int) -> int:
        """The set of cells whose value is not 0."""
        return (grid + self._low_bits) >> 7 & self.everywhere

    def neighbours_in(self, cells: int) -> int:
        """For each cell, bit k is set if its neighbour at ``SQUARE_OFFSETS[k]`` is in a set."""
        masks = 0
        for k, (dr, dc) in enumerate(SQUARE_OFFSETS):
            shift = k - 8 * (dr * self._width + dc)
            masks |= cells << shift if shift > 0 else cells >> -shift
        return masks


bitboard = lru_cache(maxsize=4)(Bitboard)


class PackedPosition:
    """A position of the standard game, with its numbers and its sets of cells as bitboards."""

    def __init__(self, board: Board) -> None:
        self._board = board
        grid = self._grid = bitboard(board.rows, board.cols)
        self._shown, state = grid.pack(board.cells), grid.pack(state_of(board))
        self._clues = grid.pack(board.cells.translate(_IS_CLUE))
        self._undecided, self._mined = state >> 1 & grid.everywhere, state & grid.everywhere
        self._recount()

    def problem(self, budget: Budget) -> Problem:
        """The constraints that are left once single clues have decided all they can."""
        for _ in range(_ROUNDS):
            if not self.apply_singles():
                sums = self.sums(budget)
                if not all(1 <= domain >> base < 2 << len(cells) for cells, base, domain in sums.values()):
                    raise InconsistentError
                return Problem(self.state(), sums, [], self._board.mines)
            budget.check()
        return propagate(bytearray(self.state()), self.sums(budget), [], self._board.mines, budget)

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
    return [
        [dr * cols + dc for k, (dr, dc) in enumerate(SQUARE_OFFSETS) if mask >> k & 1] for mask in range(256)
    ]

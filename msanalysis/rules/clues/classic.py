"""Classic clues: an open cell shows the number of mines among its neighbours."""

from collections.abc import Sequence

import numpy as np

from ...model.board import Board
from ...model.budget import Budget
from ...model.cells import HIDDEN, LONG_CLUE, Clue
from ...model.constraints import Problem, state_of
from ...model.geometry import Geometry
from ...model.rule import Faces
from ...model.rule_kinds import CountRule
from ...model.words import counted
from .bitboard import PackedPosition
from .single_counts import after_single_counts


class Classic(CountRule):
    name = "classic"
    sentence = "A number counts the mines around it."
    shows_counts = True

    def clues_for(self, count: int) -> Sequence[Clue]:
        return (count,)

    def says(self, geometry: Geometry, cell: int, clue: Clue) -> str:
        return f"needs {counted(int(clue), 'mine')} in all" if clue else "touches no mine"

    # The rest only does the same faster.

    def faces(self, geometry: Geometry, mines: bytes, lies: bytes) -> Faces:
        counts = geometry.count_around(np.frombuffer(mines, np.uint8).reshape(geometry.rows, geometry.cols))
        if geometry.is_plain:
            return Faces(codes := counts.tobytes(), {}, codes)
        long_clues: dict[int, Clue] = {int(k): int(counts.flat[k]) for k in np.flatnonzero(counts >= HIDDEN)}
        return Faces(np.where(counts < HIDDEN, counts, LONG_CLUE).tobytes(), long_clues, counts.tobytes())

    def constraints(self, board: Board, budget: Budget) -> Problem:
        if board.variant.is_standard:
            return Problem(state_of(board), PackedPosition(board).sums(budget), [], board.mines)
        return super().constraints(board, budget)

    def problem(self, board: Board, budget: Budget) -> Problem:
        if board.variant.is_standard:
            return PackedPosition(board).problem(budget)
        return after_single_counts(board, budget)

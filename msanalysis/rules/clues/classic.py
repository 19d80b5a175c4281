"""Classic clues: an open cell shows the number of mines among its neighbours."""

from ...model.board import Board
from ...model.budget import Budget
from ...model.cells import HIDDEN, Array
from ...model.constraints import Problem, state_of, sum_over
from ...model.geometry import Geometry
from ...model.rule import ClueRule
from .bitboard import PackedPosition


class Classic(ClueRule):
    name = "classic"
    shows_counts = True

    def show(self, geometry: Geometry, mines: Array, opened: Array) -> Array:
        return geometry.count_around(mines)

    def constraints(self, board: Board, budget: Budget) -> Problem:
        state, neighbours = state_of(board), board.geometry.neighbours
        if board.variant.is_standard:
            return Problem(state, PackedPosition(board).sums(budget), [], board.mines)
        clues = ((cell, code) for cell, code in budget.pace(enumerate(board.cells)) if code < HIDDEN)
        sums = {clue: sum_over(neighbours(clue), state, 1 << number) for clue, number in clues}
        return Problem(state, sums, [], board.mines)

    def problem(self, board: Board, budget: Budget) -> Problem:
        if board.variant.is_standard:
            return PackedPosition(board).problem(budget)
        return super().problem(board, budget)

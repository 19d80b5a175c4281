"""What a player can work out as a game goes on, kept from one move to the next."""

from dataclasses import replace

import numpy as np

from ..model.board import Board
from ..model.budget import Budget
from ..model.constraints import SAFE, UNDECIDED, Problem
from ..model.errors import BudgetError
from ..rules import problem_of, ranked
from .engine import Solution, solve


class Knowledge:
    """Follows the displays of one game. Under ranked clues it keeps what the earlier ones said."""

    def __init__(self, board: Board) -> None:
        self.board = board
        self.problem: Problem = problem_of(board)
        self._solution: Solution | None = None

    def see(self, board: Board) -> None:
        if board.cells != self.board.cells:
            if board.clues == "ranked":
                self.problem = ranked.advanced(self.problem, self.board.cells, board)
            else:
                self.problem = problem_of(board)
            self.board, self._solution = replace(board, history=()), None

    def solution(self, budget: Budget, *, counted: bool = False) -> Solution:
        """All that can be proved and, if ``counted``, the posteriors too. Raises BudgetError otherwise."""
        if self._solution is None:
            solution = solve(self.problem, budget)
            if not solution.complete:
                raise BudgetError(solution.reason)
            self._solution = solution
            if self.board.clues == "ranked":
                self.problem = solution.settled()
        if counted and self._solution.count is None:
            raise BudgetError(self._solution.reason)
        return self._solution

    def safe_cells(self, budget: Budget) -> list[int]:
        """Some provably safe hidden cells, in reading order; none only if there are none."""
        hidden = self.board.hidden.ravel()
        safe = hidden & (np.frombuffer(self.problem.state, np.uint8) == SAFE)
        if not safe.any():
            safe = hidden & (self.solution(budget).state == SAFE)
        return np.flatnonzero(safe).tolist()

    def first_safe(self, budget: Budget) -> int | None:
        """The first provably safe hidden cell in reading order."""
        safe = self.safe_cells(budget)
        if safe and UNDECIDED in self.problem.state[: safe[0]]:
            safe = np.flatnonzero(self.board.hidden.ravel() & (self.solution(budget).state == SAFE)).tolist()
        return safe[0] if safe else None

"""What a player could know at each move. The referee, the hints and the agents all ask here."""

from dataclasses import replace

from ..analysis.position import Analysis
from ..model.board import Board
from ..model.budget import Budget
from ..model.display import FLAG, HIDDEN
from ..solver.knowledge import Knowledge


class Judge:
    """Follows the displays of one game, doing as little as each question needs. Raises BudgetError."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.forget()

    def forget(self) -> None:
        """Start afresh, as one must when a move is taken back."""
        self._knowledge: Knowledge | None = None
        self._displays = 0
        self._safe: list[int] = []
        self._stuck = b""
        self._analysis: Analysis | None = None

    def safe_cells(self, board: Board) -> list[int]:
        """Some provably safe hidden cells; none only if there are none. A safe cell stays safe."""
        self._safe = [cell for cell in self._safe if board.cells[cell] in (HIDDEN, FLAG)]
        if not self._safe and board.cells != self._stuck:
            found = self._quickly(board)
            self._safe = self._follow(board).safe_cells(Budget(self.seconds)) if found is None else found
            self._stuck = b"" if self._safe else board.cells
        return self._safe

    def _quickly(self, board: Board) -> list[int] | None:
        if board.clues != "classic" or board.mines is None:
            return None
        from ..solver.kernels.solver import solver_for

        return solver_for(board.rows, board.cols).safe_cells(board.cells, board.mines)

    def analysis(self, board: Board) -> Analysis:
        """Complete in its safe cells, and exact if the budget allows."""
        if self._analysis is None or self._analysis.board.cells != board.cells:
            solution = self._follow(board).solution(Budget(self.seconds))
            self._analysis = Analysis(board, solution, self.seconds)
        return self._analysis

    def _follow(self, board: Board) -> Knowledge:
        if self._knowledge is None or len(board.history) < self._displays:
            self._knowledge = Knowledge(board)
        else:
            for cells in (*board.history[self._displays :], board.cells):
                self._knowledge.see(replace(board, cells=cells, history=()))
        self._displays = len(board.history)
        return self._knowledge

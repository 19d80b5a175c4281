"""A whole solution, step by step."""

from dataclasses import dataclass, field, replace

import numpy as np

from ..analysis.position import analyze
from ..model.board import Board, Layout, start_index, with_mines_known
from ..model.budget import DEFAULT_SECONDS, Budget
from ..model.cells import MINE, Cell, Clue, where
from ..model.constraints import SAFE
from ..model.errors import BudgetError, InconsistentError
from ..model.level import AnyBoard, Level, as_position
from ..solver import GameSolver
from .arguments import argue
from .named_steps import mine_counter
from .smallest import Prover
from .stepper import steps
from .steps import Notes, Step


@dataclass(frozen=True)
class Solved:
    """A solution's steps. ``end`` is ``cleared``, ``stuck`` (nothing more can be proved) or ``budget``.

    ``boards`` has the position before each step, and ``board`` the last one, with proved mines marked. In a
    level, ``opened`` maps a step's number, from 1, to the cells that it opens, each with its clue or None.
    """

    steps: list[Step]
    end: str
    board: Board
    boards: list[Board] = field(repr=False)
    opened: dict[int, dict[Cell, Clue | None]] = field(default_factory=dict, repr=False)


def solve_steps(board: AnyBoard, *, budget: float = DEFAULT_SECONDS) -> Solved:
    """Every deduction, the easiest first. In a layout or a level, safe cells open as they are proved."""
    limit, start = Budget(budget), as_position(board)
    if (
        isinstance(board, Board)
        and analyze(start, budget=budget / 2, estimate=False).status == "inconsistent"
    ):
        raise InconsistentError
    log = _Log(start, limit.share())
    try:
        cleared = _deduce(log, limit) if isinstance(board, Board) else _play(_begun(board), log, limit)
        end = "cleared" if cleared else "stuck"
    except BudgetError:
        end = "budget"
    return Solved(log.steps, end, log.marked(), log.boards, log.opened)


class _Log:
    def __init__(self, board: Board, budget: Budget) -> None:
        self.board, self._budget = board, budget
        self.steps: list[Step] = []
        self.boards: list[Board] = []
        self.opened: dict[int, dict[Cell, Clue | None]] = {}
        self._mines: list[int] = []

    def marked(self) -> Board:
        return with_mines_known(self.board, self._mines)

    def notes(self) -> Notes:
        self.board, self._mines = self.marked(), []
        return Notes.of(self.board, self._budget)

    def add(self, step: Step) -> None:
        board = self.marked() if step.grade > 1 else self.board
        if not self.boards or board is not self.boards[-1]:
            self._budget.charge(len(board.cells))
        self.steps.append(step)
        self.boards.append(board)
        self._mines += map(self.board.index, step.mines)

    def note_opened(self, board: Board, since: int) -> None:
        """Files each cell that is new in this board under the step that proved it, or else under the last."""
        numbered = enumerate(self.steps[since:], since + 1)
        proved_by = {cell: number for number, step in numbered for cell in step.safe}
        for cell in where(self.board.hidden & ~board.hidden):
            self.opened.setdefault(proved_by.get(cell, len(self.steps)), {})[cell] = board.clue(cell)

    def see(self, board: Board) -> None:
        cells = np.where(self.board.to_array() == MINE, MINE, board.to_array())
        self.board = replace(board, cells=cells.astype(np.uint8).tobytes())


def _deduce(log: _Log, budget: Budget) -> bool:
    notes = log.notes()
    for step in steps(notes, budget):
        log.add(step)
    return not notes.undecided()


def _begun(board: Layout | Level) -> GameSolver:
    if isinstance(board, Level):
        return GameSolver.of_level(board)
    play = GameSolver.of(board)
    play.open([start_index(board)])
    return play


def _play(play: GameSolver, log: _Log, budget: Budget) -> bool:
    while not play.cleared:
        notes, since = log.notes(), len(log.steps)
        if not play.variant.rule.changes:
            safe = _until_safe(notes, log, budget)
        elif safe := play.next_safe(budget):
            # Ranks depend on the order of opening, so it must be the order that `check` uses.
            proof = Prover(notes.problem(), play.cols, budget).fewest(safe[0], SAFE, 0)
            log.add(argue(notes, safe[0], SAFE, proof, budget))
        if not safe:
            return False
        play.open(budget.pace(safe))
        if play.level:
            log.note_opened(play.board, since)
        log.see(play.board)
    # On paper, the mines that no clue told of are still to be marked.
    if play.level and (step := mine_counter(log.notes())):
        log.add(step)
    return True


def _until_safe(notes: Notes, log: _Log, budget: Budget) -> list[int]:
    safe: list[int] = []
    for step in steps(notes, budget, go_on=lambda: not safe):
        log.add(step)
        safe.extend(map(notes.board.index, step.safe))
    return safe

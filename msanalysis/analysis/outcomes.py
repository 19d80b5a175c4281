"""What opening a cell may lead to, counted exactly. Cells are indices."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from random import Random

import numpy as np

from ..model.board import Board
from ..model.budget import Budget
from ..model.cells import Clue
from ..model.constraints import MINED, SAFE, UNDECIDED
from ..model.errors import InconsistentError
from ..solver import Sampler, Solution, count_layouts, solve_board

_SAMPLES = 16


def joint_safety(solution: Solution, cells: Sequence[int], budget: Budget) -> Fraction:
    """The chance that none of these cells is a mine. It works for any clue rule."""
    if (solution.state[list(cells)] == SAFE).all():
        return Fraction(1)
    try:
        held = solution.problem.assuming(dict.fromkeys(cells, SAFE), budget)
        return Fraction(int(count_layouts(held, budget).layouts), int(solution.counted().layouts))
    except InconsistentError:
        return Fraction(0)


def has_one_clue_a_layout(board: Board) -> bool:
    """Whether the mines alone fix what a cell shows. `outcomes`, `progress` and `dead_cells` need that."""
    return not (board.variant.rule.changes or board.variant.rule.tells_lies)


def outcomes(board: Board, solution: Solution, cell: int, budget: Budget) -> Iterator[tuple[Clue, Solution]]:
    """Each clue that a hidden cell may show, and the position that follows."""
    rule, geometry = board.variant.rule, board.geometry
    clues: Iterable[Clue]
    if rule.shows_counts:
        around = solution.state[list(geometry.neighbours(cell))]
        clues = range(int((around == MINED).sum()), int((around != SAFE).sum()) + 1)
    else:
        clues = sorted(rule.possible_clues(geometry, cell), key=lambda clue: (isinstance(clue, str), clue))
    for clue in clues:
        with suppress(InconsistentError):
            yield clue, solve_board(board.showing({cell: clue}), budget).counted()


def progress(board: Board, solution: Solution, cell: int, budget: Budget) -> float:
    """The chance that the cell is safe, and that a safe move follows or the game is won."""
    others = board.hidden.ravel().copy()
    others[cell] = False
    layouts = sum(
        after.layouts
        for _, after in outcomes(board, solution, cell, budget)
        if (after.state[others] == SAFE).any() or (after.state[others] == MINED).all()
    )
    return int(layouts) / int(solution.layouts)


def dead_cells(board: Board, solution: Solution, budget: Budget) -> list[int]:
    """The undecided cells that can show only one number. Samples rule out most; the rest are counted."""
    budget.check()
    sampler, rng = Sampler(solution.tables), Random(0)
    seen = np.zeros(len(board.cells), np.uint16)
    for _ in range(_SAMPLES):
        budget.check()
        mines = sampler.draw(rng)
        codes = np.frombuffer(board.variant.rule.faces(board.geometry, mines, b"").codes, np.uint8)
        seen |= np.where(np.frombuffer(mines, np.uint8), 0, 1 << codes.astype(np.uint16)).astype(np.uint16)
    suspects = np.flatnonzero((solution.state == UNDECIDED) & (np.bitwise_count(seen) <= 1))
    return [cell for cell in suspects.tolist() if _shows_one_number(board, solution, cell, budget)]


def _shows_one_number(board: Board, solution: Solution, cell: int, budget: Budget) -> bool:
    numbers = outcomes(board, solution, cell, budget)
    next(numbers)
    return next(numbers, None) is None

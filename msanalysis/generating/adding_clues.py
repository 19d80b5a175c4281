"""Adding clues to a pencil puzzle, so that one chosen solution is its only one.

Every other solution, or *rival*, must be ruled out by an added clue. Rivals are collected one at a time, and
CP-SAT finds the fewest clues that rule out all those so far. Once no rival is left, that is the answer.
"""

from collections.abc import Iterable
from contextlib import suppress
from random import Random

import numpy as np

from ..model.board import Board, Layout
from ..model.budget import Budget
from ..model.cells import BLANK, MINE
from ..model.errors import BudgetError, ImpossibleError, InconsistentError, MinesweeperError
from ..model.fitting import wrong_clues
from ..model.game_state import GameState
from ..solver import Sampler, count_layouts, solve

# How far from one cell a rival may differ. Few clues rule out a close rival, so it tells the most.
_REACHES = (1, 2, 4, 1000)


def with_clues(puzzle: Board, solution: Layout, cells: Iterable[int]) -> Board:
    return puzzle.showing({cell: solution.faces.clue_at(cell) for cell in cells})


def fewest_clues(
    puzzle: Board, solution: Layout, kept: set[int], rng: Random, budget: Budget
) -> tuple[list[int], bool]:
    """Returns the cells to show, and whether it is proved that fewer would not do."""
    from ..solver.exact.logic.cpsat import smallest_hitting_set

    _check_fits(puzzle, solution)
    blanks = (puzzle.hidden | (puzzle.to_array() == BLANK)) & (solution.to_array() == 0)
    blanks.flat[list(kept)] = False
    # Every clue that may be added, and no other.
    unopened = GameState(puzzle.rows, puzzle.cols, None, puzzle.variant).board
    all_added = with_clues(unopened, solution, np.flatnonzero(blanks).tolist())
    needs: list[list[int]] = []

    def has_rival(added: list[int], limit: Budget) -> bool:
        if (rival := _rival(with_clues(puzzle, solution, added), solution, rng, limit)) is not None:
            needs.append(wrong_clues(all_added, rival))
            if not needs[-1]:
                raise ImpossibleError("no clue that may be added tells this solution from another")
        return rival is not None

    enough: list[int] = []
    while has_rival(enough, budget):
        enough.append(max(needs[-1], key=lambda cell: sum(cell in need for need in needs)))
    with suppress(BudgetError):
        spare = budget.share(0.9)
        for cell in list(enough):
            if not has_rival([other for other in enough if other != cell], spare):
                enough.remove(cell)
        while enough and (fewest := smallest_hitting_set(needs, len(enough) - 1, spare)) is not None:
            if not has_rival(fewest, spare):
                enough = fewest
        return sorted(enough), True
    return sorted(enough), False


def _check_fits(puzzle: Board, solution: Layout) -> None:
    is_same_size = (puzzle.rows, puzzle.cols) == (solution.rows, solution.cols)
    if is_same_size and puzzle.mines in (None, solution.mines):
        codes, mined = puzzle.to_array(), solution.to_array() == 1
        is_wrong = ((codes == BLANK) & mined) | ((codes == MINE) & ~mined)
        if not is_wrong.any() and not wrong_clues(puzzle, solution.cells):
            return
    raise MinesweeperError("the chosen solution does not fit this puzzle's size, total or clues")


def _rival(puzzle: Board, solution: Layout, rng: Random, budget: Budget) -> bytes | None:
    found = solve(puzzle.variant.problem(puzzle, budget), budget).counted()
    if not (undecided := found.undecided):
        return None
    cell = rng.choice(undecided)
    offsets = np.subtract(np.divmod(undecided, puzzle.cols), np.divmod([cell], puzzle.cols))
    distances = dict(zip(undecided, np.abs(offsets).max(axis=0), strict=True))
    for reach in _REACHES:
        held = {other: solution.cells[other] for other in undecided if distances[other] > reach}
        with suppress(InconsistentError):
            problem = found.problem.assuming(held | {cell: 1 - solution.cells[cell]}, budget)
            return Sampler(count_layouts(problem, budget)).draw(rng)
    raise AssertionError("an undecided cell has a layout for each value")

"""Adding clues to a pencil puzzle, so that one chosen solution is its only one.

Every other solution, or *rival*, must be ruled out by an added clue. Rivals are collected one at a time, and
CP-SAT finds the fewest clues that rule out all those so far. Once no rival is left, that is the answer.
"""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from random import Random

import numpy as np

from ..model.board import Board, Layout
from ..model.budget import Budget
from ..model.cells import BLANK, HIDDEN, MINE
from ..model.errors import BudgetError, ImpossibleError, InconsistentError, MinesweeperError
from ..solver import Sampler, count_layouts, solve

# How far from one cell a rival may differ. Few clues rule out a close rival, so it tells the most.
_REACHES = (1, 2, 4, 1000)


def with_clues(puzzle: Board, solution: Layout, cells: Iterable[int]) -> Board:
    codes, counts = bytearray(puzzle.cells), solution.counts
    for cell in cells:
        codes[cell] = counts.flat[cell]
    return replace(puzzle, cells=bytes(codes))


def fewest_clues(
    puzzle: Board, solution: Layout, kept: set[int], rng: Random, budget: Budget
) -> tuple[list[int], bool]:
    """Returns the cells to show, and whether it is proved that fewer would not do."""
    from ..solver.exact.logic.cpsat import smallest_hitting_set

    _check_fits(puzzle, solution)
    blanks = (puzzle.hidden | (puzzle.to_array() == BLANK)) & (solution.to_array() == 0)
    blanks.flat[list(kept)] = False
    needs: list[list[int]] = []

    def has_rival(added: list[int], limit: Budget) -> bool:
        if (rival := _rival(with_clues(puzzle, solution, added), solution, rng, limit)) is not None:
            rules_it_out = (rival.to_array() > 0) | (rival.counts != solution.counts)
            needs.append(np.flatnonzero(blanks & rules_it_out).tolist())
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
        is_wrong = np.where(codes < HIDDEN, mined | (codes != solution.counts), (codes == BLANK) & mined)
        if not (is_wrong | ((codes == MINE) & ~mined)).any():
            return
    raise MinesweeperError("the chosen solution does not fit this puzzle's size, total or clues")


def _rival(puzzle: Board, solution: Layout, rng: Random, budget: Budget) -> Layout | None:
    found = solve(puzzle.variant.rule.problem(puzzle, budget), budget).counted()
    if not (undecided := found.undecided):
        return None
    cell = rng.choice(undecided)
    offsets = np.subtract(np.divmod(undecided, puzzle.cols), np.divmod([cell], puzzle.cols))
    distances = dict(zip(undecided, np.abs(offsets).max(axis=0), strict=True))
    for reach in _REACHES:
        held = {other: solution.cells[other] for other in undecided if distances[other] > reach}
        with suppress(InconsistentError):
            problem = found.problem.assuming(held | {cell: 1 - solution.cells[cell]}, budget)
            mines = Sampler(count_layouts(problem, budget)).draw(rng)
            return Layout(puzzle.rows, puzzle.cols, mines, variant=puzzle.variant)
    raise AssertionError("an undecided cell has a layout for each value")

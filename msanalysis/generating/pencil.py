"""Pencil puzzles: show every safe cell, then hide clues, in random order, while one solution remains.

A clue that is needed stays needed as others go, so one pass leaves none that could be dropped.
"""

from collections.abc import Iterator
from dataclasses import replace
from random import Random

from ..analysis.position import analyze
from ..explaining.difficulty import of_puzzle
from ..model.board import Board, Layout
from ..model.budget import Budget
from ..model.cells import HIDDEN, MINE
from ..model.dealing import Deal
from ..model.errors import BudgetError
from ..model.grades import ONE_CLUE, WITH_TOTAL
from ..solver.exact.logic.rivals import Rivals
from .layouts import any_layout


def puzzles(deal: Deal, total: bool, grades: range, key: int, budget: Budget) -> Iterator[Board]:
    rng = Random(key)
    while True:
        budget.check()
        layout = any_layout(deal, rng, budget)
        shown = layout.uncovered()
        cells = shown.cells.replace(bytes([MINE]), bytes([HIDDEN]))
        solved = replace(shown, cells=cells, mines=deal.mines if total else None)
        # Without a total, nothing could tell of a mine that has only mines around it, for example.
        if total or is_unique(solved, budget):
            hardest = grades[-1]
            if hardest == WITH_TOTAL:
                puzzle = _thin(solved, layout, rng, budget)
            else:
                puzzle = _thin_within(solved, hardest, rng, budget)
            if grades.start == ONE_CLUE or (
                (found := of_puzzle(puzzle, hardest, budget)) and found.grade in grades
            ):
                yield puzzle


def without_clue(puzzle: Board, clue: int) -> Board:
    return replace(puzzle, cells=puzzle.cells[:clue] + bytes([HIDDEN]) + puzzle.cells[clue + 1 :])


def _thin_within(puzzle: Board, hardest: int, rng: Random, budget: Budget) -> Board:
    """Hide each clue that steps up to this grade can solve the puzzle without."""
    clues = puzzle.clue_cells()
    for clue in rng.sample(clues, len(clues)):
        thinner = without_clue(puzzle, clue)
        puzzle = thinner if of_puzzle(thinner, hardest, budget) else puzzle
    return puzzle


def _thin(full: Board, layout: Layout, rng: Random, budget: Budget) -> Board:
    clues = full.clue_cells()
    rng.shuffle(clues)
    rivals, cells = Rivals(layout, sorted(clues), None, budget), bytearray(full.cells)
    kept: list[int] = []
    while clues:
        clue = clues.pop()
        if rivals.mines_of_one(kept + clues) is not None:
            kept.append(clue)
        else:
            cells[clue] = HIDDEN
    for clue in list(kept) if full.mines is not None else ():
        kept.remove(clue)
        cells[clue] = HIDDEN
        if rivals.mines_of_one(kept) == full.mines or not is_unique(
            replace(full, cells=bytes(cells)), budget
        ):
            kept.append(clue)
            cells[clue] = full.cells[clue]
    return replace(full, cells=bytes(cells))


def is_unique(board: Board, budget: Budget) -> bool:
    result = analyze(board, budget=budget.seconds)
    if result.unique is None:
        raise BudgetError(result.reason)
    return result.unique

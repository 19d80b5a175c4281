"""Pencil puzzles: show every safe cell, then hide clues, in random order, while one solution remains.

A clue that is needed stays needed as others go, so one pass leaves none that could be dropped.
"""

from collections.abc import Iterator
from dataclasses import replace
from random import Random

import numpy as np

from ..analysis.position import analyze
from ..explaining.difficulty import of_puzzle
from ..model.board import Board
from ..model.budget import Budget
from ..model.cells import HIDDEN, MINE
from ..model.constraints import SAFE, UNDECIDED, Problem, undecided_in
from ..model.dealing import Deal
from ..model.errors import BudgetError
from ..model.grades import ONE_CLUE, WITH_TOTAL
from ..model.pieces import add_pieces
from ..solver.exact.logic.sat import SatSolver
from .layouts import any_layout


def puzzles(deal: Deal, total: bool, grades: range, key: int, budget: Budget) -> Iterator[Board]:
    rng = Random(key)
    while True:
        budget.check()
        shown = any_layout(deal, rng, budget).uncovered()
        cells = shown.cells.replace(bytes([MINE]), bytes([HIDDEN]))
        solved = replace(shown, cells=cells, mines=deal.mines if total else None)
        # Without a total, nothing could tell of a mine that has only mines around it, for example.
        if total or is_unique(solved, budget):
            hardest = grades[-1]
            if hardest == WITH_TOTAL:
                puzzle = _thin(solved, rng, budget)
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


def _thin(full: Board, rng: Random, budget: Budget) -> Board:
    clues = full.clue_cells()
    rng.shuffle(clues)
    rival, cells = _RivalFinder(full, budget), bytearray(full.cells)
    kept: list[int] = []
    while clues:
        clue = clues.pop()
        if rival.exists(kept + clues):
            kept.append(clue)
        else:
            cells[clue] = HIDDEN
    for clue in list(kept) if full.mines is not None else ():
        kept.remove(clue)
        cells[clue] = HIDDEN
        if not _unique(replace(full, cells=bytes(cells)), rival, kept, budget):
            kept.append(clue)
            cells[clue] = full.cells[clue]
    return replace(full, cells=bytes(cells))


def _unique(board: Board, rival: "_RivalFinder", clues: list[int], budget: Budget) -> bool:
    if rival.exists(clues) and rival.mines() == board.mines:
        return False
    return is_unique(board, budget)


def is_unique(board: Board, budget: Budget) -> bool:
    result = analyze(board, budget=budget.seconds)
    if result.unique is None:
        raise BudgetError(result.reason)
    return result.unique


class _RivalFinder:
    """Looks for a second solution, of any total. Turning a clue on also makes its own cell safe."""

    def __init__(self, full: Board, budget: Budget) -> None:
        geometry, clues = full.geometry, full.clue_cells()
        state = np.where(geometry.hole_mask, SAFE, UNDECIDED).astype(np.uint8).tobytes()
        pieces = [
            (cell, full.variant.rule.piece(geometry, cell, full.clue_at(cell))) for cell in budget.pace(clues)
        ]
        problem = add_pieces(
            Problem(state, {}, [], None), [*pieces, *full.variant.placement_pieces(geometry)]
        )
        self.solver = SatSolver(problem, budget, optional=True)
        formula = self.solver.formula
        self.mine = {cell: formula.mine.get(cell) or formula.fresh() for cell in undecided_in(state)}
        self.switch = {clue: formula.switches.get(clue) or formula.fresh() for clue in clues}
        for placement in formula.switches.keys() - set(clues):
            self.solver.add([formula.switches[placement]])
        for clue, switch in self.switch.items():
            self.solver.add([-switch, -self.mine[clue]])
        self.truth = [v if full.cells[cell] == HIDDEN else -v for cell, v in self.mine.items()]
        self.solver.add([-literal for literal in self.truth])

    def exists(self, clues: list[int]) -> bool:
        self.solver.prefer(self.truth)
        return self.solver.solve([self.switch[clue] for clue in clues])

    def mines(self) -> int:
        return sum(map(self.solver.holds, self.mine.values()))

"""A layout as a pencil puzzle. No cell opens on paper, so it needs more clues than its first opening."""

from contextlib import suppress
from dataclasses import replace
from random import Random

import numpy as np

from ..analysis.checking import likeliest_start
from ..explaining.difficulty import of_puzzle, solved_as_far_as
from ..model.board import Board, Layout, as_position
from ..model.budget import Budget
from ..model.cells import BLANK, HIDDEN, MINE
from ..model.constraints import MINED, SAFE, UNDECIDED
from ..model.errors import BudgetError
from .adding_clues import with_clues
from .pencil import without_clue

# On a small board few sets of clues need a hard step, but each is quick to try.
_MOST_TRIES = 300


def on_paper(layout: Layout, grade: int, budget: Budget) -> Board:
    """A puzzle with this layout as its one solution. It is of this grade or, failing that, easier.

    It is the first opening, with a further clue wherever steps of that grade get stuck. If that comes out too
    easy, clues are taken away again.
    """
    opening = as_position(replace(layout, start=layout.start or likeliest_start(layout)))
    rng = Random(0)
    puzzle = first = _filled(opening, layout, grade, rng, budget)
    with suppress(BudgetError):
        spare = budget.share(0.7)
        for _ in range(_MOST_TRIES):
            if thinner := _thinned(puzzle, opening, grade, rng, spare):
                return thinner
            puzzle = _filled(opening, layout, grade, rng, spare)
    return first


def _grade_of(puzzle: Board, hardest: int, budget: Budget) -> int | None:
    found = of_puzzle(puzzle, hardest, budget)
    return found.grade if found else None


def _filled(puzzle: Board, layout: Layout, grade: int, rng: Random, budget: Budget) -> Board:
    safe, known = layout.to_array() == 0, puzzle
    while True:
        state = np.frombuffer(solved_as_far_as(known, grade, budget), np.uint8).reshape(safe.shape)
        if not (undecided := state == UNDECIDED).any():
            return puzzle
        useful = safe & puzzle.hidden & (undecided | (layout.geometry.count_around(undecided) > 0))
        beside = useful & layout.geometry.beside(~undecided)
        choices = np.flatnonzero(beside if beside.any() else useful).tolist()
        puzzle = with_clues(puzzle, layout, [rng.choice(choices)])
        # What has been proved stays so, and need not be worked out again.
        proved = np.select([state == MINED, state == SAFE], [MINE, BLANK], HIDDEN)
        codes = np.where(puzzle.hidden, proved, puzzle.to_array())
        known = replace(puzzle, cells=codes.astype(np.uint8).tobytes())


def _thinned(puzzle: Board, opening: Board, grade: int, rng: Random, budget: Budget) -> Board | None:
    """Hides spare clues, the opening's last, until the puzzle needs a step of this grade; else None."""
    if _grade_of(puzzle, grade, budget) == grade:
        return puzzle
    clues = np.flatnonzero(~puzzle.hidden).tolist()
    rng.shuffle(clues)
    for clue in sorted(clues, key=lambda clue: opening.cells[clue] != HIDDEN):
        thinner = without_clue(puzzle, clue)
        if (reached := _grade_of(thinner, grade, budget)) == grade:
            return thinner
        if reached:
            puzzle = thinner
    return None

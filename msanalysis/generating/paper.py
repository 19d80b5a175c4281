"""A level or a layout as a pencil puzzle. No cell opens on paper, so it needs more clues."""

from contextlib import suppress
from dataclasses import replace
from random import Random

import numpy as np

from ..explaining.difficulty import of_puzzle, solved_as_far_as
from ..model.board import Board
from ..model.budget import Budget
from ..model.cells import BLANK, HIDDEN, MINE, Array, is_clue
from ..model.constraints import MINED, SAFE, UNDECIDED
from ..model.errors import BudgetError
from ..model.grades import TWO_CLUES
from ..model.level import Level, with_cells_of
from .pencil import without_clue

# On a small board few sets of clues need a hard step, but each is quick to try.
_MOST_TRIES, _MOST_SLOW_TRIES = 300, 5


def on_paper(level: Level, grade: int, budget: Budget, *, keeps_start: bool) -> Board:
    """A puzzle with the level's one solution. It is of this grade or, failing that, easier.

    It is the level's start, with a further clue wherever steps of that grade get stuck. If that comes out too
    easy, clues are taken away again, and unless it ``keeps_start`` even those of the start.
    """
    opening, rng = replace(level.position.without_flags(), clicked=None), Random(0)
    # Under most variants, harder steps are slow to find on a board with few clues. Thinning brings them in.
    filling = grade if level.variant.has_plain_counts else min(grade, TWO_CLUES)
    puzzle = first = _filled(opening, level, filling, rng, budget)
    with suppress(BudgetError):
        spare = budget.share(0.7)
        for _ in range(_MOST_TRIES if level.variant.is_standard else _MOST_SLOW_TRIES):
            if thinner := _thinned(puzzle, opening, keeps_start, grade, rng, spare):
                return thinner
            puzzle = _filled(opening, level, filling, rng, spare)
    return first


def _grade_of(puzzle: Board, hardest: int, budget: Budget) -> int | None:
    found = of_puzzle(puzzle, hardest, budget)
    return found.grade if found else None


def _filled(puzzle: Board, level: Level, grade: int, rng: Random, budget: Budget) -> Board:
    end, geometry, known = level.all_open.to_array(), level.geometry, puzzle
    while True:
        state = np.frombuffer(solved_as_far_as(known, grade, budget), np.uint8).reshape(end.shape)
        if not (undecided := state == UNDECIDED).any():
            return puzzle
        closed = (end != MINE) & puzzle.hidden
        useful = closed & (undecided | (is_clue(end) & _watching(level, undecided)))
        choices = [useful & is_clue(end) & geometry.beside(~undecided), useful & is_clue(end), useful]
        # Failing those, what is left is mines that no clue can tell of.
        cells = np.flatnonzero(next((marked for marked in choices if marked.any()), undecided)).tolist()
        puzzle = with_cells_of(level.all_open, puzzle, [rng.choice(cells)])
        # What has been proved stays so, and need not be worked out again.
        proved = np.select([state == MINED, state == SAFE], [MINE, BLANK], HIDDEN)
        codes = np.where(puzzle.hidden, proved, puzzle.to_array())
        known = replace(puzzle, cells=codes.astype(np.uint8).tobytes())


def _watching(level: Level, marked: Array) -> Array:
    """For each cell, whether its clue depends on any marked cell."""
    rule, found = level.variant.rule, np.zeros(marked.shape, bool)
    if level.variant.has_plain_counts:
        return level.geometry.count_around(marked) > 0
    for cell in np.flatnonzero(marked).tolist():
        found.flat[list(rule.watchers(level.geometry, cell))] = True
    return found


def _thinned(
    puzzle: Board, opening: Board, keeps_start: bool, grade: int, rng: Random, budget: Budget
) -> Board | None:
    """Hides spare clues, the opening's last, until the puzzle needs a step of this grade; else None."""
    if _grade_of(puzzle, grade, budget) == grade:
        return puzzle
    clues = [clue for clue in puzzle.clue_cells() if not (keeps_start and opening.cells[clue] != HIDDEN)]
    rng.shuffle(clues)
    for clue in sorted(clues, key=lambda clue: opening.cells[clue] != HIDDEN):
        thinner = without_clue(puzzle, clue)
        if (reached := _grade_of(thinner, grade, budget)) == grade:
            return thinner
        if reached:
            puzzle = thinner
    return None

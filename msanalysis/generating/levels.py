"""Making levels, in two stages.

*Growing* opens the most telling cell, and plays on. Where logic gets stuck it nudges mines for as long as
that helps, and only then opens another cell. *Polishing* nudges mines at random, and keeps each change after
which the level still clears, until the level has all that was asked of it.

Every limit here is a count, never a time, so a seed gives the same level on any machine.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from math import lcm
from random import Random
from typing import NamedTuple

import numpy as np

from ..model.budget import Budget
from ..model.dealing import Deal
from ..model.errors import BoardError
from ..model.grades import ONE_CLUE, TWO_CLUES, WITH_TOTAL
from ..model.level import Level
from ..model.variant import Variant
from ..solver import LevelSolver
from .drafts import Draft
from .layouts import any_layout
from .opening import some_of, without_spare_cells

MOST_CELLS = 1024
# Puzzle games put 10 mines on 5x5, 14 on 6x6, 20 on 7x7 and 26 on 8x8.
_USUAL_SHARE = 0.4
_PATIENCE, _PATIENT_UP_TO_CELLS = 100, 64
_PATIENCE_FOR_A_HARD_STEP = 500
# A step that needs the total is likeliest with from so few to so many cells undecided.
_LEFT_FOR_A_COUNT = 3, 12
_MOST_POLISHES = 100
# Logic likes wide openings, and left alone would sweep the mines into a heap. So nudges may add only one zero
# for this many cells to those that the layout was dealt with.
_CELLS_FOR_A_ZERO = 16
# On larger boards it takes too long to prove that complete logic has no open cell to spare.
_MOST_CELLS_PROVED = 150


def usual_total(variant: Variant, rows: int, cols: int) -> int:
    """The mines for a level of this size: as near to the usual share as the placements allow."""
    variant.check_size(rows, cols)
    step = lcm(*(placement.total_step(variant.geometry(rows, cols)) for placement in variant.placements))
    return step * round(_USUAL_SHARE * (rows * cols - len(variant.holes)) / step)


def levels(deal: Deal, grades: range, blanks: int, key: int, budget: Budget) -> Iterator[Level]:
    """An endless stream of levels. It ends only by raising BudgetError."""
    maker = _LevelMaker(deal, grades, blanks, Random(key), budget)
    while True:
        if draft := maker.polished(maker.grown()):
            yield draft.level()


class _Shortfall(NamedTuple):
    """How far a draft is from done. Growing looks for the least, and so first for a step of the asked grade.

    ``cells`` is the number left undecided. While the draft ``lacks_a_hard_step``, it is instead how far that
    number is from where such a step is likeliest.
    """

    lacks_a_hard_step: bool
    cells: int


class _Trial(NamedTuple):
    """A draft, and its game where logic stopped."""

    draft: Draft
    game: LevelSolver
    shortfall: _Shortfall


class _LevelMaker:
    def __init__(self, deal: Deal, grades: range, blanks: int, rng: Random, budget: Budget) -> None:
        self._deal, self._grades, self._blanks, self._rng, self._budget = deal, grades, blanks, rng, budget
        self._cells = np.flatnonzero(~deal.geometry.hole_mask).tolist()
        self._most_zeros = 0

    def _by_hand(self, game: LevelSolver) -> bool:
        return game.advance(self._grades[-1], self._budget, by_hand=True)

    def _nudged(self, draft: Draft, sites: list[int]) -> Draft:
        other = draft.nudged(sites, self._rng, self._budget)
        return other if other.zeros <= self._most_zeros else draft

    def grown(self) -> Draft:
        rng, layout = self._rng, any_layout(self._deal, self._rng, self._budget, may_count=False)
        draft = Draft(layout, blanks=frozenset(rng.sample(Draft(layout).game().closed_cells, self._blanks)))
        self._most_zeros = draft.zeros + len(self._cells) // _CELLS_FOR_A_ZERO
        trial = self._tried(draft)
        while trial.game.closed:
            cells = some_of(trial.game.closed_cells, rng)
            drafts = (replace(trial.draft, opened=(*trial.draft.opened, cell)) for cell in cells)
            trial = self._improved(min(map(self._tried, drafts), key=lambda one: one.shortfall))
        return trial.draft

    def _tried(self, draft: Draft) -> _Trial:
        game, easiest = draft.game(), self._grades[0]
        if easiest == ONE_CLUE:
            game.advance(min(TWO_CLUES, self._grades[-1]), self._budget)
            return _Trial(draft, game, _Shortfall(False, len(game.undecided) if game.closed else 0))
        game.advance(easiest - 1, self._budget, by_hand=True)
        closed_to_easy_steps = game.closed
        game.advance(easiest, self._budget, by_hand=True)
        left = len(game.undecided) if game.closed else 0
        if game.closed < closed_to_easy_steps:
            return _Trial(draft, game, _Shortfall(False, left))
        # A hard step is likeliest where logic is stuck along a wide front or, for the total, near the end.
        size = len(self._cells)
        low, high = _LEFT_FOR_A_COUNT if easiest == WITH_TOTAL else (size // 4, size // 2)
        return _Trial(draft, game, _Shortfall(True, max(low - left, left - high, 0)))

    def _improved(self, best: _Trial) -> _Trial:
        """Nudges mines where logic gets stuck, and keeps each change that is no worse."""
        idle = 0
        while idle < self._patience(best.shortfall):
            trial = self._tried(self._nudged(best.draft, self._edge_of(best.game)))
            idle = 0 if trial.shortfall < best.shortfall else idle + 1
            if trial.shortfall <= best.shortfall:
                best = trial
        return best

    def _patience(self, shortfall: _Shortfall) -> float:
        """How many nudges in a row may fail to help, before growing opens another cell."""
        if shortfall.cells:
            return _PATIENCE * min(1, _PATIENT_UP_TO_CELLS / len(self._cells)) ** 2
        return _PATIENCE_FOR_A_HARD_STEP if shortfall.lacks_a_hard_step else 0

    def _edge_of(self, game: LevelSolver) -> list[int]:
        """The undecided cells beside one that is decided. Failing those, any undecided cell, or any."""
        geometry, undecided = self._deal.geometry, game.undecided
        is_decided = np.ones((geometry.rows, geometry.cols), bool)
        is_decided.flat[undecided] = False
        return np.flatnonzero(geometry.beside(is_decided) & ~is_decided).tolist() or undecided or self._cells

    def polished(self, draft: Draft) -> Draft | None:
        """A draft that has all that was asked, or None if this one did not come to that."""
        other = draft
        for _ in range(_MOST_POLISHES):
            if self._by_hand(other.game()):
                needed = without_spare_cells(other.game([]), list(other.opened), self._by_hand)
                draft = replace(other, opened=tuple(needed))
                if self._is_hard_enough(draft) and self._needs_its_rules(draft) and self._is_lean(draft):
                    return draft
            other = self._nudged(draft, self._cells)
        return None

    def _is_hard_enough(self, draft: Draft) -> bool:
        easiest = self._grades[0]
        return easiest == ONE_CLUE or not draft.game().advance(easiest - 1, self._budget)

    def _needs_its_rules(self, draft: Draft) -> bool:
        level = draft.level()
        return not any(_is_no_guess_as(other, level, self._budget) for other in level.variant.less_one_word())

    def _is_lean(self, draft: Draft) -> bool:
        """Whether even steps that a player could not follow need every open cell."""
        if len(draft.opened) < 2 or len(self._cells) > _MOST_CELLS_PROVED:
            return True
        opened, hardest = list(draft.opened), self._grades[-1]
        return opened == without_spare_cells(
            draft.game([]), opened, lambda game: game.advance(hardest, self._budget)
        )


def _is_no_guess_as(variant: Variant, level: Level, budget: Budget) -> bool:
    """Whether the same two grids are a level of this other variant, and logic clears that."""
    with suppress(BoardError):
        other = Level(replace(level.position, variant=variant), level.solution)
        return LevelSolver.of(other).advance(WITH_TOTAL, budget)
    return False

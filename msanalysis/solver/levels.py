"""Playing a level by logic, with steps up to any grade.

The order of opening makes no difference, since a cell that opens only adds to what is known. That is not so
of ranked clues, so those levels go to `GameSolver`.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from copy import copy
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from ..model.board import Layout
from ..model.budget import OUT_OF_TIME, Budget
from ..model.constraints import SAFE, UNDECIDED, Problem, undecided_in
from ..model.errors import BudgetError
from ..model.geometry import Geometry
from ..model.grades import MANY_CLUES, ONE_CLUE, TWO_CLUES, WITH_TOTAL
from ..model.level import Level
from ..model.pieces import add_pieces
from ..model.variant import Variant
from .exact.engine import solve
from .exact.facts import Fact, clue_fact, placement_facts
from .exact.reasoning import Reasoner

if TYPE_CHECKING:
    from .exact.logic.rivals import Rivals

# With this few cells undecided, counting is quick under any rule, and a player can count the mines too.
_FEW_CELLS = 12


class LevelSolver:
    """A layout with nothing open yet. Its ``blanks`` give no number, and the player is told the ``total``.

    Deduction never looks at the mines. ``closed`` is the number of safe cells that are still to be opened.
    """

    def __init__(self, layout: Layout, blanks: Collection[int], total: int | None) -> None:
        self._layout, self._blanks, self._total = layout, blanks, total
        self._geometry, self.closed = layout.geometry, layout.safe_cells
        self._reasoner = _on_an_empty_board(layout.variant, self._geometry, total).copy()
        # A solver with the total, and one without. Copies share them, and all that they learn.
        self._rivals: dict[int | None, Rivals] = {}

    @classmethod
    def of(cls, level: Level) -> LevelSolver:
        """The level as it starts."""
        game = cls(level.layout, set(map(level.position.index, level.blanks)), level.mines)
        game.reveal(np.flatnonzero(~level.position.hidden).tolist())
        return game

    def after(self, cells: Iterable[int]) -> LevelSolver:
        """A copy, with these cells revealed."""
        other = copy(self)
        other._reasoner = self._reasoner.copy()
        other.reveal(cells)
        return other

    def reveal(self, cells: Iterable[int]) -> None:
        """Opens each of these cells or, if it is a mine, marks it."""
        reasoner, mines = self._reasoner, self._layout.cells
        for cell in cells:
            if reasoner.state[cell] == UNDECIDED:
                reasoner.decide(cell, mines[cell])
                self.closed -= not mines[cell]
                if self._has_a_clue(cell):
                    reasoner.add(self._fact_of(cell))

    def _has_a_clue(self, cell: int) -> bool:
        return not (self._layout.cells[cell] or cell in self._blanks or self._geometry.hole_mask.flat[cell])

    def _fact_of(self, cell: int) -> Fact:
        return clue_fact(self._layout.variant.rule, self._geometry, cell, self._layout.faces.clue_at(cell))

    @property
    def undecided(self) -> list[int]:
        return undecided_in(self._reasoner.state)

    @property
    def closed_cells(self) -> list[int]:
        return [cell for cell in self.undecided if not self._layout.cells[cell]]

    @property
    def open_cells(self) -> list[int]:
        is_safe = np.frombuffer(self._reasoner.state, np.uint8) == SAFE
        return np.flatnonzero(is_safe & ~self._geometry.hole_mask.ravel()).tolist()

    def advance(self, hardest: int, budget: Budget, *, by_hand: bool = False) -> bool:
        """Reveals all that steps up to this grade prove. Returns whether the level is cleared.

        ``by_hand`` keeps to the steps that a player can follow: one supposition at a time, and a count of the
        mines only where few cells are left.
        """
        while self.closed and (cells := next(filter(None, self._tries(hardest, by_hand, budget)), None)):
            self.reveal(cells)
        return not self.closed

    def _tries(self, hardest: int, by_hand: bool, budget: Budget) -> Iterator[Collection[int]]:
        """Yields some cells that each kind of step proves, or none, the quickest kind first."""
        reasoner = self._reasoner
        budget.check()
        yield reasoner.by_one_fact()
        if hardest >= TWO_CLUES:
            yield next((dict(forced) for _, _, forced in reasoner.by_two_facts(budget)), {})
        yield reasoner.by_a_global_fact()
        if hardest >= MANY_CLUES:
            with_total = hardest == WITH_TOTAL
            yield next(([clash.cell] for clash in reasoner.by_supposing(with_total, budget)), [])
            if not by_hand or (with_total and len(self.undecided) <= _FEW_CELLS):
                yield self._by_complete_logic(self._total if with_total else None, budget)

    def hard_moments(self, budget: Budget) -> list[tuple[int, int]]:
        """Plays on by the easiest steps, until the level is cleared or a guess is needed.

        Returns the grade of each moment at which no single fact was enough, and how many cells it proved.
        """
        moments = []
        while not self.advance(ONE_CLUE, budget):
            grade = TWO_CLUES
            found = {cell for _, _, forced in self._reasoner.by_two_facts(budget) for cell, _ in forced}
            if not found:
                grade, found = MANY_CLUES, self._by_complete_logic(None, budget)
            if not found and self._total is not None:
                grade, found = WITH_TOTAL, self._by_complete_logic(self._total, budget)
            if not found:
                break
            moments.append((grade, len(found)))
            self.reveal(sorted(found))
        return moments

    def _by_complete_logic(self, total: int | None, budget: Budget) -> set[int]:
        """Every undecided cell that the open clues prove, with the placements and this total."""
        layout, state, undecided = self._layout, self._reasoner.state, self.undecided
        variant = layout.variant
        if variant.placements and len(undecided) > _FEW_CELLS:
            if total not in self._rivals:
                from .exact.logic.rivals import Rivals

                numbered = filter(self._has_a_clue, range(len(state)))
                self._rivals[total] = Rivals(layout, numbered, total, budget)
            return self._rivals[total].proved(state, budget)
        clues = [(fact.source, fact.piece) for fact in self._reasoner.facts_on(undecided) if fact.source >= 0]
        pieces = [*clues, *variant.placement_pieces(self._geometry, total)]
        problem = add_pieces(Problem(bytes(state), {}, [], total), pieces).assuming({}, budget)
        solution = solve(problem, budget, only_if_narrow=not variant.has_plain_counts)
        if not solution.complete:
            raise BudgetError(OUT_OF_TIME)
        return {cell for cell in undecided if solution.state[cell] != UNDECIDED}


def hard_moments(board: Layout | Level, budget: Budget) -> list[tuple[int, int]] | None:
    """`LevelSolver.hard_moments` of a level, or of a layout from its start. None if it needs a guess."""
    game = LevelSolver.of(Level(board.position(), board.uncovered()) if isinstance(board, Layout) else board)
    moments = game.hard_moments(budget)
    return None if game.closed else moments


@lru_cache(maxsize=8)
def _on_an_empty_board(variant: Variant, geometry: Geometry, total: int | None) -> Reasoner:
    state = np.where(geometry.hole_mask, SAFE, UNDECIDED).astype(np.uint8).tobytes()
    return Reasoner(state, placement_facts(variant, geometry, total), total)

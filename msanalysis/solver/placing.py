"""Dealing mines under placements, which cannot be met by scattering them.

Where the empty board can be counted, a draw is exactly uniform. Elsewhere one layout is grown, or found by
SAT, and stirred by redrawing small patches. That comes near to uniform, but no bound is known.
"""

from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from math import inf
from random import Random

from ..model.board import Board
from ..model.budget import OUT_OF_TIME, Budget, off_the_clock
from ..model.cells import HIDDEN
from ..model.constraints import SAFE, UNDECIDED, Problem, propagate
from ..model.errors import BudgetError, InconsistentError, MinesweeperError
from ..model.variant import Variant
from .exact.counting.sampling import Sampler
from .exact.engine import count_layouts

# These numbers decide which boards a seed gives, so they must not change. None of them is a time.
_WIDEST_COUNTED = 9
_TABLE_BYTES = 450_000_000
_DRAWS_BEFORE_RECOUNTING = 6
_PATCH_SIDE = 4
_CELLS_FOR_A_PATCH = 8

_SECONDS_TO_CHECK = 2.0


class Placer:
    """Draws the layouts of one variant, size and total. Raises MinesweeperError if there are none."""

    def __init__(self, variant: Variant, rows: int, cols: int, mines: int) -> None:
        self._board = Board(rows, cols, bytes([HIDDEN]) * (rows * cols), mines, variant=variant)
        self._with_clear = lru_cache(maxsize=2)(self._sampler)
        self._is_checked = False

    @cached_property
    def _problem(self) -> Problem:
        return self._board.variant.problem(self._board, Budget(inf))

    @cached_property
    def _of_all(self) -> Sampler | None:
        return self._sampler(())

    @property
    def is_uniform(self) -> bool:
        """Whether the empty board can be counted. That is tried once, and charged to no budget."""
        try:
            return self._of_all is not None
        except InconsistentError:
            raise self._impossible("") from None

    def draw(self, clear: Sequence[int], key: int, budget: Budget, *, may_count: bool = True) -> bytes:
        """A layout with no mine on these cells. The same key gives the same one, or BudgetError.

        Turning ``may_count`` off spares the first count, which takes seconds, but the draw is not uniform.
        """
        rng, is_uniform = Random(key), may_count and self.is_uniform
        try:
            if is_uniform and (layout := self._counted_draw(tuple(clear), rng)):
                return layout
            layout = self._grown(clear, rng, budget) or self._found_by_sat(clear, rng, budget)
            for _ in range(len(layout) // _CELLS_FOR_A_PATCH):
                layout = self.redrawn(layout, rng.randrange(len(layout)), clear, rng, budget)
        except InconsistentError:
            raise self._impossible(" and this first click" if clear else "") from None
        except BudgetError:
            what = f"a {self._board.variant} layout"
            raise BudgetError(
                f"{OUT_OF_TIME} before {what} was dealt; there may be none with this total"
            ) from None
        return layout

    def check_possible(self, budget: Budget) -> None:
        """Raises MinesweeperError if a short search shows that there is no layout at all."""
        if not self.is_uniform and not self._is_checked:
            try:
                with suppress(BudgetError):
                    self._found_by_sat((), Random(0), budget.share(0.3).at_most(_SECONDS_TO_CHECK))
            except InconsistentError:
                raise self._impossible("") from None
            self._is_checked = True

    def _impossible(self, more: str) -> MinesweeperError:
        board = self._board
        what = f"{board.variant} layout of {board.cols}x{board.rows}"
        return MinesweeperError(f"there is no {what} with {board.mines} mines{more}; try another total")

    def _sampler(self, clear: tuple[int, ...]) -> Sampler | None:
        """The sampler with these cells safe, or None if its tables would be too large."""
        if min(self._board.rows, self._board.cols) <= _WIDEST_COUNTED:
            with suppress(BudgetError), off_the_clock():
                budget = Budget(inf, _TABLE_BYTES)
                return Sampler(
                    count_layouts(self._problem.assuming(dict.fromkeys(clear, SAFE), budget), budget)
                )
        return None

    def _counted_draw(self, clear: tuple[int, ...], rng: Random) -> bytes | None:
        assert self._of_all is not None
        for _ in range(_DRAWS_BEFORE_RECOUNTING):
            layout = self._of_all.draw(rng)
            if not any(layout[cell] for cell in clear):
                return layout
        sampler = self._with_clear(clear)
        return sampler.draw(rng) if sampler else None

    def _grown(self, clear: Sequence[int], rng: Random, budget: Budget) -> bytes | None:
        board = self._board
        for placement in board.variant.placements:
            layout = placement.grown(board.geometry, board.mines or 0, set(clear), rng, budget)
            if layout and board.variant.allows(board.geometry, layout):
                return layout
        return None

    def _found_by_sat(self, clear: Sequence[int], rng: Random, budget: Budget) -> bytes:
        from .exact.logic.total import find_layouts

        problem, cells = (
            self._problem.assuming(dict.fromkeys(clear, SAFE), budget),
            range(len(self._board.cells)),
        )
        scattered = set(rng.sample(cells, problem.total or 0))
        found = next(find_layouts(problem, budget, [{cell: int(cell in scattered) for cell in cells}]))
        return Sampler(count_layouts(problem.assuming(found, budget), budget.share())).draw(rng)

    def redrawn(self, layout: bytes, near: int, kept: Collection[int], rng: Random, budget: Budget) -> bytes:
        """The layout with two patches drawn afresh: one by this cell, and one that mines can move to."""
        patches = self._patch(near, rng) | self._patch(rng.randrange(len(layout)), rng)
        state, budget = bytearray(layout), budget.share()
        for cell in patches.difference(kept):
            state[cell] = UNDECIDED if self._problem.state[cell] == UNDECIDED else state[cell]
        problem = propagate(
            state, dict(self._problem.sums), self._problem.relations, self._board.mines, budget
        )
        return Sampler(count_layouts(problem, budget)).draw(rng)

    def _patch(self, cell: int, rng: Random) -> set[int]:
        rows, cols = self._board.rows, self._board.cols
        top, left = (place - rng.randrange(_PATCH_SIDE) for place in divmod(cell, cols))
        lines = range(max(0, top), min(rows, top + _PATCH_SIDE))
        return {
            row * cols + col for row in lines for col in range(max(0, left), min(cols, left + _PATCH_SIDE))
        }


placer_for = lru_cache(maxsize=2)(Placer)

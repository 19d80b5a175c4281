"""`analyze`, `probabilities` and `sample`, and the `Analysis` of a position."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from random import Random
from typing import TYPE_CHECKING

import numpy as np

from .. import solver
from ..model.board import Board, Layout
from ..model.boundary import as_seed, as_whole
from ..model.budget import DEFAULT_SECONDS, Budget, Leftover
from ..model.cells import BLANK, FLAG, HIDDEN, HOLE, MINE, Array, Cell, Clue, is_clue, to_cells, where
from ..model.constraints import MINED, SAFE, UNDECIDED
from ..model.errors import BoardError, BudgetError, InconsistentError, MinesweeperError
from ..model.fitting import layout_behind
from ..model.level import AnyBoard, as_position
from ..model.streams import coin_tosses
from ..model.variant import CLUES
from ..solver import Part, Pocket, Sampler, Solution, describe, find_pockets, not_all_mines, parts_of
from .outcomes import has_one_clue_a_layout, outcomes

if TYPE_CHECKING:
    from ..solver.exact.logic.conflict import Core

_FLAG_SECONDS = 2.0


class Analysis:
    """All that follows from a position. Cells are ``(row, col)`` from 0, and lists are in reading order.

    When ``exact`` is false, counting did not finish (``reason`` says why). The cells in `safe` and
    `certain_mines` are proved all the same, though there may be more. Costly parts are worked out when
    first asked for, out of what is left of the budget.
    """

    def __init__(self, board: Board, solution: Solution | None, seconds: float) -> None:
        self.board = board
        self._solution, self._leftover = solution, Leftover(seconds)
        self._seconds = seconds  # for each further question
        self._hidden = board.hidden
        self._held_safe: set[int] = set()  # cells that were `given` as safe, which the board may not show
        self._fractions: dict[int, Fraction] = {}
        state = np.full(len(board.cells), UNDECIDED) if solution is None else solution.state
        self._state = state.reshape(board.rows, board.cols)
        self.exact = solution is None or solution.is_counted
        self.reason = solution.reason if solution else ""
        #: The number of consistent layouts; None unless exact.
        self.layouts = 0 if solution is None else solution.layouts if self.exact else None
        chances = np.full(len(state), np.nan) if solution is None else solution.probabilities()
        #: P(mine) for each cell: 0 at open cells, 1 at known mines, NaN where it is not known.
        self.mine_probability: Array = chances.reshape(self._state.shape)
        #: For an estimate, the half-width of each cell's 95% interval; otherwise None.
        self.error: Array | None = None

    @cached_property
    def status(self) -> str:
        """``safe-move``, ``forced-guess``, ``solved``, ``inconsistent``, or ``unknown`` if time ran out."""
        return status_from(self._solution, bool((self._hidden & (self._state == SAFE)).any()))

    @property
    def unique(self) -> bool | None:
        """Whether exactly one layout fits; None if that is not known."""
        if self.status == "unknown":
            return None
        return self._solution is not None and not (self._state == UNDECIDED).any()

    @cached_property
    def safe(self) -> list[Cell]:
        return where(self._hidden & (self._state == SAFE))

    @cached_property
    def certain_mines(self) -> list[Cell]:
        return where(self._hidden & (self._state == MINED))

    @cached_property
    def optimal(self) -> list[Cell]:
        """The safest cells, M(S), with ties compared exactly. Without a count, only those proved safe."""
        if self._solution is None or not self.exact:
            return self.safe
        safest = self._solution.safest(self._hidden.ravel(), self.mine_probability.ravel())
        return to_cells(safest, self.board.cols)

    @property
    def wrong_flags(self) -> list[Cell]:
        return where((self.board.to_array() == FLAG) & (self._state == SAFE))

    @property
    def unproven_flags(self) -> list[Cell]:
        return where((self.board.to_array() == FLAG) & (self._state == UNDECIDED)) if self._solution else []

    @cached_property
    def clashing_flags(self) -> list[list[Cell]]:
        """Sets of unproven flags that cannot all be right. On a very hard board some may be missed."""
        found, flags = [], list(map(self.board.index, self.unproven_flags))
        if len(flags) > 1:
            with self._leftover.spend() as budget, suppress(BudgetError):
                for cells in not_all_mines(solution_of(self).problem, flags, budget.at_most(_FLAG_SECONDS)):
                    found.append(to_cells(cells, self.board.cols))
        return found

    def fraction(self, cell: Cell) -> Fraction:
        """The exact P(mine) of a cell."""
        index, solution = self.board.index(cell), solution_of(self).counted()
        if solution.state[index] != UNDECIDED:
            return Fraction(int(solution.state[index]))
        odds = solution.odds[self._odds_of[index]]
        if odds.cells[0] not in self._fractions:
            self._fractions[odds.cells[0]] = odds.fraction()
        return self._fractions[odds.cells[0]]

    def given(self, safe: Iterable[Cell] = (), mined: Iterable[Cell] = ()) -> Analysis:
        """Analyses the position as if these cells were known. Its board has them as BLANK and MINE.

        Its ``layouts``, which may be 0, divided by this analysis's is the chance that the cells are as given.
        Under ranked clues a safe cell stays hidden, since opening it would change its neighbours' ranks.
        """
        safe_cells, mined_cells = set(map(self.board.index, safe)), set(map(self.board.index, mined))
        codes, is_ranked = bytearray(self.board.cells), self.board.variant.rule.changes
        for cells, code in ((() if is_ranked else safe_cells, BLANK), (mined_cells, MINE)):
            for index in cells:
                codes[index] = code if codes[index] in (HIDDEN, FLAG) else codes[index]
        board, held = replace(self.board, cells=bytes(codes), clicked=None), self._held_safe | safe_cells
        solution, limit = None, Budget(self._seconds)
        mines = {cell for cell in held | mined_cells if codes[cell] == MINE}
        if is_possible := mines.isdisjoint(held) and mines >= mined_cells:
            with suppress(InconsistentError):
                solution = solver.solve_board(board, limit, held if is_ranked else ())
        result = Analysis(board, solution, limit.seconds)
        result._held_safe = held
        if not is_possible or (is_ranked and held):
            # The board alone may have layouts, so no conflict among its clues is looked for.
            vars(result).update(_core=None, _rule_that_fits=None)
        return result

    def numbers(self, cell: Cell) -> dict[Clue, Fraction]:
        """For each clue, the chance that the cell is safe and shows it. It is not for ranks or lies."""
        index, solution = self.board.index(cell), solution_of(self).counted()
        if not has_one_clue_a_layout(self.board):
            raise MinesweeperError(f"under {self.board.clues} clues, the mines do not fix what a cell shows")
        if solution.state[index] == MINED or self.board.cells[index] == HOLE:
            return {}
        if is_clue(self.board.cells[index]):
            return {self.board.clue_at(index): Fraction(1)}
        found = outcomes(self.board, solution, index, Budget(self._seconds))
        return {number: Fraction(int(after.layouts), int(solution.layouts)) for number, after in found}

    @cached_property
    def components(self) -> list[Part]:
        """The components of `constraint_graph`, as `Part`s. Raises BudgetError if they are not known.

        Each has ``cells``, ``clues``, ``arrangements``, and the ``fewest`` and ``most`` mines. The last three
        are None if it is too wide to count.
        """
        with self._leftover.spend() as budget:
            return [] if self._solution is None else parts_of(self.board, self._solution, budget)

    @cached_property
    def _odds_of(self) -> Array:
        """For each undecided cell, its place among the solution's odds."""
        places = np.zeros(len(self.board.cells), np.int32)
        for place, odds in enumerate(solution_of(self).odds):
            places[odds.cells] = place
        return places

    @cached_property
    def pockets(self) -> list[Pocket] | None:
        """The pockets of up to 16 cells. None under ranked clues, or if the budget ended."""
        if self.board.variant.rule.changes:
            return None
        if self._solution is None:
            return []
        with self._leftover.spend() as budget, suppress(BudgetError):
            found = find_pockets(self.board, self._solution, budget)
            return [describe(pocket, self.board.cols, budget) for pocket in found]
        return None

    @cached_property
    def _core(self) -> Core | None:
        if self._solution is not None:
            return None
        from ..solver.exact.logic.conflict import find_conflict

        with self._leftover.spend() as budget:
            return find_conflict(self.board, budget)

    @property
    def conflict(self) -> list[Cell]:
        """The clues that cannot all hold, if inconsistent. It is empty if the total alone is impossible."""
        return (
            to_cells([clue for clue in self._core.clues if clue >= 0], self.board.cols) if self._core else []
        )

    @property
    def conflict_placements(self) -> list[str]:
        """The names of the placements that the `conflict` needs."""
        return [one.name for one in self.board.variant.placements_in(self._core.clues if self._core else [])]

    @property
    def conflict_uses_total(self) -> bool:
        return self._core is not None and self._core.uses_total

    @property
    def conflict_is_minimal(self) -> bool:
        """Whether no clue can be dropped from `conflict`. It is false only if the budget ended first."""
        return self._core is None or self._core.minimal

    @cached_property
    def _rule_that_fits(self) -> str | None:
        if self._solution is None and self.board.variant.is_standard:
            for name in set(CLUES) - {self.board.clues}:
                with self._leftover.spend() as budget, suppress(BoardError, InconsistentError):
                    if solver.solve_board(replace(self.board, clues=name), budget.at_most(3)).complete:
                        return name
        return None

    def __repr__(self) -> str:
        return f"<Analysis of {self.board.cols}x{self.board.rows}: {self.status}>"

    def _repr_svg_(self) -> str | None:
        from ..render.picture import svg_of

        return svg_of(self)


# These are for other packages. They are not methods, since those of `Analysis` are promised to users.


def solution_of(result: Analysis) -> Solution:
    """The solver's own result. Raises InconsistentError."""
    if result._solution is None:
        raise InconsistentError
    return result._solution


def proved_state_of(result: Analysis) -> Array:
    """A grid of SAFE, MINED and UNDECIDED."""
    return result._state


def status_from(solution: Solution | None, has_a_safe_move: bool) -> str:
    """The status of a board or a graph. It has no solution if it is inconsistent."""
    if solution is None:
        return "inconsistent"
    if not solution.complete:
        return "unknown"
    if has_a_safe_move:
        return "safe-move"
    return "forced-guess" if (solution.state == UNDECIDED).any() else "solved"


def rule_that_fits(result: Analysis) -> str | None:
    """The name of another clue rule that fits an inconsistent position, if one is found quickly."""
    return result._rule_that_fits


def analyze(board: AnyBoard, *, budget: float = DEFAULT_SECONDS, estimate: bool | None = None) -> Analysis:
    """Analyse a position exactly, or a layout as it looks after its first click.

    A hard or inconsistent position raises nothing: see ``exact`` and ``status``. With ``estimate``, the
    default for ranked clues, a position too wide to count gets sampled probabilities and their ``error``.
    """
    board, limit = as_position(board), Budget(budget)
    estimate = board.variant.rule.changes if estimate is None else estimate
    try:
        solution = solver.solve_position(board, limit.share(0.4) if estimate else limit)
        result = Analysis(board, solution, limit.seconds)
        if estimate and not result.exact and solution.problem.has_global_test:
            result.reason += f", and no estimate can be trusted under {board.variant}"
        elif estimate and not result.exact:
            try:
                limit.check()
                chances, error = solver.estimate(solution.problem, limit.share(0.95))
                result.mine_probability, result.error = (a.reshape(board.rows, -1) for a in (chances, error))
            except BudgetError:
                result.reason += ", and there was too little time for an estimate"
            result._leftover = Leftover(limit.seconds)
    except InconsistentError:
        return Analysis(board, None, limit.seconds)
    return result


def probabilities(board: AnyBoard, *, budget: float = DEFAULT_SECONDS) -> Array:
    """P(mine) for each cell as float64: 0 at open cells, 1 at known mines. It is fast enough for loops.

    A 0 is exact; other values are right to rounding. Raises InconsistentError or BudgetError.
    """
    return solver.posteriors(as_position(board), Budget(budget))


def sample(
    board: AnyBoard,
    count: int = 1,
    *,
    seed: int | None = None,
    safe: Iterable[Cell] = (),
    mined: Iterable[Cell] = (),
    budget: float = DEFAULT_SECONDS,
) -> Iterator[Layout]:
    """Independent, exactly uniform draws from the consistent layouts, with given cells safe or mined.

    The position is counted once, before this returns. Raises InconsistentError or BudgetError.
    """
    position, limit = as_position(board), Budget(budget)
    held = {position.index(cell): SAFE for cell in safe}
    for cell in mined:
        if held.setdefault(position.index(cell), MINED) != MINED:
            raise MinesweeperError("a cell cannot be held both safe and mined")
    try:
        problem = position.variant.problem(position, limit).assuming(held, limit)
        sampler = Sampler(solver.count_layouts(problem, limit))
    except InconsistentError:
        if not held:
            raise
        raise InconsistentError("no layout fits this position with those cells held") from None
    rng = Random(as_seed(seed))
    return (
        layout_behind(position, sampler.draw(rng), _lies(position, rng))
        for _ in range(as_whole(count, "count"))
    )


def _lies(board: Board, rng: Random) -> bytes:
    return coin_tosses(len(board.cells), rng.getrandbits(64)) if board.variant.rule.tells_lies else b""

"""A game with a solver attached, for agents, referees, `check` and the walk."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from random import Random
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from ..model.budget import OUT_OF_TIME, Budget
from ..model.cells import FLAG, HIDDEN, Array
from ..model.constraints import SAFE, UNDECIDED, Problem
from ..model.errors import BudgetError
from ..model.game_state import GameState
from ..model.grades import ONE_CLUE, WITH_TOTAL
from ..model.streams import stream_key
from ..model.variant import Variant
from . import paths
from .exact.counting.sampling import Sampler
from .exact.deducer import Deducer, edge_of
from .exact.engine import Solution, solve
from .guesses import advice, policy
from .guesses.finding import Found, find_pockets
from .guesses.patterns import pattern_at
from .guesses.pockets import is_among_many_free, may_be_in_pocket
from .ranked_knowledge import RankedKnowledge, is_plainly_ranked

if TYPE_CHECKING:
    from .kernels.ranked_game import RankedGame
    from .kernels.workspace import Workspace

T = TypeVar("T")


class GameSolver(GameState):
    """A game in progress, with a solver that keeps what it has worked out from move to move.

    Deduction never looks at the mines, even where they are laid. A method that takes a budget may raise
    BudgetError.
    """

    def __init__(
        self, rows: int, cols: int, mines: int | None, variant: Variant, title: str | None = None
    ) -> None:
        super().__init__(rows, cols, mines, variant, title)
        #: The hardest step that `advance` has needed.
        self.grade = ONE_CLUE
        self._deducer: Deducer | None = None
        self._path: Workspace | Deducer | None = None  # where `advance` last stopped

    def _changed(self) -> None:
        self._board = None
        # A new object for each state of the game. A path that `holds` it need not load the game again.
        self._moment = object()
        self._solution: Solution | None = None
        self._proved: Array | None = None
        self._is_stuck = False

    def forget(self) -> None:
        super().forget()
        self._safe: list[int] = []
        # The constraints, with the number of earlier displays and the display that they cover.
        self._known: tuple[Problem, int, bytes] | None = None
        self._ranked = RankedKnowledge()

    # What a player can work out.

    def _problem(self, budget: Budget) -> Problem:
        board = self.board
        if self._known is None or (not self.variant.rule.changes and self._known[2] != board.cells):
            self._known = self.variant.problem(board, budget), len(board.history), board.cells
        problem, displays, before = self._known
        for cells in (*board.history[displays:], board.cells):
            if cells != before:
                problem = self.variant.rule.updated(
                    problem, before, replace(board, cells=cells, history=()), budget
                )
                before = cells
        self._known = problem, len(board.history), board.cells
        return problem

    def solution(self, budget: Budget, *, counted: bool = False) -> Solution:
        """All that can be proved and, if ``counted``, the posteriors too."""
        solution = self._solution
        if solution is None or (counted and solution.count is None):
            solution = solve(self._problem(budget), budget)
            if not solution.complete:
                raise BudgetError(solution.reason)
            if self.variant.rule.changes:
                self._known = solution.settled(budget), len(self._history), self.board.cells
            self._solution = solution
        return solution.counted() if counted else solution

    def posteriors(self, budget: Budget) -> Array:
        """P(mine) as a grid of floats, in which a 0 is exact."""
        if (chances := self._posteriors_by_kernels()) is not None:
            return chances
        with paths.standing_in(self.variant.is_standard or is_plainly_ranked(self.board)):
            return self.solution(budget, counted=True).probabilities().reshape(self.rows, self.cols)

    def some_layouts(self, most: int, budget: Budget) -> tuple[Array, bool]:
        """Rows of layouts, and whether they are all that fit. If too many fit, ``most`` are drawn uniformly.

        The two paths draw different layouts, so `load_ranked_kernels` at the start of a seeded game.
        """
        key = stream_key(self._shown.hex())
        if (ranked := self._ranked_kernels()) and (found := ranked.some_layouts(most, key, budget)):
            return found
        solution, rng = self.solution(budget, counted=True), Random(key)
        sampler, are_all = Sampler(solution.tables), solution.layouts <= most
        layouts = budget.pace(sampler if are_all else (sampler.draw(rng) for _ in range(most)), 10)
        return np.frombuffer(b"".join(layouts), np.uint8).reshape(-1, len(self._shown)), are_all

    def load_ranked_kernels(self) -> None:
        self._ranked.load_kernels(self.board)

    def _ranked_kernels(self) -> RankedGame | None:
        return self._ranked.at(self.board) if self.variant.rule.changes else None

    def _posteriors_by_kernels(self) -> Array | None:
        if ranked := self._ranked_kernels():
            return ranked.posteriors()
        space = paths.workspace(self.variant, self.rows, self.cols)
        return None if space is None else space.posteriors_again(self._shown, self.mines)

    def are_seen_to_be_safe(self, cells: list[int]) -> bool:
        """Whether a quick look proves all these cells safe. False may mean only that it takes longer."""
        space = paths.workspace(self.variant, self.rows, self.cols)
        return space is not None and space.are_safe(self._shown, self.mines, cells)

    def safe_cells(self, budget: Budget) -> list[int]:
        """Some hidden cells that are proved safe, in order. It is empty only if no cell is safe.

        The cheapest answer is given: the rest of the last one, or what single clues prove, or else all.
        So which cells they are depends on the path.
        """
        self._safe = [cell for cell in self._safe if self._shown[cell] in (HIDDEN, FLAG)]
        if not self._safe and not self._is_stuck:
            found = self._safe_by_kernels()
            self._safe = self.safe_by_engine(budget) if found is None else found
            self._is_stuck = not self._safe
        return self._safe

    def _safe_by_kernels(self) -> list[int] | None:
        space = paths.workspace(self.variant, self.rows, self.cols)
        if space and (plain := space.plainly_safe(self._shown, self.mines)) != []:
            return plain
        chances = self._posteriors_by_kernels()
        return None if chances is None else self._hidden_among(chances.ravel() == 0)

    def safe_by_engine(self, budget: Budget) -> list[int]:
        """As `safe_cells`, but always the same ones, which matters where numbers depend on the order."""
        if self.variant.placements and not self.variant.rule.changes:
            # The clues alone are far quicker, and usually enough.
            by_clues = solve(self.variant.rule.problem(self.board, budget), budget, only_if_narrow=True)
            if safe := self._hidden_among(by_clues.state == SAFE):
                return safe
        with paths.standing_in(self.variant.is_standard):
            plain = self._hidden_among(np.frombuffer(self._problem(budget).state, np.uint8) == SAFE)
            return plain or self._hidden_among(self._all_that_is_proved(budget) == SAFE)

    def _all_that_is_proved(self, budget: Budget) -> Array:
        """Each cell's state. Most variants are often too wide to count, so they count only if it is quick."""
        if self.variant.is_standard_or_ranked or self.variant.rule.changes or self._solution is not None:
            self._proved = self.solution(budget).state
        elif self._proved is None:
            solution = solve(self._problem(budget), budget, only_if_narrow=True)
            if not solution.complete:
                raise BudgetError(OUT_OF_TIME)
            self._proved, self._solution = solution.state, solution if solution.count else None
        return self._proved

    def _hidden_among(self, marked: Array) -> list[int]:
        return (marked & self.board.hidden.ravel()).nonzero()[0].tolist()

    def next_safe(self, budget: Budget) -> list[int]:
        """The cells that logic opens next. If numbers depend on the order of opening, only the first."""
        if self.cleared:
            return []
        safe = self.safe_by_engine(budget)
        if not self.variant.rule.changes:
            return safe
        if safe and UNDECIDED in self._problem(budget).state[: safe[0]]:
            safe = self._hidden_among(self.solution(budget).state == SAFE)
        return safe[:1]

    # Playing the layout by logic.

    def advance(self, clicks: list[int], budget: Budget, hardest: int = WITH_TOTAL) -> bool:
        """Open these safe cells, then all that steps up to ``hardest`` prove. Returns `cleared`."""
        if not self.variant.has_plain_counts:
            while clicks := clicks or self.next_safe(budget):
                budget.check()
                self.open(clicks)
                clicks = []
            return self.cleared
        while True:
            space = paths.workspace(self.variant, self.rows, self.cols)
            if space is not None and self._advance_on(space, clicks, hardest, budget):
                return self.cleared
            self._deducer = self._deducer or Deducer(self.geometry)
            with paths.standing_in(self.variant.is_standard):
                if self._advance_on(self._deducer, clicks, hardest, budget):
                    return self.cleared

    def _advance_on(self, path: Workspace | Deducer, clicks: list[int], hardest: int, budget: Budget) -> bool:
        if path.holds is not self._moment:
            path.begin(self.layout, self._shown, self.mines)
        path.holds = None
        finished = path.advance(clicks, hardest, budget)
        self._show(path.shown)
        if self.variant.has_long_clues:
            self._long_clues = dict(self.faces.long_clues)
        self._path = path
        self.grade, path.holds = max(self.grade, path.grade), self._moment
        return finished

    def _stopped_in_kernels(self) -> Workspace | None:
        path = self._path
        return None if path is None or isinstance(path, Deducer) or path.holds is not self._moment else path

    def _stopped_in(self) -> Workspace | Deducer:
        """Any other work on a board of this size may take over the kernels' arrays, `analyze` and 3BV too."""
        assert self._path is not None and self._path.holds is self._moment, "ask straight after `advance`"
        return self._path

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_path": None}

    def undecided(self) -> int:
        """How many cells are undecided where `advance` has just stopped."""
        if not self.variant.has_plain_counts:
            return self._states_at_the_stop().count(UNDECIDED)
        return self._stopped_in().undecided

    def edge(self, barred: bytes) -> tuple[list[int], list[int]]:
        """Returns the frontier and the interior where `advance` has just stopped, less the barred cells.

        The frontier is the undecided cells beside a clue, and the mines that wall them in: a change there
        might let logic go on. The interior is the other undecided cells.
        """
        if not self.variant.has_plain_counts:
            return edge_of(self.geometry, self._states_at_the_stop(), barred)
        return self._stopped_in().edge(barred)

    def _states_at_the_stop(self) -> bytes:
        if self.cleared:
            return self.layout
        assert self._proved is not None, "ask straight after `advance`"
        return self._proved.tobytes()

    def safest(self, budget: Budget, *, truly_safe: bool = False) -> int:
        """At a forced guess: the first safest cell or, with ``truly_safe``, the safest that is no mine."""
        if (space := self._stopped_in_kernels()) and (cell := space.safest(truly_safe)) is not None:
            return cell
        among = self.board.hidden.ravel()
        if truly_safe:
            among &= np.frombuffer(self.layout, np.uint8) == 0
        return self._safest_among(among, budget)[0]

    def all_safest(self, budget: Budget) -> list[int]:
        """At a forced guess: all the cells with the least chance of a mine."""
        space = self._stopped_in_kernels()
        return (space and space.all_safest()) or self._safest_among(self.board.hidden.ravel(), budget)

    def _safest_among(self, among: Array, budget: Budget) -> list[int]:
        with paths.standing_in(self.variant.is_standard):
            solution = self.solution(budget, counted=True)
            return solution.safest(among, solution.probabilities())

    def ask(self, question: Callable[[advice.Adviser], T], budget: Budget) -> T:
        """In the standard game: put a question about this position to an adviser."""
        return advice.ask(self.rows, self.cols, bytes(self._shown), self.mines, budget, question)

    def best_guess(self, budget: Budget) -> int:
        """At a forced guess of the standard game: the `best` agent's cell, or the safest if time ends."""
        with suppress(BudgetError):
            share = budget.share(0.7)
            return self.ask(lambda adviser: policy.choose(adviser, share), share).cell
        return self.safest(budget)

    def pockets(self, budget: Budget) -> list[Found]:
        """The pockets, in reading order. The clues must not change."""
        walker = paths.walker(self.variant, self.rows, self.cols)
        if walker and walker.space is self._stopped_in_kernels() and (found := walker.pockets()) is not None:
            return [
                (cells, pattern_at(cells, arrangements, self.cols))
                for _, cells, arrangements in sorted(found)
            ]
        with paths.standing_in(self.variant.is_standard):
            return find_pockets(self.board, self.solution(budget, counted=True), budget)

    def pocket_of(self, cell: int, budget: Budget) -> tuple[int, ...]:
        """The cells of the pocket that holds this cell, or none. The clues must not change."""
        has_total = self.mines is not None
        if self.variant.is_standard and has_total and is_among_many_free(self.geometry, self._shown, cell):
            return ()
        if self.variant.has_plain_counts and not may_be_in_pocket(self.board, self.posteriors(budget), cell):
            return ()
        return next((cells for cells, _ in self.pockets(budget) if cell in cells), ())

    def forced_guesses(self, start: int, budget: Budget) -> Iterator[int]:
        """Walks the layout, pausing at each forced guess to yield the safe cell that it will open."""
        cell = start
        while not self.advance([cell], budget):
            budget.check()
            cell = self.safest(budget, truly_safe=True)
            yield cell

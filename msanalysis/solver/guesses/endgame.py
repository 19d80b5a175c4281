"""Perfect play, by game-tree search over a list of layouts.

A node is the set of layouts that are still possible, and its value the number of them that get won.
Opening a cell drops the layouts with a mine there and splits the rest by the number shown.

- A *dead* cell shows one number whenever it is safe. Opening it tells nothing, so it can wait.
- A live cell that is certainly safe costs nothing, so it is opened with no other tried.
- A cell wins at most the layouts in which it is safe, so cells are tried safest first and cut off.

Where clues lie, a layout is listed once for each way in which they may, so each lie is a fair toss.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import product
from math import prod
from typing import TYPE_CHECKING

import numpy as np

from ...model.board import Board
from ...model.budget import Budget
from ...model.cells import Array, Clue
from ...model.errors import BudgetError
from ...model.geometry import Geometry
from .. import paths
from ..exact.counting.sampling import Sampler
from ..exact.engine import Solution
from ..kernels.compile_groups import SEARCH

if TYPE_CHECKING:
    from ..kernels.search import CompiledSearch

MINE = 9
# Plain Python goes first, for about as long as it would take to load the kernel, or to compile it.
_SECONDS_TO_LOAD = 0.3
_SECONDS_TO_COMPILE = 3.0
# Up to this many layouts, it is done before a loaded kernel would have been called.
_TINY = 5
_MEMO_BYTES = 400_000_000
_MOST_LYING_WORLDS = 50_000


def endgame_of(board: Board, solution: Solution, cells: list[int], budget: Budget) -> "Endgame":
    """The game tree of a counted position. ``cells`` must include all the undecided ones."""
    return endgame_among(board, budget.pace(Sampler(solution.tables)), cells, budget)


def endgame_among(board: Board, layouts: Iterable[bytes], cells: Sequence[int], budget: Budget) -> "Endgame":
    """The game of opening these cells, outside which all the layouts are the same."""
    if board.variant.has_plain_counts:
        pick = np.array(cells)
        mines = np.array([np.frombuffer(layout, np.uint8)[pick] for layout in layouts])
        return Endgame.of(board.geometry, cells, mines, budget)
    shows, geometry = board.variant.rule.shows, board.geometry
    # For each layout and cell, the clues that it may show. A mine shows none.
    choices = [
        [() if layout[cell] else tuple(shows(geometry, cell, layout)) for cell in cells]
        for layout in budget.pace(layouts, 100)
    ]
    worlds = _with_every_lie(choices)
    numbers: dict[Clue | None, int] = {None: 0}
    numbered = np.array([[numbers.setdefault(clue, len(numbers)) for clue in world] for world in worlds])
    return Endgame(numbered == 0, numbered, budget, len(worlds) // len(choices))


def _with_every_lie(choices: list[list[tuple[Clue, ...]]]) -> list[list[Clue | None]]:
    """Each layout's clues, once for every way in which the cells that can tell something may lie."""
    telling = [set(column) - {()} for column in zip(*choices, strict=True)]
    sides = [max(map(len, seen)) if len(seen) > 1 else 1 for seen in telling]
    if max(sides) > 1 and len(choices) * prod(sides) > _MOST_LYING_WORLDS:
        raise BudgetError("the clues can lie in too many ways to search")
    return [
        [clues[toss % len(clues)] if clues else None for clues, toss in zip(layout, tosses, strict=True)]
        for layout in choices
        for tosses in product(*map(range, sides))
    ]


class Endgame:
    """A game tree. ``mines`` and ``numbers`` have a row for each layout and a column for each hidden cell.

    Where clues lie, each layout has several rows in a run: one for each of its ``ways_to_lie``.
    """

    #: The kernel can search a game whose numbers are all less than this.
    NUMBERS = MINE

    def __init__(self, mines: Array, numbers: Array, budget: Budget, ways_to_lie: int = 1) -> None:
        shows = np.where(mines, MINE, numbers)
        if numbers.max(initial=0) >= MINE:
            for column, is_safe, shown in zip(shows.T, mines.T == 0, numbers.T, strict=True):
                ranks = np.unique(shown[is_safe], return_inverse=True)[1]
                column[is_safe] = ranks + (ranks >= MINE)
        self._base = max(MINE, int(shows.max(initial=0))) + 1
        self.shows = shows.astype(np.min_scalar_type(self._base))
        self._live = self.shows[:, (self.shows != self.shows[0]).any(axis=0)]
        self._budget = budget
        self._ways_to_lie = ways_to_lie

    @classmethod
    def of(cls, geometry: Geometry, cells: Sequence[int], mines: Array, budget: Budget) -> "Endgame":
        """The game under plain counts, in which only these cells differ from one layout to another."""
        counts = [[cell in around for cell in cells] for around in map(geometry.neighbours, cells)]
        return cls(mines, mines @ np.array(counts, np.uint8).T, budget)

    def _value(self, layouts: Array, floor: int = 0) -> int:
        """How many of these layouts are won, if that is above ``floor``; otherwise a bound that is not."""
        if self._base > MINE + 1 or self._ways_to_lie > 1:
            return self._plain.value(layouts, floor, self._budget)
        if len(self.shows) > _TINY and paths.use_for_short_work(SEARCH):
            return self._compiled.value(layouts, floor, self._budget)
        for seconds, needed in ((_SECONDS_TO_LOAD, False), (_SECONDS_TO_COMPILE, True)):
            with suppress(BudgetError), paths.standing_in():
                return self._plain.value(layouts, floor, self._budget.at_most(seconds))
            self._budget.check()
            if paths.use(SEARCH, needed=needed):
                return self._compiled.value(layouts, floor, self._budget)
        return self._plain.value(layouts, floor, self._budget)

    @cached_property
    def _plain(self) -> "_TreeSearch":
        return _TreeSearch(self._live, self._ways_to_lie)

    @cached_property
    def _compiled(self) -> "CompiledSearch":
        from ..kernels.search import CompiledSearch

        return CompiledSearch(self._live)

    def wins(self) -> int:
        """How many of the layouts perfect play wins."""
        return self._value(np.arange(len(self.shows)))

    def best_opening(self) -> tuple[int, int]:
        """The column to open first and its wins, which is far cheaper than the wins of every column.

        Ties go to the safest, and then to the first. A dead cell is taken only if all are dead.
        """
        order = np.argsort((self.shows == MINE).sum(axis=0), kind="stable").tolist()
        live = [column for column in order if len(set(self.shows[:, column].tolist()) - {MINE}) > 1]
        choice, best = 0, -1
        for column in live or order[:1]:
            if (wins := self.wins_opening([column], best)) > best:
                choice, best = column, wins
        return choice, best

    def wins_opening(self, columns: list[int], floor: int = -1) -> int:
        """The layouts won after opening these cells. An answer of ``floor`` or less may be only a bound."""
        safe = np.flatnonzero((self.shows[:, columns] != MINE).all(axis=1))
        shown = self.shows[safe][:, columns] @ self._base ** np.arange(len(columns))
        bound = len(safe)
        for numbers in np.unique(shown):
            if bound > floor:
                layouts = safe[shown == numbers]
                bound -= len(layouts) - self._value(layouts, max(0, floor - bound + len(layouts)))
        return bound


class _TreeSearch:
    """Sets of layouts are the bits of an integer. A cell is the sets in which it shows each number."""

    def __init__(self, shows: Array, ways_to_lie: int) -> None:
        self._size = len(shows)
        runs = range(0, len(shows), ways_to_lie) if ways_to_lie > 1 else ()
        self._same_mines = [
            _bits(np.arange(len(shows)) // ways_to_lie * ways_to_lie == first) for first in runs
        ]
        self._cells = [
            [_bits(column == number) for number in np.unique(column[column != MINE])] for column in shows.T
        ]
        # A node's value or, if negative, minus a bound on it.
        self._memo: dict[int, int] = {}

    def value(self, layouts: Array, floor: int, budget: Budget) -> int:
        marked = np.zeros(self._size, bool)
        marked[layouts] = True
        return self._solve(_bits(marked), self._cells, floor, budget)

    def _solve(self, layouts: int, cells: list[list[int]], floor: int, budget: Budget) -> int:
        size = layouts.bit_count()
        if size <= max(1, floor):
            return size
        if (known := self._memo.get(layouts)) is not None and known >= -floor:
            return abs(known)
        budget.check()
        if len(self._memo) * (100 + self._size // 8) > _MEMO_BYTES:
            self._memo.clear()
        splits = ([part for shown in cell if (part := shown & layouts)] for cell in cells)
        live = [parts for parts in splits if len(parts) > 1]
        # At worst, the player bets on one layout.
        best = max([(layouts & same).bit_count() for same in self._same_mines], default=1)
        for safe, parts in sorted(((sum(parts).bit_count(), parts) for parts in live), reverse=True):
            # The bound starts as if every safe layout were won, and falls as each part is solved.
            bound, to_beat = safe, max(best, floor)
            for part in parts:
                if bound > to_beat:
                    length = part.bit_count()
                    bound -= length - self._solve(part, live, max(0, to_beat - bound + length), budget)
            best = max(best, bound)
            if safe == size or safe <= to_beat:
                break
        self._memo[layouts] = best if best > floor else -best
        return best


def _bits(marked: Array) -> int:
    return int.from_bytes(np.packbits(marked).tobytes())

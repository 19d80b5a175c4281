"""Making a forced-guess layout no-guess, by moving as few mines as can be found.

Single moves are tried, those at the edge where logic gives out first. If none clears the layout, the one
that leaves least undecided is kept, and the search goes on from there.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice, product
from random import Random

from .. import solver
from ..model.board import Board, Layout, start_index
from ..model.boundary import as_seed
from ..model.budget import DEFAULT_SECONDS, Budget
from ..model.errors import BudgetError, ImpossibleError, MinesweeperError
from ..model.grid import Cell
from ..model.rule import rule_of

_EDGE_TRIES = 1500
# With no more single moves than this, all are tried, which proves that a mend in two moves is least.
_ALL_TRIES = 40_000
_RESTARTS = 3
_MOST_IDLE_ROUNDS = 3

Shift = tuple[int, int]


@dataclass(frozen=True)
class Mended:
    """A layout has had mines ``moved``, each ``(from, to)``. A pencil ``puzzle`` has had clues ``added``, and
    ``layout`` is its one solution. ``least`` says that no smaller change would do."""

    layout: Layout
    least: bool
    moved: list[tuple[Cell, Cell]] = field(default_factory=list)
    puzzle: Board | None = None
    added: list[Cell] = field(default_factory=list)


def mend(
    board: Layout | Board,
    *,
    keep: Iterable[Cell] = (),
    solution: Layout | None = None,
    seed: int = 0,
    budget: float = DEFAULT_SECONDS,
) -> Mended:
    """Make a layout no-guess, or give a pencil puzzle only this ``solution``. Cells in ``keep`` stay as they
    are.

    Raises BudgetError if no mend is found in time.
    """
    limit, rng, kept = Budget(budget), Random(as_seed(seed)), {board.index(cell) for cell in keep}
    if not rule_of(board).shows_counts:
        raise MinesweeperError("mending is for classic clues only")
    if isinstance(board, Layout):
        if solution is not None:
            raise MinesweeperError("a solution goes with a pencil puzzle, and this is a layout")
        return _Mender(board, kept, rng).mend(limit)
    if solution is None:
        raise MinesweeperError(
            "this is a position; to mend it as a pencil puzzle, give the chosen --solution"
        )
    from .clueing import fewest_clues, with_clues

    added, least = fewest_clues(board, solution, kept, rng, limit)
    cells = [divmod(cell, board.cols) for cell in added]
    return Mended(solution, least, puzzle=with_clues(board, solution, added), added=cells)


class _Mender:
    def __init__(self, layout: Layout, kept: set[int], rng: Random) -> None:
        self._layout, self._start, self._rng, self._total = layout, start_index(layout), rng, layout.mines
        self._barred = bytes(cell in kept or cell == self._start for cell in range(len(layout.cells)))

    def mend(self, budget: Budget) -> Mended:
        cells, floor = self._layout.cells, 0
        if not self._play(cells, budget).cleared:
            solver.foresee(_EDGE_TRIES * len(cells))
            cells, floor = self._search(budget)
        mended = replace(self._layout, cells=cells)
        if not solver.clears_exactly(mended, budget):
            raise MinesweeperError("the exact engine does not confirm this mend; please report it")
        moved = [(divmod(a, mended.cols), divmod(b, mended.cols)) for a, b in self._shifts_to(cells)]
        return Mended(mended, len(moved) <= floor, moved)

    def _search(self, budget: Budget) -> tuple[bytes, int]:
        """The best layout found, and how many moves are proved to be needed."""
        original, floor = self._layout.cells, 1
        mines, clear = self._movable(original)
        if not mines or not clear:
            raise ImpossibleError("no mine can be moved, with these cells kept")
        while (best := self._descend(original, budget)) is None:
            pass
        with suppress(BudgetError):
            # Some time is left for the exact engine.
            spare = budget.share(0.7)
            if len(self._shifts_to(best)) > floor and len(mines) * len(clear) <= _ALL_TRIES:
                first, undecided = self._best_of(original, product(mines, clear), spare)
                floor += undecided > 0
                best = self._fewer(best, self._descend(first, spare))
            for _ in range(_RESTARTS):
                if len(self._shifts_to(best)) > floor:
                    best = self._fewer(best, self._descend(original, spare))
        return best, floor

    def _descend(self, cells: bytes, budget: Budget) -> bytes | None:
        """None if it stops getting anywhere."""
        undecided, idle = self._play(cells, budget).undecided(), 0
        while undecided and idle < _MOST_IDLE_ROUNDS:
            cells, now = self._best_of(cells, islice(self._edge_shifts(cells, budget), _EDGE_TRIES), budget)
            undecided, idle = now, idle + (now >= undecided)
        return None if undecided else cells

    def _edge_shifts(self, cells: bytes, budget: Budget) -> Iterator[Shift]:
        mines, clear = self._movable(cells)
        sites = self._play(cells, budget).edge(self._barred)[0]
        near_mines, near_clear = (
            [c for c in sites if cells[c]] or mines,
            [c for c in sites if not cells[c]] or clear,
        )
        while True:
            for sources, targets in ((near_mines, near_clear), (near_mines, clear), (mines, near_clear)):
                yield self._rng.choice(sources), self._rng.choice(targets)

    def _best_of(self, cells: bytes, shifts: Iterable[Shift], budget: Budget) -> tuple[bytes, int]:
        best, fewest = cells, len(cells) + 1
        for source, target in dict.fromkeys(shifts):
            trial = bytearray(cells)
            trial[source], trial[target] = 0, 1
            if (undecided := self._play(bytes(trial), budget).undecided()) < fewest:
                best, fewest = bytes(trial), undecided
                if not fewest:
                    break
        return best, fewest

    def _play(self, cells: bytes, budget: Budget) -> solver.Follower:
        budget.check()
        game = solver.Follower(self._layout.rows, self._layout.cols, self._total, self._layout.clues)
        game.lay(cells)
        game.advance([self._start], budget)
        return game

    def _movable(self, cells: bytes) -> tuple[list[int], list[int]]:
        free = [cell for cell, barred in enumerate(self._barred) if not barred]
        return [cell for cell in free if cells[cell]], [cell for cell in free if not cells[cell]]

    def _shifts_to(self, cells: bytes) -> list[Shift]:
        changes = [now - before for now, before in zip(cells, self._layout.cells, strict=True)]
        sources, targets = (
            [cell for cell, change in enumerate(changes) if change == sign] for sign in (-1, 1)
        )
        return list(zip(sources, targets, strict=True))

    def _fewer(self, best: bytes, other: bytes | None) -> bytes:
        return min(best, other or best, key=lambda cells: len(self._shifts_to(cells)))

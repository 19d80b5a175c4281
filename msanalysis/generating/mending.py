"""Making a forced-guess layout no-guess, by moving as few mines as can be found.

It tries moving one mine at a time, beginning where logic gets stuck. If no move clears the layout, it keeps
the one that leaves fewest cells undecided, and goes on from there. A start that shows a number opens nothing,
and one move may not be enough to change that, so the mines beside it are first moved away together.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from math import inf
from random import Random

from .. import solver
from ..model.board import Board, Layout, start_index
from ..model.boundary import as_seed, index_on
from ..model.budget import DEFAULT_SECONDS, Budget
from ..model.cells import Cell, to_cells
from ..model.dealing import Deal
from ..model.errors import BudgetError, ImpossibleError, MinesweeperError
from ..model.level import AnyBoard, Level, kind_of, with_cells_of
from .changes import Change, Changes, changed
from .first_clues import promising_starts
from .opening import fewest_to_open

_EDGE_TRIES = 1500
_SLOW_EDGE_TRIES = 60
# Up to this many changes of one size are all tried. If none works, a mend must move more mines.
_ALL_TRIES = 40_000
_RESTARTS = 3
_MOST_IDLE_ROUNDS = 3
_MOST_SHAKEN = 3


@dataclass(frozen=True)
class Mended:
    """A mended layout, pencil puzzle or level. ``least`` says that no smaller change would do.

    A layout's mines were ``moved``, each ``(from, to)``. A ``puzzle`` had clues ``added``, and ``layout`` is
    its one solution. A ``level`` had open cells ``added`` to its start.
    """

    layout: Layout
    least: bool
    moved: list[tuple[Cell, Cell]] = field(default_factory=list)
    puzzle: Board | None = None
    added: list[Cell] = field(default_factory=list)
    level: Level | None = None


def board_of(mended: Mended) -> AnyBoard:
    """The mended board, of the same kind as the one given."""
    return mended.level or mended.puzzle or mended.layout


def mend(
    board: AnyBoard,
    *,
    keep: Iterable[Cell] = (),
    solution: Layout | None = None,
    seed: int = 0,
    budget: float = DEFAULT_SECONDS,
) -> Mended:
    """Make a layout or a level no-guess, or add clues to a pencil puzzle until it has only this ``solution``.

    Cells in ``keep`` stay as they are. Raises BudgetError if no mend is found in time.
    """
    limit, rng = Budget(budget), Random(as_seed(seed))
    kept = {index_on(cell, board.rows, board.cols) for cell in keep}
    if board.variant.rule.changes:
        raise MinesweeperError("mending is not for ranked clues")
    if solution is not None and not isinstance(board, Board):
        raise MinesweeperError(f"a solution goes with a pencil puzzle, and this is a {kind_of(board)}")
    if isinstance(board, Level):
        opened, least = fewest_to_open(solver.LevelSolver.of(board), kept, rng, limit)
        level = replace(board, position=with_cells_of(board.solution, board.position, opened))
        return Mended(board.layout, least, added=to_cells(opened, board.cols), level=level)
    if isinstance(board, Layout):
        return _Mender(board, kept, rng).mend(limit)
    if solution is None:
        raise MinesweeperError("this is a position; to mend it as a pencil puzzle, choose a --solution")
    from .adding_clues import fewest_clues, with_clues

    if (solution.rows, solution.cols) == (board.rows, board.cols):
        solution = replace(solution, variant=board.variant)
    added, least = fewest_clues(board, solution, kept, rng, limit)
    cells = [divmod(cell, board.cols) for cell in added]
    return Mended(solution, least, puzzle=with_clues(board, solution, added), added=cells)


class _Mender:
    def __init__(self, layout: Layout, kept: set[int], rng: Random) -> None:
        self._layout, self._start, self._rng, self._total = layout, start_index(layout), rng, layout.mines
        self._has_kept = bool(kept)
        kept |= set(map(layout.index, layout.variant.holes))
        self._barred = bytes(cell in kept or cell == self._start for cell in range(len(layout.cells)))
        self._tries = _EDGE_TRIES if layout.variant.has_plain_counts else _SLOW_EDGE_TRIES
        self._around = set(layout.geometry.neighbours(self._start))

    def mend(self, budget: Budget) -> Mended:
        cells, floor = self._layout.cells, 0
        if not self._play(cells, budget).cleared:
            self._check_can_begin(budget)
            cells, floor = self._search(budget)
        mended = replace(self._layout, cells=cells)
        if not solver.clears_exactly(mended, budget):
            raise MinesweeperError("the exact engine does not confirm this mend; please report it")
        moved = [(divmod(a, mended.cols), divmod(b, mended.cols)) for a, b in self._moves_to(cells)]
        return Mended(mended, len(moved) <= floor, moved)

    def _check_can_begin(self, budget: Budget) -> None:
        layout = self._layout
        if not layout.variant.has_plain_counts:
            deal = Deal(layout.rows, layout.cols, self._total, "safe", layout.start, variant=layout.variant)
            if not promising_starts(deal, budget):
                raise ImpossibleError(
                    f"under {layout.variant}, no first clue at this start proves a cell safe"
                )

    def _search(self, budget: Budget) -> tuple[bytes, int]:
        """The best layout found, and how many moves are proved to be needed."""
        changes = self._worth_trying()
        best = self._descend(self._with_an_opening(budget), budget) if changes.sizes else None
        # Some time is left for the exact engine.
        best, floor = self._improved(best, changes, budget.share(0.7))
        if floor not in changes.sizes:
            kept = ", with these cells kept" if self._has_kept else ""
            raise ImpossibleError(f"no way to move the mines makes this no-guess from its start{kept}")
        while best is None:
            best = self._descend(self._shaken(changes, budget), budget)
        return best, floor

    def _improved(self, best: bytes | None, changes: Changes, budget: Budget) -> tuple[bytes | None, int]:
        """Returns the best mend found, and the *floor*: a number of mines that every mend must move.

        It tries every smaller change where that is affordable, and then a few fresh starts.
        """
        floor = changes.sizes.start
        with suppress(BudgetError):
            while self._size(best) > floor and floor in changes.sizes and changes.count(floor) <= _ALL_TRIES:
                nearest, undecided = self._best_of(self._layout.cells, changes.every(floor), budget)
                if undecided:
                    floor += 1
                best = min(best, self._descend(nearest, budget), key=self._size)
            for _ in range(_RESTARTS):
                if best and self._size(best) > floor:
                    best = min(best, self._descend(self._with_an_opening(budget), budget), key=self._size)
        return best, floor

    def _shaken(self, changes: Changes, budget: Budget) -> bytes:
        """The layout after a small random change, for a search that keeps getting stuck."""
        if self._layout.variant.placements:
            return self._redrawn(self._layout.cells, self._rng.randrange(len(self._barred)), budget)
        size = self._rng.choice(changes.sizes[:_MOST_SHAKEN])
        return changed(self._layout.cells, changes.any(size, self._rng))

    def _redrawn(self, cells: bytes, near: int, budget: Budget) -> bytes:
        """A change that keeps the placements, as moving one mine seldom does."""
        layout, kept = self._layout, [cell for cell, barred in enumerate(self._barred) if barred]
        placer = solver.placer_for(layout.variant, layout.rows, layout.cols, self._total)
        return placer.redrawn(cells, near, kept, self._rng, budget)

    def _clearing_the_start(self) -> Changes:
        """The changes after which the start shows 0."""
        cells = self._layout.cells
        mines, clear = ([cell for cell in some if cell not in self._around] for some in self._movable(cells))
        beside = sorted(cell for cell in self._around if cells[cell])
        is_kept = any(self._barred[cell] for cell in beside)
        return Changes(beside, mines, [] if is_kept else clear)

    def _worth_trying(self) -> Changes:
        """The changes that could help. With more mines than the start has neighbours, it must count 0."""
        if self._layout.variant.has_plain_counts and self._total > len(self._around):
            return self._clearing_the_start()
        return Changes([], *self._movable(self._layout.cells))

    def _with_an_opening(self, budget: Budget) -> bytes:
        """The layout, with any mines beside the start moved to where they seem to do least harm."""
        changes = self._clearing_the_start()
        if self._layout.variant.placements or len(changes.must_move) not in changes.sizes:
            return self._layout.cells
        tries = (changes.any(len(changes.must_move), self._rng) for _ in range(self._tries))
        return self._best_of(self._layout.cells, tries, budget)[0]

    def _descend(self, cells: bytes, budget: Budget) -> bytes | None:
        """Make the best single move again and again, until logic clears the layout. None if that stalls."""
        undecided, idle = self._play(cells, budget).undecided(), 0
        while undecided and idle < _MOST_IDLE_ROUNDS:
            cells, now = self._best_of(cells, islice(self._edge_changes(cells, budget), self._tries), budget)
            undecided, idle = now, idle + (now >= undecided)
        return None if undecided else cells

    def _edge_changes(self, cells: bytes, budget: Budget) -> Iterator[Change]:
        mines, clear = self._movable(cells)
        sites = self._play(cells, budget).edge(self._barred)[0]
        near_mines = [cell for cell in sites if cells[cell]] or mines
        near_clear = [cell for cell in sites if not cells[cell]] or clear
        while True:
            if self._layout.variant.placements:
                after = self._redrawn(cells, self._rng.choice(near_mines + near_clear), budget)
                yield tuple(k for k in mines if not after[k]), tuple(k for k in clear if after[k])
            else:
                for sources, targets in ((near_mines, near_clear), (near_mines, clear), (mines, near_clear)):
                    yield (self._rng.choice(sources),), (self._rng.choice(targets),)

    def _best_of(self, cells: bytes, changes: Iterable[Change], budget: Budget) -> tuple[bytes, int]:
        best, fewest = cells, len(cells) + 1
        variant = self._layout.variant
        for change in dict.fromkeys(changes):
            trial = changed(cells, change)
            if not variant.allows(self._layout.geometry, trial):
                budget.check()
                continue
            if (undecided := self._play(trial, budget).undecided()) < fewest:
                best, fewest = trial, undecided
                if not fewest:
                    break
        return best, fewest

    def _play(self, cells: bytes, budget: Budget) -> solver.GameSolver:
        budget.check()
        game = solver.GameSolver(self._layout.rows, self._layout.cols, self._total, self._layout.variant)
        game.lies = self._layout.lies
        game.lay(cells)
        game.advance([self._start], budget)
        return game

    def _movable(self, cells: bytes) -> tuple[list[int], list[int]]:
        free = [cell for cell, barred in enumerate(self._barred) if not barred]
        return [cell for cell in free if cells[cell]], [cell for cell in free if not cells[cell]]

    def _moves_to(self, cells: bytes) -> list[tuple[int, int]]:
        changes = [now - before for now, before in zip(cells, self._layout.cells, strict=True)]
        sources = [cell for cell, change in enumerate(changes) if change == -1]
        targets = [cell for cell, change in enumerate(changes) if change == 1]
        return list(zip(sources, targets, strict=True))

    def _size(self, cells: bytes | None) -> float:
        """The number of mines that a mend moves. No mend at all is worse than any."""
        return inf if cells is None else len(self._moves_to(cells))

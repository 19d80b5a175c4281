"""Finding pockets.

The consistent layouts split uniquely into independent *factors*. Two cells are in the same factor just
when a chain of non-zero covariances joins them, and covariances are exact from the counting tables.
A factor *leans on* another if a cell of the other, once open, could tell its arrangements apart.
The pockets are the minimal sets of factors that lean on nothing else.
"""

from collections.abc import Iterator

import numpy as np

from ...model.board import Board
from ...model.budget import Budget
from ...model.cells import HIDDEN, Array, is_clue
from ...model.constraints import MINED, UNDECIDED
from ...model.geometry import Geometry
from ..exact.components import Component, Shape
from ..exact.counting.combine import Combination
from ..exact.counting.descent import mines_in_boxes
from ..exact.counting.series import dot
from ..exact.counting.tally import tally
from ..exact.engine import Solution

LARGEST = 16


def may_be_in_pocket(board: Board, chances: Array, cell: int) -> bool:
    """A quick test from P(mine) alone, for plain counts. False is certain, and True is only a maybe."""
    return bool(_peeled(board, (chances > 0) & (chances < 1), chances == 1, cell).flat[cell])


def is_among_many_free(geometry: Geometry, codes: bytes | bytearray, cell: int) -> bool:
    """True only if no clue touches this cell, and there are more such cells than a pocket can hold.

    On squares, a long run of hidden cells has that many in its middle, with a hidden row on either side.
    """
    is_free = min(map(codes.__getitem__, geometry.neighbours(cell)), default=HIDDEN) >= HIDDEN
    return is_free and bytes([HIDDEN]) * (2 * geometry.cols + 3 + LARGEST) in codes


def _peeled(board: Board, undecided: Array, mined: Array, asked: int | None = None) -> Array:
    """The undecided cells, less many that can be in no pocket. It stops once the cell ``asked`` about is out.

    The total binds together all the cells that no clue touches, so if those are many, they are out. And a
    cell is out if it is the only one left beside some cell that is out and may be safe.
    """
    geometry, codes = board.geometry, board.to_array()
    possible, mined = undecided.reshape(codes.shape), mined.reshape(codes.shape)
    touched = possible & geometry.beside(is_clue(codes))
    if board.mines is not None and np.count_nonzero(possible) - np.count_nonzero(touched) > LARGEST:
        possible = touched
    for _ in range(20):
        if asked is not None and not possible.flat[asked]:
            break
        seen = possible & geometry.beside(~mined & ~possible & (geometry.count_around(possible) == 1))
        if not seen.any():
            break
        possible = possible & ~seen
    return possible


class PocketSearch:
    """The search where clues are plain counts, on any grid. `general_pockets` extends it to other rules."""

    def __init__(self, board: Board, solution: Solution, budget: Budget) -> None:
        count = solution.tables
        self.board, self.budget, self.state = board, budget, solution.state
        self.chances = solution.probabilities()
        self.parts, self.tallies = list(count.parts), list(count.tallies)
        self.left, self.combination = count.problem.mines_left, count.combination
        # Many undecided free cells make up for any change, and so join every factor whose mines vary.
        self.plenty = count.n_free >= 2 * LARGEST and self.state[count.free[0]] == UNDECIDED
        self.n_free = count.n_free
        if (
            self.left is not None
            and count.n_free
            and not self.plenty
            and self.state[count.free[0]] == UNDECIDED
        ):
            self.parts.append(Component([], [count.free], Shape((count.n_free,), ((),))))
            self.tallies.append(tally(self.parts[-1].shape, budget))
            self.n_free = 0
            self.combination = Combination([t.counts for t in self.tallies], 0, self.left, budget)
        self.place = {
            cell: (p, b)
            for p, part in enumerate(self.parts)
            for b, box in enumerate(part.boxes)
            for cell in box
        }
        self.possible = set(np.flatnonzero(self._candidates()).tolist())
        self._factors: dict[int, frozenset[int]] = {}
        self._mines: dict[int, list[int]] = {}
        self._arrangements: dict[tuple[int, ...], Array] = {}

    def _candidates(self) -> Array:
        """A mask of cells that includes those of every pocket."""
        return _peeled(self.board, self.state == UNDECIDED, self.state == MINED)

    def pockets(self) -> list[tuple[int, ...]]:
        """Each pocket's cells, in reading order."""
        closed = {}
        for cell in sorted(self.possible):
            if cell in self.possible and (cells := self.close(cell)):
                closed[cell] = cells
        return sorted(
            {cells for cells in closed.values() if all(closed.get(cell) == cells for cell in cells)}
        )

    def close(self, seed: int) -> tuple[int, ...] | None:
        """The smallest set around a cell that leans on nothing else, if it is small enough."""
        self.budget.check()
        cells: set[int] = set()
        more: int | None = seed
        while more is not None:
            factor = self._factor(more) if more in self.possible else None
            if factor is None or len(cells := cells | factor) > LARGEST:
                self.possible -= self._factors.get(seed, {seed})
                return None
            more = self._onlooker(tuple(sorted(cells)))
        return tuple(sorted(cells))

    def _factor(self, seed: int) -> frozenset[int] | None:
        if seed not in self.place:
            return frozenset([seed])
        if seed not in self._factors:
            boxes = [self.place[seed]]
            cells = set(self.parts[boxes[0][0]].boxes[boxes[0][1]])
            for box in boxes:
                for other in self._covariant(*box):
                    if other is None:
                        self.possible -= cells
                        return None
                    if self.parts[other[0]].boxes[other[1]][0] not in cells:
                        boxes.append(other)
                        cells.update(self.parts[other[0]].boxes[other[1]])
                if len(cells) > LARGEST or not cells <= self.possible:
                    self.possible -= cells
                    return None
            self._factors.update(dict.fromkeys(cells, frozenset(cells)))
        return self._factors[seed]

    def _covariant(self, part: int, box: int) -> Iterator[tuple[int, int] | None]:
        """The boxes whose mines covary with this one's; None stands for the plentiful free cells."""
        tallies = list(self.tallies)
        marked = tallies[part] = tallies[part].marking(box, self.budget)
        plain, weights = self.tallies[part].counts, self.combination.weights
        after, affected = weights, [part]
        if part in self.combination.tied:
            whole, mined = dot(plain, weights[part]), dot(marked.counts, weights[part])
            feasible = [k for k in range(plain.low, plain.high + 1) if weights[part].at(k)]
            if any(marked.counts.at(k) * whole != plain.at(k) * mined for k in feasible):
                if self.plenty:
                    yield None
                others = Combination(
                    [t.counts for t in tallies], self.n_free, self.left, self.budget.share()
                ).weights
                after, affected = [*others[:part], weights[part], *others[part + 1 :]], self.combination.tied
        for p in affected:
            was, now = dot(self.tallies[p].counts, weights[p]), dot(tallies[p].counts, after[p])
            pairs = zip(self._mines_in(p), mines_in_boxes(tallies[p], after[p], self.budget), strict=True)
            for b, (before, marked_mines) in enumerate(pairs):
                if before * now != marked_mines * was:
                    yield p, b

    def _mines_in(self, part: int) -> list[int]:
        if part not in self._mines:
            self._mines[part] = mines_in_boxes(
                self.tallies[part], self.combination.weights[part], self.budget
            )
        return self._mines[part]

    def _watchers(self, cells: tuple[int, ...]) -> dict[int, int]:
        """For each cell around these, the mask of those that it touches."""
        masks: dict[int, int] = {}
        for k, cell in enumerate(cells):
            for other in self.board.geometry.counted_by(cell):
                if other not in cells:
                    masks[other] = masks.get(other, 0) | 1 << k
        return masks

    def arrangements(self, cells: tuple[int, ...]) -> Array:
        """The arrangements of whole factors. A clue sees equally many mines in each, so that is its mean."""
        if cells not in self._arrangements:
            masks = {mask for cell, mask in self._watchers(cells).items() if is_clue(self.board.cells[cell])}
            found = np.arange(1 << len(cells))
            for mask in masks | ({len(found) - 1} if self.left is not None else set()):
                share = round(sum(self.chances[cell] for k, cell in enumerate(cells) if mask >> k & 1))
                found = found[np.bitwise_count(found & mask) == share]
            self._arrangements[cells] = found
        return self._arrangements[cells]

    def _onlooker(self, cells: tuple[int, ...]) -> int | None:
        arrangements = self.arrangements(cells)
        for cell, mask in self._watchers(cells).items():
            if self.state[cell] != MINED and np.ptp(np.bitwise_count(arrangements & mask)):
                return cell
        return None

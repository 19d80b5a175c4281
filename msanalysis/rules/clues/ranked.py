"""Ranked clues: an open cell shows 1 + the number of distinct smaller counts among its open neighbours.

Each open cell has a `Sum`, its unknown count, and each rank ever shown is a `Relation` over a cell's
count and those of the neighbours that were open at the time.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...model.board import Board
from ...model.budget import Budget
from ...model.cells import BLANK, HIDDEN, Array
from ...model.constraints import (
    UNDECIDED,
    Clause,
    Problem,
    Relation,
    Sum,
    Test,
    Variables,
    between,
    state_of,
    sum_over,
    values,
)
from ...model.errors import InconsistentError
from ...model.geometry import Geometry
from ...model.rule import ClueRule
from .classic import Classic


class Ranked(Classic):
    """A cell has a count, and cascades, as under the classic rule. Only what it displays differs."""

    name = "ranked"
    sentence = (
        "A number is a rank: 1 + the number of different mine counts, among the open cells around it, that "
        "are lower than its own. A cell with no open neighbour shows its true count. "
        "Ranks change as neighbours open."
    )
    noun = "rank"
    shows_counts = False
    changes = True

    def display(self, geometry: Geometry, mines: Array, opened: Array) -> Array:
        """The rank of each cell, or its count if it has no open neighbour."""
        counts, own = _counts_of(geometry, mines.astype(np.uint8, copy=False).tobytes())
        seen = np.bitwise_or.reduce(geometry.values_around(own * opened))
        return np.where(seen, 1 + np.bitwise_count(seen & (own - 1)), counts)

    def constraints(self, board: Board, budget: Budget) -> Problem:
        found = Problem(state_of(board), {}, [], board.mines)
        before = None
        for display in budget.pace((*board.history, board.cells)):
            _read(board, display, before, found, budget)
            before = display
        return found

    def problem(self, board: Board, budget: Budget) -> Problem:
        return ClueRule.problem(self, board, budget)

    def updated(self, known: Problem, before: bytes, board: Board, budget: Budget) -> Problem:
        state, shown = np.frombuffer(known.state, np.uint8), np.frombuffer(state_of(board), np.uint8)
        if ((state != shown) & (state != UNDECIDED) & (shown != UNDECIDED)).any():
            raise InconsistentError
        found = Problem(
            np.minimum(state, shown).tobytes(), dict(known.sums), list(known.relations), known.total
        )
        _read(board, board.cells, before, found, budget)
        return found.assuming({}, budget)


@lru_cache(maxsize=2)
def _counts_of(geometry: Geometry, layout: bytes) -> tuple[Array, Array]:
    """Each cell's count, and a mask with just that bit. A game asks for the same ones at every move."""
    counts = geometry.count_around(np.ndarray((geometry.rows, geometry.cols), np.uint8, layout))
    return counts, 1 << counts.astype(np.int16)


class _RankFields(NamedTuple):
    below: int
    own: int | None = None
    seen: int = 0


class Rank(_RankFields, Test):
    """Exactly ``below`` distinct neighbouring counts are less than the cell's own.

    The cell's own count is the first argument, until it is known and kept in ``own``.
    ``seen`` is the domain of the neighbours' counts that are known.
    """

    __slots__ = ()

    def narrow(self, domains: tuple[int, ...]) -> tuple[int, ...] | None:
        return _narrow(self, domains)

    def given(self, position: int, value: int) -> Rank:
        if position == 0 and self.own is None:
            return Rank(self.below, value, self.seen)
        return Rank(self.below, self.own, self.seen | 1 << value)

    def clauses(self, counts: Sequence[Mapping[int, int]], variables: Variables) -> Iterator[Clause]:
        if self.own is None:
            cases, others = {own: [-literal] for own, literal in counts[0].items()}, counts[1:]
        else:
            cases, others = {self.own: []}, counts
        present = {
            k: variables.any_of(literals)
            for k in range(max(cases, default=0))
            if not self.seen >> k & 1 and (literals := [count[k] for count in others if k in count])
        }
        for own, unless in cases.items():
            missing = self.below - (self.seen & (1 << own) - 1).bit_count()
            for clause in between([present[k] for k in present if k < own], missing, missing):
                yield clause + unless


@lru_cache(maxsize=1 << 17)
def _narrow(rank: Rank, domains: tuple[int, ...]) -> tuple[int, ...] | None:
    owns, others = (domains[0], domains[1:]) if rank.own is None else (1 << rank.own, domains)
    kept_own, kept = 0, [0] * len(others)
    for own in values(owns):
        # All counts from the cell's own upward are alike to it, so they share bit ``own``.
        low = (1 << own) - 1
        folded = [domain & low | (domain > low) << own for domain in others]
        support = _support(rank.below, own, rank.seen & low, tuple(sorted(folded)))
        if support is not None:
            kept_own |= 1 << own
            for k, domain in enumerate(folded):
                kept[k] |= others[k] & (support[domain] | (~low if support[domain] > low else 0))
    if not kept_own:
        return None
    return (kept_own, *kept) if rank.own is None else tuple(kept)


@lru_cache(maxsize=1 << 16)
def _support(below: int, own: int, seen: int, domains: tuple[int, ...]) -> dict[int, int] | None:
    """For each domain, its values that let the neighbours show ``below`` distinct counts under ``own``."""
    low = (1 << own) - 1
    reached = [{seen}]
    for domain in domains:
        reached.append({(mask | 1 << k) & low for mask in reached[-1] for k in values(domain)})
    good = {mask for mask in reached.pop() if mask.bit_count() == below}
    if not good:
        return None
    support = {}
    for domain in reversed(domains):
        steps = [(mask, k) for mask in reached.pop() for k in values(domain) if (mask | 1 << k) & low in good]
        support[domain] = sum({1 << k for _, k in steps})
        good = {mask for mask, _ in steps}
    return support


def _read(board: Board, display: bytes, before: bytes | None, found: Problem, budget: Budget) -> None:
    """Add what a display says, skipping cells around which nothing has changed since ``before``."""
    rows, cols, geometry, state, sums = board.rows, board.cols, board.geometry, found.state, found.sums
    shown = np.frombuffer(display, np.uint8).reshape(rows, cols)
    fresh = shown < HIDDEN
    if before is not None:
        changed = shown != np.frombuffer(before, np.uint8).reshape(rows, cols)
        fresh &= changed | (geometry.count_around(changed) > 0)
    for clue in budget.pace(np.flatnonzero(fresh).tolist()):
        around = geometry.neighbours(clue)
        opened = tuple([cell for cell in around if display[cell] < HIDDEN or display[cell] == BLANK])
        for cell in (clue, *opened):
            if cell not in sums:
                sums[cell] = sum_over(geometry.neighbours(cell), state)
        domain = -1
        if opened:
            found.relations.append(Relation(clue, (clue, *opened), Rank(display[clue] - 1)))
        else:
            domain = 1 << display[clue]
        if board.cascade and len(opened) < len(around):
            domain &= ~1
        sums[clue] = Sum(sums[clue].cells, sums[clue].base, sums[clue].domain & domain)

"""The kernels' Python face: their working arrays, kept for each thread and board size."""

from __future__ import annotations

import threading
from functools import cached_property

import numpy as np

from ...model.grid import Array
from . import deduce, factors, field, lookahead, referee, sweep, walk, weigh
from .referee import GUESSES, HARDEST, STATUS, UNOPENED
from .sweep import OK
from .walk import LOG_END

__all__ = ["GUESSES", "HARDEST", "LOG_END", "OK", "STATUS", "UNOPENED", "solver_for"]

_local = threading.local()


class Solver:
    """Layouts go in as rows of a writable uint8 array, and starts as indices in reading order."""

    def __init__(self, rows: int, cols: int) -> None:
        self.rows, self.cols = rows, cols
        self.field = field.new_field(rows, cols)
        graph = sweep.new_sweep(self.field)
        self.arrays = (self.field, graph, weigh.new_weights(self.field, graph))
        self.truth = referee.new_truth(self.field)

    @cached_property
    def factors(self) -> factors.Factors:
        return factors.new_factors(self.field)

    def posteriors(self, codes: bytes, total: int | None) -> tuple[int, Array]:
        out = np.empty((self.rows, self.cols))
        cells = np.frombuffer(codes, np.uint8)
        return deduce.posteriors(*self.arrays, cells, -1 if total is None else total, out), out

    def safe_cells(self, codes: bytes, total: int) -> list[int] | None:
        """Some provably safe hidden cells; none if a guess is forced; None if the position is HARD."""
        field.load(self.field, np.frombuffer(codes, np.uint8), total)
        if deduce.deduce(*self.arrays, deduce.WITH_TOTAL) != OK:
            return None
        width = self.cols + 4
        pending = self.field.pending[: self.field.n[field.PENDING]].tolist()
        return [(cell // width - 2) * self.cols + cell % width - 2 for cell in pending]

    def look_ahead(self, codes: bytes, total: int | None, cells: list[int]) -> Array | None:
        """A row of `lookahead`'s columns for each of these undecided cells; None if one is HARD."""
        out, base = np.zeros((len(cells), 3)), field.new_field(self.rows, self.cols)
        position = np.frombuffer(codes, np.uint8), -1 if total is None else total
        return (
            out if lookahead.look_ahead(base, *self.arrays, *position, np.array(cells), out) == OK else None
        )

    def settle(self, layout: bytes, opened: Array) -> int:
        """Open in ``opened`` all that logic can. After HARD, there may be more."""
        mines = np.frombuffer(bytearray(layout), np.uint8)
        return referee.settle(*self.arrays, self.truth, mines, opened)

    def check(self, layouts: Array, starts: Array) -> Array:
        out = np.zeros((len(layouts), 4), np.int64)
        referee.check_many(*self.arrays, self.truth, layouts, starts, out)
        return out

    def play(self, layouts: Array, starts: Array) -> Array:
        out = np.zeros((len(layouts), 4), np.int64)
        referee.play_many(*self.arrays, self.truth, layouts, starts, out)
        return out

    def walk(self, layouts: Array, opened: Array) -> tuple[Array, Array]:
        out = np.zeros((len(layouts), 4), np.int64)
        log = np.empty(100_000 + 2 * layouts.size, np.int32)
        walk.walk_many(*self.arrays, self.truth, self.factors, layouts, opened, out, log)
        return out, log[: out[-1, LOG_END]]


def solver_for(rows: int, cols: int) -> Solver:
    kept: dict[tuple[int, int], Solver] = _local.__dict__.setdefault("solvers", {})
    if (rows, cols) not in kept:
        if len(kept) >= 4:
            kept.clear()
        kept[rows, cols] = Solver(rows, cols)
    return kept[rows, cols]

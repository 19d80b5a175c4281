"""Mine probabilities for a whole stack of positions at once."""

import os
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from math import ceil
from typing import Any

import numpy as np

from .. import solver
from ..batch.runner import Runner, all_cores
from ..model.budget import DEFAULT_SECONDS
from ..model.cells import BLANK, HIDDEN, Array, check_size
from ..model.errors import BoardError

_CHUNK_CELLS = 250_000
_FEW_CELLS = 30_000


def probabilities_of(
    array: Any, mines: Any, jobs: int | None = None, *, budget: float = DEFAULT_SECONDS
) -> Array:
    """`probabilities` for (n, rows, cols) cell codes of the standard game, on ``jobs`` cores (default: all).

    ``mines`` is one total, one for each position, or None. ``budget`` is for one position. A position that is
    inconsistent or out of budget raises that error, with its number in the stack.
    """
    codes = np.asarray(array)
    if codes.ndim != 3:
        raise BoardError(f"a stack of positions has the shape (n, rows, cols), not {codes.shape}")
    check_size(*codes.shape[1:])
    with np.errstate(invalid="ignore"):
        stack = np.ascontiguousarray(codes, np.uint8)
    changed_by_cast = stack is not codes and (stack != codes).any()
    if changed_by_cast or stack.max(initial=0) > BLANK or (stack == HIDDEN - 1).any():
        raise BoardError(f"cell codes are the whole numbers 0 to 8, and {HIDDEN} (hidden) to {BLANK}")
    totals, chances = _totals(mines, len(stack)), np.empty(stack.shape)
    threads = Runner(jobs).jobs or all_cores()
    # Each thread gets the same number of equal chunks, unless they would be too small to be worth it.
    chunks = min(threads * ceil(stack.size / _CHUNK_CELLS / threads), 1 + stack.size // _FEW_CELLS)
    step = max(1, ceil(len(stack) / max(1, chunks)))

    def work(first: int) -> None:
        solver.posteriors_into(chances, stack, totals, range(first, min(len(stack), first + step)), budget)

    run = map if min(threads, chunks) <= 1 else _pool(threads, os.getpid()).map
    list(run(work, range(0, len(stack), step)))
    return chances


@lru_cache(maxsize=1)
def _pool(threads: int, process: int) -> ThreadPoolExecutor:
    """A pool that is reused, since each thread has to set up its own arrays. A fork needs a new one."""
    return ThreadPoolExecutor(threads)


def _totals(mines: Any, count: int) -> list[int | None]:
    if mines is None:
        return [None] * count
    totals = np.asarray(mines)
    are_numbers = totals.shape in ((), (count,)) and totals.dtype.kind in "iuf"
    if not are_numbers or (totals < 0).any() or (totals % 1).any():
        raise BoardError("mines is a whole number, one for each position, or None")
    return np.broadcast_to(totals.astype(np.int64), count).tolist()

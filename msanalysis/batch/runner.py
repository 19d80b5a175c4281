"""Where a batch runs. Results come in order, and only a few chunks are in flight at a time."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import KW_ONLY, dataclass
from itertools import chain, islice
from typing import Any, Protocol, TypeVar

from ..model.boundary import convert_fields
from ..model.budget import Budget
from ..model.errors import MinesweeperError

C = TypeVar("C")
R = TypeVar("R")

# Chunks first run in this process for this long, which is about what starting workers costs. A small batch
# then needs no workers, and the kernels are compiled only once.
_ALONE_SECONDS = 1.0


class Pool(Protocol):
    @property
    def width(self) -> int:
        """How many chunks it works on at once."""

    def submit(self, task: Callable[[Any], Any], chunk: Any) -> Callable[[], Any]:
        """Start on a chunk. Calling what this returns waits for the result."""


def all_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def spans(count: int, size: int) -> Iterator[tuple[int, int]]:
    """Splits ``count`` boards into spans of (first, how many). The first is short, so results start soon."""
    first = 0
    while first < count:
        step = min(count - first, size if first else max(1, size // 8))
        yield first, step
        first += step


def batched(items: Iterable[C], weight: Callable[[C], int], limit: int) -> Iterator[list[C]]:
    chunk: list[C] = []
    load = 0
    for item in items:
        chunk.append(item)
        load += weight(item)
        if load >= limit:
            yield chunk
            chunk, load = [], 0
    if chunk:
        yield chunk


@dataclass(frozen=True)
class Runner:
    """Runs a batch on ``jobs`` local processes (None for all cores), or on the Dask cluster at ``scheduler``.

    With a ``checkpoint`` file, finished chunks are kept there, and a later run reads them back.
    """

    jobs: int | None = 1
    _: KW_ONLY
    scheduler: str | None = None
    checkpoint: str | os.PathLike[str] | None = None

    def __post_init__(self) -> None:
        convert_fields(self, wholes=("jobs",))
        if self.jobs is not None and self.jobs < 1:
            raise MinesweeperError(f"jobs must be 1 or more, not {self.jobs}")

    @property
    def is_resuming(self) -> bool:
        """Whether an earlier run began the checkpoint. Ask before running."""
        path = self.checkpoint
        return path is not None and os.path.isfile(path) and os.path.getsize(path) > 0

    def run(self, task: Callable[[C], R], chunks: Iterable[C]) -> Generator[tuple[C, R], None, None]:
        """Each chunk with its result, in order."""
        chunks = iter(chunks)
        if self.checkpoint is None:
            yield from self._compute(task, chunks)
            return
        from .checkpoint import open_journal

        with open_journal(self.checkpoint, task) as journal:
            yield from journal.replay(chunks)
            for chunk, result in self._compute(task, chain(journal.put_back, chunks)):
                journal.append(chunk, result)
                yield chunk, result

    def _compute(self, task: Callable[[C], R], chunks: Iterator[C]) -> Iterator[tuple[C, R]]:
        with ExitStack() as stack:
            if self.scheduler is not None:
                from .cluster import cluster_pool

                yield from _in_order(stack.enter_context(cluster_pool(self.scheduler)), task, chunks)
                return
            jobs, alone = self.jobs or all_cores(), Budget(_ALONE_SECONDS)
            for chunk in chunks:
                yield chunk, task(chunk)
                if jobs > 1 and not alone.seconds:
                    break
            if ahead := list(islice(chunks, min(jobs, 256))):
                from .processes import process_pool

                pool = stack.enter_context(process_pool(len(ahead)))
                yield from _in_order(pool, task, chain(ahead, chunks))


def _in_order(pool: Pool, task: Callable[[C], Any], chunks: Iterator[C]) -> Iterator[tuple[C, Any]]:
    pending: deque[tuple[C, Callable[[], Any]]] = deque()
    while True:
        room = max(0, 8 * pool.width - len(pending))
        pending.extend((chunk, pool.submit(task, chunk)) for chunk in islice(chunks, room))
        if not pending:
            return
        chunk, wait = pending.popleft()
        yield chunk, wait()

"""Processes for work that may be slow, at a low priority, so that it never holds up a move."""

import asyncio
import multiprocessing
import os
import signal
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

from starlette.exceptions import HTTPException

from ..batch.processes import serve_parent
from ..model.errors import BudgetError

R = TypeVar("R")

MOST_WAITING = 32
# Beyond the budget, for a first run's compiling.
_GRACE_SECONDS = 120
# Abandoned work is left this long to end by itself, since a new process costs about as much.
_PATIENCE_SECONDS = 0.7


def _prepare() -> None:
    serve_parent()
    if hasattr(os, "nice"):
        os.nice(10)


def _ready() -> int:
    from . import lobby  # noqa: F401

    return os.getpid()


class _Worker:
    def __init__(self) -> None:
        self.executor = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _prepare)
        self.pid = self.executor.submit(_ready)

    def end(self) -> None:
        with suppress(OSError, BrokenExecutor):
            os.kill(self.pid.result(), signal.SIGTERM)
        self.executor.shutdown(cancel_futures=True)


class Workers:
    """Up to ``count`` processes. The first starts at once, and the others when they are needed."""

    def __init__(self, count: int, seconds: float) -> None:
        self._seconds, self._waiting = seconds, 0
        self._free = asyncio.Semaphore(count)
        self._idle = [_Worker()]
        self._all = set(self._idle)

    async def run(
        self, function: Callable[..., R], *arguments: Any, gone: Callable[[], Awaitable[bool]] | None = None
    ) -> R:
        """``gone`` tells that nobody waits for the answer any more, and the work is then ended."""
        if self._waiting >= MOST_WAITING:
            raise HTTPException(429, f"{MOST_WAITING} hard requests are waiting already; try again shortly")
        self._waiting += 1
        try:
            async with self._free:
                worker = self._idle.pop() if self._idle else _Worker()
                self._all.add(worker)
                return await self._on(worker, function, arguments, gone)
        finally:
            self._waiting -= 1

    async def _on(
        self,
        worker: _Worker,
        function: Callable[..., R],
        arguments: tuple[Any, ...],
        gone: Callable[[], Awaitable[bool]] | None,
    ) -> R:
        sound, deadline = False, time.monotonic() + 2 * self._seconds + _GRACE_SECONDS
        try:
            future = asyncio.wrap_future(worker.executor.submit(function, *arguments))
            while not (await asyncio.wait([future], timeout=_PATIENCE_SECONDS))[0]:
                if time.monotonic() > deadline or (gone and await gone()):
                    future.cancel()
                    raise BudgetError("the time budget ran out")
            sound = not isinstance(future.exception(), BrokenExecutor)
            return future.result()
        except (BrokenExecutor, MemoryError):
            raise BudgetError("the work was stopped, perhaps for lack of memory") from None
        finally:
            if sound:
                self._idle.append(worker)
            else:
                self._all.discard(worker)
                await asyncio.to_thread(worker.end)

    def close(self) -> None:
        for worker in self._all:
            worker.end()

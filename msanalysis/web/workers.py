"""Processes for work that may be slow, at a low priority, so that it never holds up a move."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import BrokenExecutor
from importlib import import_module
from typing import Any, TypeVar

from starlette.exceptions import HTTPException

from ..batch.processes import Processes
from ..model.budget import OUT_OF_TIME
from ..model.errors import BudgetError

R = TypeVar("R")
Gone = Callable[[], Awaitable[bool]]

MOST_WAITING = 32
_NICENESS = 10
# Time allowed beyond the budget, since a first run compiles the kernels.
_GRACE_SECONDS = 120
# Abandoned work is left this long to end by itself, since a new process costs about as much.
_PATIENCE_SECONDS = 0.7


def _get_ready() -> None:
    for name in (".lobby", ".layouts"):
        import_module(name, __package__)


class Workers:
    """Up to ``count`` processes, each a pool of its own so that it can be ended alone."""

    def __init__(self, count: int, seconds: float) -> None:
        self._seconds, self._waiting = seconds, 0
        self._free = asyncio.Semaphore(count)
        self._all: set[Processes] = set()
        self._idle = [self._new_worker()]

    def _new_worker(self) -> Processes:
        worker = Processes(1, _NICENESS)
        worker.start(_get_ready)
        self._all.add(worker)
        return worker

    async def run(self, function: Callable[..., R], *arguments: Any, gone: Gone | None = None) -> R:
        """Calls a function in a worker. The work is dropped once ``gone`` says that the client has left."""
        if self._waiting >= MOST_WAITING:
            raise HTTPException(429, f"{MOST_WAITING} hard requests are waiting already; try again shortly")
        self._waiting += 1
        try:
            async with self._free:
                if gone and await gone():
                    raise BudgetError("the request was abandoned")
                worker, future = await self._start(function, *arguments)
                return await self._finish(worker, future, gone)
        finally:
            self._waiting -= 1

    async def _start(
        self, function: Callable[..., R], *arguments: Any
    ) -> tuple[Processes, asyncio.Future[R]]:
        while True:
            worker = self._idle.pop() if self._idle else self._new_worker()
            try:
                return worker, asyncio.wrap_future(worker.start(function, *arguments))
            except BrokenExecutor:
                # It died while it was idle, which is no fault of this request.
                await self._end(worker)

    async def _finish(self, worker: Processes, future: asyncio.Future[R], gone: Gone | None) -> R:
        is_reusable, deadline = False, time.monotonic() + 2 * self._seconds + _GRACE_SECONDS
        try:
            while not (await asyncio.wait([future], timeout=_PATIENCE_SECONDS))[0]:
                if time.monotonic() > deadline or (gone and await gone()):
                    future.cancel()
                    raise BudgetError(OUT_OF_TIME)
            is_reusable = not isinstance(future.exception(), BrokenExecutor)
            return future.result()
        except (BrokenExecutor, MemoryError):
            raise BudgetError("the work was stopped, perhaps for lack of memory") from None
        finally:
            if is_reusable:
                self._idle.append(worker)
            else:
                await self._end(worker)

    async def _end(self, worker: Processes) -> None:
        self._all.discard(worker)
        await asyncio.to_thread(worker.close)

    def close(self) -> None:
        for worker in self._all:
            worker.close()

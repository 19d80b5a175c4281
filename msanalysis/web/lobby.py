"""The live games. Quick moves run on a thread here; anything slow goes to a worker process."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from typing import Any, TypeVar

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException

from ..model.errors import BudgetError
from .schemas import MOST_GAMES, GameView
from .sessions import Session, Wanted
from .workers import Workers

R = TypeVar("R")
Method = Callable[[Session, Any, float], R]

# Python work on a thread holds up every other game, so it may take no longer than this.
_QUICK_SECONDS = 0.05
_IDLE_SECONDS = 1800


def _call_and_return_session(
    method: Method[R], session: Session, argument: Any, seconds: float
) -> tuple[Session, R]:
    return session, method(session, argument, seconds)


@dataclass
class Seat:
    """One live game, with the lock that keeps its requests in order."""

    session: Session
    workers: Workers
    seconds: float
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    used: float = field(default_factory=time.monotonic)

    async def in_worker(self, method: Method[R], argument: Any) -> R:
        arguments = method, self.session, argument, self.seconds
        self.session, result = await self.workers.run(_call_and_return_session, *arguments)
        return result

    async def on_thread(self, method: Method[R], argument: Any, fallback: Method[R] | None = None) -> R:
        with suppress(BudgetError):
            return await run_in_threadpool(method, self.session, argument, _QUICK_SECONDS)
        return await self.in_worker(fallback or method, argument)

    async def view(self, overlay: bool, judge: bool = True) -> GameView:
        return await self.on_thread(Session.whole_view, Wanted(overlay, judge), Session.view)


class Lobby:
    def __init__(self, workers: Workers, seconds: float) -> None:
        self._workers, self._seconds = workers, seconds
        self._seats: dict[str, Seat] = {}

    def add(self, session: Session) -> Seat:
        """Adds a game. If the lobby is full, the least recently used finished or idle game is dropped."""
        if len(self._seats) >= MOST_GAMES:
            idle = time.monotonic() - _IDLE_SECONDS
            spare = [key for key, seat in self._seats.items() if seat.session.game.over or seat.used < idle]
            if not spare:
                raise HTTPException(429, f"the limit of {MOST_GAMES} live games is reached; try again later")
            del self._seats[min(spare, key=lambda key: self._seats[key].used)]
        seat = self._seats[session.id] = Seat(session, self._workers, self._seconds)
        return seat

    def remove(self, key: str) -> None:
        self._seats.pop(key, None)

    @asynccontextmanager
    async def seat(self, key: str) -> AsyncIterator[Seat]:
        """Locks a game, so that its requests run one at a time, in the order that they came."""
        if (seat := self._seats.get(key)) is None:
            raise HTTPException(404, "there is no such game; it may have expired")
        seat.used = time.monotonic()
        async with seat.lock:
            yield seat

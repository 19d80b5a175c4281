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


def _elsewhere(method: Method[R], session: Session, argument: Any, seconds: float) -> tuple[Session, R]:
    return session, method(session, argument, seconds)


@dataclass
class Seat:
    session: Session
    workers: Workers
    seconds: float
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    used: float = field(default_factory=time.monotonic)

    async def slowly(self, method: Method[R], argument: Any) -> R:
        self.session, result = await self.workers.run(
            _elsewhere, method, self.session, argument, self.seconds
        )
        return result

    async def quickly(self, method: Method[R], argument: Any, fallback: Method[R] | None = None) -> R:
        with suppress(BudgetError):
            return await run_in_threadpool(method, self.session, argument, _QUICK_SECONDS)
        return await self.slowly(fallback or method, argument)

    async def view(self, overlay: bool, judge: bool = True) -> GameView:
        return await self.quickly(Session.whole_view, Wanted(overlay, judge), Session.view)


class Lobby:
    def __init__(self, workers: Workers, seconds: float) -> None:
        self._workers, self._seconds = workers, seconds
        self._seats: dict[str, Seat] = {}

    def add(self, session: Session) -> Seat:
        """When full, the longest unused game that is over, or idle, makes room."""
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
        """One request at a time for a game, in the order that they came."""
        if (seat := self._seats.get(key)) is None:
            raise HTTPException(404, "there is no such game; it may have expired")
        seat.used = time.monotonic()
        async with seat.lock:
            yield seat

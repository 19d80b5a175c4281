"""The live games. Quick moves run on a thread here; anything slow goes to a worker process."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any, TypeVar

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException

from ..model.errors import BudgetError
from .archive import Archive, record_of
from .game_views import Wanted, view, whole_view
from .schemas.basics import MOST_GAMES
from .schemas.games import GameView
from .sessions import Course, Session
from .workers import Workers

R = TypeVar("R")
Method = Callable[[Session, Any, float], R]

# Python work on a thread holds up every other game, so it may take no longer than this.
_QUICK_SECONDS = 0.05
_IDLE_SECONDS = 1800
_SECONDS_BETWEEN_SAVES = 0.25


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
    archive: Archive
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    used: float = field(default_factory=time.monotonic)
    saving: asyncio.Task[None] | None = None
    saved: Course | None = None
    is_on_disk: bool = False

    @property
    def can_make_room(self) -> bool:
        """Whether the game is over, or idle, or can be fetched from the archive just as it stands."""
        is_kept = self.is_on_disk and not self.lock.locked() and bool(self.saving and self.saving.done())
        return is_kept or self.session.game.over or self.used < time.monotonic() - _IDLE_SECONDS

    def save_soon(self) -> None:
        """Has the game written to the archive, without making its player wait."""
        if self.saving is None or self.saving.done():
            self.saving = asyncio.create_task(self._save())

    async def _save(self) -> None:
        while self.saved != self.session.course:
            async with self.lock:
                record, self.saved = record_of(self.session), deepcopy(self.session.course)
            self.is_on_disk = await asyncio.to_thread(self.archive.keep, self.session.id, record)
            await asyncio.sleep(_SECONDS_BETWEEN_SAVES)

    async def in_worker(self, method: Method[R], argument: Any) -> R:
        arguments = method, self.session, argument, self.seconds
        self.session, result = await self.workers.run(_call_and_return_session, *arguments)
        return result

    async def on_thread(self, method: Method[R], argument: Any, fallback: Method[R] | None = None) -> R:
        with suppress(BudgetError):
            return await run_in_threadpool(method, self.session, argument, _QUICK_SECONDS)
        return await self.in_worker(fallback or method, argument)

    async def view(self, overlay: bool, judge: bool = True) -> GameView:
        return await self.on_thread(whole_view, Wanted(overlay, judge), view)


class Lobby:
    def __init__(self, workers: Workers, seconds: float) -> None:
        self._workers, self._seconds = workers, seconds
        self._seats: dict[str, Seat] = {}
        self._archive = Archive()

    def add(self, session: Session) -> Seat:
        """Adds a game. If the lobby is full, the least recently used game that can make room leaves it."""
        if len(self._seats) >= MOST_GAMES:
            spare = [key for key, seat in self._seats.items() if seat.can_make_room]
            if not spare:
                raise HTTPException(429, f"the limit of {MOST_GAMES} live games is reached; try again later")
            del self._seats[min(spare, key=lambda key: self._seats[key].used)]
        seat = self._seats[session.id] = Seat(session, self._workers, self._seconds, self._archive)
        seat.save_soon()
        return seat

    async def remove(self, key: str, revision: int | None) -> None:
        """Forgets a game. If a ``revision`` is given, a game that has gone on from it stays."""
        if revision is not None:
            async with self.seat(key) as held:
                if held.session.course.revision != revision:
                    return
        if (seat := self._seats.pop(key, None)) and seat.saving:
            await seat.saving
        await asyncio.to_thread(self._archive.keep, key, None)

    async def finish_saving(self) -> None:
        await asyncio.gather(*(seat.saving for seat in self._seats.values() if seat.saving))

    @asynccontextmanager
    async def seat(self, key: str) -> AsyncIterator[Seat]:
        """Locks a game, so that its requests run one at a time, in the order that they came."""
        seat = self._seats.get(key) or await self._from_archive(key)
        seat.used = time.monotonic()
        async with seat.lock:
            try:
                yield seat
            finally:
                seat.save_soon()

    async def _from_archive(self, key: str) -> Seat:
        if (session := await asyncio.to_thread(self._archive.fetch, key)) is None:
            raise HTTPException(404, "there is no such game; it may have expired")
        # Another request may have fetched it in the meantime.
        return self._seats.get(key) or self.add(session)

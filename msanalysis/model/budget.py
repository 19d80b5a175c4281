"""How much time and memory a piece of work may use.

A public call makes one `Budget`, and all that it calls gets that budget or a share of it.
"""

from __future__ import annotations

import math
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import contextmanager
from functools import wraps
from itertools import islice
from typing import TypeVar

from .errors import BudgetError, MinesweeperError

T = TypeVar("T")

DEFAULT_SECONDS = 30.0
# Counting tables are charged at their estimated size. The gap to 2 GB covers the
# interpreter, the solvers and the allocator's slack.
TABLE_BYTES = 1_000_000_000
OUT_OF_TIME = "the time budget ran out"
_ITEMS_BETWEEN_CHECKS = 2000
_MOST_REMEMBERED = 64


class _Clock(threading.local):
    """A thread's seconds, less those that it spent off the clock."""

    paused_for = 0.0
    paused_at: float | None = None

    def now(self) -> float:
        return (self.paused_at or time.monotonic()) - self.paused_for


_clock = _Clock()
#: Set by the web server, whose players must never wait. The process then starts no long work off the clock.
must_be_prompt = threading.Event()


@contextmanager
def off_the_clock() -> Iterator[None]:
    """Time spent in this block is charged to no budget of this thread. It is for compiling and loading."""
    if _clock.paused_at is not None:
        yield
        return
    _clock.paused_at = start = time.monotonic()
    try:
        yield
    finally:
        _clock.paused_for += time.monotonic() - start
        _clock.paused_at = None


class Budget:
    """A deadline, and an allowance of bytes for tables. It belongs to the thread that made it.

    ``granted`` is the seconds given to the whole call, and is the same in every share. Choose a method by it,
    so that the choice does not depend on how long earlier work happened to take.
    """

    def __init__(self, seconds: float = DEFAULT_SECONDS, memory: int = TABLE_BYTES) -> None:
        if not seconds >= 0:
            raise MinesweeperError(f"the budget must be zero or more seconds, not {seconds}")
        self.deadline = _clock.now() + float(seconds)
        self.granted, self.memory = seconds, memory

    @property
    def seconds(self) -> float:
        return max(0.0, self.deadline - _clock.now())

    def share(self, fraction: float = 1.0, memory: int = TABLE_BYTES) -> Budget:
        """A smaller budget, so that something is left if this part of the work fails."""
        return self._part(self.seconds * fraction, min(memory, self.memory))

    def at_most(self, seconds: float) -> Budget:
        return self._part(min(seconds, self.seconds), self.memory)

    def at_least(self, seconds: float) -> Budget:
        return self._part(max(seconds, self.seconds), self.memory)

    def _part(self, seconds: float, memory: int) -> Budget:
        part = Budget(seconds, memory)
        part.granted = self.granted
        return part

    def check(self) -> None:
        if _clock.now() >= self.deadline:
            raise BudgetError(OUT_OF_TIME)

    def charge(self, size: int) -> None:
        self.memory -= size
        if self.memory < 0:
            raise BudgetError("the counting tables outgrew their memory cap")
        self.check()

    def pace(self, items: Iterable[T], every: int = _ITEMS_BETWEEN_CHECKS) -> Iterable[T]:
        """Iterates over the items, and checks the deadline after ``every`` so many."""
        if isinstance(items, Sized) and len(items) < every:
            return items
        return self._paced(iter(items), every)

    def _paced(self, items: Iterator[T], every: int) -> Iterator[T]:
        while len(run := list(islice(items, every))) == every:
            yield from run
            self.check()
        yield from run


# For work that is small whatever the board.
UNLIMITED = Budget(math.inf)


class Leftover:
    """The time that a call did not use. The parts of its result that are worked out later draw on it."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds

    @contextmanager
    def spend(self) -> Iterator[Budget]:
        budget = Budget(self._seconds)
        try:
            yield budget
        finally:
            self._seconds = budget.seconds


def remembered(function: Callable[..., T]) -> Callable[..., T]:
    """Caches a function's answers by all its arguments but the last, which is a budget."""
    answers: dict[tuple[object, ...], T] = {}

    @wraps(function)
    def ask(*arguments: object) -> T:
        if (key := arguments[:-1]) not in answers:
            if len(answers) >= _MOST_REMEMBERED:
                answers.clear()
            answers[key] = function(*arguments)
        return answers[key]

    return ask

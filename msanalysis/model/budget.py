"""How much time and memory a piece of work may use."""

from __future__ import annotations

import time

from .errors import BudgetError, MinesweeperError

DEFAULT_SECONDS = 30.0
# Counting tables are charged at their estimated size. The gap to 2 GB covers the
# interpreter, the solvers and the allocator's slack.
TABLE_BYTES = 1_000_000_000


class Budget:
    """A deadline, and an allowance of bytes for tables."""

    def __init__(self, seconds: float = DEFAULT_SECONDS, memory: int = TABLE_BYTES) -> None:
        if not seconds >= 0:
            raise MinesweeperError(f"the budget must be zero or more seconds, not {seconds}")
        self.deadline = time.monotonic() + seconds
        self.memory = memory

    @property
    def seconds(self) -> float:
        return max(0.0, self.deadline - time.monotonic())

    def share(self, fraction: float = 1.0, memory: int = TABLE_BYTES) -> Budget:
        """A smaller budget, so that something is left if this part of the work fails."""
        return Budget(self.seconds * fraction, min(memory, self.memory))

    def check(self) -> None:
        if time.monotonic() >= self.deadline:
            raise BudgetError("the time budget ran out")

    def charge(self, size: int) -> None:
        self.memory -= size
        if self.memory < 0:
            raise BudgetError("the counting tables outgrew their memory cap")
        self.check()

"""Timing, and the rows of the table."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple


class Unavailable(Exception):
    """A peer, or the shared cases, cannot be had here."""


class Row(NamedTuple):
    work: str
    peer: str
    ours: str
    theirs: str
    result: str
    goal: str
    met: bool

    def __str__(self) -> str:
        return f"| {' | '.join(self[:-1])} | {'yes' if self.met else '**no**'} |"


def duration(seconds: float) -> str:
    scale, unit = (1e6, "µs") if seconds < 1e-3 else (1e3, "ms") if seconds < 1 else (1, "s")
    return f"{seconds * scale:.3g} {unit}"


def faster(work: str, peer: str, ours: float, theirs: float, goal: float) -> Row:
    ratio = theirs / ours
    return Row(
        work, peer, duration(ours), duration(theirs), f"{ratio:.1f}× its rate", f"≥ {goal:g}×", ratio >= goal
    )


def within(work: str, peer: str, ours: float, theirs: float, goal: float) -> Row:
    ratio = ours / theirs
    return Row(
        work, peer, duration(ours), duration(theirs), f"{ratio:.1f}× its time", f"≤ {goal:g}×", ratio <= goal
    )


@contextmanager
def one_core() -> Iterator[None]:
    """Child processes inherit it."""
    if not hasattr(os, "sched_setaffinity"):
        yield
        return
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def timed(work: Callable[..., Any], *arguments: Any) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def race(*sides: Callable[[], Any], each: int = 1, rounds: int = 5) -> list[float]:
    """Warm every side, then let them take turns. Returns the `typical` times, divided by ``each``."""
    with one_core():
        times = [[timed(side) for side in sides] for _ in range(rounds + 1)][1:]
    return [seconds / each for seconds in typical(times)]


def typical(rounds: list[list[float]]) -> list[float]:
    """The round with the median ratio of its first time to its last, so that a busy moment favours
    neither.
    """
    return sorted(rounds, key=lambda times: times[0] / times[-1])[len(rounds) // 2]


def over(work: Callable[[Any], Any], items: Sequence[Any]) -> Callable[[], None]:
    def run() -> None:
        for item in items:
            work(item)

    return run


def peak_memory(*command: object) -> int:
    """In kB. A child's peak starts from its parent's, so a small process stands between us and the
    command.
    """
    script = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL); "
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    return int(subprocess.check_output([sys.executable, "-c", script, *map(str, command)]))

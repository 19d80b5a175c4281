"""Which path answers: the exact engine, or the kernels. Both give the same answers.

Kernels that are in the cache are always used. Compiling them takes some seconds, once, so it waits until a
process has shown that its work is not small: by the cells of the boards that it has asked about or says it
will, or by the time that the exact engine has spent in their place.
"""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, TypeVar

from ..model.budget import off_the_clock
from .kernels import cache
from .kernels.compile_groups import ALL, CORE, GUESSING, Kit

if TYPE_CHECKING:
    from .kernels.adviser import CompiledAdviser
    from .kernels.workspace import Workspace

T = TypeVar("T")

# About 300 expert boards.
_SMALL_CELLS = 150_000
_SMALL_SECONDS = 20.0
_SECONDS_BETWEEN_LOOKS = 1.0
_SIZES_KEPT = 4


@dataclass
class _Process:
    cells: int = 0
    seconds: float = 0.0
    may_compile: bool = True
    forced: str | None = None
    loaded: set[str] = field(default_factory=set)
    looked: dict[str, float] = field(default_factory=dict)


class _Thread(threading.local):
    def __init__(self) -> None:
        self.workspaces: dict[tuple[int, int], Workspace] = {}
        self.advisers: dict[tuple[int, int], CompiledAdviser] = {}


_process, _thread = _Process(), _Thread()


def note_work(cells: int) -> None:
    """A board of this many cells is being asked about."""
    _process.cells += cells


def foresee(cells: int) -> None:
    """Boards of this many cells in all are coming, so that a large batch compiles at once."""
    if cells > _SMALL_CELLS:
        note_work(cells)


def never_compile() -> None:
    """For a process that must always answer at once. It still uses the kernels that others compile."""
    _process.may_compile = False


@contextmanager
def standing_in(kernels_could: bool = True) -> Iterator[None]:
    """The exact engine does this block, and its time counts toward compiling if the kernels could have."""
    start = time.thread_time()
    try:
        yield
    finally:
        if kernels_could:
            _process.seconds += time.thread_time() - start


@contextmanager
def forced(path: str) -> Iterator[None]:
    """Use the ``exact`` or the ``compiled`` path whatever the work, as tests and benchmarks must."""
    before, _process.forced = _process.forced, path
    try:
        yield
    finally:
        _process.forced = before


def use(kit: Kit, *, needed: bool = False) -> bool:
    """Whether to use these kernels, which are then loaded. ``needed`` says that this work is never small."""
    if _process.forced == "exact":
        return False
    if kit.purpose in _process.loaded:
        return True
    is_large = needed or _process.cells > _SMALL_CELLS or _process.seconds > _SMALL_SECONDS
    if not (_process.forced or (is_large and _process.may_compile) or _is_cached(kit)):
        return False
    load(kit)
    return True


def load(kit: Kit) -> None:
    """Whatever the work. Outside this module it is for the few kernels that have no exact twin."""
    if kit.purpose not in _process.loaded:
        with off_the_clock():
            from .kernels import loading

            loading.load(kit)
        _process.loaded.update(other.purpose for other in ALL if set(other.entries) <= set(kit.entries))


def compile_all() -> None:
    """For tests and benchmarks, which should find every kernel ready."""
    for kit in ALL:
        use(kit, needed=True)


def is_ready(kit: Kit) -> bool:
    """`use`, for work that is usually over before Numba could be imported. Only time spent makes it large."""
    if _process.forced or kit.purpose in _process.loaded or _process.seconds > _SMALL_SECONDS:
        return use(kit)
    return bool(_process.loaded) and _is_cached(kit) and use(kit, needed=True)


def _is_cached(kit: Kit) -> bool:
    """Another process may compile at any time, so the cache is looked at again now and then."""
    now = time.monotonic()
    if now < _process.looked.get(kit.purpose, 0.0):
        return False
    _process.looked[kit.purpose] = now + _SECONDS_BETWEEN_LOOKS
    return all(cache.is_sound(name) for name in kit.entries)


def workspace(rows: int, cols: int) -> Workspace | None:
    """This thread's arrays for a size of board, or None if the exact engine should do the work."""
    if (CORE.purpose not in _process.loaded or _process.forced) and not use(CORE):
        return None
    if (rows, cols) not in _thread.workspaces:
        from .kernels.workspace import Workspace

        _keep(_thread.workspaces, rows, cols, Workspace)
    return _thread.workspaces[rows, cols]


def adviser(rows: int, cols: int) -> CompiledAdviser | None:
    """The same, for choosing guesses."""
    if not use(GUESSING):
        return None
    if (rows, cols) not in _thread.advisers:
        from .kernels.adviser import CompiledAdviser

        _keep(_thread.advisers, rows, cols, CompiledAdviser)
    return _thread.advisers[rows, cols]


def _keep(kept: dict[tuple[int, int], T], rows: int, cols: int, make: Callable[[int, int], T]) -> None:
    if len(kept) >= _SIZES_KEPT:
        kept.clear()
    kept[rows, cols] = make(rows, cols)

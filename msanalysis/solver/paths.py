"""Which *path* answers a question: the exact engine, or the compiled kernels. Both give the same answers.

The kernels know only the standard game. If they are in the cache, they are used. Compiling them takes some
seconds, so it waits until the work proves large: until many boards have been asked about, or the exact
engine has spent long in the kernels' place. Callers need not say what is coming.
"""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, TypeVar

from ..model.budget import must_be_prompt, off_the_clock
from ..model.variant import Variant
from .kernels import cache
from .kernels.compile_groups import ALL, CORE, GUESSING, CompileGroup

if TYPE_CHECKING:
    from .kernels.adviser import CompiledAdviser
    from .kernels.workspace import Workspace

T = TypeVar("T")

# About 300 expert boards.
_SMALL_CELLS = 150_000
_SMALL_SECONDS = 10.0
_SECONDS_BETWEEN_LOOKS = 1.0
_SIZES_KEPT = 4


@dataclass
class _Process:
    cells: int = 0
    seconds: float = 0.0
    forced: str | None = None
    loaded: set[str] = field(default_factory=set)
    looked: dict[str, float] = field(default_factory=dict)


class _Thread(threading.local):
    def __init__(self) -> None:
        self.workspaces: dict[tuple[int, int], Workspace] = {}
        self.advisers: dict[tuple[int, int], CompiledAdviser] = {}


_process, _thread = _Process(), _Thread()


def note_board(variant: Variant, cells: int) -> None:
    """Count a board that is being asked about."""
    if variant.is_standard:
        _process.cells += cells


def note_stack(cells: int) -> None:
    """Count a large stack of boards at once, so that none of it need wait for the kernels."""
    if cells > _SMALL_CELLS:
        _process.cells += cells


@contextmanager
def standing_in(kernels_could: bool = True) -> Iterator[None]:
    """Marks a block of exact work. If the kernels could have done it, its time counts toward compiling."""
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


def use(group: CompileGroup, *, needed: bool = False) -> bool:
    """Whether to use these kernels, which are then loaded. ``needed`` says that this work is never small."""
    if _process.forced == "exact":
        return False
    if group.purpose in _process.loaded:
        return True
    is_large = needed or _process.cells > _SMALL_CELLS or _process.seconds > _SMALL_SECONDS
    may_compile = is_large and not must_be_prompt.is_set()
    if not (_process.forced or may_compile or _is_cached(group)):
        return False
    load(group)
    return True


def load(group: CompileGroup) -> None:
    """Load or compile these kernels, however small the work is."""
    if group.purpose not in _process.loaded:
        with off_the_clock():
            from .kernels import loading

            loading.load(group)
        _process.loaded.update(other.purpose for other in ALL if set(other.entries) <= set(group.entries))


def compile_all() -> None:
    """Make every kernel ready, as tests and benchmarks need."""
    for group in ALL:
        use(group, needed=True)


def use_for_short_work(group: CompileGroup) -> bool:
    """Whether to use these kernels for work that is usually over before Numba could be imported."""
    if _process.forced or group.purpose in _process.loaded or _process.seconds > _SMALL_SECONDS:
        return use(group)
    return bool(_process.loaded) and _is_cached(group) and use(group, needed=True)


def _is_cached(group: CompileGroup) -> bool:
    """Whether the cache has these kernels. Another process may add them, so it looks again later."""
    now = time.monotonic()
    if now < _process.looked.get(group.purpose, 0.0):
        return False
    _process.looked[group.purpose] = now + _SECONDS_BETWEEN_LOOKS
    return all(cache.is_sound(name) for name in group.entries)


def workspace(variant: Variant, rows: int, cols: int) -> Workspace | None:
    """This thread's arrays for a size of board, or None if the exact engine should do the work."""
    is_loaded = CORE.purpose in _process.loaded and not _process.forced
    if not (variant.is_standard and (is_loaded or use(CORE))):
        return None
    if (rows, cols) not in _thread.workspaces:
        from .kernels.workspace import Workspace

        _keep(_thread.workspaces, rows, cols, Workspace)
    return _thread.workspaces[rows, cols]


def adviser(rows: int, cols: int) -> CompiledAdviser | None:
    """This thread's compiled adviser for a size of board, or None if the exact engine should do the work."""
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

"""Which *path* answers a question: the exact engine, or the compiled kernels. Both give the same answers.

The kernels know only the standard game and the ranked one. If they are in the cache, they are used. Compiling
them takes some seconds, so it waits until the work proves large: until many boards have been asked about, or
the exact engine has spent long in the kernels' place. Callers need not say what is coming, though they may.
"""

from __future__ import annotations

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ..model.budget import must_be_prompt, off_the_clock
from ..model.variant import Variant
from .kernels import cache
from .kernels.compile_groups import ALL, ANALYSING, CHECKING, CORE, GUESSING, RANKED, WALKING, CompileGroup

if TYPE_CHECKING:
    from .kernels.adviser import CompiledAdviser
    from .kernels.analyser import Analyser
    from .kernels.checker import Checker
    from .kernels.kit import Kit
    from .kernels.ranked_game import RankedGame
    from .kernels.walker import Walker
    from .kernels.workspace import Workspace

# About 300 expert boards.
_SMALL_CELLS = 150_000
_SMALL_SECONDS = 10.0
# About what it takes to import Numba and load kernels from the cache.
_SECONDS_TO_LOAD = 0.5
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
        self.kits: dict[tuple[int, int], Kit] = {}


_process, _thread = _Process(), _Thread()


def note_board(variant: Variant, cells: int) -> None:
    """Count a board that is being asked about."""
    if variant.is_standard:
        _process.cells += cells


def note_batch(group: CompileGroup, variant: Variant, cells: int) -> None:
    """If a batch is large, get its kernels before it starts, so that none of it goes to the exact engine."""
    if variant.is_standard and cells > _SMALL_CELLS:
        use(group, needed=True)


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


def is_loaded(group: CompileGroup) -> bool:
    return group.purpose in _process.loaded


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
    """Whether to use these kernels for work that is usually over before Numba could be imported.

    Many boards of other work are no reason to compile them.
    """
    if _process.forced or is_loaded(group) or _process.seconds > _SMALL_SECONDS:
        return use(group)
    if not ((_process.loaded or _process.seconds > _SECONDS_TO_LOAD) and _is_cached(group)):
        return False
    load(group)
    return True


def _is_cached(group: CompileGroup) -> bool:
    """Whether the cache has these kernels. Another process may add them, so it looks again later."""
    now = time.monotonic()
    if now < _process.looked.get(group.purpose, 0.0):
        return False
    _process.looked[group.purpose] = now + _SECONDS_BETWEEN_LOOKS
    return all(cache.is_sound(name) for name in group.entries)


def workspace(variant: Variant, rows: int, cols: int) -> Workspace | None:
    """This thread's arrays for a size of board, or None if the exact engine should do the work."""
    return _kit(rows, cols).workspace if variant.is_standard and use(CORE) else None


def analyser(variant: Variant, rows: int, cols: int) -> Analyser | None:
    return _kit(rows, cols).analyser if variant.is_standard and use(ANALYSING) else None


def checker(variant: Variant, rows: int, cols: int) -> Checker | None:
    return _kit(rows, cols).checker if variant.is_standard and use(CHECKING) else None


def walker(variant: Variant, rows: int, cols: int) -> Walker | None:
    return _kit(rows, cols).walker if variant.is_standard and use(WALKING) else None


def adviser(rows: int, cols: int) -> CompiledAdviser | None:
    return _kit(rows, cols).adviser if use(GUESSING) else None


def new_ranked_game(rows: int, cols: int, total: int) -> RankedGame | None:
    if not use(RANKED):
        return None
    from .kernels.ranked_game import RankedGame

    # A game may move from thread to thread, so it asks for the arrays each time.
    return RankedGame(rows, cols, total, lambda: _kit(rows, cols).ranked_counting)


def _kit(rows: int, cols: int) -> Kit:
    kits = _thread.kits
    if (rows, cols) not in kits:
        from .kernels.kit import Kit

        if len(kits) >= _SIZES_KEPT:
            kits.clear()
        kits[rows, cols] = Kit(rows, cols)
    return kits[rows, cols]

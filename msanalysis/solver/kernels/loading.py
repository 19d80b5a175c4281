"""Making kernels callable: from the cache, or else by compiling.

Kernels are compiled and kept one at a time, callees first. Every process that needs them takes the next one
that no other has claimed, so processes share the work, and a helper is started to use a second core.
"""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from importlib import import_module
from pathlib import Path
from typing import Any

import numba
from numba.core.dispatcher import Dispatcher

from . import cache
from .compile_groups import CompileGroup
from .jit import Unit, name_of, signature_of

_SECONDS_BETWEEN_LOOKS = 0.02
_WORTH_A_HELPER = 10
_loading = threading.Lock()


def load(group: CompileGroup) -> None:
    with _loading:
        if missing := _missing(group.entries):
            with _helper(group, len(missing)), _progress(group.purpose, len(missing)) as report:
                _compile_all(missing, report)


def _callees(function: Any) -> list[Any]:
    named = map(function.py_func.__globals__.get, function.py_func.__code__.co_names)
    return [callee for callee in named if isinstance(callee, Dispatcher) and callee is not function]


def _units_under(function: Any) -> Iterator[Any]:
    """The units that a kernel's machine code calls by name."""
    for callee in _callees(function):
        yield from [callee] if isinstance(callee, Unit) else _units_under(callee)


def _missing(entries: Sequence[str]) -> list[Any]:
    """Loads what the cache has of these entries. Returns the kernels that are still needed, callees first."""
    order: list[Any] = []

    def visit(function: Any) -> None:
        if function.signatures or function in order:
            return
        units = list(_units_under(function))
        for unit in units:
            visit(unit)
        if not (all(unit.signatures for unit in units) and _fetch(function)):
            for callee in _callees(function):
                visit(callee)
            order.append(function)

    for module, name in (entry.split(".") for entry in entries):
        visit(getattr(import_module(f".{module}", __package__), name))
    return order


def _fetch(function: Any) -> bool:
    """Load a kernel from the cache, if it has a sound copy. Returns whether the kernel is in memory."""
    if not function.signatures and cache.is_sound(name := name_of(function)) and (home := cache.folder()):
        _compile(function, home / name)
    return bool(function.signatures)


def _compile_all(functions: list[Any], report: Callable[[str, int], None]) -> None:
    waiting = list(functions)
    while waiting:
        ready = (function for function in waiting if all(callee.signatures for callee in _callees(function)))
        if done := next(filter(_take, ready), None):
            waiting.remove(done)
            report(name_of(done), len(functions) - len(waiting))
        else:
            time.sleep(_SECONDS_BETWEEN_LOOKS)


def _take(function: Any) -> bool:
    """Fetch or compile a kernel. False if another process is at work on it."""
    with cache.claim(name_of(function)) as is_ours:
        if is_ours and not _fetch(function):
            _compile(function, cache.clear(name_of(function)))
        return is_ours


def _compile(function: Any, place: Path | None) -> None:
    """Load a kernel from its place in the cache, or compile it and keep it there."""
    if place is not None:
        before, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(place)
        try:
            function.enable_caching()
        finally:
            numba.config.CACHE_DIR = before
    # Numba saves last, so a full disk leaves the kernel compiled but unsealed.
    with suppress(OSError):
        function.compile(signature_of(function))
        if place is not None and function.stats.cache_misses:
            cache.seal(name_of(function))
    function.disable_compile()
    if isinstance(function, Unit):
        function.publish()


@contextmanager
def _helper(group: CompileGroup, missing: int) -> Iterator[None]:
    with ExitStack() as stack:
        if missing >= _WORTH_A_HELPER and cache.folder() and (os.cpu_count() or 1) > 1:
            with suppress(OSError):
                # It runs beside the package, so that it imports this very copy.
                helper = subprocess.Popen(
                    [sys.executable, "-m", __name__, *group.entries],
                    cwd=Path(__file__).parents[3],
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                    env=os.environ | {"MSA_CACHE_DIR": str(cache.root())},
                )
                stack.callback(helper.wait)
                stack.callback(helper.kill)
        yield


@contextmanager
def _progress(purpose: str, total: int) -> Iterator[Callable[[str, int], None]]:
    """One line on stderr and, on a terminal, a bar that names each kernel in turn."""
    from rich.console import Console
    from rich.progress import Progress

    later = "later runs skip this" if cache.folder() else "no folder can be written to keep them"
    print(f"msanalysis: compiling {total} kernels for {purpose}; {later}", file=sys.stderr, flush=True)
    quiet: dict[str, Any] = {"redirect_stdout": False, "redirect_stderr": False, "transient": True}
    with Progress(console=Console(stderr=True), disable=not sys.stderr.isatty(), **quiet) as bar:
        task = bar.add_task("", total=total)
        yield lambda name, done: bar.update(task, description=name, completed=done)


if __name__ == "__main__":
    _compile_all(_missing(sys.argv[1:]), lambda name, done: None)

"""How kernels are compiled, and where the compiled code is kept."""

import hashlib
import os
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numba
import platformdirs
from numba.core import event

F = TypeVar("F", bound=Callable[..., Any])

# Numba compiles a function anew for each width of integer and each literal, so arguments are cast to this.
int64: Callable[[Any], int] = numba.int64


def _cache_folder() -> str | None:
    """A writable folder outside the install, named for the kernels' source.

    Numba notices a change to a function's own file, but not to the files that it calls into.
    """
    digest = hashlib.sha1(usedforsecurity=False)
    for source in sorted(Path(__file__).parent.glob("*.py")):
        digest.update(source.read_bytes())
    user = os.getuid() if hasattr(os, "getuid") else 0
    roots = [os.environ.get("MSA_CACHE_DIR"), platformdirs.user_cache_dir("msanalysis")]
    for root in filter(None, [*roots, os.path.join(tempfile.gettempdir(), f"msanalysis-{user}")]):
        try:
            os.makedirs(root, mode=0o700, exist_ok=True)
            # The cache holds code, so one that another user could have planted is no good.
            if root not in roots and os.lstat(root).st_uid != user:
                continue
            folder = os.path.join(root, digest.hexdigest()[:12])
            os.makedirs(folder, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
            return folder
        except OSError:
            continue
    return None


_FOLDER = _cache_folder()


def _compile(function: F, **options: bool) -> F:
    # Kernels allocate nothing, so reference counting (_nrt) would be pure cost.
    before, numba.config.CACHE_DIR = numba.config.CACHE_DIR, _FOLDER or ""
    try:
        options |= {"cache": _FOLDER is not None, "_nrt": False, "no_cfunc_wrapper": True}
        return numba.njit(error_model="numpy", **options)(function)
    finally:
        numba.config.CACHE_DIR = before


def kernel(function: F) -> F:
    """Compile a function that Python calls."""
    return _compile(function, nogil=True)


def inner(function: F) -> F:
    """Compile a function that only other kernels call. Calling it from Python would crash."""
    return _compile(function, no_cpython_wrapper=True)


class _Notice(event.Listener):
    said = False

    def on_start(self, happening: Any) -> None:
        if not self.said and happening.data["dispatcher"].py_func.__module__.startswith(__package__):
            self.said = True
            print("msanalysis: compiling the fast solver; later runs skip this", file=sys.stderr, flush=True)

    def on_end(self, happening: Any) -> None:
        pass


event.register("numba:compile", _Notice())

"""Where compiled kernels are kept. This module loads no Numba, so asking it costs nothing.

Each kernel has a folder, and beside it a *seal*: the checksum of that folder's files. Machine code that is
damaged can crash the interpreter, so a folder is used only if it matches its seal.
"""

import hashlib
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path

import platformdirs

_HERE = Path(__file__).resolve().parent


def sources() -> list[Path]:
    """The files that can end up in a kernel. Kernels import only from one another and from `model`."""
    return sorted([*_HERE.glob("*.py"), *(_HERE.parents[1] / "model").glob("*.py")])


def _key() -> str:
    digest = hashlib.sha256(f"{_HERE} {sys.version}".encode(errors="replace"))
    for source in sources():
        digest.update(source.read_bytes())
    return digest.hexdigest()[:12]


@cache
def root() -> Path | None:
    """The first of the usual places that can be written to."""
    user = os.getuid() if hasattr(os, "getuid") else 0
    own = [os.environ.get("MSA_CACHE_DIR"), platformdirs.user_cache_dir("msanalysis")]
    public = os.path.join(tempfile.gettempdir(), f"msanalysis-{user}")
    for place in filter(None, [*own, public]):
        with suppress(OSError):
            os.makedirs(place, mode=0o700, exist_ok=True)
            # The cache holds code, so one that another user could have planted is no good.
            if place in own or os.lstat(place).st_uid == user:
                tempfile.TemporaryFile(dir=place).close()
                return Path(place).absolute()
    return None


@cache
def folder() -> Path | None:
    """The cache's folder for exactly this version of the code."""
    return None if (place := root()) is None else place / _key()


def is_sound(name: str) -> bool:
    if (home := folder()) is None:
        return False
    try:
        return (home / f"{name}.seal").read_bytes() == _checksum(home / name)
    except OSError:
        return False


def _checksum(place: Path) -> bytes:
    digest = hashlib.sha256()
    for file in sorted(place.rglob("*.nb?")):
        digest.update(file.read_bytes())
    # Numba itself drops code whose source file was touched since, and the seal must agree with it.
    digest.update(str([source.stat().st_mtime_ns for source in sorted(_HERE.glob("*.py"))]).encode())
    return digest.hexdigest().encode()


def clear(name: str) -> Path | None:
    """An empty folder for a kernel, or None if one cannot be had."""
    if (home := folder()) is None:
        return None
    try:
        (home / f"{name}.seal").unlink(missing_ok=True)
        shutil.rmtree(home / name, ignore_errors=True)
        (home / name).mkdir(parents=True)
    except OSError:
        return None
    return home / name


def seal(name: str) -> None:
    if (home := folder()) is not None:
        (home / f"{name}.seal").write_bytes(_checksum(home / name))


@contextmanager
def claim(name: str) -> Iterator[bool]:
    """Locks a kernel. Yields False only if another process holds the lock; True if locks do not work."""
    from filelock import FileLock, Timeout

    is_ours = True
    with ExitStack() as stack:
        try:
            if (home := folder()) is not None:
                stack.enter_context(FileLock(home / f"{name}.lock", blocking=False))
        except Timeout:
            is_ours = False
        except OSError:
            pass
        yield is_ours

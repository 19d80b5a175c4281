"""Writing files so that nothing is lost: whole or not at all, and over another only when told to."""

import errno
import os
import platform
import secrets
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import BinaryIO

from .errors import MinesweeperError

# A folder may be shared, and a process id means something on one machine only.
_MACHINE = f"{zlib.crc32(platform.node().encode()):08x}"


def refuse_existing(path: str | os.PathLike[str], overwrite: bool) -> None:
    if os.path.isdir(path):
        raise MinesweeperError(f"{path} is a folder; give a file name")
    if not overwrite and os.path.lexists(path):
        raise MinesweeperError(f"{path} exists already; pass --force to overwrite it")


def is_device(path: str | os.PathLike[str]) -> bool:
    """Whether the path is a device or a pipe. That is written in place, since it must not be replaced."""
    return os.path.exists(path) and not os.path.isfile(path) and not os.path.isdir(path)


def partial_name(folder: Path) -> Path:
    """A name for unfinished work. If this process is killed, the next to write there removes it."""
    _sweep(folder)
    return folder / f".{_MACHINE}-{os.getpid()}-{secrets.token_hex(4)}.part"


@lru_cache(maxsize=64)
def _sweep(folder: Path) -> None:
    for path in folder.glob(f".{_MACHINE}-*-*.part"):
        process = path.name.split("-")[1]
        if process.isdecimal() and not _is_running(int(process)):
            shutil.rmtree(path, ignore_errors=True)
            with suppress(OSError):
                path.unlink()


def _is_running(process: int) -> bool:
    import psutil

    try:
        return bool(psutil.Process(process).status() != psutil.STATUS_ZOMBIE)
    except psutil.Error as error:
        return not isinstance(error, psutil.NoSuchProcess)


@contextmanager
def staged(path: str | os.PathLike[str], overwrite: bool = False) -> Iterator[Path]:
    """A name to write to. That file takes the place of ``path`` only if the block ends without an error."""
    refuse_existing(path, overwrite)
    target = Path(os.path.realpath(path))
    partial = partial_name(target.parent)
    try:
        with suppress(FileExistsError):
            target.parent.mkdir(parents=True)
        if not target.parent.is_dir():
            raise NotADirectoryError(errno.ENOTDIR, "Not a directory")
        yield partial
        with open(partial, "r+b") as stream:
            os.fsync(stream.fileno())
        refuse_existing(path, overwrite)
        os.replace(partial, target)
    except OSError as error:
        if error.filename in (None, str(partial)):
            error.filename = os.fspath(path)
        raise
    finally:
        with suppress(OSError):
            partial.unlink()


@contextmanager
def atomic(path: str | os.PathLike[str], overwrite: bool = False) -> Iterator[BinaryIO]:
    """A stream whose bytes appear at ``path`` only if the block ends without an error."""
    if is_device(path):
        with open(path, "wb") as stream:
            yield stream
        return
    with staged(path, overwrite) as partial, open(partial, "xb") as stream:
        yield stream


def write_file(path: str | os.PathLike[str], content: str | bytes, overwrite: bool = False) -> None:
    with atomic(path, overwrite) as stream:
        stream.write(content.encode() if isinstance(content, str) else content)


def holds(path: Path, data: bytes) -> bool:
    return path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data

"""Writing files so that nothing is lost: whole or not at all, and over another only when told to."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from .errors import MinesweeperError


def refuse_existing(path: str | os.PathLike[str], overwrite: bool) -> None:
    if os.path.isdir(path):
        raise MinesweeperError(f"{path} is a folder; give a file name")
    if not overwrite and os.path.lexists(path):
        raise MinesweeperError(f"{path} exists already; pass --force to overwrite it")


@contextmanager
def staged(path: str | os.PathLike[str], overwrite: bool = False) -> Iterator[Path]:
    """A name to write to. That file takes the place of ``path`` only if the block ends without an error."""
    refuse_existing(path, overwrite)
    target = Path(os.path.realpath(path))
    partial = target.with_name(f".{secrets.token_hex(6)}.part")
    try:
        # If a file stands where the folder should, opening says so more clearly.
        with suppress(FileExistsError):
            target.parent.mkdir(parents=True)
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
    if os.path.exists(path) and not os.path.isfile(path) and not os.path.isdir(path):
        # A device or a pipe holds nothing to lose, and must not be replaced.
        with open(path, "wb") as stream:
            yield stream
        return
    with staged(path, overwrite) as partial, open(partial, "xb") as stream:
        yield stream


def write_file(path: str | os.PathLike[str], content: str | bytes, overwrite: bool = False) -> None:
    with atomic(path, overwrite) as stream:
        stream.write(content.encode() if isinstance(content, str) else content)

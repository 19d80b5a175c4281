"""A folder that holds the numbered files of one run, and never those of two."""

import filecmp
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Self

from .errors import MinesweeperError
from .files import holds, partial_name, refuse_existing, write_file


class RunFolder:
    """The output folder of one run. Files that match ``pattern`` belong to a run, and others are left alone.

    An earlier run's files are replaced only with ``overwrite``, and only by `finish`: until then new files
    wait in ``staging``. A resumed run may write the same bytes again without ``overwrite``. If the run reads
    its ``sources`` from this folder, a file is replaced only by one of the same name.
    """

    def __init__(
        self,
        path: Path,
        pattern: str,
        overwrite: bool,
        *,
        sources: Iterable[str] = (),
        staging: Path | None = None,
    ) -> None:
        self.path, self._pattern, self._overwrite = path, pattern, overwrite
        self._staging = staging or partial_name(path)
        self._waiting: list[str] = []
        is_read = any(_reads_from(source, path, pattern) for source in sources)
        names = os.listdir(path) if path.is_dir() and not is_read else []
        self._earlier = {name for name in names if re.fullmatch(pattern, name)}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.discard()

    @property
    def is_replacing(self) -> bool:
        """Whether the folder still shows an earlier run."""
        return bool(self._earlier)

    def write(self, name: str, data: bytes) -> None:
        if holds(self.path / name, data):
            self.claim(name)
        elif self._is_in_the_way(name):
            write_file(self._staging / name, data)
            self._waiting.append(name)
        else:
            write_file(self.path / name, data)

    def take(self, name: str) -> None:
        """Move a file that is already in ``staging`` into the folder, or leave it to wait for `finish`."""
        if name in self._earlier and filecmp.cmp(self._staging / name, self.path / name, shallow=False):
            (self._staging / name).unlink()
            self.claim(name)
        elif self._is_in_the_way(name):
            self._waiting.append(name)
        else:
            os.replace(self._staging / name, self.path / name)

    def claim(self, name: str) -> None:
        """Count a file that is already in the folder as this run's."""
        self._earlier.discard(name)

    def refuse_earlier(self) -> None:
        if self._earlier and not self._overwrite:
            raise MinesweeperError(
                f"{self.path / min(self._earlier)} exists already, from another run; "
                "pass --force to replace that run's files"
            )

    def _is_in_the_way(self, name: str) -> bool:
        self.refuse_earlier()
        refuse_existing(self.path / name, self._overwrite)
        if os.path.lexists(self.path / name):
            self._earlier.add(name)
        return self.is_replacing

    def finish(self) -> None:
        self.refuse_earlier()
        for name in self._earlier.difference(self._waiting):
            (self.path / name).unlink(missing_ok=True)
        for name in self._waiting:
            os.replace(self._staging / name, self.path / name)
        self._earlier, self._waiting = set(), []
        self.discard()

    def discard(self) -> None:
        """Drop the files that wait."""
        for path in self._staging.glob("*"):
            if re.fullmatch(self._pattern, path.name) or path.suffix == ".part":
                path.unlink(missing_ok=True)
        with suppress(OSError):
            self._staging.rmdir()


def _reads_from(source: str, folder: Path, pattern: str) -> bool:
    ours, theirs = Path(os.path.realpath(folder)), Path(os.path.realpath(source))
    is_one_of_them = theirs.parent == ours and re.fullmatch(pattern, theirs.name) is not None
    return os.path.exists(source) and (ours.is_relative_to(theirs) or is_one_of_them)

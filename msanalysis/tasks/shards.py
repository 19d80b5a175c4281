"""A dataset's folder, which holds only complete shards, all from one run."""

import zipfile
from collections.abc import Generator
from contextlib import closing
from pathlib import Path

import numpy as np

from ..batch import Runner
from ..model.errors import MinesweeperError
from ..model.folders import RunFolder
from .dataset import STAGING, WriteShards, WrittenShards

Span = tuple[int, int]
_SHARD = r"shard-\d{5,}(_\d{6})?\.npz"


class Dataset:
    """Writes a dataset. An earlier one stays until this is complete, even across runs with a checkpoint."""

    def __init__(self, task: WriteShards, runner: Runner, overwrite: bool) -> None:
        self._task, self._runner, self._overwrite = task, runner, overwrite
        self._is_resumed = runner.is_resuming
        self._staging = Path(task.folder, STAGING)
        self.folder = RunFolder(Path(task.folder), _SHARD, overwrite, staging=self._staging)

    def write(self) -> Generator[tuple[int, WrittenShards], None, None]:
        """For each span in turn: how many games it had, and what was written."""
        if not self._is_resumed:
            self.folder.refuse_earlier()
            if (waiting := next(self._staging.glob("shard-*.npz"), None)) and not self._overwrite:
                raise MinesweeperError(f"{waiting} is from a run that was stopped; resume it or pass --force")
            self.folder.discard()
        try:
            with closing(self._runner.run(self._task, self._task.spans())) as done:
                for span, written in done:
                    yield span[1], self._gather(span, written)
            self.folder.finish()
        finally:
            if self._runner.checkpoint is None or not self.folder.is_replacing:
                self.folder.discard()

    def _gather(self, span: Span, written: WrittenShards) -> WrittenShards:
        if fault := self._fault(span, written):
            if not (self._is_resumed and self._overwrite):
                raise MinesweeperError(fault)
            written = self._task(span)
        for name in written["shards"]:
            if (self._staging / name).is_file():
                self.folder.take(name)
            else:
                self.folder.claim(name)
        return written

    def _fault(self, span: Span, written: WrittenShards) -> str | None:
        paths = [self._find(name) for name in written["shards"]]
        advice = "pass --force to write it again" if self._is_resumed else "a cluster needs a shared folder"
        for path in paths:
            if not path.is_file():
                return f"{path} was written, and is not there; {advice}"
        if not self._is_resumed:
            return None
        counts = [self._positions_in(path, span) for path in paths]
        if min(counts, default=0) < 0 or sum(counts) != written["positions"]:
            path = paths[counts.index(min(counts))]
            return f"{path} is damaged, or is a shard of another run; {advice}"
        return None

    def _find(self, name: str) -> Path:
        return self._staging / name if (self._staging / name).is_file() else self.folder.path / name

    def _positions_in(self, path: Path, span: Span) -> int:
        """The number of positions in a shard, or -1 if it is damaged or from another run."""
        try:
            with np.load(path) as shard:
                arrays = dict(shard)  # reading every array verifies its checksum
            seed, games, layouts = str(arrays["seed"]), arrays["game"], arrays["layouts"]
        except (OSError, EOFError, KeyError, TypeError, ValueError, zipfile.BadZipFile):
            return -1
        if seed != str(self._task.seed) or not np.isin(games, np.arange(span[0], sum(span))).all():
            return -1
        dealt = (self._task.deal.layout(self._task.seed, int(game)).cells for game in games[:1])
        return len(games) if all(cells == layouts[0].tobytes() for cells in dealt) else -1

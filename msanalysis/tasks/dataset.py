"""Positions from played games, written as `.npz` shards, as `msa dataset` does."""

from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any, NamedTuple, TypedDict

import numpy as np

from .. import solver
from ..batch import Runner, batched
from ..batch.checkpoint import read_seed
from ..model.budget import Budget
from ..model.dealing import Deal
from ..model.display import HIDDEN
from ..model.errors import BudgetError, MinesweeperError
from ..model.files import atomic
from ..model.grid import Array
from ..model.streams import stream_key

# A shard is closed once its positions have this many cells in all, which bounds the memory.
_SHARD_CELLS = 5_000_000


class Position(NamedTuple):
    """``safest`` is M(S) at a forced guess, and otherwise empty."""

    game: int
    layout: bytes
    shown: bytes
    chances: Array
    safest: list[int]


class Written(TypedDict):
    shards: list[str]
    positions: int
    unfinished: int  # games that the budget cut short


@dataclass(frozen=True)
class WriteShards:
    """A span of games makes one shard or, where games are long, several.

    The player opens a safe cell or, at a guess, any of M(S).
    """

    deal: Deal
    seed: int
    games: int
    guesses_only: bool
    budget: float
    folder: str

    @property
    def _cells(self) -> int:
        return self.deal.rows * self.deal.cols

    @property
    def _games_a_span(self) -> int:
        """As many as will usually fit one shard."""
        positions = 5 if self.guesses_only else 1 + self._cells // 2
        return max(1, _SHARD_CELLS // (self._cells * positions))

    def spans(self) -> Iterator[tuple[int, int]]:
        for first in range(0, self.games, self._games_a_span):
            yield first, min(self._games_a_span, self.games - first)

    def __call__(self, span: tuple[int, int]) -> Written:
        solver.foresee(20 * self.games * self._cells)
        written = Written(shards=[], positions=0, unfinished=0)

        def positions() -> Iterator[Position]:
            for number, mines in enumerate(self.deal.arrays(self.seed, *span), span[0]):
                try:
                    yield from self._play(number, mines.tobytes())
                except BudgetError:
                    written["unfinished"] += 1

        for part, shard in enumerate(batched(positions(), lambda _: self._cells, _SHARD_CELLS)):
            # In the order of their names, shards are in the order of play.
            name = f"shard-{span[0] // self._games_a_span:05}" + (f"_{part:06}.npz" if part else ".npz")
            with atomic(Path(self.folder, name), overwrite=True) as stream:
                np.savez(stream, **self._arrays(shard))
            written["shards"].append(name)
            written["positions"] += len(shard)
        return written

    def _play(self, number: int, layout: bytes) -> Iterator[Position]:
        game = solver.Follower(self.deal.rows, self.deal.cols, self.deal.mines, self.deal.clues)
        game.lay(layout)

        def position(safest: list[int]) -> Position:
            return Position(number, layout, game.shown, game.posteriors(Budget(self.budget)), safest)

        cell, rng = self.deal.start_index, Random(stream_key(self.seed, number, "dataset"))
        while not layout[cell]:
            if not self.guesses_only:
                game.open_all([cell])
                for safe in self._safe_moves(game):
                    yield position([])
                    game.open_all([safe])
            if game.advance([cell], budget := Budget(self.budget)):
                return
            safest = game.all_safest(budget)
            yield position(safest)
            cell = rng.choice(safest)

    def _safe_moves(self, game: solver.Follower) -> Iterator[int]:
        """Open each before taking the next."""
        while not game.cleared and (safe := game.safe_cells(Budget(self.budget))):
            yield from (cell for cell in safe if game.code(cell) == HIDDEN)

    def _arrays(self, positions: list[Position]) -> dict[str, Any]:
        games, layouts, shown, chances, safest = zip(*positions, strict=True)
        probabilities = np.array(chances)
        boards = np.frombuffer(b"".join(shown), np.uint8).reshape(probabilities.shape)
        optimal = (boards == HIDDEN) & (probabilities == 0)
        for marks, cells in zip(optimal, safest, strict=True):
            if cells:
                marks.put(cells, True)
        return {
            "boards": boards,
            "probabilities": probabilities,
            "optimal": optimal,
            "layouts": np.frombuffer(b"".join(layouts), bool).reshape(boards.shape),
            "game": np.array(games),
            "mines": self.deal.mines,
            "seed": str(self.seed),
        }


def write_dataset(
    task: WriteShards, runner: Runner, overwrite: bool
) -> Generator[tuple[int, Written], None, None]:
    """For each span in turn: how many games it had, and what was written."""
    folder = Path(task.folder)
    if runner.checkpoint is None or read_seed(runner.checkpoint) is None:
        _clear(folder, overwrite)
    with closing(runner.run(task, task.spans())) as done:
        for (_, games), written in done:
            for name in written["shards"]:
                if not (folder / name).is_file():
                    raise MinesweeperError(
                        f"{folder / name} was written, and is not there; a resumed run needs its earlier "
                        "shards, and a cluster needs a shared folder"
                    )
            yield games, written


def _clear(folder: Path, overwrite: bool) -> None:
    """Old shards go first, so that a run that is stopped never leaves two datasets mixed."""
    old = list(folder.glob("shard-*.npz"))
    if old and not overwrite:
        raise MinesweeperError(f"{folder} holds shards already; give --force to replace them")
    for shard in old:
        shard.unlink()

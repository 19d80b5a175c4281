"""Positions from played games, written as `.npz` shards, as `msa dataset` does."""

from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import NamedTuple, TypedDict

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
# A game's positions are counted in pieces of about this many cells.
_PIECE_CELLS = 500_000

# What is shown and, at a forced guess, M(S).
Position = tuple[bytes, list[int]]


class Piece(NamedTuple):
    """Some positions of one game, in the arrays that a shard holds."""

    boards: Array
    probabilities: Array
    optimal: Array
    layouts: Array
    game: Array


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

        def pieces() -> Iterator[Piece]:
            for number, mines in enumerate(self.deal.arrays(self.seed, *span), span[0]):
                played = self._play(mines.tobytes(), Random(stream_key(self.seed, number, "dataset")))
                try:
                    for positions in batched(played, lambda _: self._cells, _PIECE_CELLS):
                        yield self._counted(positions, mines, number)
                except BudgetError:
                    written["unfinished"] += 1

        for part, shard in enumerate(batched(pieces(), lambda piece: piece.boards.size, _SHARD_CELLS)):
            # In the order of their names, shards are in the order of play.
            name = f"shard-{span[0] // self._games_a_span:05}{f'_{part:06}' if part else ''}.npz"
            self._save(name, shard)
            written["shards"].append(name)
            written["positions"] += sum(len(piece.boards) for piece in shard)
        return written

    def _play(self, layout: bytes, rng: Random) -> Iterator[Position]:
        game = solver.Follower(self.deal.rows, self.deal.cols, self.deal.mines, self.deal.clues)
        game.lay(layout)
        cell = self.deal.start_index
        while not layout[cell]:
            if not self.guesses_only:
                yield from self._safe_moves(game, cell)
            if game.advance([cell], budget := Budget(self.budget)):
                return
            safest = game.all_safest(budget)
            yield game.shown, safest
            cell = rng.choice(safest)

    def _safe_moves(self, game: solver.Follower, start: int) -> Iterator[Position]:
        """Open this cell, and then the safe ones in turn until there are none."""
        game.open_all([start])
        while not game.cleared and (safe := game.safe_cells(Budget(self.budget))):
            for cell in safe:
                if game.code(cell) == HIDDEN:
                    yield game.shown, []
                    game.open_all([cell])

    def _counted(self, positions: list[Position], mines: Array, number: int) -> Piece:
        count = len(positions)
        shape = count, self.deal.rows, self.deal.cols
        boards = np.frombuffer(b"".join(shown for shown, _ in positions), np.uint8).reshape(shape)
        chances = np.empty(shape)
        solver.posteriors_into(chances, boards, [self.deal.mines] * count, range(count), self.budget)
        optimal = (boards == HIDDEN) & (chances == 0)
        for k, (_, safest) in enumerate(positions):
            if safest:
                optimal[k].put(safest, True)
        layouts = mines.view(bool).reshape(1, *shape[1:]).repeat(count, axis=0)
        return Piece(boards, chances, optimal, layouts, np.full(count, number, np.int64))

    def _save(self, name: str, pieces: list[Piece]) -> None:
        arrays = Piece(*map(np.concatenate, zip(*pieces, strict=True)))
        with atomic(Path(self.folder, name), overwrite=True) as stream:
            np.savez(stream, **arrays._asdict(), mines=self.deal.mines, seed=str(self.seed))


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

"""Positions from played games, written as `.npz` shards, as `msa dataset` does."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any, NamedTuple, TypedDict

import numpy as np

from .. import solver
from ..batch import batched
from ..model.board import Board
from ..model.budget import Budget
from ..model.cells import HIDDEN, Array
from ..model.dealing import Deal
from ..model.errors import BudgetError, MinesweeperError
from ..model.files import atomic
from ..model.streams import stream_key

# A shard is closed once its positions have this many cells in all, which bounds the memory.
_SHARD_CELLS = 5_000_000
# Workers write to this folder within the dataset's.
STAGING = ".incoming"


class DatasetPosition(NamedTuple):
    """One position of a game. ``safest`` has the safest cells at a forced guess, and is otherwise empty."""

    game: int
    layout: bytes
    shown: bytes
    safest: list[int]


class WrittenShards(TypedDict):
    shards: list[str]
    positions: int
    unfinished: int  # games with positions missing, because the budget ran out


@dataclass(frozen=True)
class WriteShards:
    """Plays a span of games, and writes their positions as one shard, or several if the games are long.

    The player opens a safe cell or, at a guess, a random one of the safest cells.
    """

    deal: Deal
    seed: int
    games: int
    guesses_only: bool
    budget: float
    folder: str

    def __post_init__(self) -> None:
        if not self.deal.variant.is_standard:
            raise MinesweeperError("datasets are for the standard game only")

    @property
    def _games_per_span(self) -> int:
        """The number of games that will usually fit one shard."""
        positions = 5 if self.guesses_only else 1 + self.deal.size // 2
        return max(1, _SHARD_CELLS // (self.deal.size * positions))

    def spans(self) -> Iterator[tuple[int, int]]:
        for first in range(0, self.games, self._games_per_span):
            yield first, min(self._games_per_span, self.games - first)

    def __call__(self, span: tuple[int, int]) -> WrittenShards:
        names: list[str] = []
        count, unfinished = 0, set[int]()
        for positions in batched(self._positions(span, unfinished), lambda _: self.deal.size, _SHARD_CELLS):
            arrays = self._arrays(positions, unfinished)
            count += len(arrays["game"])
            # In the order of their names, shards are in the order of play.
            part = f"_{len(names):06}" if names else ""
            names.append(f"shard-{span[0] // self._games_per_span:05}{part}.npz")
            with atomic(Path(self.folder, STAGING, names[-1]), overwrite=True) as stream:
                np.savez(stream, **arrays, mines=self.deal.mines, seed=str(self.seed))
        return WrittenShards(shards=names, positions=count, unfinished=len(unfinished))

    def _positions(self, span: tuple[int, int], unfinished: set[int]) -> Iterator[DatasetPosition]:
        for number, mines in enumerate(self.deal.arrays(self.seed, *span), span[0]):
            try:
                yield from self._play(number, mines.tobytes())
            except BudgetError:
                unfinished.add(number)

    def _play(self, number: int, layout: bytes) -> Iterator[DatasetPosition]:
        game = solver.GameSolver(self.deal.rows, self.deal.cols, self.deal.mines, self.deal.variant)
        game.lay(layout)
        cell, rng = self.deal.start_index, Random(stream_key(self.seed, number, "dataset"))
        while not layout[cell]:
            if not self.guesses_only:
                for shown in self._before_safe_moves(game, cell):
                    yield DatasetPosition(number, layout, shown, [])
            if game.advance([cell], budget := Budget(self.budget)):
                return
            safest = game.all_safest(budget)
            yield DatasetPosition(number, layout, game.shown, safest)
            cell = rng.choice(safest)

    def _before_safe_moves(self, game: solver.GameSolver, start: int) -> Iterator[bytes]:
        """Opens ``start``, then safe cells until none is left. Yields the position before each safe move."""
        game.open([start])
        while not game.cleared and (safe := game.safe_cells(Budget(self.budget))):
            for cell in safe:
                if game.is_hidden(cell):
                    yield game.shown
                    game.open([cell])

    def _arrays(self, positions: list[DatasetPosition], unfinished: set[int]) -> dict[str, Any]:
        games, layouts, shown, safest = zip(*positions, strict=True)
        boards = np.frombuffer(b"".join(shown), np.uint8).reshape(-1, self.deal.rows, self.deal.cols)
        chances, uncounted = self._posteriors(boards, games)
        unfinished.update(games[k] for k in uncounted)
        optimal = (boards == HIDDEN) & (chances == 0)
        for k, cells in enumerate(safest):
            if cells:
                optimal[k].put(cells, True)
        arrays = {
            "boards": boards,
            "probabilities": chances,
            "optimal": optimal,
            "layouts": np.frombuffer(b"".join(layouts), bool).reshape(boards.shape),
            "game": np.array(games),
        }
        if uncounted:
            return {name: np.delete(array, uncounted, 0) for name, array in arrays.items()}
        return arrays

    def _posteriors(self, boards: Array, games: Sequence[int]) -> tuple[Array, list[int]]:
        """Returns the chances, and the positions that have none because the budget ran out.

        Once that happens in a game, its other hard positions are not tried.
        """
        chances, uncounted = np.empty(boards.shape), list[int]()
        for k in solver.quick_posteriors_into(chances, boards, [self.deal.mines] * len(boards)):
            if uncounted and games[uncounted[-1]] == games[k]:
                uncounted.append(k)
                continue
            try:
                board = Board.from_array(boards[k], self.deal.mines)
                chances[k] = solver.posteriors(board, Budget(self.budget))
            except BudgetError:
                uncounted.append(k)
        return chances, uncounted

"""Positions from played games, written as `.npz` shards, as `msa dataset` does."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random

import numpy as np

from .. import solver
from ..analysis.stacks import probabilities_of
from ..model.budget import Budget
from ..model.dealing import Deal
from ..model.display import HIDDEN
from ..model.errors import BudgetError
from ..model.files import atomic
from ..model.grid import Array
from ..model.streams import stream_key

# A shard's games have about this many cells in all their positions, which bounds the memory.
_SHARD_CELLS = 4_000_000

# What is shown and, at a forced guess, M(S).
Position = tuple[bytes, list[int]]


@dataclass(frozen=True)
class WriteShards:
    """Each span of games makes one shard.

    The player opens a safe cell or, at a guess, any of M(S).
    """

    deal: Deal
    seed: int
    games: int
    guesses_only: bool
    budget: float
    folder: str

    @property
    def games_a_shard(self) -> int:
        cells = self.deal.rows * self.deal.cols
        return max(1, _SHARD_CELLS // (cells * (4 if self.guesses_only else 1 + cells // 3)))

    def spans(self) -> Iterator[tuple[int, int]]:
        return (
            (first, min(self.games_a_shard, self.games - first))
            for first in range(0, self.games, self.games_a_shard)
        )

    def name_of(self, span: tuple[int, int]) -> str:
        return f"shard-{span[0] // self.games_a_shard:05}.npz"

    def __call__(self, span: tuple[int, int]) -> dict[str, int]:
        solver.foresee(20 * self.games * self.deal.rows * self.deal.cols)
        positions: list[Position] = []
        numbers: list[int] = []
        unfinished = 0
        layouts = self.deal.arrays(self.seed, *span)
        for number, mines in enumerate(layouts, span[0]):
            try:
                played = list(self._play(mines.tobytes(), Random(stream_key(self.seed, number, "dataset"))))
            except BudgetError:
                played, unfinished = [], unfinished + 1
            positions += played
            numbers += [number] * len(played)
        games = np.array(numbers, np.int64)
        arrays = self._arrays(positions, layouts[games - span[0]]) | {"game": games}
        with atomic(Path(self.folder, self.name_of(span)), overwrite=True) as stream:
            np.savez(stream, **arrays)  # type: ignore[arg-type]
        return {"positions": len(positions), "unfinished": unfinished}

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

    def _arrays(self, positions: list[Position], layouts: Array) -> dict[str, Array]:
        shape = len(positions), self.deal.rows, self.deal.cols
        boards = np.frombuffer(b"".join(shown for shown, _ in positions), np.uint8).reshape(shape)
        chances = probabilities_of(boards, self.deal.mines, 1, budget=self.budget)
        optimal = (boards == HIDDEN) & (chances == 0)
        for k, (_, safest) in enumerate(positions):
            if safest:
                optimal[k].put(safest, True)
        return {
            "boards": boards,
            "probabilities": chances,
            "optimal": optimal,
            "layouts": layouts.view(bool).reshape(shape),
            "mines": np.array(self.deal.mines),
            "seed": np.array(str(self.seed)),
        }

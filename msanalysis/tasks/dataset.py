"""Positions from played games, written as `.npz` shards, as `msa dataset` does."""

import io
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
from ..model.files import write_file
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
        for number in range(span[0], sum(span)):
            try:
                played = list(self._play(number))
            except BudgetError:
                played, unfinished = [], unfinished + 1
            positions += played
            numbers += [number] * len(played)
        np.savez(stream := io.BytesIO(), **self._arrays(positions, np.array(numbers, np.int64), span))  # type: ignore[arg-type]
        write_file(Path(self.folder, self.name_of(span)), stream.getvalue(), overwrite=True)
        return {"positions": len(positions), "unfinished": unfinished}

    def _play(self, number: int) -> Iterator[Position]:
        layout, rng = self.deal.layout(self.seed, number), Random(stream_key(self.seed, number, "dataset"))
        game, cell = solver.Follower.of(layout), self.deal.start_index
        while not layout.cells[cell]:
            budget = Budget(self.budget)
            if self.guesses_only:
                game.advance([cell], budget)
            else:
                game.open(cell)
            if game.cleared:
                return
            safest = []
            if safe := game.safe_cells(budget):
                cell = safe[0]
            else:
                solution = game.solution(budget, counted=True)
                cell = rng.choice(
                    safest := solution.safest(game.board.hidden.ravel(), solution.probabilities())
                )
            yield game.shown, safest

    def _arrays(self, positions: list[Position], numbers: Array, span: tuple[int, int]) -> dict[str, Array]:
        shape = len(positions), self.deal.rows, self.deal.cols
        boards = np.frombuffer(b"".join(shown for shown, _ in positions), np.uint8).reshape(shape)
        chances = probabilities_of(boards, self.deal.mines, 1, budget=self.budget)
        optimal = (boards == HIDDEN) & (chances == 0)
        for k, (_, safest) in enumerate(positions):
            if safest:
                optimal[k].flat[safest] = True
        layouts = np.array(
            [self.deal.layout(self.seed, n).to_array() for n in range(span[0], sum(span))], bool
        )
        about = {"game": numbers, "mines": np.array(self.deal.mines), "seed": np.array(str(self.seed))}
        return {
            "boards": boards,
            "probabilities": chances,
            "optimal": optimal,
            "layouts": layouts[numbers - span[0]],
        } | about

"""Label the `best` agent's choices with playouts: python training/label_guesses.py FOLDER SEED SHARDS

The agent plays seeded games. Wherever its networks have a say, its favourite guesses and a few others are
played out on the same layouts. A shard holds the labels of 2,000 games, and takes about half a minute.
"""

import pickle
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np
from quick_playouts import QuickPlayer, compile_kernels

import msanalysis as ms
from msanalysis import solver
from msanalysis.model.budget import UNLIMITED
from msanalysis.model.cells import Array
from msanalysis.model.files import write_file
from msanalysis.model.streams import stream_key
from msanalysis.solver.guesses import policy
from msanalysis.solver.kernels.compile_groups import TooWide

GAMES_A_SHARD = 2000
# Mostly the game on which agents are compared, and enough of others that the networks serve them too.
DEALS = [ms.Deal.preset("expert", "safe", (0, 0))] * 7 + [
    ms.Deal.preset("expert", "opening"),
    ms.Deal.preset("intermediate", "safe", (0, 0)),
    ms.Deal(16, 16, 50, "safe", (0, 0)),
]
DRAWS = 8
MOST_LABELLED = 5
# The agent's shortlist is widened, and its scores are blurred, so that labels can also show what it misses.
_CONSIDERED = 14
_BLUR, _HOPELESS = 0.015, 0.06

# A position; some guesses, with the agent's first; their mean weights; and the number of draws. It is a plain
# tuple, so that another script can unpickle it.
Label = tuple[ms.Board, Array, Array, int]


@cache
def player_for(rows: int, cols: int) -> QuickPlayer:
    return QuickPlayer(rows, cols, policy.network("glance"))


def worth_labelling(player: QuickPlayer, rng: np.random.Generator) -> Array:
    cells, glances = policy.shortlist(player, _CONSIDERED)
    scores = policy.scores(player, cells, glances, UNLIMITED)
    blurred = scores - scores.max() + rng.normal(0, _BLUR, len(cells))
    blurred[scores.argmax()] = np.inf
    chosen = np.argsort(-blurred)[:MOST_LABELLED]
    return cells[chosen[blurred[chosen] > -_HOPELESS]]


def labels_of(layout: ms.Layout, rng: np.random.Generator) -> Iterator[Label]:
    """Plays a game until it is lost, or reaches an endgame."""
    game, player = solver.GameSolver.of(layout), player_for(layout.rows, layout.cols)
    cell: int | None = layout.index(layout.start or (0, 0))
    while cell is not None and not layout.cells[cell] and not game.advance([cell], UNLIMITED):
        player.begin(game.shown, layout.mines, UNLIMITED)
        if policy.is_endgame(player):
            return
        if (cell := player.early_guess()) is not None:
            continue
        cells = worth_labelling(player, rng)
        if len(cells) > 1:
            wins = np.mean(
                [player.play_out(cells, int(key)) for key in rng.integers(1 << 62, size=DRAWS)], axis=0
            )
            if not np.isnan(wins).any():
                yield game.board, cells, wins, DRAWS
        cell = int(cells[0])


def main(folder: Path, seed: int, shards: int) -> None:
    compile_kernels()
    folder.mkdir(parents=True, exist_ok=True)
    for shard in range(shards):
        labels: list[Label] = []
        rng = np.random.default_rng(stream_key(seed, shard, "labels"))
        for number in range(shard * GAMES_A_SHARD, (shard + 1) * GAMES_A_SHARD):
            with suppress(TooWide):
                labels += labels_of(DEALS[number % len(DEALS)].layout(seed, number), rng)
        write_file(folder / f"{seed}-{shard:04}.pickle", pickle.dumps(labels), False)
        print(f"shard {shard + 1} of {shards}: {len(labels):,} positions", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]))

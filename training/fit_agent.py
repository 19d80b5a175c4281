"""Fit the weights of the `best` agent: python training/fit_agent.py [GAMES]

At the guesses of seeded expert games, every candidate is played out from the same layouts by a quick agent
that takes the most promising cell without looking ahead. Given that it is safe, a candidate's win chance is
modelled as in proportion to exp(weights · features). Only candidates of one position are compared, so the
fit is a softmax regression with the playouts' results as its counts.
"""

import json
import sys
from pathlib import Path

import numpy as np

import msanalysis as ms
from msanalysis import solver
from msanalysis.batch import spans
from msanalysis.model.budget import UNLIMITED, Budget
from msanalysis.model.cells import Array
from msanalysis.model.streams import stream_key
from msanalysis.solver.guesses import playouts, policy
from msanalysis.solver.guesses.advice import Adviser

SEED = 1
GAMES = 10_000
DEALS = ms.Deal.preset("expert", "safe", (0, 0)), ms.Deal.preset("expert", "opening")
PLAYOUTS = 3
QUICK_ENDGAME_LAYOUTS = 60
RIDGE = 3.0
WEIGHTS = Path(policy.__file__).with_name("weights.json")

# For one position: each candidate's features, the position's phases, and each candidate's summed playouts.
Sample = tuple[Array, Array, Array]


def choose_quickly(adviser: Adviser, budget: Budget) -> policy.Guess:
    if adviser.layouts < QUICK_ENDGAME_LAYOUTS:
        return policy.choose(adviser, budget)
    if (cell := adviser.early_guess()) is None:
        cell = adviser.shortlist(1)[0]
    return policy.Guess(cell, 1 - adviser.risk(cell))


def describe(adviser: Adviser) -> tuple[list[int], Array, Array] | None:
    """The candidates, their features and the phases, where the weights would have a say."""
    cells = adviser.shortlist(policy.CANDIDATES)
    if adviser.layouts < policy.ENDGAME_LAYOUTS or adviser.early_guess() is not None or len(cells) < 2:
        return None
    rows = adviser.look_ahead(cells, policy.ENOUGH, UNLIMITED).astype(np.float32)
    return cells, rows, policy.phases(adviser)


def sample(span: tuple[int, int]) -> list[Sample]:
    samples = []
    for number in range(span[0], sum(span)):
        layout = DEALS[number % 2].layout(SEED, number)
        game = solver.GameSolver.of(layout)
        for _ in game.forced_guesses(layout.index(layout.start or (0, 0)), UNLIMITED):
            board = game.board
            if found := game.ask(describe, UNLIMITED):
                keys = [stream_key(SEED, number, game.opened, k) for k in range(PLAYOUTS)]
                wins = [sum(play(board, cell, key) for key in keys) for cell in found[0]]
                samples.append((found[1], found[2], np.array(wins)))
    return samples


def play(board: ms.Board, cell: int, key: int) -> float:
    return playouts.play_out(board, [cell], key, UNLIMITED, choose_quickly)


def fit(samples: list[Sample]) -> Array:
    """Newton's method.

    Positions are padded to the same number of candidates, with ones that are never chosen.
    """
    features = np.zeros((len(samples), policy.CANDIDATES, samples[0][0].shape[1], 3), np.float32)
    wins, is_there = np.zeros((2, len(samples), policy.CANDIDATES), np.float32)
    for k, (rows, phases, won) in enumerate(samples):
        features[k, : len(won)] = (rows - rows.mean(axis=0))[:, :, None] * phases
        wins[k, : len(won)], is_there[k, : len(won)] = won, 1
    flat = features.reshape(len(samples), policy.CANDIDATES, -1)
    weights, totals = np.zeros(flat.shape[2]), wins.sum(axis=1, keepdims=True)
    for _ in range(5):
        shares = np.exp(flat @ weights.astype(np.float32)) * is_there
        shares /= shares.sum(axis=1, keepdims=True)
        centred = (flat - (shares[:, :, None] * flat).sum(axis=1, keepdims=True)).reshape(-1, len(weights))
        slope = wins.ravel() @ centred - RIDGE * weights
        curvature = (centred.T * (shares * totals).ravel()) @ centred + RIDGE * np.eye(len(weights))
        weights += np.linalg.solve(curvature, slope)
    return weights.reshape(-1, 3)


def main(games: int) -> None:
    samples = [found for _, part in ms.Runner(None).run(sample, spans(games, 200)) for found in part]
    rows = [json.dumps(row) for row in fit(samples).round(4).tolist()]
    WEIGHTS.write_text("[\n" + ",\n".join(rows) + "\n]\n")
    print(f"fitted to {len(samples):,} positions, and written to {WEIGHTS}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else GAMES)

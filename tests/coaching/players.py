"""A simulated player whose habits are known, and whose games are written as RAWVF replays."""

from random import Random

import msanalysis as ms
from msanalysis.play import Game


def rawvf_of(layout, clicks, header=""):
    """A click is its time, its button (l, r or m) and its cell."""
    rows = str(layout).replace(".", "0")
    lines = [f"{time:.2f} {button}{half} {c + 1} {r + 1}" for time, button, (r, c) in clicks for half in "cr"]
    size = f"Width: {layout.cols}\nHeight: {layout.rows}\nMines: {layout.mines}\n"
    return "\n".join([f"{size}{header}Board:\n{rows}\nEvents:", *lines, ""])


def play(deal, seed, seconds_for, misses=(), header=""):
    """Follows the hints, except that it guesses where one needs a step that it ``misses``.

    Returns the replay, and the steps that were missed.
    """
    game, rng, time, missed = Game(deal, seed=seed), Random(seed), 0.0, []
    game.open(deal.start_cell)
    clicks = [(time, "l", deal.start_cell)]
    while not game.over:
        result = game.analysis()
        hint = ms.explain(game.board) if result.safe else None
        cell, step = (hint.cell, hint.hardest_step) if hint else (result.optimal[0], "guess")
        in_pockets = {cell for pocket in result.pockets for cell in pocket.cells}
        risky = [
            one for one in ms.model.cells.where(result.mine_probability % 1 > 0) if one not in in_pockets
        ]
        if step in misses and risky:
            cell = rng.choice(risky)
            missed.append(step)
        time += seconds_for(step) * rng.uniform(0.8, 1.2)
        game.open(cell)
        clicks.append((time, "l", cell))
    return rawvf_of(game.layout, clicks, header), missed

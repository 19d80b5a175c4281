"""How the `best` agent guesses in the standard game.

1. In an endgame, it searches the game tree.
2. Otherwise it first makes any guess that can never be avoided.
3. Otherwise one small network *glances* at every guess that is safe enough, and makes a shortlist. From each
   cell on that, the agent looks one move ahead. A second network *values* each outcome, and the cell with the
   most safety times mean value is taken.

`training/fit_agent.py` fits both networks to playouts.
"""

import json
from functools import cache
from importlib import resources
from typing import NamedTuple

import numpy as np

from ...model.budget import Budget
from ...model.cells import Array
from ..kernels.maps import MOST_ENDGAME_CELLS
from ..kernels.outcomes import CHANCE, SUMS
from .advice import Adviser

ENDGAME_LAYOUTS = 1500
SHORTLIST = 8
# Scores are rounded to this many places, so that a tie goes to the first, whichever path worked it out.
_PLACES = 7


class Guess(NamedTuple):
    """A chosen guess. ``win`` is the exact win chance, if a search chose the cell."""

    cell: int
    safety: float
    win: float | None = None


class Network(NamedTuple):
    """A linear score of each row, plus one layer of rectified units."""

    linear: Array
    inward: Array
    bias: Array
    outward: Array

    def __call__(self, rows: Array) -> Array:
        return rows @ self.linear + np.maximum(rows @ self.inward + self.bias, 0) @ self.outward


@cache
def network(name: str) -> Network:
    """The network that is called ``glance`` or ``value``."""
    weights = json.loads(resources.files(__package__).joinpath("weights.json").read_text())
    return Network(**{part: np.array(numbers) for part, numbers in weights[name].items()})


def shortlist(adviser: Adviser, most: int = SHORTLIST) -> tuple[Array, Array]:
    """The most promising guesses, best first, and their rows of `kernels.candidates`."""
    cells, glances = adviser.candidates()
    chosen = _highest_first(network("glance")(glances))[:most]
    return cells[chosen], glances[chosen]


def look_ahead(adviser: Adviser, cells: Array, glances: Array, budget: Budget) -> tuple[Array, Array, Array]:
    """For each outcome of these guesses: which guess it follows, its chance, and the value network's row."""
    each = [adviser.outcomes(cell, budget) for cell in cells.tolist()]
    guesses, outcomes = np.arange(len(each)).repeat([len(rows) for rows in each]), np.concatenate(each)
    chances = outcomes[:, CHANCE]
    outcomes[:, SUMS:] -= adviser.present()[SUMS:]
    surprises = np.log(np.maximum(chances, 0.01))
    return guesses, chances, np.concatenate([glances[guesses], outcomes, surprises[:, None]], axis=1)


def scores(adviser: Adviser, cells: Array, glances: Array, budget: Budget) -> Array:
    """The log of each guess's win chance, up to a constant, as far as the value network can tell it."""
    guesses, chances, rows = look_ahead(adviser, cells, glances, budget)
    logs = network("value")(rows)
    values = np.bincount(guesses, chances * np.exp(logs - logs.max()))
    return np.log(values * [1 - adviser.risk(cell) for cell in cells.tolist()])


def best_first(adviser: Adviser, budget: Budget) -> list[int]:
    """The shortlist, in order of its scores."""
    cells, glances = shortlist(adviser)
    if len(cells) > 1:
        cells = cells[_highest_first(scores(adviser, cells, glances, budget))]
    return cells.tolist()


def _highest_first(scores: Array) -> Array:
    return (scores.max() - scores).round(_PLACES).argsort(kind="stable")


def is_endgame(adviser: Adviser) -> bool:
    if adviser.layouts > ENDGAME_LAYOUTS + 0.5:
        return False
    return int(np.count_nonzero((adviser.map > 0) & (adviser.map < 1))) <= MOST_ENDGAME_CELLS


def choose(adviser: Adviser, budget: Budget) -> Guess:
    """The agent's move at a forced guess."""
    if is_endgame(adviser):
        best, win = adviser.play_perfectly(budget)
        return Guess(best, 1 - adviser.risk(best), win)
    if (cell := adviser.early_guess()) is None:
        cell = best_first(adviser, budget)[0]
    return Guess(cell, 1 - adviser.risk(cell))

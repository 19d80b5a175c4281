"""How the `best` agent guesses in the standard game.

1. In an endgame, it searches the game tree.
2. Otherwise it first makes any guess that can never be avoided.
3. Otherwise it looks one move ahead from each of a few candidates, and takes the one with the most safety
   times exp(weights · features). The weights are fitted to playouts by `training/fit_agent.py`.
"""

import json
from functools import cache
from importlib import resources
from typing import NamedTuple

import numpy as np

from ...model.budget import Budget
from ...model.cells import Array
from .advice import Adviser

ENDGAME_LAYOUTS = 1500
_ENDGAME_CELLS = 62
CANDIDATES = 10
# Looking ahead passes over a cell's highest numbers once the others cover this share of its safety.
ENOUGH = 0.97
_LATE_CELLS = 40


class Guess(NamedTuple):
    """A chosen guess. ``win`` is the exact win chance, if a search chose the cell."""

    cell: int
    safety: float
    win: float | None = None


@cache
def fitted_weights() -> Array:
    """The agent's weights: a row for each feature, and a column for each phase of the game."""
    return np.array(json.loads(resources.files(__package__).joinpath("weights.json").read_text()))


def phases(adviser: Adviser) -> Array:
    """How much each column of weights counts: that for all positions, for late ones, and for early ones."""
    uncertain = _count_uncertain(adviser)
    return np.array([1.0, _LATE_CELLS / (_LATE_CELLS + uncertain), (uncertain / adviser.size) ** 4])


def _count_uncertain(adviser: Adviser) -> int:
    return int(np.count_nonzero((adviser.map > 0) & (adviser.map < 1)))


def best_first(adviser: Adviser, cells: list[int], budget: Budget) -> list[int]:
    """These guesses in order of their win chance, as far as the fitted weights can tell it."""
    rows, risks = adviser.look_ahead(cells, ENOUGH, budget), np.array([*map(adviser.risk, cells)])
    logs = np.log(1 - risks) + rows @ (fitted_weights() @ phases(adviser))
    # Rounding lets a tie go to the first, whichever path worked it out.
    return [cells[k] for k in np.argsort(-np.exp(logs - logs.max()).round(8), kind="stable")]


def choose(adviser: Adviser, budget: Budget, search: bool = True) -> Guess:
    """The agent's move at a forced guess."""
    if search and adviser.layouts < ENDGAME_LAYOUTS + 0.5 and _count_uncertain(adviser) <= _ENDGAME_CELLS:
        best, win = adviser.play_perfectly(budget)
        return Guess(best, 1 - adviser.risk(best), win)
    if (cell := adviser.early_guess()) is None:
        cells = adviser.shortlist(CANDIDATES)
        cell = best_first(adviser, cells, budget)[0] if cells[1:] else cells[0]
    return Guess(cell, 1 - adviser.risk(cell))

"""How the `best` agent guesses under plain counts.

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
from .advice import Adviser, cell_at, place_of

ENDGAME_LAYOUTS = 1500
_ENDGAME_CELLS = 62
CANDIDATES = 10
# Looking ahead passes over a cell's highest numbers once the others cover this share of its safety.
ENOUGH = 0.97
_LATE_CELLS = 40


class Guess(NamedTuple):
    """``win`` is the exact win chance, if the search chose the cell."""

    cell: int
    safety: float
    win: float | None = None


@cache
def fitted_weights() -> Array:
    """A row for each feature, and a column for each of the `phases`."""
    return np.array(json.loads(resources.files(__package__).joinpath("weights.json").read_text()))


def phases(uncertain: int, cells: int) -> Array:
    """How much a position counts as any, as a late one and as an early one."""
    return np.array([1.0, _LATE_CELLS / (_LATE_CELLS + uncertain), (uncertain / cells) ** 4])


def count_uncertain(adviser: Adviser) -> int:
    return int(np.count_nonzero((adviser.map > 0) & (adviser.map < 1)))


def scores(adviser: Adviser, places: list[int], cells: int, budget: Budget) -> Array:
    """In proportion to each guess's win chance, as far as the model can tell."""
    rows = adviser.look_ahead(places, ENOUGH, budget)
    logs = np.log(1 - adviser.map[places]) + rows @ (
        fitted_weights() @ phases(count_uncertain(adviser), cells)
    )
    # Rounding lets a tie go to the first, whichever path worked it out.
    return np.exp(logs - logs.max()).round(8)


def choose(adviser: Adviser, rows: int, cols: int, budget: Budget, search: bool = True) -> Guess:
    """At a forced guess."""
    if search and adviser.layouts < ENDGAME_LAYOUTS + 0.5 and count_uncertain(adviser) <= _ENDGAME_CELLS:
        cell, win = adviser.play_perfectly(budget)
        return Guess(cell, 1 - adviser.map[place_of(cell, cols)], win)
    if (place := adviser.early_guess()) is None:
        places = adviser.shortlist(CANDIDATES)
        place = (
            places[int(np.argmax(scores(adviser, places, rows * cols, budget)))] if places[1:] else places[0]
        )
    return Guess(cell_at(place, cols), 1 - adviser.map[place])

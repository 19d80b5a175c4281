"""The built-in agents, and loading a user's own."""

from __future__ import annotations

import importlib
import inspect
from collections.abc import Callable, Sequence
from contextlib import suppress
from random import Random
from typing import Protocol

from ..analysis.best import choose_guess, search_guess
from ..analysis.position import Analysis
from ..model.budget import DEFAULT_SECONDS, Budget
from ..model.errors import BudgetError, MinesweeperError
from ..model.grid import Cell, to_cells, where
from . import ranked
from .judge import Judge
from .moves import Move, Observation
from .pafg import Pafg

# `best` searches the game tree from this many layouts down.
_ENDGAME_LAYOUTS = 1500


class Agent(Protocol):
    """One instance plays one game. If its constructor takes ``seed``, it is given one for its own dice."""

    def act(self, observation: Observation) -> Cell | Move | Sequence[Cell]:
        """A cell to open, a `Move`, or a list of cells to open in turn unless they have opened."""


def opening_cell(rows: int, cols: int, first: str) -> Cell:
    """A corner is likeliest to be a zero. Where a zero is promised, a cell further in opens more."""
    return (0, 0) if first == "safe" else (min(3, rows // 2), min(3, cols // 2))


class RandomAgent:
    def __init__(self, seed: int = 0) -> None:
        self._rng = Random(seed)

    def act(self, observation: Observation) -> Cell:
        return self._rng.choice(where(observation.board.hidden))


class Safest:
    """Opens safe cells and, at a forced guess, the first cell of M(S)."""

    def __init__(self, budget: float = DEFAULT_SECONDS) -> None:
        self._judge = Judge(budget)

    def act(self, observation: Observation) -> list[Cell]:
        board = observation.board
        if not observation.started:
            return [opening_cell(board.rows, board.cols, observation.first)]
        if safe := self._judge.safe_cells(board):
            return to_cells(safe, board.cols)
        return [self._guess(self._judge.analysis(board), observation.rules)]

    def _guess(self, result: Analysis, rules: str) -> Cell:
        result._counted()
        return result.optimal[0]


class Best(Safest):
    """Searches endgames and looks ahead before them. In Bayesweeper nothing beats M(S)."""

    def _guess(self, result: Analysis, rules: str) -> Cell:
        if rules == "ranked":
            return divmod(ranked.guess(result, Budget(self._judge.seconds)), result.board.cols)
        if rules != "classic":
            return super()._guess(result, rules)
        budget, index = Budget(self._judge.seconds), None
        with suppress(BudgetError):
            index = search_guess(result, _ENDGAME_LAYOUTS, budget.share(0.5))
        return divmod(choose_guess(result, budget)[0] if index is None else index, result.board.cols)


AGENTS: dict[str, Callable[..., Agent]] = {
    "random": RandomAgent,
    "pafg": Pafg,
    "safest": Safest,
    "best": Best,
}


def agent_class(name: str) -> Callable[..., Agent]:
    """A built-in agent, or ``module:Class``, which imports and so runs that module."""
    if name in AGENTS:
        return AGENTS[name]
    module, _, attribute = name.partition(":")
    if not module or not attribute:
        raise MinesweeperError(f"the agents are {', '.join(AGENTS)} and your own module:Class; not {name!r}")
    try:
        found = getattr(importlib.import_module(module), attribute)
    except (Exception, SystemExit) as error:
        raise MinesweeperError(f"cannot load the agent {name}: {type(error).__name__}: {error}") from None
    if not callable(found) or not hasattr(found, "act"):
        raise MinesweeperError(f"the agent {name} must be a class with a method act(observation)")
    return found


def make_agent(name: str, seed: int = 0, budget: float = DEFAULT_SECONDS) -> Agent:
    """An agent for one game. ``seed`` and ``budget`` go to a constructor that takes them."""
    maker = agent_class(name)
    taken = inspect.signature(maker).parameters
    return maker(**{key: value for key, value in (("seed", seed), ("budget", budget)) if key in taken})

"""Exact Minesweeper analysis.

The names in ``__all__``, here and in `msanalysis.play`, are the public interface. The rest may change.

>>> from msanalysis import analyze, parse
>>> result = analyze(parse("mines: 4\\n00000\\n11111\\n1*22*\\n12??2\\n01???"))
>>> result.status, result.layouts, result.pockets[0].pattern
('forced-guess', 3, 'finned-box')
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from . import rules

__version__ = "1.2.0"

if TYPE_CHECKING:
    from .analysis.best.move import BestMove, Candidate, best_move
    from .analysis.best.verdict import Verdict
    from .analysis.checking import Check, check
    from .analysis.fewest_clicks import Par, par
    from .analysis.graph_analysis import GraphAnalysis, analyze_graph
    from .analysis.position import Analysis, analyze, probabilities, sample
    from .analysis.stacks import probabilities_of
    from .analysis.walking import Walk, walk
    from .batch import Runner
    from .explaining import Explanation, Solved, Step, explain, solve_steps
    from .explaining.difficulty import Difficulty, difficulty
    from .formats import dumps, load, load_all, parse, save
    from .generating import Recipe, generate
    from .generating.mending import Mended, mend
    from .model.board import Board, Layout
    from .model.cells import BLANK, FLAG, HIDDEN, HOLE, LONG_CLUE, MINE
    from .model.dealing import Deal
    from .model.errors import (
        BoardError,
        BudgetError,
        IllegalMoveError,
        ImpossibleError,
        InconsistentError,
        MinesweeperError,
        MinesweeperWarning,
    )
    from .model.level import Level
    from .model.variant import Variant
    from .render.picture import save_image
    from .reviewing import Review, ReviewedMove, review
    from .solver import Pocket, constraint_graph, cp_sat_model

# A name is imported when first used, so that a command loads only what it needs.
_HOMES = {
    "analysis.position": "Analysis analyze probabilities sample",
    "batch": "Runner",
    "analysis.best.move": "BestMove Candidate best_move",
    "analysis.best.verdict": "Verdict",
    "model.board": "Board Layout",
    "analysis.checking": "Check check",
    "model.dealing": "Deal",
    "model.cells": "BLANK FLAG HIDDEN HOLE LONG_CLUE MINE",
    "model.level": "Level",
    "model.variant": "Variant",
    "analysis.graph_analysis": "GraphAnalysis analyze_graph",
    "model.errors": "BoardError BudgetError IllegalMoveError ImpossibleError InconsistentError "
    "MinesweeperError MinesweeperWarning",
    "explaining": "Explanation Solved Step explain solve_steps",
    "formats": "dumps load load_all parse save",
    "generating": "Recipe generate",
    "render.picture": "save_image",
    "reviewing": "Review ReviewedMove review",
    "explaining.difficulty": "Difficulty difficulty",
    "generating.mending": "Mended mend",
    "analysis.stacks": "probabilities_of",
    "solver": "Pocket constraint_graph cp_sat_model",
    "analysis.fewest_clicks": "Par par",
    "analysis.walking": "Walk walk",
}
_HOME_OF = {name: module for module, names in _HOMES.items() for name in names.split()}
__all__ = sorted(_HOME_OF)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _HOME_OF:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = getattr(import_module(f".{_HOME_OF[name]}", __name__), name)
        return globals()[name]

"""Exact Minesweeper analysis.

The names in ``__all__``, here and in `msanalysis.play`, are the public interface. The rest may change.

>>> from msanalysis import analyze, parse
>>> result = analyze(parse("mines: 4\\n00000\\n11111\\n1*22*\\n12??2\\n01???"))
>>> result.status, result.layouts, result.pockets[0].pattern
('forced-guess', 3, 'finned-box')
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "1.0.0"

if TYPE_CHECKING:
    from .analysis import Analysis, analyze, probabilities, sample
    from .batch import Runner
    from .best import BestMove, best_move
    from .board import Board, Layout
    from .checking import Check, check
    from .dealing import Deal
    from .display import BLANK, FLAG, HIDDEN, MINE
    from .errors import (
        BoardError,
        BudgetError,
        IllegalMoveError,
        ImpossibleError,
        InconsistentError,
        MinesweeperError,
    )
    from .explaining import Explanation, Solved, Step, explain, solve_steps
    from .formats import dumps, load, load_all, parse, save
    from .generating import Recipe, generate
    from .guesses.patterns import Pocket
    from .render.picture import save_image
    from .walking import Walk, walk

# A name is imported when first used, so that a command loads only what it needs.
_HOMES = {
    "analysis": "Analysis analyze probabilities sample",
    "batch": "Runner",
    "best": "BestMove best_move",
    "board": "Board Layout",
    "checking": "Check check",
    "dealing": "Deal",
    "display": "BLANK FLAG HIDDEN MINE",
    "errors": "BoardError BudgetError IllegalMoveError ImpossibleError InconsistentError MinesweeperError",
    "explaining": "Explanation Solved Step explain solve_steps",
    "formats": "dumps load load_all parse save",
    "generating": "Recipe generate",
    "guesses.patterns": "Pocket",
    "render.picture": "save_image",
    "walking": "Walk walk",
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

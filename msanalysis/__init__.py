"""Exact Minesweeper analysis.

The names in ``__all__``, here and in `msanalysis.play`, are the public interface. The rest may change.

>>> result = analyze(parse("mines: 4\\n00000\\n11111\\n1*22*\\n12??2\\n01???"))
>>> result.status, result.layouts, result.pockets[0].pattern
('forced-guess', 3, 'finned-box')
"""

__version__ = "1.0.0"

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

__all__ = [
    "BLANK",
    "FLAG",
    "HIDDEN",
    "MINE",
    "Analysis",
    "BestMove",
    "Board",
    "BoardError",
    "BudgetError",
    "Check",
    "Deal",
    "Explanation",
    "IllegalMoveError",
    "ImpossibleError",
    "InconsistentError",
    "Layout",
    "MinesweeperError",
    "Pocket",
    "Recipe",
    "Runner",
    "Solved",
    "Step",
    "Walk",
    "analyze",
    "best_move",
    "check",
    "dumps",
    "explain",
    "generate",
    "load",
    "load_all",
    "parse",
    "probabilities",
    "sample",
    "save",
    "save_image",
    "solve_steps",
    "walk",
]

"""From a position to constraints on its hidden cells.

A clue rule is a module with two functions: ``constraints(board)``, one set for each clue, and
``problem(board)``, the same with the obvious already deduced. Nothing else knows what a clue means.
"""

from ..model.board import Board
from ..model.constraints import Problem
from . import classic, ranked

_RULES = {"classic": classic, "ranked": ranked}


def constraints_of(board: Board) -> Problem:
    """Every clue's own constraints, with nothing deduced: what proofs and conflicts are made of."""
    return _RULES[board.clues].constraints(board)


def problem_of(board: Board) -> Problem:
    """The constraints after propagation. Raises InconsistentError if that alone finds a clash."""
    return _RULES[board.clues].problem(board)

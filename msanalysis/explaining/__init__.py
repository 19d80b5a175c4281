"""Saying why: the fewest clues that prove a cell, in steps that a player can follow."""

from .asking import explain
from .explanation import Explanation
from .solution import Solved, solve_steps
from .steps import Step

__all__ = ["Explanation", "Solved", "Step", "explain", "solve_steps"]

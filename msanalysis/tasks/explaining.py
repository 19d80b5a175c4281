"""Explaining a board that was read, as `msa explain` does."""

from ..analysis.position import analyze
from ..explaining import Explanation, explain
from ..explaining.asking import hint
from ..formats.options import Entry
from ..model.board import as_position
from ..model.budget import Budget
from ..model.cells import Cell
from .results import earned


def explained(entry: Entry, cell: Cell | None, seconds: float) -> Explanation:
    """With no cell, the easiest safe move. That is never a cell which a screenshot did not show."""
    assert entry.board is not None
    budget = Budget(seconds)
    if cell is not None:
        return explain(entry.board, cell, budget=seconds)
    board = as_position(entry.board)
    if entry.unsure or entry.assumed_mines:
        earned(entry, analyze(board, budget=seconds), budget)
        seconds = budget.seconds
    return hint(board, seconds, unsure=entry.unsure)

"""Explaining a board that was read, as `msa explain` does."""

from ..analysis.position import analyze
from ..explaining import Explanation, explain
from ..explaining.asking import hint
from ..formats.options import Entry
from ..model.budget import Budget
from ..model.cells import Cell
from ..model.level import as_position
from .results import require_verdict


def explained(entry: Entry, cell: Cell | None, seconds: float) -> Explanation:
    """Explains a cell or, given none, the easiest safe move, which is never a cell that was not seen."""
    assert entry.board is not None
    budget = Budget(seconds)
    if cell is not None:
        return explain(entry.board, cell, budget=seconds)
    board = as_position(entry.board)
    if entry.unsure or entry.assumed_mines:
        require_verdict(entry, analyze(board, budget=seconds), budget)
        seconds = budget.seconds
    return hint(board, seconds, unsure=entry.unsure)

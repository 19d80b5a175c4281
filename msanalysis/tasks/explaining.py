"""Explaining a board that was read, as `msa explain` does."""

from ..analysis.position import analyze
from ..explaining import Explanation, explain
from ..formats.options import Entry
from ..model.budget import Budget
from ..model.grid import Cell
from .results import earned


def explained(entry: Entry, cell: Cell | None, seconds: float) -> Explanation:
    """With no cell, the easiest safe move. That is never a cell which a screenshot did not show."""
    assert entry.board is not None
    budget = Budget(seconds)
    if cell is not None or not (entry.unsure or entry.assumed_mines):
        return explain(entry.board, cell, budget=seconds)
    known = earned(entry, analyze(entry.board, budget=seconds), budget)
    easiest = explain(entry.board, budget=budget.seconds)
    return (
        explain(entry.board, known.safe[0], budget=budget.seconds)
        if easiest.cell in entry.unsure
        else easiest
    )

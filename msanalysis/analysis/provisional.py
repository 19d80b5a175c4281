"""Analysing a screenshot with unread cells or no mine total. Assumptions give odds, but never a proof."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace

from ..model.budget import Budget
from ..model.cells import Cell
from ..model.words import counted, listed
from .position import Analysis, analyze, proved_state_of, solution_of


class Provisional(Analysis):
    """An analysis whose odds rest on assumptions, which ``reason`` states. It is never ``exact``.

    Its safe cells and mines come from ``proved``, in which the ``unsure`` cells are hidden and no total is
    assumed. Its probabilities come from ``odds``.
    """

    def __init__(self, proved: Analysis, total: int | None, unsure: Collection[Cell], budget: Budget) -> None:
        super().__init__(proved.board, solution_of(proved), budget.seconds)
        self.unsure = set(unsure)
        self.odds = _assuming_total(proved, total, budget) or proved
        self.assumed_mines = None if self.odds is proved else total
        self.exact = False
        self.layouts = None
        self.mine_probability = self.odds.mine_probability
        self.safe = [cell for cell in proved.safe if cell not in self.unsure]
        self.optimal = self.safe or [cell for cell in self.odds.optimal if cell not in self.unsure]
        self.reason = "; ".join(self._assumptions(total))
        # An unsure cell might show a clue, and the true total might settle what the standard one would.
        if unsure or (self.assumed_mines is None and proved.status != "solved"):
            self.status = "safe-move" if self.safe else "unknown"
        if unsure:
            self.pockets = None

    def _assumptions(self, total: int | None) -> list[str]:
        said, no_total = [], "the mine total is not known, and the odds assume"
        if self.unsure:
            said.append(f"{listed(sorted(self.unsure))} could not be read, and the odds take that as hidden")
        if self.assumed_mines:
            said.append(f"{no_total} {counted(self.assumed_mines, 'mine')}")
        elif total:
            said.append(f"{no_total} any total, since {total} would settle cells that the clues leave open")
        return said


def _assuming_total(proved: Analysis, total: int | None, budget: Budget) -> Analysis | None:
    """The analysis under this total. None if that settles a cell: odds of 0 or 1 would look like a proof."""
    if total is None:
        return None
    assumed = analyze(replace(proved.board, mines=total), budget=budget.seconds)
    proves_no_more = (proved_state_of(assumed) == proved_state_of(proved)).all()
    return assumed if assumed.layouts and proves_no_more else None


def as_far_as_known(
    result: Analysis, total: int | None, unsure: Collection[Cell], budget: Budget
) -> Analysis:
    """Makes the result `Provisional` if cells are ``unsure``, or if it lacks a total and this one may do."""
    board = result.board
    total = total if board.mines is None and total and total <= len(board.cells) else None
    return Provisional(result, total, unsure, budget) if result.layouts and (total or unsure) else result

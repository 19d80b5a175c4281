"""A position that a screenshot does not wholly show. What is assumed gives odds, and never a proof."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace

from ..model.budget import Budget
from ..model.grid import Cell
from ..model.words import counted, listed
from .position import Analysis, analyze, solution_of, state_of


class Provisional(Analysis):
    """Its marks are those of ``proved``, in which the ``unsure`` cells are hidden and no total is assumed.

    Its chances are those of ``odds``, and ``reason`` says what they assume. It is never ``exact``.
    """

    def __init__(self, proved: Analysis, total: int | None, unsure: Collection[Cell], budget: Budget) -> None:
        assumed = (
            None if total is None else analyze(replace(proved.board, mines=total), budget=budget.seconds)
        )
        # Odds of 0 or 1 would pass for a proof.
        is_harmless = assumed and assumed.layouts and (state_of(assumed) == state_of(proved)).all()
        self.odds = assumed if assumed and is_harmless else proved
        super().__init__(proved.board, solution_of(proved), budget.seconds)
        self.assumed_mines, self.unsure = self.odds.board.mines if is_harmless else None, set(unsure)
        self.exact, self.layouts, self.mine_probability = False, None, self.odds.mine_probability
        self.safe = [cell for cell in proved.safe if cell not in self.unsure]
        self.optimal = self.safe or [cell for cell in self.odds.optimal if cell not in self.unsure]
        self.reason = "; ".join(self._assumptions(total))
        if unsure:  # any of them might show a clue
            self.status, self.pockets = "safe-move" if self.safe else "unknown", None

    def _assumptions(self, total: int | None) -> list[str]:
        said = (
            [f"{listed(sorted(self.unsure))} could not be read, and the odds take that as hidden"]
            if self.unsure
            else []
        )
        if self.assumed_mines:
            said.append(
                f"the mine total is not known, and the odds assume {counted(self.assumed_mines, 'mine')}"
            )
        elif total:
            said.append(
                f"the mine total is not known, and the odds assume any total, since {total} would "
                "settle cells that the clues leave open"
            )
        return said


def as_far_as_known(
    result: Analysis, total: int | None, unsure: Collection[Cell], budget: Budget
) -> Analysis:
    """The result itself, unless some cells are ``unsure``, or it has no total and this one may be assumed."""
    board = result.board
    total = total if board.mines is None and total and total <= len(board.cells) else None
    return Provisional(result, total, unsure, budget) if result.layouts and (total or unsure) else result

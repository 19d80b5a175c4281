"""The answer with which an analysis begins, in a player's words."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..analysis.position import Analysis
from ..analysis.provisional import Provisional
from ..model.cells import Cell, is_clue, label
from ..model.words import article, listed, percents

if TYPE_CHECKING:
    from ..analysis.best.move import BestMove


def answer(result: Analysis, best: BestMove | None = None) -> str:
    """The verdict on a move, if one was asked about, and then what to open."""
    verdict = f"{best.clicked} " if best and best.clicked else ""
    condition = "If the flags are right: " if result.board.trusted_flags else ""
    return condition + verdict + _advice(result, best)


def _advice(result: Analysis, best: BestMove | None) -> str:
    if result.status == "inconsistent":
        return "This board is impossible: no way of placing the mines fits it."
    if result.status == "solved":
        return "Only mines are left."
    if result.safe:
        unflag = f" Take the flag off {listed(result.wrong_flags)} first." if result.wrong_flags else ""
        return f"Safe to open: {summary(result, result.safe)}.{unflag}"
    if result.status == "unknown":
        cause = "by what the picture shows" if isinstance(result, Provisional) else "within the budget"
        return f"No cell is proved safe {cause}, though one may be."
    sentences = ["No cell is safe, so a guess is forced."]
    if best and best.cell and best.candidates:
        sentences.append(f"The best guess is {label(best.cell)}.")
    if result.exact:
        risk, cells = percents([result.fraction(result.optimal[0])])[0], summary(result, result.optimal)
        safest = "cells are" if result.optimal[1:] else "cell is"
        sentences.append(f"The safest {safest} {cells}, with {article(risk)} {risk} chance of a mine.")
    return " ".join(sentences)


def summary(result: Analysis, cells: list[Cell]) -> str:
    """A list of cells. If it is long, those that no clue touches are only counted."""
    if len(cells) <= 12:
        return listed(cells)
    beside = result.board.geometry.beside(is_clue(result.board.to_array()))
    near = [cell for cell in cells if beside[cell]]
    if len(cells) - len(near) < 4:
        return listed(cells)
    return " and ".join(filter(None, [listed(near), f"{len(cells) - len(near):,} cells away from any clue"]))

"""What passes between a game and its player."""

from dataclasses import dataclass
from fractions import Fraction

from ..analysis.best.verdict import Verdict
from ..analysis.best.verdict_words import CUT_SHORT, beside_the_best, what_it_cost
from ..model.board import Board, Layout
from ..model.cells import Cell, label
from ..model.words import article, listed, percents


@dataclass(frozen=True)
class Observation:
    """All that a player sees, as plain values that lead back to no game and no layout.

    Under ranked rules the board carries its earlier displays. ``first`` is what the first click is promised.
    """

    board: Board
    rules: str
    first: str
    started: bool


@dataclass(frozen=True)
class Loss:
    """Why opening ``cell`` in ``position`` lost. ``layout`` fits the position and has a mine there.

    ``kind`` is ``provable-mine``, ``needless-guess``, ``worse-guess``, ``bad-luck`` (the `verdict`'s
    ``best-guess`` or ``close-guess``) or, if the budget ended first, ``unknown``. ``mine`` is the move's
    risk, and ``least`` that of the safest cells, which are ``optimal``.
    """

    cell: Cell
    kind: str
    mine: Fraction | None
    least: Fraction | None
    optimal: list[Cell]
    position: Board
    layout: Layout
    verdict: Verdict | None = None

    def __str__(self) -> str:
        cell, optimal = label(self.cell), listed(self.optimal, 6)
        if self.mine is None or self.least is None or self.verdict is None:
            return f"{cell} was a mine. The position was too hard to judge within the budget."
        verdict = self.verdict
        move = f"the chord on {label(verdict.cell)}" if verdict.is_chord else cell
        risk, least = percents([self.mine, self.least])
        chance = f"{move} had {article(risk)} {risk} chance of a mine"
        safest = (
            f"The safest cells were {optimal}, at {least}."
            if self.least
            else f"It was safe to open {optimal}."
        )
        if self.kind == "provable-mine":
            return f"A provable mine: {move} hit one in every layout that fits. {safest}"
        if self.kind == "needless-guess":
            return f"A needless guess: {chance}. {safest}"
        lead = "Bad luck" if self.kind == "bad-luck" else "A worse guess"
        sentences = [f"{lead}: {chance}, and {beside_the_best(verdict)}.", what_it_cost(verdict)]
        if self.kind == "worse-guess" and verdict.cost is None and verdict.best in self.optimal:
            sentences.append(safest)
        return " ".join(filter(None, [*sentences, CUT_SHORT if verdict.cut_short else ""]))

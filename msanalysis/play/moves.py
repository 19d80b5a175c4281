"""What passes between a game and its player."""

from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from ..analysis.verdict import Verdict
from ..model.board import Board, Layout
from ..model.grid import Cell, label
from ..model.words import listed, percents


class Move(NamedTuple):
    """``action`` is ``open``, ``flag`` or ``chord``."""

    action: str
    cell: Cell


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
    ``best-guess``) or, if the budget ended first, ``unknown``. ``mine`` is the move's risk, and ``least``
    that of the safest cells, which are ``optimal``.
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
        if self.mine is None or self.least is None:
            return f"{cell} was a mine. The position was too hard to judge within the budget."
        made, best = (self.verdict.cell, self.verdict.best) if self.verdict else (self.cell, None)
        move = cell if made == self.cell else f"the chord at {label(made)}"
        risk, least = percents([self.mine, self.least])
        chance = f"{move} had a {risk} chance of a mine"
        safest = f"The safest cells, M(S), were {optimal}, " + (
            f"at {least}." if self.least else "certainly safe."
        )
        better = f"{label(best)} wins more often." if best and best not in self.optimal[:1] else safest
        return {
            "provable-mine": f"A provable mine: {move} hit one in every layout that fits. {safest}",
            "needless-guess": f"A needless guess: {chance}. {safest}",
            "worse-guess": f"A worse guess: {chance}. {better}",
            "bad-luck": f"Bad luck: {chance}, and no move is shown to beat it.",
        }[self.kind]

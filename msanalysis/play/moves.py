"""What passes between a game and its player."""

from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from ..model.board import Board, Layout
from ..model.grid import Cell, label
from ..model.words import listed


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

    ``kind`` is ``provable-mine``, ``needless-guess``, ``worse-guess``, ``bad-luck`` or, if the position
    was too hard to count, ``unknown``. ``mine`` is the cell's P(mine), and ``least`` that of M(S).
    """

    cell: Cell
    kind: str
    mine: Fraction | None
    least: Fraction | None
    optimal: list[Cell]
    position: Board
    layout: Layout

    def __str__(self) -> str:
        cell, optimal = label(self.cell), listed(self.optimal, 6)
        if self.mine is None or self.least is None:
            return f"{cell} was a mine. The position was too hard to judge within the budget."
        chance = f"{cell} had a {float(self.mine):.1%} chance of a mine"
        safest = f"M(S) was {optimal}, " + (
            f"at {float(self.least):.1%}." if self.least else "certainly safe."
        )
        return {
            "provable-mine": f"A provable mine: {cell} was a mine in every layout that fits. {safest}",
            "needless-guess": f"A needless guess: {chance}. {safest}",
            "worse-guess": f"A worse guess than M(S): {chance}. {safest}",
            "bad-luck": f"Bad luck: a guess was forced, and {chance}, as low as any. {safest}",
        }[self.kind]

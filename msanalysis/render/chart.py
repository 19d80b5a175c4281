"""The win chance through a game."""

from __future__ import annotations

import textwrap
from itertools import pairwise
from typing import TYPE_CHECKING

from ..analysis.best.verdict import MISTAKES
from . import colours
from .figure import Box, Figure, Label, Polygon, Shape

if TYPE_CHECKING:
    from ..reviewing import Review

_LEFT, _WIDTH, _HEIGHT = 56, 640, 240
_LINE_HEIGHT, _LINE_LETTERS = 18, 92


def win_chance_chart(review: Review) -> Figure:
    """Charts the review's curve, with a marker at each risky move."""
    moves = max(1, len(review.moves))
    headline = textwrap.wrap(review.summary, _LINE_LETTERS)
    top = 26 + _LINE_HEIGHT * len(headline)

    def x(move: float) -> float:
        return _LEFT + _WIDTH * move / moves

    def y(chance: float) -> float:
        return top + _HEIGHT * (1 - chance)

    shapes: list[Shape] = [
        Label(12, _LINE_HEIGHT * n, line, 13, centred=False) for n, line in enumerate(headline, 1)
    ]
    for percent in range(0, 101, 25):
        shapes.append(Box(_LEFT, y(percent / 100), _WIDTH, 1, colours.RULE))
        shapes.append(Label(30, y(percent / 100), f"{percent}%", 11, colours.FAINT))
    shapes += [
        Label(x(n), y(0) + 16, str(n), 11, colours.FAINT) for n in range(0, moves + 1, 1 + moves // 12)
    ]
    curve, risky = review.curve or [], {move.number: move for move in review.risky_moves}
    corners = [(x(point.move), y(point.win_chance)) for point in curve]
    if curve and review.result != "unfinished":
        corners.append((x(moves), y(review.result == "won")))
    shapes += [Polygon(list(ends), None, colours.INK, 2) for ends in pairwise(corners)]
    for number, chance, error in curve:
        high, low = y(min(1, chance + error)), y(max(0, chance - error))
        shapes.append(Box(x(number) - 1, high, 2, low - high, colours.FAINT))
        if number in risky:
            shapes.append(_marker(x(number), y(chance), risky[number].kind in MISTAKES))
    low = y(0) + 42
    shapes += [_marker(_LEFT, low, False), Label(_LEFT + 12, low, "no mistake", 12, centred=False)]
    shapes += [_marker(_LEFT + 110, low, True), Label(_LEFT + 122, low, "mistake", 12, centred=False)]
    about = "win chance by move, with its 95% error"
    if not curve or risky.keys() - {point.move for point in curve}:
        about = f"the win chance is not known at {'some guesses' if curve else 'any move'}"
    shapes.append(Label(_LEFT + 220, low, about, 12, colours.FAINT, False))
    return Figure(_LEFT + _WIDTH + 24, round(low + 18), shapes)


def _marker(x: float, y: float, is_mistake: bool) -> Box:
    colour = colours.ALERT if is_mistake else colours.MARK
    return Box(x - 5, y - 5, 10, 10, colour, radius=0 if is_mistake else 5)

"""The win chance through a game."""

from __future__ import annotations

import textwrap
from typing import TYPE_CHECKING

from ..analysis.best.verdict import MISTAKES
from . import colours
from .figure import Box, Figure, Label, Shape

if TYPE_CHECKING:
    from ..reviewing import Review

_LEFT, _WIDTH, _HEIGHT = 56, 640, 240
_LINE_HEIGHT, _LINE_LETTERS = 18, 92
_RULE, _FAINT = "#dddddd", "#666666"


def win_chance_chart(review: Review) -> Figure:
    """Charts the win chance by move. A run of safe moves is drawn at the height of the guess that ends it."""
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
        shapes.append(Box(_LEFT, y(percent / 100), _WIDTH, 1, _RULE))
        shapes.append(Label(30, y(percent / 100), f"{percent}%", 11, _FAINT))
    shapes += [Label(x(n), y(0) + 16, str(n), 11, _FAINT) for n in range(0, moves + 1, 1 + moves // 12)]
    points = [(move, move.win_chance) for move in review.risky_moves if move.win_chance is not None]
    levels = [(move.number, chance) for move, chance in points]
    levels += {"won": [(moves, 1.0)], "lost": [(moves, 0.0)]}.get(review.result, [])
    start, height = 0, levels[0][1] if levels else 0.0
    for end, chance in levels if points or review.result == "won" else []:
        jump = _HEIGHT * abs(height - chance)
        shapes.append(Box(x(start) - 1, y(max(height, chance)), 2, jump, colours.INK))
        shapes.append(Box(x(start), y(chance) - 1, x(end) - x(start), 2, colours.INK))
        start, height = end, chance
    for move, chance in points:
        error = move.error or 0
        shapes.append(Box(x(move.number) - 1, y(min(1, chance + error)), 2, 2 * _HEIGHT * error, _FAINT))
        shapes.append(_marker(x(move.number), y(chance), move.kind in MISTAKES))
    low = y(0) + 42
    shapes += [_marker(_LEFT, low, False), Label(_LEFT + 12, low, "no mistake", 12, centred=False)]
    shapes += [_marker(_LEFT + 110, low, True), Label(_LEFT + 122, low, "mistake", 12, centred=False)]
    has_chances = len(points) == len(review.risky_moves)
    about = "win chance at the next guess, by move" if has_chances else "some guesses have no win chance"
    shapes.append(Label(_LEFT + 220, low, about, 12, _FAINT, False))
    return Figure(_LEFT + _WIDTH + 24, round(low + 18), shapes)


def _marker(x: float, y: float, is_mistake: bool) -> Box:
    colour = colours.ALERT if is_mistake else colours.MARK
    return Box(x - 5, y - 5, 10, 10, colour, radius=0 if is_mistake else 5)

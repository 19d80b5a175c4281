"""The coach's reports as one picture: each level's advice, and its tables with bars."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence

from ..coaching.report import LevelReport
from . import colours
from .coach import Table, advice, command_for, footnotes, tables, title_of
from .figure import Box, Figure, Label, Shape

_LEFT, _WIDTH, _LINE_HEIGHT, _LINE_LETTERS = 16, 900, 20, 115
_BARS_LEFT, _LONGEST_BAR, _COLUMN = 190, 140, 92
_CHANGE_COLOURS = {"better": colours.MARK, "worse": colours.ALERT}
_MOST_LEVELS = 6


def coach_chart(reports: Sequence[LevelReport], games: Sequence[str]) -> Figure:
    page = _Page()
    for report in reports[:_MOST_LEVELS]:
        page.write(title_of(report), size=18)
        for text, drills in advice(report):
            page.write(text)
            for drill in drills:
                page.write(command_for(drill, games), colours.MARK)
        for table in tables(report):
            page.add_table(table)
        page.write(" ".join(footnotes(report)), colours.FAINT)
        page.y += _LINE_HEIGHT
    if reports[_MOST_LEVELS:]:
        page.write(f"Only the {_MOST_LEVELS} most played levels are shown.", colours.FAINT)
    return Figure(_WIDTH, page.y, page.shapes)


class _Page:
    """Shapes, added from the top down."""

    def __init__(self) -> None:
        self.shapes: list[Shape] = []
        self.y = _LINE_HEIGHT

    def write(self, text: str, colour: str = colours.INK, size: int = 13) -> None:
        for line in textwrap.wrap(text, _LINE_LETTERS):
            self.shapes.append(Label(_LEFT, self.y, line, size, colour, centred=False))
            self.y += size + 7

    def add_table(self, table: Table) -> None:
        self.y += _LINE_HEIGHT // 2
        self.shapes.append(Box(_LEFT, self.y + 10, _WIDTH - 2 * _LEFT, 1, colours.RULE))
        self._add_row(table.title, table.columns, colours.FAINT)
        largest = max(row.size for row in table.rows)
        for row in table.rows:
            if row.size:
                colour = colours.HIDDEN if row.name.startswith(" ") else colours.SAFE
                self.shapes.append(Box(_BARS_LEFT, self.y - 6, _LONGEST_BAR * row.size / largest, 13, colour))
            self._add_row(row.name, row.cells, colours.INK)
        self.y += _LINE_HEIGHT // 4

    def _add_row(self, name: str, cells: list[str], colour: str) -> None:
        indent = 14 if name.startswith(" ") else 0
        self.shapes.append(Label(_LEFT + indent, self.y, name.strip(), 13, colour, centred=False))
        for k, cell in enumerate(reversed(cells)):
            x = _WIDTH - _LEFT - _COLUMN * (k + 0.5)
            self.shapes.append(Label(x, self.y, cell, 13, _CHANGE_COLOURS.get(cell, colour)))
        self.y += _LINE_HEIGHT + 2

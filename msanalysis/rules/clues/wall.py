"""Wall: the lengths of the runs of mines round a cell, shortest first, as ``1+3``."""

import re

from ...model.cells import Cell, Clue
from ...model.geometry import Geometry
from ...model.rule_kinds import PatternRule
from .ring import runs_of


class Wall(PatternRule):
    name = "wall"
    sentence = "A clue gives the length of each run of mines in the ring around it."
    needs_squares = True

    def clue_for(self, around: dict[Cell, bool]) -> Clue:
        runs = runs_of(around)
        return "+".join(map(str, runs)) if runs[1:] else sum(runs)

    def read_word(self, geometry: Geometry, text: str) -> Clue | None:
        return "+".join(sorted(text.split("+"))) if re.fullmatch(r"[1-8](\+[1-8]){1,3}", text) else None

    def says(self, geometry: Geometry, cell: int, clue: Clue) -> str:
        if isinstance(clue, int):
            return f"has just one run of mines round it, of length {clue}" if clue else "touches no mine"
        *first, last = clue.split("+")
        return f"has separate runs of {', '.join(first)} and {last} mines round it"

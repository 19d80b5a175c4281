"""Partition: the number of runs of mines round a cell."""

from ...model.cells import Cell, Clue
from ...model.geometry import Geometry
from ...model.rule_kinds import PatternRule
from ...model.words import counted
from .ring import runs_of


class Partition(PatternRule):
    name = "partition"
    sentence = "A number counts the runs of mines in the ring around it."
    needs_squares = True

    def clue_for(self, around: dict[Cell, bool]) -> Clue:
        return len(runs_of(around))

    def says(self, geometry: Geometry, cell: int, clue: Clue) -> str:
        return f"has {counted(int(clue), 'unbroken run')} of mines round it" if clue else "touches no mine"

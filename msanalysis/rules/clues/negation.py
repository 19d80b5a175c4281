"""Negation: the difference, without sign, between the mines on odd cells and on even ones."""

from ...model.cells import Clue
from ...model.geometry import Geometry
from ...model.rule_kinds import ChequeredRule


class Negation(ChequeredRule):
    name = "negation"
    sentence = "A number is the difference between its mines where row + column is odd, and where it is even."

    def clue_for(self, odd: int, even: int) -> Clue:
        return abs(odd - even)

    def says(self, geometry: Geometry, cell: int, clue: Clue) -> str:
        difference = "is the difference between its mines where row + column is odd and where it is even"
        return f"{difference}, so {self.ways(geometry, cell, clue)}"

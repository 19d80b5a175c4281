"""Multiple: a mine counts twice where row + column is odd. The total counts it once."""

from ...model.cells import Clue
from ...model.geometry import Geometry
from ...model.rule_kinds import ChequeredRule


class Multiple(ChequeredRule):
    name = "multiple"
    sentence = "A number counts the mines around it, twice for a mine whose row + column is odd."

    def clue_for(self, odd: int, even: int) -> Clue:
        return 2 * odd + even

    def says(self, geometry: Geometry, cell: int, clue: Clue) -> str:
        return f"counts a mine twice where row + column is odd, so {self.ways(geometry, cell, clue)}"

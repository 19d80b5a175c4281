"""Liar: every clue is one more or one less than the count, and never below 0."""

from collections.abc import Sequence

from ...model.cells import Clue
from ...model.geometry import Geometry
from ...model.rule_kinds import CountRule


class Liar(CountRule):
    name = "liar"
    sentence = "Every number lies: it is one more or one less than the mines around it."
    tells_lies = True

    def clues_for(self, count: int) -> Sequence[Clue]:
        return (count - 1, count + 1) if count else (1,)

    def opens(self, geometry: Geometry, cell: int, clue: Clue) -> bool:
        return False

    def says(self, geometry: Geometry, cell: int, clue: Clue) -> str:
        return f"lies, so it {super().says(geometry, cell, clue)}"

"""Parity: 0 for no mine, 1 for an odd count, and 2 for an even one."""

from collections.abc import Sequence

from ...model.cells import Clue
from ...model.geometry import Geometry
from ...model.rule_kinds import CountRule


class Parity(CountRule):
    name = "parity"
    sentence = "A 0 has no mine around it, a 1 an odd number of mines, and a 2 an even number."

    def clues_for(self, count: int) -> Sequence[Clue]:
        return (2 - count % 2 if count else 0,)

    def says(self, geometry: Geometry, cell: int, clue: Clue) -> str:
        if not clue:
            return "touches no mine"
        return f"means an {'odd' if clue == 1 else 'even'} count, so it {super().says(geometry, cell, clue)}"

"""Playing a layout of plain counts by logic, in plain Python. `kernels.referee` is the compiled version.

It always takes the easiest step, so it knows the grade. It asks the engine only if two clues are not enough.
"""

from dataclasses import replace

import numpy as np

from ...model.budget import Budget
from ...model.cells import HIDDEN, MINE, code_of, is_clue
from ...model.constraints import MINED, SAFE, UNDECIDED, Problem, Sum, undecided_in
from ...model.geometry import Geometry
from ...model.grades import MANY_CLUES, ONE_CLUE, TWO_CLUES, WITH_TOTAL
from .engine import forced_cells
from .local_deduction import STEPS_BETWEEN_CHECKS, Clues

_CODE_OF_COUNT = bytes(map(code_of, range(256)))


class Deducer:
    def __init__(self, geometry: Geometry) -> None:
        self._geometry, self._shape = geometry, (geometry.rows, geometry.cols)
        self.holds: object = None

    def begin(self, layout: bytes, shown: bytes | bytearray, total: int | None) -> None:
        shape, count_around = self._shape, self._geometry.count_around
        self._counts = count_around(np.frombuffer(layout, np.uint8).reshape(shape)).tobytes()
        self._codes = self._counts.translate(_CODE_OF_COUNT)
        self._total, self.shown, self.grade = total, bytearray(shown), ONE_CLUE
        codes = np.frombuffer(shown, np.uint8).reshape(shape)
        state = np.select([codes == HIDDEN, codes == MINE], [UNDECIDED, MINED], SAFE)
        self._clues = Clues(state.astype(np.uint8).tobytes())
        self._clues.unread += np.flatnonzero(is_clue(codes) & (count_around(codes == HIDDEN) > 0)).tolist()

    @property
    def undecided(self) -> int:
        return self._clues.undecided

    def advance(self, clicks: list[int], hardest: int, budget: Budget) -> bool:
        """Open these safe cells, and then those that logic proves. False if there may be more to open.

        It returns after each step of the engine that opens a cell, so that the kernels can take over again.
        """
        for cell in clicks:
            if self._clues.state[cell] == UNDECIDED:
                self._clues.decide(cell, SAFE)
        while True:
            self._take_easy_steps(hardest, budget)
            if not self.undecided or not self._take_hard_step(hardest, budget):
                return True
            if self._clues.unread:
                self._take_easy_steps(hardest, budget)
                return not self.undecided

    def edge(self, barred: bytes) -> tuple[list[int], list[int]]:
        return edge_of(self._geometry, bytes(self._clues.state), barred)

    def _take_easy_steps(self, hardest: int, budget: Budget) -> None:
        clues = self._clues
        while True:
            for _ in range(STEPS_BETWEEN_CHECKS):
                if clues.unread:
                    self._read(clues.unread.pop())
                elif clues.singles:
                    clues.apply_single()
                elif clues.undecided and self._total in (clues.mines, clues.mines + clues.undecided):
                    self._apply_counter(budget)
                elif not clues.pairs or hardest < TWO_CLUES:
                    return
                elif clues.apply_pair():
                    self.grade = max(self.grade, TWO_CLUES)
            budget.check()

    def _read(self, clue: int) -> None:
        need, self.shown[clue] = self._counts[clue], self._codes[clue]
        cells, state = [], self._clues.state
        for cell in self._geometry.neighbours(clue):
            if state[cell] == UNDECIDED:
                cells.append(cell)
            elif state[cell] == MINED:
                need -= 1
        if cells:
            self._clues.add(clue, cells, need)

    def _apply_counter(self, budget: Budget) -> None:
        value = SAFE if self._total == self._clues.mines else MINED
        for cell in budget.pace(undecided_in(self._clues.state)):
            self._clues.decide(cell, value)

    def _take_hard_step(self, hardest: int, budget: Budget) -> bool:
        if hardest < MANY_CLUES:
            return False
        clues = self._clues
        cells = budget.pace(clues.cells.items())
        sums = {clue: Sum(tuple(sorted(around)), 0, 1 << clues.needs[clue]) for clue, around in cells}
        clues_alone = Problem(bytes(clues.state), sums, [], None)
        # Most often nothing is forced at all, and one question settles that.
        grade, everything = hardest, replace(clues_alone, total=self._total)
        forced = forced_cells(everything if hardest == WITH_TOTAL else clues_alone, budget)
        if forced and self.grade < hardest == WITH_TOTAL and (by_clues := forced_cells(clues_alone, budget)):
            grade, forced = MANY_CLUES, by_clues
        for cell, value in budget.pace(forced.items()):
            clues.decide(cell, value)
        if forced:
            self.grade = grade
        return bool(forced)


def edge_of(geometry: Geometry, states: bytes, barred: bytes) -> tuple[list[int], list[int]]:
    """The frontier and the interior, as `GameSolver.edge` defines them."""
    state = np.frombuffer(states, np.uint8).reshape(geometry.rows, geometry.cols)
    undecided, seen = state == UNDECIDED, geometry.beside(state == SAFE)
    walls = (state == MINED) & geometry.beside(undecided)
    allowed = np.frombuffer(barred, np.uint8).reshape(state.shape) == 0
    edge, beyond = allowed & seen & (undecided | walls), allowed & undecided & ~seen
    return np.flatnonzero(edge).tolist(), np.flatnonzero(beyond).tolist()

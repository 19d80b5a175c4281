"""Playing a layout of plain counts by logic, in plain Python: the exact path's twin of the kernels' referee.

It takes the cheapest step that there is, so it knows the grade. Only where two clues are not enough does it
ask the engine.
"""

from dataclasses import replace

import numpy as np

from ..model.budget import Budget
from ..model.constraints import MINED, SAFE, UNDECIDED, Problem, Sum
from ..model.display import HIDDEN, MINE
from ..model.grades import MANY_CLUES, ONE_CLUE, TWO_CLUES, WITH_TOTAL
from ..model.grid import count_around, neighbours
from .engine import forced_cells

_STEPS_BETWEEN_CHECKS = 1000


class Deducer:
    def __init__(self, rows: int, cols: int) -> None:
        self._rows, self._cols = rows, cols
        self.holds: object = None

    def begin(self, layout: bytes, shown: bytes | bytearray, total: int | None) -> None:
        shape = self._rows, self._cols
        self._counts = count_around(np.frombuffer(layout, np.uint8).reshape(shape)).tobytes()
        self._total, self._mines_found = total, shown.count(MINE)
        self.shown, self.undecided, self.grade = bytearray(shown), shown.count(HIDDEN), ONE_CLUE
        # For each clue that has undecided neighbours: those, and the mines that it still needs.
        self._cells: dict[int, set[int]] = {}
        self._need: dict[int, int] = {}
        self._singles: set[int] = set()
        self._pairs: set[int] = set()
        codes = np.frombuffer(shown, np.uint8).reshape(shape)
        self._state = bytearray(
            np.select([codes == HIDDEN, codes == MINE], [UNDECIDED, MINED], SAFE).astype(np.uint8)
        )
        # Safe cells whose numbers have not been read yet.
        self._pending: list[int] = np.flatnonzero(
            (codes < HIDDEN) & (count_around(codes == HIDDEN) > 0)
        ).tolist()

    def advance(self, clicks: list[int], hardest: int, budget: Budget) -> bool:
        """Open these safe cells, and what logic then can. False if there may be more to open.

        It returns after each step of the engine that opens a cell, so that the kernels can take over again.
        """
        for cell in clicks:
            if self._state[cell] == UNDECIDED:
                self._decide(cell, SAFE)
        while True:
            self._take_easy_steps(hardest, budget)
            if not self.undecided or not self._take_hard_step(hardest, budget):
                return True
            if self._pending:
                self._take_easy_steps(hardest, budget)
                return not self.undecided

    def edge(self, barred: bytes) -> tuple[list[int], list[int]]:
        state = np.frombuffer(self._state, np.uint8).reshape(self._rows, self._cols)
        undecided, seen = state == UNDECIDED, count_around(state == SAFE) > 0
        walls = (state == MINED) & (count_around(undecided) > 0)
        allowed = np.frombuffer(barred, np.uint8).reshape(state.shape) == 0
        edge, beyond = allowed & seen & (undecided | walls), allowed & undecided & ~seen
        return np.flatnonzero(edge).tolist(), np.flatnonzero(beyond).tolist()

    def _take_easy_steps(self, hardest: int, budget: Budget) -> None:
        while True:
            for _ in range(_STEPS_BETWEEN_CHECKS):
                if self._pending:
                    self._read(self._pending.pop())
                elif self._singles:
                    self._apply_single(self._singles.pop())
                elif self.undecided and self._total in (
                    self._mines_found,
                    self._mines_found + self.undecided,
                ):
                    self._apply_counter(budget)
                elif self._pairs and hardest >= TWO_CLUES:
                    self._apply_pair(self._pairs.pop())
                else:
                    return
            budget.check()

    def _decide(self, cell: int, value: int) -> None:
        self._state[cell] = value
        self.undecided -= 1
        if value == MINED:
            self._mines_found += 1
        else:
            self._pending.append(cell)
        for clue in neighbours(cell, self._rows, self._cols):
            if clue in self._cells:
                self._cells[clue].remove(cell)
                self._need[clue] -= value
                self._singles.add(clue)

    def _read(self, clue: int) -> None:
        need = self.shown[clue] = self._counts[clue]
        cells, state = set(), self._state
        for cell in neighbours(clue, self._rows, self._cols):
            if state[cell] == UNDECIDED:
                cells.add(cell)
            elif state[cell] == MINED:
                need -= 1
        if cells:
            self._cells[clue], self._need[clue] = cells, need
            self._singles.add(clue)

    def _apply_single(self, clue: int) -> None:
        cells, need = self._cells[clue], self._need[clue]
        if 0 < need < len(cells):
            self._pairs.add(clue)
            return
        del self._cells[clue], self._need[clue]
        self._pairs.discard(clue)
        for cell in cells:
            self._decide(cell, MINED if need else SAFE)

    def _apply_counter(self, budget: Budget) -> None:
        value = SAFE if self._total == self._mines_found else MINED
        for cell in budget.pace(np.flatnonzero(np.frombuffer(self._state, np.uint8) == UNDECIDED).tolist()):
            self._decide(cell, value)

    def _apply_pair(self, clue: int) -> None:
        """If one clue needs as many more mines than another as it has cells of its own, those are mines, and
        the other's own cells are safe."""
        around = {other for cell in self._cells[clue] for other in neighbours(cell, self._rows, self._cols)}
        for other in around & self._cells.keys():
            for heavy, light in ((clue, other), (other, clue)):
                mines, safe = self._cells[heavy] - self._cells[light], self._cells[light] - self._cells[heavy]
                if (mines or safe) and self._need[heavy] - self._need[light] == len(mines):
                    for cell in mines | safe:
                        self._decide(cell, MINED if cell in mines else SAFE)
                    self.grade = max(self.grade, TWO_CLUES)
                    self._pairs.add(clue)
                    return

    def _take_hard_step(self, hardest: int, budget: Budget) -> bool:
        if hardest < MANY_CLUES:
            return False
        cells = budget.pace(self._cells.items())
        sums = {clue: Sum(tuple(sorted(around)), 0, 1 << self._need[clue]) for clue, around in cells}
        clues_alone = Problem(bytes(self._state), sums, [], None)
        # Most often nothing is forced at all, and one question settles that.
        grade, everything = hardest, replace(clues_alone, total=self._total)
        forced = forced_cells(everything if hardest == WITH_TOTAL else clues_alone, budget)
        if forced and self.grade < hardest == WITH_TOTAL and (by_clues := forced_cells(clues_alone, budget)):
            grade, forced = MANY_CLUES, by_clues
        for cell, value in budget.pace(forced.items()):
            self._decide(cell, value)
        if forced:
            self.grade = grade
        return bool(forced)

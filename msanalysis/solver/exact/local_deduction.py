"""What one or two plain counts prove, in plain Python. `kernels.field` is the compiled version."""

from collections import defaultdict
from collections.abc import Iterable

from ...model.budget import Budget
from ...model.constraints import MINED, SAFE, UNDECIDED, Problem, Sum
from ...model.errors import InconsistentError

STEPS_BETWEEN_CHECKS = 1000


class Clues:
    """The clues that have undecided neighbours, each with those ``cells`` and the mines that it ``needs``.

    A clue waits in ``singles`` to be looked at alone, and then in ``pairs`` to be compared with others.
    """

    def __init__(self, state: bytes | bytearray) -> None:
        self.state = bytearray(state)
        self.cells: dict[int, set[int]] = {}
        self.needs: dict[int, int] = {}
        self.singles: set[int] = set()
        self.pairs: set[int] = set()
        #: Cells that were proved safe, for a referee to open.
        self.unread: list[int] = []
        self.undecided, self.mines = state.count(UNDECIDED), state.count(MINED)
        self._clues_at: dict[int, list[int]] = defaultdict(list)

    def add(self, clue: int, cells: Iterable[int], need: int) -> None:
        self.cells[clue], self.needs[clue] = set(cells), need
        self.singles.add(clue)
        for cell in self.cells[clue]:
            self._clues_at[cell].append(clue)

    def decide(self, cell: int, value: int) -> None:
        self.state[cell] = value
        self.undecided -= 1
        if value == MINED:
            self.mines += 1
        else:
            self.unread.append(cell)
        for clue in self._clues_at.pop(cell, ()):
            self.cells[clue].remove(cell)
            self.needs[clue] -= value
            self.singles.add(clue)

    def apply_single(self) -> None:
        """Decide the next clue's cells, if it has all its mines or needs a mine in every one."""
        clue = self.singles.pop()
        cells, need = self.cells[clue], self.needs[clue]
        if 0 < need < len(cells):
            self.pairs.add(clue)
            return
        if need not in (0, len(cells)):
            raise InconsistentError
        for cell in list(cells):
            self.decide(cell, MINED if need else SAFE)
        del self.cells[clue], self.needs[clue]
        self.singles.discard(clue)
        self.pairs.discard(clue)

    def apply_pair(self) -> bool:
        """Compare the next clue with those that overlap it. Returns whether that decided anything.

        If A needs n more mines than B, and has just n cells of its own, those are mines and B's own are safe.
        """
        clue = self.pairs.pop()
        ours, need = self.cells[clue], self.needs[clue]
        # A clue that still waits will be compared with this one in its own turn.
        for other in {other for cell in ours for other in self._clues_at[cell]} - self.pairs:
            theirs, more = self.cells[other], need - self.needs[other]
            heavy, light = (ours, theirs) if more > 0 or (more == 0 and ours < theirs) else (theirs, ours)
            if len(mined := heavy - light) == abs(more) and ours != theirs:
                for cell in light ^ heavy:
                    self.decide(cell, MINED if cell in mined else SAFE)
                self.singles.update((clue, other))
                return True
        return False


def after_easy_steps(problem: Problem, budget: Budget) -> Problem:
    """Decides all that pairs of clues prove in a propagated problem, if its clues are plain counts."""
    if problem.relations or any(count.domain.bit_count() > 1 for count in problem.sums.values()):
        return problem
    clues = Clues(problem.state)
    for clue, (cells, base, domain) in budget.pace(problem.sums.items()):
        clues.add(clue, cells, domain.bit_length() - 1 - base)
    steps = 0
    while clues.singles or clues.pairs:
        if clues.singles:
            clues.apply_single()
        else:
            clues.apply_pair()
        if not (steps := steps + 1) % STEPS_BETWEEN_CHECKS:
            budget.check()
    if clues.state == problem.state:
        return problem
    sums = {}
    for clue, left in budget.pace(clues.cells.items()):
        domain = problem.sums[clue].domain
        sums[clue] = Sum(tuple(sorted(left)), domain.bit_length() - 1 - clues.needs[clue], domain)
    return Problem(bytes(clues.state), sums, [], problem.total)

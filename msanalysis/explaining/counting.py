"""Counting mines in words: groups of cells, what each must hold, and the sum."""

from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from ..model.budget import Budget
from ..model.cells import to_cells
from ..model.constraints import MINED, SAFE, UNDECIDED
from ..model.words import counted, either, letter
from ..solver import components, tally
from .bounds import Bound, holding_at_least, holding_at_most
from .steps import Group, Notes, Step

KIND = "counting mines"


class MineCount(NamedTuple):
    """Groups that share no cell. They bound the mines from below if ``is_floor``, and else from above."""

    bounds: list[Bound]
    is_floor: bool

    @property
    def clues(self) -> set[int]:
        return {clue for bound in self.bounds for clue in bound.clues}

    def groups(self, cols: int) -> list[Group]:
        return [Group(to_cells(sorted(bound.cells), cols), bound.least, bound.most) for bound in self.bounds]

    def lines(self, notes: Notes, lettered: bool = True) -> list[str]:
        """A line for each group, and then their sum, with no full stop."""
        terms = [bound.least if self.is_floor else bound.most for bound in self.bounds]
        limit = "at least " if self.is_floor else "at most "
        lines = []
        for k, (bound, term) in enumerate(zip(self.bounds, terms, strict=True)):
            cells = notes.at(bound.cells)
            verb = "holds" if len(bound.cells) == 1 else "hold"
            subject = f"Group {letter(k)}, {cells}, holds" if lettered else f"{cells} {verb}"
            holds = f"{term}" if bound.least == bound.most else f"{limit}{term}"
            lines.append(f"{subject} {holds}, {bound.why or 'one to a cell'}.")
        is_exact = all(bound.least == bound.most for bound in self.bounds)
        addition = f"{' + '.join(map(str, terms))} = " if terms[1:] else ""
        return [*lines, f"That makes {'' if is_exact else limit}{addition}{sum(terms)}"]


def left_to_find(left: int) -> str:
    return f"{counted(left, 'mine')} {'is' if left == 1 else 'are'} left."


def count_directly(notes: Notes, cell: int, value: int, budget: Budget) -> Step | None:
    """A step in which groups hold all the mines left, or leave just enough to fill every other cell."""
    left, rest = notes.mines_left(), set(notes.undecided())
    find = holding_at_least if value == SAFE else holding_at_most
    if not (bounds := find(notes, left, budget, cell)):
        return None
    count = MineCount([bound for bound in bounds if bound.clues], value == SAFE)
    rest = rest.difference(*(bound.cells for bound in count.bounds))
    *lines, total = count.lines(notes)
    if value == SAFE:
        ending = f"{total}, which is every mine left"
    else:
        ending = f"{total}, which leaves {len(rest):,} for the {counted(len(rest), 'other cell')}"
    reason = "\n".join([left_to_find(left), *lines, ending])
    step = notes.step_proving(KIND, count.clues, rest, value, reason)
    return replace(step, groups=count.groups(notes.board.cols), mines_left=left)


def miscount(notes: Notes, placed: list[int], budget: Budget) -> MineCount | None:
    """Groups that hold more mines than are left, or fewer. Mines just ``placed`` make the first group."""
    left = notes.mines_left()
    why = "by the lines above" if placed[1:] else "as said above"
    first = [Bound(frozenset(placed), len(placed), len(placed), why=why)] if placed else []
    if (bounds := holding_at_least(notes, left + 1, budget)) is not None:
        return MineCount(first + bounds, is_floor=True)
    if (bounds := holding_at_most(notes, left - 1, budget)) is not None:
        return MineCount(first + bounds, is_floor=False)
    return None


def count_by_parts(notes: Notes, cell: int, value: int, budget: Budget) -> tuple[list[str], list[Group]]:
    """Lists the numbers of mines that each part of the board could hold, if the cell had this value.

    It is the last resort, since the reader has to try out each part. Raises InconsistentError if the clues
    alone rule the value out.
    """
    denied = replace(notes.problem(), total=None).assuming({cell: value}, budget)
    parts = []
    if forced := [other for other in notes.undecided() if denied.state[other] == MINED]:
        parts.append((forced, [len(forced)], "as single clues then force"))
    free = {other for other in notes.undecided() if denied.state[other] == UNDECIDED}
    for part in components(denied, budget):
        counts = tally(part.shape, budget.share(0.3)).counts
        possible = [n for n in range(counts.low, counts.high + 1) if counts.at(n)]
        parts.append((part.cells, possible, f"in every way to meet {notes.names(part.clues)}"))
        free -= set(part.cells)
    if free:
        parts.append((sorted(free), list(range(len(free) + 1)), "with no clue to limit it"))
    lines = [
        f"Group {letter(k)}, {notes.at(cells)}, holds {one_of(possible)}, {why}."
        for k, (cells, possible, why) in enumerate(parts)
    ]
    groups = [Group(to_cells(sorted(cells), notes.board.cols), ns[0], ns[-1]) for cells, ns, _ in parts]
    return [*lines, f"No choice of those adds up to the {counted(notes.mines_left(), 'mine')} left"], groups


def one_of(numbers: list[int]) -> str:
    """The numbers as "1, 2 or 4", or as a range if there are over three and they have no gap."""
    if len(numbers) > 3 and all(b == a + 1 for a, b in pairwise(numbers)):
        return f"any number from {numbers[0]} to {numbers[-1]}"
    return either([str(number) for number in numbers])

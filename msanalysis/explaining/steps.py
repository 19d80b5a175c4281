"""A step of reasoning, and the view of a position in which steps are looked for."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ..model.board import Board
from ..model.budget import UNLIMITED, Budget
from ..model.cells import Cell, label, to_cells
from ..model.constraints import MINED, SAFE, Problem, Sum, placement_id, sum_over, undecided_in
from ..model.words import hyphenated

GRADE_OF = {
    "one clue": 1,
    "mine counter": 1,
    "placement": 1,
    "subset": 2,
    "two clues": 2,
    "with a placement": 2,
    "1-1": 2,
    "1-2": 2,
    "1-2-1": 2,
    "1-2-2-1": 2,
    "reduced 1-1": 2,
    "reduced 1-2": 2,
    "reduced 1-2-1": 2,
    "reduced 1-2-2-1": 2,
    "several clues": 3,
    "counting mines": 4,
}


class Group(NamedTuple):
    """Cells that hold from ``least`` to ``most`` mines between them."""

    cells: list[Cell]
    least: int
    most: int


@dataclass(frozen=True)
class Step:
    """One deduction: ``safe`` and ``mines`` follow from ``clues`` and earlier steps. ``text`` says how.

    A step that counts mines has ``groups`` that share no cell, whose sum is compared with ``mines_left``. If
    it starts by supposing the opposite of what it proves for the cell ``supposed``, the groups are those
    under that supposition. A step that tries some cell both ways has no groups. ``cut_short`` says that the
    budget left no time to tell the argument in full. ``placements`` names those that the step uses.
    """

    kind: str
    clues: list[Cell]
    uses_total: bool
    safe: list[Cell]
    mines: list[Cell]
    text: str
    groups: list[Group] = field(default_factory=list)
    mines_left: int | None = None
    supposed: Cell | None = None
    cut_short: bool = False
    placements: list[str] = field(default_factory=list)

    @property
    def grade(self) -> int:
        return GRADE_OF[self.kind]

    def told(self, number: int | None = None) -> str:
        """Its kind and its text, as an item of a list."""
        text = f"({self.kind}) {self.text}".replace("\n", "\n   ")
        return text if number is None else f"{number}. {text}"


class Notes:
    """A solver's working notes: a constraint for each clue, less the cells that are proved so far."""

    def __init__(self, board: Board, raw: Problem, budget: Budget) -> None:
        self.board, self.raw, self.variant, self.rule = board, raw, board.variant, board.variant.rule
        self.state = bytearray(raw.state)
        self.sums = dict(raw.sums)
        self.clues_at: dict[int, list[int]] = defaultdict(list)
        for clue, count in budget.pace(raw.sums.items()):
            for cell in count.cells:
                self.clues_at[cell].append(clue)

    @classmethod
    def of(cls, board: Board, budget: Budget) -> Notes:
        """The notes of a board, with nothing proved yet."""
        return cls(board, board.variant.constraints(board, budget), budget)

    def problem(self) -> Problem:
        """The constraints as they stand. Used-up clues are left out, unless relations need their counts."""
        sums = {clue: count for clue, count in self.sums.items() if count.cells or self.raw.relations}
        return replace(self.raw, state=bytes(self.state), sums=sums)

    def decide(self, cells: Iterable[int], value: int) -> None:
        for cell in cells:
            self.state[cell] = value
            for clue in self.clues_at[cell]:
                cells_of, base, domain = self.sums[clue]
                left = sum_over(cells_of, self.state, base=base)
                self.sums[clue] = Sum(left.cells, left.base, domain)

    def record(self, step: Step) -> None:
        self.decide(map(self.board.index, step.safe), SAFE)
        self.decide(map(self.board.index, step.mines), MINED)

    def copy(self) -> Notes:
        notes = copy(self)
        notes.state, notes.sums = bytearray(self.state), dict(self.sums)
        return notes

    def after(self, steps: Iterable[Step]) -> Notes:
        """A copy, with these steps taken."""
        notes = self.copy()
        for step in steps:
            notes.record(step)
        return notes

    def supposing(self, cell: int, value: int) -> Notes:
        notes = self.copy()
        notes.decide([cell], value)
        return notes

    def only(self, clues: Iterable[int], with_total: bool) -> Notes:
        """A copy with just these clues, and with the total only if ``with_total``."""
        part = replace(self.raw, state=bytes(self.state), sums=self.sums).only(clues)
        return Notes(self.board, replace(part, total=part.total if with_total else None), UNLIMITED)

    def indices(self, cells: Iterable[Cell]) -> list[int]:
        return [row * self.board.cols + col for row, col in cells]

    def sources(self, step: Step) -> list[int]:
        """The clues and the placements that a step uses."""
        numbers = [k for k, one in enumerate(self.variant.placements) if one.name in step.placements]
        return [*self.indices(step.clues), *(placement_id(number, 0) for number in numbers)]

    def live_clues(self) -> list[int]:
        """The clues that still touch an undecided cell."""
        return [clue for clue, count in self.sums.items() if count.cells]

    def mines_left(self) -> int:
        """The mines that are not yet found. The board must have a total."""
        assert self.raw.total is not None
        return self.raw.total - self.state.count(MINED)

    def undecided(self) -> list[int]:
        return undecided_in(self.state)

    def cells(self, clue: int) -> set[int]:
        return set(self.sums[clue].cells)

    def need(self, clue: int) -> int:
        """How many mines a clue still lacks. It must be a plain count."""
        return int(self.board.clue_at(clue)) - self.sums[clue].base

    def partners(self, clue: int) -> list[int]:
        return sorted({other for cell in self.sums[clue].cells for other in self.clues_at[cell]} - {clue})

    def step(
        self, kind: str, clues: Iterable[int], safe: Iterable[int], mines: Iterable[int], reason: str
    ) -> Step:
        """A step whose text is the reason and then the conclusion. The ``clues`` may be any sources."""
        sources, safe, mines, cols = list(clues), list(safe), list(mines), self.board.cols
        clues = [source for source in sources if source >= 0]
        placements = [one.name for one in self.variant.placements_in(sources)]
        text = f"{reason}, so {self.conclusion(safe, mines)}."
        uses_total = kind in ("mine counter", "counting mines")
        used, safe_cells, mine_cells = (to_cells(cells, cols) for cells in (clues, safe, mines))
        return Step(kind, used, uses_total, safe_cells, mine_cells, capital(text), placements=placements)

    def step_proving(
        self, kind: str, clues: Iterable[int], cells: Iterable[int], value: int, reason: str
    ) -> Step:
        """A step in which all the cells get one value."""
        safe, mines = (cells, ()) if value == SAFE else ((), cells)
        return self.step(kind, clues, safe, mines, reason)

    def conclusion(self, safe: Iterable[int], mines: Iterable[int]) -> str:
        kinds = ((list(mines), "is a mine", "are mines"), (list(safe), "is safe", "are safe"))
        claims = [f"{self.at(cells)} {many if cells[1:] else one}" for cells, one, many in kinds if cells]
        return ", and ".join(claims)

    def at(self, cells: Iterable[int]) -> str:
        """Cells as they are written in a sentence: in brackets, since their labels hold commas."""
        labels = [f"({label(cell)})" for cell in to_cells(cells, self.board.cols)]
        if len(labels) > 9:
            labels[8:] = [f"{len(labels) - 8:,} more"]
        return " and ".join(filter(None, [", ".join(labels[:-1]), labels[-1]]))

    def name(self, clue: int) -> str:
        noun = f"{self.rule.noun} " if self.rule.changes else ""
        return f"the {noun}{self.board.clue_at(clue)} at {self.at([clue])}"

    def names(self, clues: Iterable[int]) -> str:
        first, *others = sorted(clues)
        if len(others) > 1:
            return f"the {self.rule.noun}s at {self.at([first, *others])}"
        return " and ".join(map(self.name, [first, *others]))


def bears_on(notes: Notes, step: Step, clues: Iterable[int]) -> bool:
    """Whether the step settles a cell that, in these notes, is undecided beside one of the clues."""
    proved = set(notes.indices(step.safe + step.mines))
    return any(proved & notes.cells(clue) for clue in clues)


def needed_for(notes: Notes, chain: list[Step], clues: set[int]) -> list[Step]:
    """The steps of a chain that an argument from these clues depends on. The clues must be plain counts."""
    needed: list[Step] = []
    for place, step in reversed(list(enumerate(chain))):
        if bears_on(notes, step, clues):
            if step.uses_total:
                return chain[: place + 1] + needed
            needed.insert(0, step)
            clues = clues.union(notes.indices(step.clues))
    return needed


def hardest(steps: Iterable[Step]) -> Step:
    """The step of the highest grade or, if several have it, the last of them."""
    return sorted(steps, key=lambda step: step.grade)[-1]


def step_named(name: str) -> str | None:
    """The kind of step that a user means by this name. Case is ignored, and hyphens may stand for spaces."""
    return next((kind for kind in GRADE_OF if hyphenated(kind) == hyphenated(name)), None)


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]

"""Steps under any clue rule or placement. Each takes one constraint at a time, and says it in its own words.

A *fact* is the piece of one clue, or one piece of a placement.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from ..model.budget import Budget
from ..model.constraints import (
    MINED,
    SAFE,
    UNDECIDED,
)
from ..model.errors import BudgetError, InconsistentError
from ..solver import Fact, Reasoner, clue_fact, count_layouts, placement_facts
from .counting import left_to_find, one_of
from .steps import Notes, Step, capital

# A player would not follow an argument that goes past these limits.
_MOST_DEPTH = 2
_MOST_LINES = 24
_MOST_CLUES_TOLD = 8
_MOST_CELLS_TRIED = 6
_MOST_CELLS_COUNTED = 12
_INDENT = "   "
_BY_SEARCH = "A search finds no way to place the mines that meets all of that"


def facts_of(notes: Notes) -> list[Fact]:
    """The clues in reading order, and then the placements' pieces, which may draw on the total."""
    board, sources = notes.board, notes.raw.clues
    clues = [clue_fact(notes.rule, board.geometry, one, board.clue_at(one)) for one in sources if one >= 0]
    placements = {one for one in sources if one < 0}
    placed = placement_facts(notes.variant, board.geometry, notes.raw.total)
    return clues + [fact for fact in placed if fact.source in placements]


def reasoner_of(notes: Notes, budget: Budget) -> Reasoner:
    return Reasoner(notes.state, budget.pace(facts_of(notes)), notes.raw.total)


def single_steps(notes: Notes, budget: Budget) -> Iterator[Step]:
    """Yields the step of each fact that decides a cell by itself. Record each before taking the next."""
    for fact in budget.pace(facts_of(notes), 100):
        undecided = [cell for cell in fact.cells if notes.state[cell] == UNDECIDED]
        if undecided and (forced := dict(fact.forces(notes.state) or ())):
            kind = "one clue" if fact.source >= 0 else "placement"
            reason = f"{told(notes, fact)} {_state_of(notes, fact, undecided)}"
            if fact.source >= 0 and fact.piece.proved_safe().issuperset(fact.cells):
                reason = told(notes, fact).removesuffix(".")
            step = notes.step(kind, [fact.source], *parted(forced), reason)
            yield replace(step, uses_total=fact.uses_total)


def without_detours(start: Notes, steps: list[Step]) -> list[Step]:
    """The last step, and those before it that decide a cell which a later one may look at."""
    facts, kept, cells = facts_of(start), list[Step](), set[int]()
    for step in reversed(steps):
        if not kept or cells.intersection(start.indices(step.safe + step.mines)):
            kept.insert(0, step)
            sources = start.sources(step)
            cells.update(*(fact.cells for fact in facts if fact.source in sources))
            cells.update(range(len(start.state)) if step.uses_total else ())
    return kept


def _state_of(notes: Notes, fact: Fact, undecided: list[int]) -> str:
    """What is known of a fact's cells, leading up to "so …"."""
    if fact.source < 0:
        placement = notes.variant.placement_of(fact.source)
        place = placement.place_of(fact.piece, notes.at)
        return f"That leaves no choice {place}" if place else placement.otherwise
    mines = [cell for cell in fact.cells if notes.state[cell] == MINED]
    known = f"{'mines' if mines[1:] else 'a mine'} at {notes.at(mines)}" if mines else "no mine yet"
    return f"It has {known}. That leaves {notes.at(undecided)} to decide"


def parted(forced: dict[int, int]) -> tuple[list[int], list[int]]:
    """The safe cells, and the mines."""
    safe = [cell for cell, value in forced.items() if value == SAFE]
    return safe, [cell for cell, value in forced.items() if value == MINED]


def told(notes: Notes, fact: Fact) -> str:
    """What a fact rests on, in sentences."""
    if fact.uses_total and (total := notes.raw.total) is not None:
        share = notes.variant.placement_of(fact.source).with_total(notes.board.geometry, total)
        return f"{_told(notes, fact.source)} {share}"
    return _told(notes, fact.source)


def _told(notes: Notes, source: int) -> str:
    """A clue or a placement, as a sentence."""
    board = notes.board
    if source < 0:
        return notes.variant.placement_of(source).sentence
    return f"{capital(notes.name(source))} {notes.rule.says(board.geometry, source, board.clue_at(source))}."


def name_of(notes: Notes, fact: Fact) -> str:
    if fact.source >= 0:
        return notes.name(fact.source)
    placement = notes.variant.placement_of(fact.source)
    return f"the {placement.name} rule {placement.place_of(fact.piece, notes.at)}".rstrip()


def reason_against(
    notes: Notes, cell: int, value: int, sources: list[int], budget: Budget
) -> tuple[str, bool]:
    """Why the cell cannot have this value, up to "so …", and whether the budget cut that short.

    The notes hold just these sources.
    """
    clues = [source for source in sources if source >= 0]
    placements = sorted(set(sources).difference(clues), reverse=True)
    if len(clues) > _MOST_CLUES_TOLD:
        lines = [f"This uses {notes.names(clues)}. {notes.rule.sentence}"]
    else:
        lines = [_told(notes, clue) for clue in clues]
    lines += [_told(notes, placement) for placement in placements]
    if (total := notes.raw.total) is not None:
        placed = notes.variant.placements_in(placements)
        lines += filter(None, [placement.with_total(notes.board.geometry, total) for placement in placed])
        lines.append(left_to_find(notes.mines_left()))
    lines.append(f"Suppose that {notes.at([cell])} is {'a mine' if value == MINED else 'safe'}.")
    state = notes.state.copy()
    state[cell] = value
    refuter = _Refuter(notes, budget)
    try:
        found = next(filter(None, (refuter.refute(state, depth) for depth in range(_MOST_DEPTH + 1))), None)
        if found and len(found.lines) <= _MOST_LINES:
            lines += found.lines
        else:
            lines.append(_last_resort(notes, cell, value, budget))
    except BudgetError:
        return "\n".join([*lines, _BY_SEARCH]), True
    return "\n".join(lines), False


def _last_resort(notes: Notes, cell: int, value: int, budget: Budget) -> str:
    """Where few cells are left, the numbers of mines that they could hold. Else only what a search found."""
    cells, problem, possible = notes.undecided(), notes.problem(), []
    if problem.total is None or len(cells) > _MOST_CELLS_COUNTED:
        return _BY_SEARCH
    for mines in range(len(cells) + 1):
        with suppress(InconsistentError):
            total = notes.state.count(MINED) + mines
            count_layouts(replace(problem, total=total).assuming({cell: value}, budget), budget)
            possible.append(mines)
    if not possible:
        return _BY_SEARCH
    holds = f"{notes.at(cells)} hold {one_of(possible)}"
    return f"Then, in every way to meet the rest, {holds} mines, and never {notes.mines_left()}"


class _Refutation(NamedTuple):
    """The ``lines`` of an argument, the last without its full stop, and the ``cells`` that it looks at."""

    lines: list[str]
    cells: set[int]


class _Refuter:
    """Follows single facts from a supposition until one fails. If none does, it tries a cell both ways."""

    def __init__(self, notes: Notes, budget: Budget) -> None:
        self._notes, self._facts, self._budget = notes, facts_of(notes), budget

    def refute(self, state: bytearray, depth: int) -> _Refutation | None:
        state, chain = state.copy(), list[tuple[Fact, dict[int, int]]]()
        ending = self._follow(state, chain) or (self._both_ways(state, depth) if depth else None)
        if ending is None:
            return None
        lines, cells = list(ending.lines), set(ending.cells)
        for fact, forced in reversed(chain):
            if needed := {cell: value for cell, value in forced.items() if cell in cells}:
                found = self._notes.conclusion(*parted(needed))
                lines.insert(0, f"{capital(name_of(self._notes, fact))} then shows that {found}.")
                cells.update(fact.cells)
        return _Refutation(lines, cells)

    def _follow(self, state: bytearray, chain: list[tuple[Fact, dict[int, int]]]) -> _Refutation | None:
        """Applies facts to the state, adding each to the chain, until one fails or none is left."""
        while not (ending := self._miscount(state)):
            self._budget.check()
            outcomes = [(fact, fact.forces(state)) for fact in self._facts]
            if failed := next((fact for fact, forced in outcomes if forced is None), None):
                return _Refutation(
                    [f"But then {name_of(self._notes, failed)} cannot be met"], set(failed.cells)
                )
            if not (link := next(((fact, dict(forced)) for fact, forced in outcomes if forced), None)):
                break
            chain.append(link)
            for cell, value in link[1].items():
                state[cell] = value
        return ending

    def _miscount(self, state: bytearray) -> _Refutation | None:
        total, mines = self._notes.raw.total, state.count(MINED)
        if total is None or mines <= total <= mines + state.count(UNDECIDED):
            return None
        fault = "there are too many mines" if mines > total else "too few cells are left for the mines"
        return _Refutation([f"But then {fault}"], set(range(len(state))))

    def _both_ways(self, state: bytearray, depth: int) -> _Refutation | None:
        met = Counter(cell for fact in self._facts for cell in fact.cells if state[cell] == UNDECIDED)
        for cell, _ in met.most_common(_MOST_CELLS_TRIED):
            lines, cells = [], {cell}
            for value, name in ((MINED, "a mine"), (SAFE, "safe")):
                if not (way := self.refute(state[:cell] + bytes([value]) + state[cell + 1 :], depth - 1)):
                    break
                *first, last = way.lines
                lines += [
                    f"If {self._notes.at([cell])} is {name}:",
                    *(_INDENT + line for line in [*first, f"{last}."]),
                ]
                cells |= way.cells
            else:
                return _Refutation([*lines, "Both ways fail"], cells)
        return None

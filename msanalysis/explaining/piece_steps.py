"""Steps under any clue rule or placement. Each takes one constraint at a time, and says it in its own words.

A *fact* is the piece of one clue, or one piece of a placement.
"""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from ..model.budget import Budget
from ..model.constraints import (
    MINED,
    SAFE,
    UNDECIDED,
    Problem,
    source_of,
)
from ..model.errors import BudgetError, InconsistentError
from ..model.pieces import Piece, add_pieces
from .counting import left_to_find
from .steps import Notes, Step, capital

# A player would not follow an argument that goes past these limits.
_MOST_DEPTH = 2
_MOST_LINES = 24
_MOST_CLUES_TOLD = 8
_MOST_CELLS_TRIED = 6
_INDENT = "   "
_BY_SEARCH = "A search finds no way to place the mines that meets all of that"
Forced = dict[int, int]


class _Fact(NamedTuple):
    source: int
    piece: Piece

    def forces(self, state: bytearray, budget: Budget) -> Forced | None:
        """The undecided cells that this fact alone decides, or None if it cannot be met."""
        try:
            alone = add_pieces(Problem(bytes(state), {}, [], None), [(0, self.piece)])
            after = alone.assuming({}, budget).state
        except InconsistentError:
            return None
        return {cell: after[cell] for cell in self.piece.cells if after[cell] != state[cell]}


def _facts(notes: Notes, total: int | None = None) -> list[_Fact]:
    """The clues in reading order, and then the placements' pieces, which may draw on a ``total``."""
    board, sources = notes.board, notes.raw.clues
    clues = [one for one in sources if one >= 0]
    facts = [_Fact(clue, notes.rule.piece(board.geometry, clue, board.clue_at(clue))) for clue in clues]
    placements = set(sources).difference(clues)
    pieces = notes.variant.placement_pieces(board.geometry, total)
    return facts + [_Fact(source_of(one), piece) for one, piece in pieces if source_of(one) in placements]


def single_steps(notes: Notes, budget: Budget) -> Iterator[Step]:
    """Yields the step of each fact that decides a cell by itself. Record each before taking the next."""
    for fact in budget.pace(_facts(notes), 100):
        undecided = [cell for cell in fact.piece.cells if notes.state[cell] == UNDECIDED]
        if undecided and (forced := fact.forces(notes.state, budget)):
            kind = "one clue" if fact.source >= 0 else "placement"
            reason = f"{_told(notes, fact.source)} {_state_of(notes, fact, undecided)}"
            yield notes.step(kind, [fact.source], *_parted(forced), reason)


def without_detours(start: Notes, steps: list[Step]) -> list[Step]:
    """The last step, and those before it that decide a cell which a later one may look at."""
    facts, kept, cells = _facts(start), list[Step](), set[int]()
    for step in reversed(steps):
        if not kept or cells.intersection(start.indices(step.safe + step.mines)):
            kept.insert(0, step)
            sources = start.sources(step)
            cells.update(*(fact.piece.cells for fact in facts if fact.source in sources))
            cells.update(range(len(start.state)) if step.uses_total else ())
    return kept


def _state_of(notes: Notes, fact: _Fact, undecided: list[int]) -> str:
    """What is known of a fact's cells, leading up to "so …"."""
    if fact.source < 0:
        placement = notes.variant.placement_of(fact.source)
        place = placement.place_of(fact.piece, notes.at)
        return f"That leaves no choice {place}" if place else placement.otherwise
    mines = [cell for cell in fact.piece.cells if notes.state[cell] == MINED]
    known = f"{'mines' if mines[1:] else 'a mine'} at {notes.at(mines)}" if mines else "no mine yet"
    return f"It has {known}, and {notes.at(undecided)} left to decide"


def _parted(forced: Forced) -> tuple[list[int], list[int]]:
    """The safe cells, and the mines."""
    safe = [cell for cell, value in forced.items() if value == SAFE]
    return safe, [cell for cell, value in forced.items() if value == MINED]


def _told(notes: Notes, source: int) -> str:
    """A clue or a placement, as a sentence."""
    board = notes.board
    if source < 0:
        return notes.variant.placement_of(source).sentence
    return f"{capital(notes.name(source))} {notes.rule.says(board.geometry, source, board.clue_at(source))}."


def _name(notes: Notes, fact: _Fact) -> str:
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
    except BudgetError:
        return "\n".join([*lines, _BY_SEARCH]), True
    lines += found.lines if found and len(found.lines) <= _MOST_LINES else [_BY_SEARCH]
    return "\n".join(lines), False


class _Refutation(NamedTuple):
    """The ``lines`` of an argument, the last without its full stop, and the ``cells`` that it looks at."""

    lines: list[str]
    cells: set[int]


class _Refuter:
    """Follows single facts from a supposition until one fails. If none does, it tries a cell both ways."""

    def __init__(self, notes: Notes, budget: Budget) -> None:
        self._notes, self._facts, self._budget = notes, _facts(notes, notes.raw.total), budget

    def refute(self, state: bytearray, depth: int) -> _Refutation | None:
        state, chain = state.copy(), list[tuple[_Fact, Forced]]()
        ending = self._follow(state, chain) or (self._both_ways(state, depth) if depth else None)
        if ending is None:
            return None
        lines, cells = list(ending.lines), set(ending.cells)
        for fact, forced in reversed(chain):
            if needed := {cell: value for cell, value in forced.items() if cell in cells}:
                found = self._notes.conclusion(*_parted(needed))
                lines.insert(0, f"{capital(_name(self._notes, fact))} then shows that {found}.")
                cells.update(fact.piece.cells)
        return _Refutation(lines, cells)

    def _follow(self, state: bytearray, chain: list[tuple[_Fact, Forced]]) -> _Refutation | None:
        """Applies facts to the state, adding each to the chain, until one fails or none is left."""
        while not (ending := self._miscount(state)):
            self._budget.check()
            outcomes = [(fact, fact.forces(state, self._budget)) for fact in self._facts]
            if failed := next((fact for fact, forced in outcomes if forced is None), None):
                return _Refutation(
                    [f"But then {_name(self._notes, failed)} cannot be met"], set(failed.piece.cells)
                )
            if not (link := next(((fact, forced) for fact, forced in outcomes if forced), None)):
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
        met = Counter(cell for fact in self._facts for cell in fact.piece.cells if state[cell] == UNDECIDED)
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

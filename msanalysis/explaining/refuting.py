"""Showing that a supposition fails: follow easy steps from it, until a clue or the mine total cannot be met.

If the steps run out first, some cell is tried both ways. The clues must be plain counts.
"""

from __future__ import annotations

from dataclasses import dataclass

from ..model.budget import Budget
from ..model.constraints import MINED, SAFE
from ..model.words import counted
from . import named_steps
from .counting import MineCount, miscount
from .steps import Notes, Step, bears_on, capital, needed_for

_MOST_STEPS = 40
_MOST_CELLS_TRIED = 12
_LETTERS_FOR_A_LINE = 60
_INDENT = "   "


@dataclass(frozen=True)
class Refutation:
    """Why a supposition fails: the ``lines`` of the argument, the last without its full stop.

    It uses the ``clues``. It has a ``count`` if it ends by counting mines, and tries no cell both ways.
    """

    lines: list[str]
    clues: set[int]
    count: MineCount | None = None

    @property
    def length(self) -> int:
        """The reader's effort, in letters. Each line adds some, since it is one more thing to check."""
        return sum(len(line) + _LETTERS_FOR_A_LINE for line in self.lines)


class Refuter:
    """Finds refutations from these notes, and from their mine total if they have one."""

    def __init__(self, notes: Notes, budget: Budget) -> None:
        self._start, self._budget = notes, budget
        self._cells = notes.undecided() if notes.raw.total is not None else []

    def refute(self, cell: int, value: int, depth: int) -> Refutation | None:
        """Why the cell cannot have this value. Tries of a cell both ways may nest ``depth`` deep."""
        return self._refute(self._start.supposing(cell, value), depth, lettered=True)

    def _refute(self, notes: Notes, depth: int, lettered: bool = False) -> Refutation | None:
        chain = self._easy_steps(notes)
        after = notes.after(chain)
        if ending := self._dead_end(after, lettered):
            found = [self._shortest(notes, chain, ending, lettered), self._soonest(notes, chain, lettered)]
            return min(filter(None, found), key=lambda one: one.length)
        if not depth or not (ending := self._both_ways(after, depth)):
            return None
        is_counted = notes.raw.total is not None
        return _joined(notes, chain if is_counted else needed_for(notes, chain, ending.clues), ending)

    def _easy_steps(self, notes: Notes) -> list[Step]:
        notes, chain = notes.copy(), list[Step]()
        while len(chain) < _MOST_STEPS and not _clash(notes):
            self._budget.check()
            if not (found := named_steps.easiest_named(notes, self._budget)):
                break
            notes.record(found[0])
            chain.append(found[0])
        return chain

    def _dead_end(self, notes: Notes, lettered: bool) -> Refutation | None:
        if clash := _clash(notes):
            return clash
        placed = [cell for cell in self._cells if notes.state[cell] == MINED]
        if notes.raw.total is None or not (count := miscount(notes, placed, self._budget)):
            return None
        *lines, total = count.lines(notes, lettered)
        left = counted(self._start.mines_left(), "mine")
        if count.is_floor:
            ending = f"{total}, with only {left} left"
        else:
            ending = f"{total}, and no other cell is undecided. That is too few for the {left} left"
        return Refutation([*lines, ending], count.clues, count)

    def _soonest(self, notes: Notes, chain: list[Step], lettered: bool) -> Refutation | None:
        """The refutation by the earliest count that fails, which may come long before the steps run out."""
        for length in range(len(chain)) if notes.raw.total is not None else ():
            if ending := self._dead_end(notes.after(chain[:length]), lettered):
                return self._shortest(notes, chain[:length], ending, lettered)
        return None

    def _shortest(self, notes: Notes, chain: list[Step], ending: Refutation, lettered: bool) -> Refutation:
        """Drops each step that the argument does not need, if that makes it shorter."""
        best = _joined(notes, chain, ending)
        for place in reversed(range(len(chain))):
            later = {clue for step in chain[place + 1 :] for clue in notes.indices(step.clues)}
            if bears_on(notes, chain[place], later):
                continue
            fewer = chain[:place] + chain[place + 1 :]
            other = self._dead_end(notes.after(fewer), lettered)
            if other and (shorter := _joined(notes, fewer, other)).length < best.length:
                chain, best = fewer, shorter
        return best

    def _both_ways(self, notes: Notes, depth: int) -> Refutation | None:
        """Tries a cell both ways: one where both fail at once, or else the one from which most follows."""
        # Cells that touch the same clues are interchangeable, so one of them is enough to try.
        frontier = (cell for clue in notes.live_clues() for cell in notes.sums[clue].cells)
        kinds = {tuple(notes.clues_at[cell]): cell for cell in frontier}
        cells = [kinds[clues] for clues in sorted(kinds, key=len, reverse=True)[:_MOST_CELLS_TRIED]]
        ways = {cell: [notes.supposing(cell, value) for value in (MINED, SAFE)] for cell in cells}
        ends = {cell: [self._refute(way, 0) for way in ways[cell]] for cell in cells}
        finished = [_split(notes, c, mined, safe) for c, (mined, safe) in ends.items() if mined and safe]
        if finished:
            return min(finished, key=lambda found: found.length)
        if depth == 1 or not cells:
            return None

        def promise(cell: int) -> tuple[bool, int]:
            return any(ends[cell]), min(len(self._easy_steps(way)) for way in ways[cell])

        cell = max(cells, key=promise)
        branches = zip(ends[cell], ways[cell], strict=True)
        mined, safe = (end or self._refute(way, depth - 1) for end, way in branches)
        return _split(notes, cell, mined, safe) if mined and safe else None


def _clash(notes: Notes) -> Refutation | None:
    for clue in notes.sums:
        if not 0 <= notes.need(clue) <= len(notes.cells(clue)):
            fault = "has too many mines" if notes.need(clue) < 0 else "cannot get enough mines"
            return Refutation([f"But then {notes.name(clue)} {fault}"], {clue})
    for clue in notes.live_clues():
        for other in notes.partners(clue):
            if notes.need(clue) - notes.need(other) > len(notes.cells(clue) - notes.cells(other)):
                return Refutation([_overfull(notes, clue, other)], {clue, other})
    return None


def _overfull(notes: Notes, clue: int, other: int) -> str:
    """Says that the clue needs more mines in the cells it shares with the other than that one allows."""
    own, shared = notes.cells(clue) - notes.cells(other), notes.cells(clue) & notes.cells(other)
    mines = counted(notes.need(clue) - len(own), "mine")
    room = f"only {notes.need(other)}" if notes.need(other) else "none"
    return (
        f"But then {notes.name(clue)} needs {'at least ' if own else ''}{mines} in {notes.at(shared)}, "
        f"where {notes.name(other)} has room for {room}"
    )


def _joined(notes: Notes, chain: list[Step], ending: Refutation) -> Refutation:
    lines, clues = [], set(ending.clues)
    for step in chain:
        used = notes.indices(step.clues)
        found = notes.conclusion(notes.indices(step.safe), notes.indices(step.mines))
        lines.append(f"{capital(notes.names(used))} then {'show' if used[1:] else 'shows'} that {found}.")
        clues.update(used)
    return Refutation(lines + ending.lines, clues, ending.count)


def _split(notes: Notes, cell: int, mined: Refutation, safe: Refutation) -> Refutation:
    lines = []
    for state, way in (("a mine", mined), ("safe", safe)):
        *first, last = way.lines
        lines += [f"If {notes.at([cell])} is {state}:", *(_INDENT + line for line in [*first, f"{last}."])]
    return Refutation([*lines, "Both ways fail"], mined.clues | safe.clues)

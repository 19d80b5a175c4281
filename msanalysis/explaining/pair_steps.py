"""The step that takes two facts together, under any clue rule or placement."""

from dataclasses import replace
from itertools import product

from ..model.budget import Budget
from ..model.constraints import MINED, SAFE, UNDECIDED, domain_of
from ..model.pieces import CountLimit
from ..model.rule_kinds import mines_in_words
from ..model.words import counted, either
from ..solver import Fact
from .piece_steps import name_of, parted, reasoner_of, told
from .steps import Notes, Step, capital

_MOST_CELLS_TRIED = 10
_MOST_WAYS_TOLD = 6


def pair_step(notes: Notes, budget: Budget) -> Step | None:
    """The step of the two facts that share the fewest undecided cells. Single facts must prove nothing."""
    found = list(reasoner_of(notes, budget).by_two_facts(budget))
    if not found:
        return None
    first, second, forced = min(found, key=lambda pair: len(_shared(notes, pair[0], pair[1])))
    facts, shared = [first, second], _shared(notes, first, second)
    lines = list(dict.fromkeys(told(notes, fact) for fact in facts))
    if all(isinstance(fact.piece, CountLimit) for fact in facts):
        lines += _by_counts(notes, facts, shared)
    else:
        lines += _by_ways(notes, facts, shared)
    kind = "two clues" if min(first.source, second.source) >= 0 else "with a placement"
    step = notes.step(kind, {first.source, second.source}, *parted(dict(forced)), "\n".join(lines))
    return replace(step, uses_total=first.uses_total or second.uses_total)


def _shared(notes: Notes, first: Fact, second: Fact) -> list[int]:
    return sorted(cell for cell in set(first.cells) & set(second.cells) if notes.state[cell] == UNDECIDED)


def _allows(notes: Notes, fact: Fact, shared: list[int], mines: list[int]) -> bool:
    """Whether a fact can be met if just these of the shared cells are mines."""
    state = notes.state.copy()
    for cell in shared:
        state[cell] = MINED if cell in mines else SAFE
    return fact.forces(state) is not None


def _by_counts(notes: Notes, facts: list[Fact], shared: list[int]) -> list[str]:
    """Lines on how many mines each fact allows in the shared cells, the last without its full stop."""
    lines, counts = [f"The two share {notes.at(shared)}."], set(range(len(shared) + 1))
    for fact in facts:
        allowed = [k for k in range(len(shared) + 1) if _allows(notes, fact, shared, shared[:k])]
        own = [cell for cell in fact.cells if notes.state[cell] == UNDECIDED and cell not in shared]
        known = sum(notes.state[cell] == MINED for cell in fact.cells)
        so_far = f"{counted(known, 'mine')} already" if known else "no mine yet"
        besides = f"also {notes.at(own)} to decide" if own else "nothing else to decide"
        allows = f"{capital(name_of(notes, fact))} allows {mines_in_words(domain_of(allowed))} there"
        lines.append(f"{allows}, since it has {so_far}, and {besides}.")
        counts.intersection_update(allowed)
    return [*lines, f"Only {either([*map(str, sorted(counts))])} suits both"]


def _by_ways(notes: Notes, facts: list[Fact], shared: list[int]) -> list[str]:
    """Lines on the ways to fill the shared cells that suit both facts, the last without its full stop."""
    names = " and ".join(name_of(notes, fact) for fact in facts)
    opening = f"{capital(names)} share {notes.at(shared)}."
    if len(shared) <= _MOST_CELLS_TRIED:
        choices = product((False, True), repeat=len(shared))
        ways = [[cell for cell, is_mine in zip(shared, choice, strict=True) if is_mine] for choice in choices]
        ways = [mines for mines in ways if all(_allows(notes, fact, shared, mines) for fact in facts)]
        if len(ways) <= _MOST_WAYS_TOLD:
            told_ways = [_way(notes, mines) for mines in ways]
            if not ways[1:]:
                return [opening, f"Only one way to fill them suits both: {told_ways[0]}"]
            listed = [f"- {way}" for way in told_ways]
            return [opening, "Only these ways to fill them suit both:", *listed, "Each has the same outcome"]
    return [opening, "Every way to fill those that suits both has this in common"]


def _way(notes: Notes, mines: list[int]) -> str:
    return f"{'mines' if mines[1:] else 'a mine'} at just {notes.at(mines)}" if mines else "no mine"

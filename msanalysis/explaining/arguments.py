"""Words for the steps that have no name: suppose the opposite, and show what goes wrong."""

from ..model.budget import Budget
from ..model.constraints import MINED, SAFE
from ..model.words import counted
from . import familiar
from .counting import count_mines
from .smallest import Proof
from .steps import Notes, Step, capital

_MOST_SENTENCES = 8


def argue(notes: Notes, cell: int, value: int, proof: Proof, budget: Budget) -> Step:
    """The step that proves one cell from these clues."""
    part = Notes(notes.board, notes.problem().only(proof.clues), budget)
    supposed = f"suppose that {notes.at([cell])} is {'safe' if value == MINED else 'a mine'}. "
    if proof.uses_total:
        if notes.rule.shows_counts:
            return count_mines(part, cell, value, proof.clues, budget)
        left = counted(part.problem().mines_left or 0, "mine")
        clues = f"the {notes.rule.noun}s at {notes.at(proof.clues)}" if proof.clues else "the hidden cells"
        kind, reason = "counting mines", f"{supposed}Then {clues} cannot be met with the {left} left"
    elif not notes.rule.shows_counts:
        kind = {1: "one clue", 2: "two clues"}.get(len(proof.clues), "several clues")
        reason = _by_rule(part, cell, value, proof.clues)
    else:
        part.decide([cell], 1 - value)
        every = f"no way to place the mines of the clues at {notes.at(proof.clues)} agrees with that"
        kind, reason = "several clues", supposed + capital(_by_chain(part) or every)
    return notes.step(kind, proof.clues, [cell][: value == SAFE], [cell][: value == MINED], reason)


def _by_chain(notes: Notes) -> str | None:
    """Follow easy steps until a clue cannot be met."""
    sentences: list[str] = []
    while len(sentences) <= _MOST_SENTENCES:
        if clash := _clash(notes):
            return " ".join([*sentences, f"But then {clash}"])
        singles = (familiar.one_clue(notes, clue) for clue in notes.sums)
        pairs = (step for clue in notes.sums for step in familiar.two_clues(notes, clue))
        if not (step := next(filter(None, singles), None) or next(pairs, None)):
            break
        notes.record(step)
        clues = [notes.name(notes.board.index(clue)) for clue in step.clues]
        found = notes.conclusion(map(notes.board.index, step.safe), map(notes.board.index, step.mines))
        sentences.append(
            f"{capital(' and '.join(clues))} then {'show' if clues[1:] else 'shows'} that {found}."
        )
    return None


def _clash(notes: Notes) -> str | None:
    for clue in notes.sums:
        if not 0 <= notes.need(clue) <= len(notes.cells(clue)):
            return f"{notes.name(clue)} has too {'many' if notes.need(clue) < 0 else 'few'} mines"
    for clue in notes.sums:
        for other in notes.partners(clue):
            if notes.need(clue) - notes.need(other) > len(notes.cells(clue) - notes.cells(other)):
                return f"{notes.name(clue)} cannot get its mines without giving {notes.name(other)} too many"
    return None


def _by_rule(notes: Notes, cell: int, value: int, clues: list[int]) -> str:
    rule, raw = notes.rule, notes.problem()
    sentences = [f"{capital(notes.name(clue))} {rule.says(notes.board, raw, clue)}" for clue in clues[:3]]
    if len(clues) > 3:
        sentences.append(f"The {rule.noun}{'s' if clues[4:] else ''} at {notes.at(clues[3:])} also count.")
    state = "is safe" if value == MINED else "is a mine"
    return " ".join([*sentences, f"If {notes.at([cell])} {state}, no counts agree with that"])

"""Words for the steps that have no name: suppose the opposite, and show what goes wrong."""

from dataclasses import replace

from ..model.budget import Budget
from ..model.constraints import MINED, SAFE, UNDECIDED
from ..model.errors import BudgetError, InconsistentError
from ..model.words import counted
from ..solver.counting.tally import tally
from ..solver.graph import components
from . import familiar
from .smallest import Proof
from .steps import Notes, Step, capital

_MOST_SENTENCES = 8


def argue(notes: Notes, cell: int, value: int, proof: Proof, budget: Budget) -> Step:
    """The step that proves one cell from these clues."""
    part = Notes(notes.board, notes.problem().only(proof.clues), budget)
    supposed = f"suppose that {notes.at([cell])} is {'safe' if value == MINED else 'a mine'}. "
    if proof.uses_total:
        kind, reason = "counting mines", supposed + _by_total(part, cell, value, proof.clues, budget)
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
        sentences.append(f"By {' and '.join(clues)}, {found}.")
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


def _by_total(notes: Notes, cell: int, value: int, clues: list[int], budget: Budget) -> str:
    problem = notes.problem()
    left, whose = (
        problem.mines_left or 0,
        f"the clue{'s' * (len(clues) > 1)} at {notes.at(clues)}" if clues else "",
    )
    given, there = f"Given {whose}, the" if clues else "The", counted(left, "mine")
    try:
        denied = replace(problem, total=None).assuming({cell: 1 - value}, budget)
        parts = components(denied, budget)
        counts = [tally(part.shape, budget.share(0.3)).counts for part in parts]
    except (BudgetError, InconsistentError):
        return f"{given} hidden cells cannot then hold exactly the {there} still to find"
    placed = denied.state.count(MINED) - problem.state.count(MINED)
    free = denied.state.count(UNDECIDED) - sum(len(part.cells) for part in parts)
    least, most = placed + sum(c.low for c in counts), placed + sum(c.high for c in counts) + free
    if least > left:
        return f"{given} cells left then hold at least {counted(least, 'mine')}. The total leaves {left}"
    if most < left:
        return f"{given} cells left then hold at most {counted(most, 'mine')}. The total leaves {left}"
    return f"{given} cells left can then hold more or fewer, but never exactly the {there} left"


def _by_rule(notes: Notes, cell: int, value: int, clues: list[int]) -> str:
    rule, raw = notes.rule, notes.problem()
    sentences = [f"{capital(notes.name(clue))} {rule.says(notes.board, raw, clue)}" for clue in clues[:3]]
    if len(clues) > 3:
        sentences.append(f"The {rule.noun}{'s' if clues[4:] else ''} at {notes.at(clues[3:])} also count.")
    state = "is safe" if value == MINED else "is a mine"
    return " ".join([*sentences, f"If {notes.at([cell])} {state}, no counts agree with that"])

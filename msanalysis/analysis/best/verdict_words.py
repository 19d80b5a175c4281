"""A verdict on a move, in a player's words."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...model.cells import label
from ...model.words import article, listed, percents

if TYPE_CHECKING:
    from .verdict import Verdict

CUT_SHORT = "The budget cut this short; a larger one gives a surer answer."


def told(verdict: Verdict) -> str:
    """What the move was, what it cost, and whether the budget cut the answer short."""
    sentences = [what_it_was(verdict), what_it_cost(verdict)]
    if verdict.cut_short and verdict.kind != "unknown":
        sentences.append(CUT_SHORT)
    return " ".join(filter(None, sentences))


def what_it_was(verdict: Verdict) -> str:
    move = label(verdict.cell)
    if verdict.kind in ("first", "safe"):
        return f"{move} was {'safe' if verdict.kind == 'safe' else 'the first move'}."
    if verdict.mine is None:
        return f"{move} could not be judged within the budget."
    if verdict.kind == "provable-mine":
        hit = f"{move} hit a provable mine"
        if verdict.is_chord:
            hit = f"The chord on {move} relied on a wrong flag, and was sure to hit a mine"
        return f"{hit}; {label(verdict.best)} was the move." if verdict.best else f"{hit}."
    if verdict.is_chord:
        move = f"The chord on {move} relied on an unproved flag, so opening {listed(verdict.guessed)}"
    return f"{move} was {the_guess(verdict)}."


def the_guess(verdict: Verdict, decimals: int = 1) -> str:
    """A guess and how it compares, such as "a 20% guess, and 4,6 was better"."""
    if verdict.kind == "needless-guess":
        return f"{a_guess(verdict, decimals)}: {label(verdict.best or verdict.cell)} was safe"
    if verdict.kind == "unknown":
        return f"{a_guess(verdict, decimals)}, which the budget left no time to compare with others"
    return f"{a_guess(verdict, decimals)}, and {beside_the_best(verdict)}"


def a_guess(verdict: Verdict, decimals: int) -> str:
    risk = percents([verdict.mine or 0], decimals)[0]
    return f"a needless {risk} guess" if verdict.kind == "needless-guess" else f"{article(risk)} {risk} guess"


def beside_the_best(verdict: Verdict) -> str:
    """How a guess that had to be made compares with the best one."""
    best = label(verdict.best or verdict.cell)
    if verdict.kind == "worse-guess":
        return f"{best} was {'safer' if verdict.cost is None else 'better'}"
    if verdict.kind == "close-guess":
        return f"{best} looks better, but by too little to be sure"
    if verdict.cost is None:
        return "no cell was safer"
    if verdict.had_safe_move:
        return "no safe move could have spared it"
    return "no move looks better" if verdict.cost_error else "no move wins more often"


def what_it_cost(verdict: Verdict, move: str = "It") -> str:
    """A sentence on the move's cost; empty if the move is as good as the best, or the cost is unknown."""
    if verdict.kind in ("first", "safe", "best-guess") or verdict.cost is None:
        return ""
    subject = "The gap is" if verdict.kind == "close-guess" else f"{move} cost"
    return f"{subject} {points(verdict.cost, verdict.cost_error)} points of win chance."


def points(share: float, error: float | None) -> str:
    """A share in percentage points, with its error if it is an estimate."""
    return f"{100 * share:.1f} ± {100 * error:.1f}" if error else f"{100 * share:.1f}"

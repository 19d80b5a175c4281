"""The answer with which a review begins: how the game went, in a few sentences."""

from __future__ import annotations

from fractions import Fraction
from functools import partial
from math import isclose, lcm
from typing import TYPE_CHECKING

from ..analysis.best.verdict import MISTAKES
from ..analysis.best.verdict_words import a_guess, the_guess, what_it_cost, what_it_was
from ..model.cells import label
from ..model.game_rules import is_left_to_chance
from ..model.words import article, counted, percents

if TYPE_CHECKING:
    from .games import Review, ReviewedMove

# An exact win chance is told as "13 times in 14" up to this denominator.
_MOST_TIMES = 30


def summary(review: Review) -> str:
    """The outcome, the mistakes that led up to it, and whatever qualifies them."""
    return " ".join(sentences(review))


def sentences(review: Review) -> list[str]:
    """The parts of the `summary`. The first is the outcome."""
    outcome = _loss(review) if review.result == "lost" else _survival(review)
    return [outcome, *_earlier_mistakes(review), *_doubts(review)]


def worst_survived(review: Review) -> ReviewedMove | None:
    """The costliest mistake that did not end the game or, if some cost is not known, the riskiest."""
    mistakes = _survived_mistakes(review)
    if _have_costs(mistakes):
        return max(mistakes, key=lambda move: move.cost or 0, default=None)
    return max(mistakes, key=lambda move: move.mine or 0)


def _have_costs(moves: list[ReviewedMove]) -> bool:
    return all(move.cost is not None for move in moves)


def _survived(review: Review) -> list[ReviewedMove]:
    return review.moves[:-1] if review.result == "lost" else review.moves


def _survived_mistakes(review: Review) -> list[ReviewedMove]:
    return [move for move in _survived(review) if move.kind in MISTAKES]


def _loss(review: Review) -> str:
    return loss_by(review.moves[-1], _is_bad_luck(review))


def loss_by(move: ReviewedMove, is_bad_luck: bool) -> str:
    """The outcome of a game that this move lost."""
    lost, cell = f"Lost at move {move.number}", label(move.cell)
    if move.kind == "first":
        return f"{lost} on the first click."
    if move.mine is None:
        return f"{lost} by a {'chord' if move.action == 'chord' else 'click'} at {cell}."
    if move.kind == "provable-mine" and move.is_chord:
        return f"{lost} on a provable mine: the chord on {cell} relied on a wrong flag."
    if move.kind == "provable-mine":
        return f"{lost} on a provable mine: the click at {cell} could not be safe."
    guess = the_guess(move, decimals=0)
    if move.is_chord:
        return f"{lost} by the chord on {cell}, which relied on a wrong flag. It was {guess}."
    if is_bad_luck:
        return f"{lost} to bad luck: the click at {cell} was {guess}."
    if move.kind == "best-guess":
        return f"{lost} on {a_guess(move, decimals=0)}, with no better move by then."
    return f"{lost} on {guess}. {_what_was_lost(move) if move.kind == 'worse-guess' else ''}".rstrip()


def _is_bad_luck(review: Review) -> bool:
    """Whether a loss was only bad luck. An earlier worse guess may have led to it; a needless one cannot."""
    if any(move.kind in ("worse-guess", "unknown") for move in review.moves):
        return False
    return review.moves[-1].kind in ("best-guess", "close-guess")


def _survival(review: Review) -> str:
    moves = counted(len(review.moves), "move")
    text = f"Won in {moves}" if review.result == "won" else f"Unfinished after {moves}"
    risky = review.risky_moves
    if any(move.mine is None for move in risky):
        return f"{text}."
    if not risky:
        return f"{text}." if review.undone_deaths else f"{text}, with no guess."
    text += f", with {_guesses(review)}"
    if not is_left_to_chance(review.rules):
        return f"{text}. In this mode a referee settles a guess, so there is no luck to measure."
    if review.luck is None:
        return f"{text}."
    luck = percents([review.luck], 0)[0]
    return f"{text}: {article(luck)} {luck} chance of getting that far."


def _guesses(review: Review) -> str:
    """Counts the guesses, and the mistakes as some of them, so that no one adds the two numbers up."""
    count, mistakes = len(review.risky_moves), review.mistakes
    guesses = "1 guess" if count == 1 else f"{count:,} guesses"
    if not mistakes:
        is_judged = all(move.kind != "unknown" for move in review.moves)
        return f"{guesses} and no mistake" if is_judged else guesses
    if count == 1:
        return f"{guesses}, which was a mistake"
    if mistakes == count:
        return f"{guesses}, {'both' if count == 2 else 'all'} of them mistakes"
    return f"{guesses}, {mistakes:,} of them {'a mistake' if mistakes == 1 else 'mistakes'}"


def _earlier_mistakes(review: Review) -> list[str]:
    if (move := worst_survived(review)) is None:
        return []
    mistakes = _survived_mistakes(review)
    worst = "costliest" if _have_costs(mistakes) else "riskiest"
    if review.result != "lost":
        lead = f"The {worst} was" if mistakes[1:] else "The mistake was"
    elif mistakes[1:]:
        lead = f"{len(mistakes):,} mistakes came earlier, the {worst} at"
    else:
        lead = "A mistake came earlier, at"
    what = what_it_was(move)
    return [f"{lead} move {move.number}, where {what[0].lower()}{what[1:]} {_what_was_lost(move)}".rstrip()]


def _what_was_lost(move: ReviewedMove) -> str:
    if move.win_chance is None or move.cost is None or move.best is None or move.error:
        return what_it_cost(move, "That move")
    best, made = _how_often([move.win_chance, move.win_chance - move.cost])
    return f"With perfect play {label(move.best)} wins {best}, and the move that was made {made}."


def _how_often(chances: list[float]) -> list[str]:
    """The chances as "13 times in 14" if they share a small denominator, and otherwise as percentages."""
    near = [Fraction(chance).limit_denominator(_MOST_TIMES) for chance in chances]
    games = lcm(*(fraction.denominator for fraction in near))
    if games > _MOST_TIMES or not all(map(partial(isclose, abs_tol=1e-9), near, chances)):
        return [f"{share} of the time" for share in percents(chances)]
    return ["every time" if one == 1 else f"{counted(int(one * games), 'time')} in {games}" for one in near]


def _doubts(review: Review) -> list[str]:
    said = []
    if unjudged := sum(move.kind == "unknown" for move in review.moves):
        said.append(f"The budget ended before {counted(unjudged, 'move')} could be judged.")
    if rough := sum(move.cut_short and move.kind != "unknown" for move in review.moves):
        moves = counted(rough, "move")
        said.append(f"The budget cut short the work on {moves}, so figures are rough or missing.")
    if review.fatal_chords:
        cells = " or ".join(map(label, review.fatal_chords))
        said.append(
            f"The last move may have been a chord on {cells}, beside a wrong flag: "
            "a saved game cannot tell the two apart."
        )
    if review.undone_deaths:
        times = "once" if review.undone_deaths == 1 else f"{review.undone_deaths:,} times"
        said.append(f"The player died {times} and undid it, so knew more than these moves show.")
    return said

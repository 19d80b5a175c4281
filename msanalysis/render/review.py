"""A game's review, as a record and in words."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from rich.text import Text

from ..analysis.verdict import GUESSES, MISTAKES
from ..model.grid import label
from ..model.replay import is_left_to_chance
from ..model.words import counted, listed, percents, plain
from .records import Record, cell_record, cells_record, verdict_record
from .report import fact_lines, heading, wrapped
from .scene import Scene, board_scene, explanation_scenes
from .terminal import draw

if TYPE_CHECKING:
    from ..explaining import Explanation
    from ..reviewing import Review, ReviewedMove

GAMES_HEADER = (
    f"{'result':<11}{'lost by':<15}{'guesses':>7}{'mistakes':>9}{'luck':>6}{'3BV':>5}{'time':>8}  source"
)


def risky_moves(review: Review) -> list[ReviewedMove]:
    return [move for move in review.moves if move.kind not in ("first", "safe")]


def hardest_step(proof: Explanation | None) -> str | None:
    return max(proof.steps, key=lambda step: step.grade).kind if proof and proof.steps else None


def review_record(review: Review) -> Record:
    names = (
        "rows",
        "cols",
        "mines",
        "rules",
        "result",
        "seconds",
        "clicks",
        "bbbv",
        "bbbv_done",
        "openings",
        "luck",
        "undone_deaths",
    )
    return {name: getattr(review, name) for name in names} | {
        "summary": summary(review),
        "lost_by": review.moves[-1].kind if review.result == "lost" else None,
        "guesses": sum(move.kind in GUESSES for move in review.moves),
        "mistakes": sum(move.kind in MISTAKES for move in review.moves),
        "wrong_flags": cells_record(review.wrong_flags),
        "fatal_chords": cells_record(review.fatal_chords),
        "moves": [_move_record(move) for move in review.moves],
    }


def _move_record(move: ReviewedMove) -> Record:
    record = {"time": move.time and round(move.time, 3), "action": move.action} | verdict_record(move)
    if move.proof:
        record |= {"missed": hardest_step(move.proof), "proof": move.proof.text}
        record["proof_cell"] = cell_record(move.proof.cell)
    return record


def summary(review: Review) -> str:
    """The answer, in a sentence, and what qualifies it."""
    sentences = [_outcome(review)]
    if review.fatal_chords:
        cells = " or ".join(map(label, review.fatal_chords))
        sentences.append(
            f"That move may have been a chord on {cells}, beside a wrong flag: "
            "a saved game cannot tell the two apart."
        )
    if review.undone_deaths:
        times = "once" if review.undone_deaths == 1 else f"{review.undone_deaths:,} times"
        sentences.append(f"The player died {times} and undid it, so knew more than these moves show.")
    return " ".join(sentences)


def _outcome(review: Review) -> str:
    if review.result == "lost":
        return f"Lost at move {len(review.moves)} {_how_lost(review.moves[-1])}."
    guesses, mistakes = (sum(move.kind in kinds for move in review.moves) for kinds in (GUESSES, MISTAKES))
    text = (
        f"{'Won in' if review.result == 'won' else 'Unfinished after'} {counted(len(review.moves), 'move')}"
    )
    if any(move.mine is None for move in review.moves):
        return f"{text}, some of which could not be judged within the budget."
    if not guesses:
        return f"{text}." if review.undone_deaths else f"{text}, with no guess."
    made = (
        f"{guesses} guess{'es' * (guesses > 1)} and "
        f"{counted(mistakes, 'mistake') if mistakes else 'no mistake'}"
    )
    if not is_left_to_chance(review.rules):
        return f"{text}, with {made}. In this mode a referee settles a guess, so there is no luck to measure."
    if review.luck is None:
        return f"{text}, with {made}."
    return f"{text}, with {made}: a {percents([review.luck], 0)[0]} chance of getting that far."


def _how_lost(move: ReviewedMove) -> str:
    risk, best = percents([move.mine or 0], 0)[0], label(move.best or move.cell)
    what = f"{'chord' if move.action == 'chord' else 'click'} at {label(move.cell)}"
    return {
        "first": "on the first click",
        "best-guess": f"to bad luck: the {what} was a {risk} guess, and no move is shown to beat it",
        "worse-guess": f"on a {risk} guess: one was forced, but {best} was better",
        "needless-guess": f"on a needless {risk} guess: {best} was safe",
        "provable-mine": f"on a provable mine: the {what} could not be safe",
    }.get(move.kind, f"by the {what}, which could not be judged within the budget")


def move_scene(move: ReviewedMove) -> Scene:
    scene = explanation_scenes(move.proof)[0] if move.proof else board_scene(move.position)
    if move.best and not move.proof:
        scene.mark([move.best], "best")
    return scene.mark([move.cell], "clicked")


def review_text(source: str, review: Review, width: int) -> Text:
    blocks = [heading(source, review.end), Text(wrapped(summary(review), width, 0), "bold")]
    risky = risky_moves(review)
    mistakes = [move for move in risky if move.kind in MISTAKES]
    if shown := (
        review.moves[-1:] if review.result == "lost" else sorted(mistakes, key=lambda m: m.cost or 0)[-1:]
    ):
        blocks.append(Text(f"Before move {shown[0].number}:\n") + draw(move_scene(shown[0]), width))
        blocks += [Text(wrapped(shown[0].proof.text, width))] if shown[0].proof else []
    if risky:
        blocks.append(Text("\n".join(_move_table(risky))))
    return Text("\n\n").join([*blocks, Text("\n").join(fact_lines(review_facts(review), width))])


def _move_table(moves: list[ReviewedMove]) -> Iterator[str]:
    yield f"{'move':>5}  {'':<12}{'verdict':<15}{'risk':>7}  {'best':<7}{'win chance':>13}{'cost':>6}"
    for move in moves:
        risk = "?" if move.mine is None else percents([move.mine])[0]
        win = "-" if move.win_chance is None else f"{move.win_chance:.1%}"
        win += f" ± {100 * move.error:.1f}" if move.error else ""
        cost = "-" if move.cost is None else f"{100 * move.cost:.1f}"
        made, best = f"{move.action} {label(move.cell)}", label(move.best) if move.best else "-"
        yield f"{move.number:>5}  {made:<12}{move.kind:<15}{risk:>7}  {best:<7}{win:>13}{cost:>6}"


def review_facts(review: Review) -> Iterator[tuple[str, str]]:
    if review.luck is not None:
        yield "Luck", f"{percents([review.luck])[0]} was the chance of surviving these moves"
    speed = [f"{review.bbbv}" if review.result == "won" else f"{review.bbbv_done} of {review.bbbv}"]
    speed.append(counted(review.openings, "opening"))
    if review.seconds:
        speed.append(f"{review.bbbv_done / review.seconds:.2f} 3BV/s over {review.seconds:g} s")
    if review.clicks and review.bbbv_done:
        speed.append(f"{review.clicks / review.bbbv_done:.2f} clicks for each 3BV")
    yield "3BV", "; ".join(speed)
    if review.wrong_flags:
        yield "Flags", f"wrong at {listed(review.wrong_flags)}"
    for k, (seconds, move, hint) in enumerate(review.pauses):
        there = "" if hint is None else "; a guess was forced"
        if hint and hint.verdict == "safe":
            there = f"; {label(hint.cell)} was safe ({hardest_step(hint)})"
        yield "" if k else "Pauses", f"{seconds:.2f} s before move {move.number}{there}"


def game_row(record: Record) -> str:
    luck = "?" if record["luck"] is None else f"{record['luck']:.0%}"
    time = "-" if record["seconds"] is None else f"{record['seconds']:.2f}"
    counts = f"{record['guesses']:>7}{record['mistakes']:>9}{luck:>6}{record['bbbv']:>5}{time:>8}"
    return f"{record['result']:<11}{record['lost_by'] or '-':<15}{counts}  {plain(record['source'])}"


def games_summary(
    results: Mapping[str, int],
    losses: Mapping[str, int],
    missed: Mapping[str, int],
    by_chance: Mapping[str, int],
    expected_losses: float,
) -> Iterator[tuple[str, str]]:
    def most_first(counts: Mapping[str, int]) -> str:
        return ", ".join(
            f"{counts[name]:,} × {name}" for name in sorted(counts, key=lambda name: -counts[name])
        )

    yield "Games", most_first(results)
    if finished := sum(by_chance.values()):
        wins, predicted = by_chance.get("won", 0), max(0, finished - expected_losses)
        yield (
            "Wins",
            f"{wins:,} of {finished:,} on fixed layouts, where the risks taken predicted {predicted:.1f}",
        )
    yield "Losses", most_first(losses) or "none"
    yield "Missed", most_first(missed) or "no step"

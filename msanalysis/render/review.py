"""A game's review, as a record and in words."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING

from rich.text import Text

from ..analysis.best.verdict_words import points
from ..model.cells import label
from ..model.words import counted, listed, percents, plain
from ..reviewing.headline import sentences, worst_survived
from .efficiency import efficiency_facts
from .records import Record, cell_record, cells_record, verdict_record
from .report import fact_lines, heading, wrapped
from .scene import Scene, board_scene, explanation_scenes
from .terminal import draw

if TYPE_CHECKING:
    from ..model.board import Board
    from ..reviewing import Review, ReviewedMove
    from ..reviewing.clicks import WastedClick

# The fields of a review that go into its record as they are.
_FIELDS = (
    "rows cols mines rules result seconds clicks bbbv bbbv_done openings luck undone_deaths summary lost_by "
    "guesses mistakes cut_short left right chords ioe zini par"
)
GAMES_HEADER = (
    f"{'result':<11}{'lost by':<15}{'guesses':>7}{'mistakes':>9}"
    f"{'luck':>6}{'3BV':>5}{'time':>8}{'IOE':>6}  source"
)


def review_record(review: Review, *, with_curve: bool) -> Record:
    """The curve takes playouts, so it is only for those who will show it."""
    record = {name: getattr(review, name) for name in _FIELDS.split()} | {
        "wrong_flags": cells_record(review.wrong_flags),
        "fatal_chords": cells_record(review.fatal_chords),
        "wasted": None if review.wasted is None else [_wasted_record(click) for click in review.wasted],
        "moves": [_move_record(move) for move in review.moves],
    }
    if with_curve:
        record["curve"] = None if review.curve is None else [point._asdict() for point in review.curve]
    return record


def _wasted_record(click: WastedClick) -> Record:
    return click._asdict() | {"time": round(click.time, 3), "cell": click.cell and cell_record(click.cell)}


def _move_record(move: ReviewedMove) -> Record:
    record = {"time": move.time and round(move.time, 3), "action": move.action} | verdict_record(move)
    if move.proof:
        record |= {"missed": move.missed, "proof": move.proof.text}
        record["proof_cell"] = cell_record(move.proof.cell)
    return record


def move_scene(move: ReviewedMove) -> Scene:
    scene = explanation_scenes(move.proof)[0] if move.proof else board_scene(move.position)
    if move.best and not move.proof:
        scene.mark([move.best], "best")
    return scene.mark([move.cell], "clicked")


def first_lines_of(source: str, end: Board, paragraphs: Iterable[str | None], width: int) -> Text:
    """The heading, and as much of the summary as is known."""
    summary = Text(wrapped("\n".join(filter(None, paragraphs)), width, 0), "bold")
    return Text("\n\n").join([heading(source, end), summary]) if summary else heading(source, end)


def review_text(source: str, review: Review, width: int) -> Text:
    outcome, *rest = sentences(review)
    blocks = [first_lines_of(source, review.end, [outcome, " ".join(rest)], width)]
    fatal = review.moves[-1] if review.result == "lost" else None
    for move in filter(None, [fatal, worst_survived(review)]):
        blocks.append(Text(f"Before move {move.number}:\n") + draw(move_scene(move), width))
        blocks += [Text(wrapped(move.proof.text, width))] if move.proof else []
    if review.risky_moves:
        blocks.append(Text("\n".join(_move_table(review.risky_moves))))
    return Text("\n\n").join([*blocks, Text("\n").join(fact_lines(review_facts(review), width))])


def _move_table(moves: list[ReviewedMove]) -> Iterator[str]:
    yield f"{'move':>5}  {'':<12}{'verdict':<15}{'risk':>6}  {'best':<7}{'win chance':>13}{'cost':>13}"
    for move in moves:
        risk = "?" if move.mine is None else percents([move.mine])[0]
        win = "-" if move.win_chance is None else f"{move.win_chance:.1%}"
        win += f" ± {100 * move.error:.1f}" if move.error else ""
        cost = "-" if move.cost is None else points(move.cost, move.cost_error)
        made = f"{move.action} {label(move.cell)}"
        best = label(move.best) if move.best else "-"
        row = f"{move.number:>5}  {made:<12}{move.kind:<15}{risk:>6}  {best:<7}{win:>13}{cost:>13}"
        yield f"{row} *" if move.cut_short else row
    if any(move.cut_short for move in moves):
        yield "    * cut short by the budget"


def review_facts(review: Review) -> Iterator[tuple[str, str]]:
    if review.luck is not None:
        yield "Luck", f"{percents([review.luck])[0]} was the chance of surviving these moves"
    speed = [f"{review.bbbv}" if review.result == "won" else f"{review.bbbv_done} of {review.bbbv}"]
    speed.append(counted(review.openings, "opening"))
    if review.seconds:
        speed.append(f"{review.bbbv_done / review.seconds:.2f} 3BV/s over {review.seconds:g} s")
    yield "3BV", "; ".join(speed)
    yield from efficiency_facts(review)
    if review.wrong_flags:
        yield "Flags", f"wrong at {listed(review.wrong_flags)}"
    for k, (seconds, move, hint) in enumerate(review.pauses):
        there = "" if hint is None else "; a guess was forced"
        if hint and hint.verdict == "safe":
            there = f"; {label(hint.cell)} was safe ({hint.hardest_step})"
        yield "" if k else "Pauses", f"{seconds:.2f} s before move {move.number}{there}"


def game_row(record: Record) -> str:
    luck = "?" if record["luck"] is None else f"{record['luck']:.0%}"
    time = "-" if record["seconds"] is None else f"{record['seconds']:.2f}"
    mistakes = f"{record['mistakes']}*" if record["cut_short"] else record["mistakes"]
    ioe = "-" if record["ioe"] is None else f"{record['ioe']:.2f}"
    counts = f"{record['guesses']:>7}{mistakes:>9}{luck:>6}{record['bbbv']:>5}{time:>8}{ioe:>6}"
    return f"{record['result']:<11}{record['lost_by'] or '-':<15}{counts}  {plain(record['source'])}"


def games_summary(
    results: Mapping[str, int],
    losses: Mapping[str, int],
    missed: Mapping[str, int],
    by_chance: Mapping[str, int],
    expected_losses: float,
    cut_short: int,
) -> Iterator[tuple[str, str]]:
    def most_first(counts: Mapping[str, int]) -> str:
        names = sorted(counts, key=lambda name: -counts[name])
        return ", ".join(f"{counts[name]:,} × {name}" for name in names)

    yield "Games", most_first(results)
    # Players keep only their wins, or only the losses that they want to study. Those say nothing of luck.
    if by_chance.get("won") and by_chance.get("lost"):
        finished = sum(by_chance.values())
        wins = f"{by_chance['won']:,} of {finished:,} on fixed layouts"
        predicted = max(0, finished - expected_losses)
        yield "Wins", f"{wins}. If no game was left out, the risks taken predicted {predicted:.1f}"
    yield "Losses", most_first(losses) or "none"
    yield "Missed", most_first(missed) or "no step"
    if cut_short:
        games = counted(cut_short, "game")
        yield "Budget", f"* it cut short the work on {games}, which may have more mistakes"

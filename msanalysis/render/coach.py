"""The coach's report on one level, as advice and tables. The terminal and the picture both show these."""

from __future__ import annotations

import shlex
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rich.text import Text

from ..coaching.report import FEWEST_GAMES, LevelReport, LostTime, LostWins
from ..coaching.trends import Trend
from ..model.words import counted, hyphenated, plain
from ..reviewing.pace import EASY, GUESS
from .efficiency import WASTES
from .report import wrapped

_MISTAKES = {
    "needless-guess": "guessed while a cell was safe",
    "worse-guess": "chose a worse guess than the best",
    "provable-mine": "hit a provable mine",
}
_TREND_COLUMNS = ("older", "newer", "change")
# With more games named than this, a command that is advised says GAME... in their place.
_MOST_GAMES_NAMED = 3


class AdvisedDrill(NamedTuple):
    """A drill's name, and whether to take it from the games that were reviewed or have it made."""

    name: str
    is_from_games: bool = False


class Advice(NamedTuple):
    text: str
    drills: Sequence[AdvisedDrill] = ()


class Row(NamedTuple):
    """``size`` is what a picture draws as a bar."""

    name: str
    cells: list[str]
    size: float = 0.0


class Table(NamedTuple):
    title: str
    columns: list[str]
    rows: list[Row]


def title_of(report: LevelReport) -> str:
    level = plain(report.level)
    return f"{level[0].upper()}{level[1:]}: {counted(report.games, 'game')}, {report.results['won']:,} won"


def advice(report: LevelReport) -> Iterator[Advice]:
    """What to practise for wins, and for speed."""
    if not report.has_enough_games:
        yield Advice(f"Too few games to tell your habits: that takes {FEWEST_GAMES}. So far:")
    if report.cut_short:
        games_cut = counted(report.cut_short, "game")
        yield Advice(f"The budget cut short the work on {games_cut}, so mistakes and steps may be missing.")
    if report.wins:
        yield _for_wins(report.wins[0])
    elif not report.cut_short:
        yield Advice("For wins: you made no mistake.")
    if report.slowest and report.easy:
        yield _for_speed(report.slowest, report.easy)
    elif report.easy and report.has_enough_games and not report.cut_short:
        yield Advice("For speed: no step is shown to be slower than your easy moves.")
    if report.wasted:
        why, times = report.wasted.most_common(1)[0]
        yield Advice(
            f"For efficiency: of {counted(report.wasted.total(), 'wasted click')}, {times:,} {WASTES[why]}."
        )


def command_for(drill: AdvisedDrill, games: Sequence[str]) -> str:
    """``games`` are the files and folders that were reviewed."""
    named = games if len(games) <= _MOST_GAMES_NAMED else ["GAME..."]
    sources = named if drill.is_from_games else []
    return plain(shlex.join(["msa", "drill", *sources, "--step", hyphenated(drill.name)]))


def _for_wins(loss: LostWins) -> Advice:
    text = f"For wins: you {_MISTAKES[loss.name]} {'once' if loss.times == 1 else f'{loss.times:,} times'}"
    if loss.unpriced < loss.times:
        text += f", which gave up {_points(loss)} points of win chance per game"
    if loss.trend and loss.trend.change:
        text += f", and {100 * loss.trend.newer:.1f} in the newer games"
    if not loss.missed:
        return Advice(f"{text}.", [AdvisedDrill(loss.name, is_from_games=True)])
    step, costliest = loss.missed[0], max(loss.missed, key=lambda step: step.per_game)
    text += f". The step to practise is {step.name}"
    if costliest.per_game > step.per_game and costliest.trend and costliest.trend.change == "better":
        text += f", since you have got better at {costliest.name}"
    # The drill on a provable mine is named for the way to a safe cell, which may be another step.
    own = AdvisedDrill(step.name if loss.name == "needless-guess" else loss.name, is_from_games=True)
    return Advice(f"{text}.", [own, AdvisedDrill(step.name)])


def _for_speed(step: LostTime, easy: LostTime) -> Advice:
    what = "a forced guess" if step.name == GUESS else f"the step {step.name}"
    text = f"For speed: {what} takes you {step.seconds:.2f} s, where an easy move takes {easy.seconds:.2f} s."
    if step.trend and step.trend.change:
        text += f" In the newer games it takes {step.trend.newer:.2f} s."
    return Advice(
        f"{text} At the easy pace you would save {step.to_gain:.1f} s per game.", [AdvisedDrill(step.name)]
    )


def _points(loss: LostWins) -> str:
    if loss.unpriced == loss.times:
        return "not known"
    points = f"{100 * loss.per_game:.1f}" + ("" if loss.error is None else f" ± {100 * loss.error:.1f}")
    return f"at least {points}" if loss.unpriced else points


def tables(report: LevelReport) -> list[Table]:
    """The tables that have any rows. With too few games, they do not compare the older with the newer."""
    wins = [
        _wins_row(loss, is_step=loss is not kind) for kind in report.wins for loss in (kind, *kind.missed)
    ]
    steps = [_step_row(step) for step in [*report.steps, *([report.easy] if report.easy else [])]]
    measures = [Row(one.name, [f"{one.value:.2f}", *_trend_cells(one.trend)]) for one in report.measures]
    found = [
        Table("Win chance given up", ["times", "points per game", *_TREND_COLUMNS], wins),
        Table("Seconds before a step", ["times", "extra per game", "median", *_TREND_COLUMNS], steps),
        Table("Speed and clicks", ["median", *_TREND_COLUMNS], measures),
    ]
    return [table if report.has_enough_games else _without_trends(table) for table in found if table.rows]


def _wins_row(loss: LostWins, is_step: bool) -> Row:
    cells = [f"{loss.times:,}", _points(loss), *_trend_cells(loss.trend, in_points=True)]
    if loss.unpriced:
        cells[-1] = ""
    return Row(f"  missed {loss.name}" if is_step else loss.name, cells, loss.per_game)


def _step_row(step: LostTime) -> Row:
    name = f"{EASY} (easy moves)" if step.name == EASY else step.name
    gain = f"{step.to_gain:.1f}" if step.to_gain else "-"
    return Row(
        name, [f"{step.times:,}", gain, f"{step.seconds:.2f}", *_trend_cells(step.trend)], step.to_gain
    )


def _without_trends(table: Table) -> Table:
    kept = len(table.columns) - len(_TREND_COLUMNS)
    return Table(
        table.title, table.columns[:kept], [row._replace(cells=row.cells[:kept]) for row in table.rows]
    )


def _trend_cells(trend: Trend | None, in_points: bool = False) -> list[str]:
    if trend is None:
        return ["", "", "too few"]
    halves = [f"{100 * value:.1f}" if in_points else f"{value:.2f}" for value in (trend.older, trend.newer)]
    return [*halves, trend.change or "unclear"]


def footnotes(report: LevelReport) -> Iterator[str]:
    if sum(loss.per_game for loss in report.wins) > 1:
        yield "The points pass 100 because a win chance that survives a mistake can be risked again."
    if not report.has_enough_games:
        return
    yield f"Older and newer are the two halves of the games, in the order of {report.ordered_by}."
    yield "Where you got better or worse, the newer games decide a line's place."
    for result in ("won", "lost") if report.wins else ():
        if not report.results[result]:
            yield f"You {result} none of these games. If some were left out, your usual mistakes may differ."


def report_text(report: LevelReport, games: Sequence[str], width: int) -> Text:
    lines = [Text(title_of(report), "bold")]
    for text, drills in advice(report):
        lines.append(Text(wrapped(text, width, 0)))
        lines += [Text(f"  {command_for(drill, games)}", "bold") for drill in drills]
    for table in tables(report):
        header, *rows = _table_lines(table)
        lines += [Text(), Text(header, "bold"), *map(Text, rows)]
    if notes := " ".join(footnotes(report)):
        lines += [Text(), Text(wrapped(notes, width, 0), "dim")]
    return Text("\n").join(lines)


def _table_lines(table: Table) -> list[str]:
    rows = [[table.title, *table.columns], *([row.name, *row.cells] for row in table.rows)]
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    return [
        name.ljust(first) + "".join(cell.rjust(size + 2) for cell, size in zip(cells, widths, strict=True))
        for name, *cells in rows
    ]

"""The coach's report on one level, as advice and tables. The terminal and the picture both show these."""

from __future__ import annotations

import shlex
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rich.text import Text

from ..coaching.report import FEWEST_GAMES, LevelReport, LostTime, LostWins
from ..coaching.trends import Trend
from ..model.words import counted, plain
from ..reviewing.pace import GUESS
from .efficiency import WASTES
from .report import wrapped

_MISTAKES = {
    "needless-guess": "guesses made while a cell was safe",
    "worse-guess": "forced guesses where another cell was better",
    "provable-mine": "clicks on provable mines",
}
_TREND_COLUMNS = ("older", "newer", "change")
# With more games named than this, a command that is advised says GAME... in their place.
_MOST_GAMES_NAMED = 3


class Advice(NamedTuple):
    text: str
    command: str = ""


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


def advice(report: LevelReport, games: Sequence[str]) -> Iterator[Advice]:
    """What to practise for wins, and for speed. ``games`` are the files and folders that were reviewed."""
    if not report.has_enough_games:
        too_few = f"Too few games to tell your habits, or how they change: that takes {FEWEST_GAMES}."
        yield Advice(f"{too_few} What follows is true of these games only.")
    if report.wins:
        named = games if len(games) <= _MOST_GAMES_NAMED else ["GAME..."]
        yield Advice(_for_wins(report.wins[0]), _command(report.wins[0].name, named))
    else:
        yield Advice("For wins: no mistake was found.")
    if report.slowest and report.easy:
        yield Advice(_for_speed(report.slowest, report.easy), _command(report.slowest.name))
    elif report.easy:
        yield Advice("For speed: no step is shown to be slower than your easy moves.")
    if report.wasted:
        why, times = report.wasted.most_common(1)[0]
        yield Advice(
            f"For efficiency: of {counted(report.wasted.total(), 'wasted click')}, {times:,} {WASTES[why]}."
        )


def _command(step: str, games: Sequence[str] = ()) -> str:
    return plain(shlex.join(["msa", "drill", *games, "--step", step.replace(" ", "-")]))


def _for_wins(loss: LostWins) -> str:
    text = f"For wins: {_MISTAKES[loss.name]} ({loss.times:,} of them)"
    if loss.unpriced < loss.times:
        text += f" gave up {_points(loss)} points of win chance a game"
    if loss.missed:
        text += f". The costliest step to miss was {loss.missed[0].name}"
    return f"{text}."


def _for_speed(step: LostTime, easy: LostTime) -> str:
    what = "a forced guess" if step.name == GUESS else f"the step {step.name}"
    text = f"For speed: {what} takes you {step.seconds:.2f} s, where an easy move takes {easy.seconds:.2f} s."
    return f"{text} At that pace you would save {step.per_game:.1f} s a game."


def _points(loss: LostWins) -> str:
    if loss.unpriced == loss.times:
        return "not known"
    points = f"{100 * loss.per_game:.1f}" + ("" if loss.error is None else f" ± {100 * loss.error:.1f}")
    return f"at least {points}" if loss.unpriced else points


def tables(report: LevelReport) -> list[Table]:
    def row(name: str, cells: list[str], trend: Trend | None, size: float = 0.0, scale: int = 1) -> Row:
        return Row(name, cells + _trend_cells(trend, scale) if report.has_enough_games else cells, size)

    wins = [
        row(indent + loss.name, [f"{loss.times:,}", _points(loss)], loss.trend, loss.per_game, 100)
        for kind in report.wins
        for indent, loss in [("", kind), *(("  missed ", step) for step in kind.missed)]
    ]
    steps = [
        row(
            step.name.replace(GUESS, "forced guess"),
            [f"{step.times:,}", _gain(step), f"{step.seconds:.2f}"],
            step.trend,
            step.per_game if step.is_slow else 0,
        )
        for step in report.steps
    ]
    if easy := report.easy:
        steps.append(row("easy moves (one clue)", [f"{easy.times:,}", "", f"{easy.seconds:.2f}"], easy.trend))
    measures = [row(one.name, [f"{one.value:.2f}"], one.trend) for one in report.measures]
    halves = list(_TREND_COLUMNS) if report.has_enough_games else []
    found = [
        Table("Win chance given up", ["times", "points a game", *halves], wins),
        Table("Seconds before a step", ["times", "lost a game", "median", *halves], steps),
        Table("Speed and clicks", ["median", *halves], measures),
    ]
    return [table for table in found if table.rows]


def _gain(step: LostTime) -> str:
    return f"{step.per_game:.1f}" if step.is_slow else "-"


def _trend_cells(trend: Trend | None, scale: int) -> list[str]:
    if trend is None:
        return ["", "", "too few"]
    decimals = 2 if scale == 1 else 1
    return [
        f"{scale * trend.older:.{decimals}f}",
        f"{scale * trend.newer:.{decimals}f}",
        trend.change or "unclear",
    ]


def footnotes(report: LevelReport) -> Iterator[str]:
    if not report.has_enough_games:
        return
    yield f"Older and newer are the two halves of the games, in the order of {report.ordered_by}."
    if report.wins and not (report.results["won"] and report.results["lost"]):
        yield "These games all ended alike. If others were left out, your usual losses may differ."


def report_text(report: LevelReport, games: Sequence[str], width: int) -> Text:
    lines = [Text(title_of(report), "bold")]
    for text, command in advice(report, games):
        lines += [Text(wrapped(text, width, 0)), *([Text(f"  {command}", "bold")] if command else [])]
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

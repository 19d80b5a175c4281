"""Summaries of many boards or games, in words."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import ceil, log10
from typing import TYPE_CHECKING

from rich.text import Text

from ..analysis.position import Analysis, analyze, proved_state_of
from ..batch.statistics import Interval, wilson
from ..model.grades import GRADES
from ..model.words import counted, plain, ratio
from .records import Record
from .scene import Scene, analysis_scene, board_scene
from .terminal import draw, side_by_side

if TYPE_CHECKING:
    from ..model.board import Board
    from ..model.cells import Cell
    from ..play import Score
    from ..solver import Pattern, Pocket

CHECK_HEADER = f"{'verdict':<14}{'detail':<46}source"
ATLAS_HEADER = f"{'key':<30}{'cells':>5}{'ways':>5}{'win':>6}  name, and witness (/ between rows)"
WALK_HEADER = f"{'verdict':<14}{'guesses':>7}  source, and pockets"


def check_row(record: Record) -> str:
    if "opened" in record:
        detail = f"{record['opened']} of {record['safe_cells']} open"
        detail += f" from {record['open_at_start']}" if "open_at_start" in record else ""
    elif "openings" in record:
        detail = f"{len(record['no_guess_starts'])} of {counted(record['openings'], 'opening')} work"
    elif record["unique"]:
        detail = "unique"
    else:
        detail = "impossible; msa analyze says why" if record["verdict"] == "inconsistent" else "not unique"
    detail += f", grade {record['grade']}" if record.get("grade") else ""
    detail += f", score {record['score']:g}" if record.get("score") is not None else ""
    detail += f", 3BV {record['bbbv']}" if "bbbv" in record else ""
    row = f"{record['verdict']:<14}{detail:<45} {plain(record['source'])}"
    if (title := record.get("title")) and title[:40] not in record["source"]:
        row += f" ({plain(title[:60])})"
    row += "" if record.get("passed", True) else "  FAILED"
    if "openings" in record:
        starts = " ".join(f"{r},{c}" for r, c in record["no_guess_starts"][:10])
        advice = f"no-guess with --start at any of: {starts}" if starts else "no opening makes it no-guess"
        row += f"\n{'':14}{advice}"
    return row


def check_summary(
    verdicts: Mapping[str, int], grades: Mapping[int, int], expect: str | None, failed: int
) -> str:
    total = sum(verdicts.values())
    by_verdict = ", ".join(f"{n:,} {verdict}" for verdict, n in verdicts.items())
    lines = [f"{counted(total, 'board')}: {by_verdict}"]
    lines += [f"grade {grade} ({GRADES[grade]}): {grades[grade]:,}" for grade in sorted(grades)]
    if expect:
        outcome = f"{failed:,} of {total:,} did not pass" if failed else "all passed"
        lines.append(f"Expected {expect}: {outcome}.")
    return "\n".join(lines)


def pack_summary(duplicates: Sequence[Record], dips: Sequence[Record], ungraded: int) -> str:
    lines = [f"Duplicates, turned and mirrored ones included: {len(duplicates) or 'none'}"]
    lines += [f"  {one['source']} repeats {one['duplicate_of']}" for one in duplicates]
    lines.append(f"Dips in the order of grades: {len(dips) or 'none'}")
    if ungraded:
        lines[-1] += f" found, but {counted(ungraded, 'level')} could not be graded; see --grade"
    for one in dips:
        lines.append(f"  {one['source']} is grade {one['grade']}, after a grade {one['grade_before']}")
    return "\n".join(map(plain, lines))


def _pocket_name(pocket: Record) -> str:
    described = f"{len(pocket['cells'])} cells, {pocket['arrangements']} ways"
    return described if pocket["pattern"] == pocket["key"] else pocket["pattern"]


def walk_row(record: Record) -> str:
    names = "; ".join(map(_pocket_name, record["pockets"] or []))
    row = f"{record['verdict']:<14}{record.get('guesses', '-'):>7}  {plain(record['source'])}"
    return f"{row}  ({names})" if names else row


def share(value: float, interval: Interval, signed: bool = False) -> str:
    """A percentage and its interval, with enough decimals to tell the interval's ends apart."""
    decimals = max(1, min(6, ceil(-log10(max(1e-9, 50 * (interval[1] - interval[0]))))))
    style = f"{'+' if signed else ''}.{decimals}%"
    return f"{value:{style}} ({interval[0]:{style}} to {interval[1]:{style}})"


def census_summary(sums: Mapping[str, int], walked: bool = True) -> Iterator[str]:
    if done := sums["no_guess"] + sums["forced_guess"]:
        low, high = wilson(sums["no_guess"], done)
        interval = f"95% interval {low:.1%} to {high:.1%}"
        yield f"No-guess:      {sums['no_guess']:,} of {done:,}, {sums['no_guess'] / done:.1%} ({interval})"
        yield f"Forced-guess:  {sums['forced_guess']:,}"
        if walked:
            yield f"Guesses:       {sums['guesses']:,}, or {sums['guesses'] / done:.2f} a board"
    if sums["positions"]:
        yield f"Positions:     {sums['positions']:,}"
    if sums["unfinished"]:
        yield f"Unfinished:    {sums['unfinished']:,} ran out of budget, and are left out of these figures"


def pattern_table(
    rows: Sequence[tuple[str, int, tuple[str, Analysis, Pocket] | None]], kinds: int, boards: int, width: int
) -> Text:
    """A table of patterns, then a drawing of each one's example."""
    lines = [Text(f"{'pattern':<28}{'count':>9}{'per 1,000':>11}{'cells':>7}{'ways':>6}  win chance", "bold")]
    drawings = []
    for name, count, example in rows:
        line = f"{name:<28}{count:>9,}{1000 * count / max(boards, 1):>11.1f}"
        if example:
            source, result, pocket = example
            line += f"{len(pocket.cells):>7}{pocket.arrangements:>6}  "
            line += "?" if pocket.win is None else ratio(pocket.win)
            drawings.append(_example(f"{name}\n{plain(source)[-36:]}", result, pocket.cells, width))
        lines.append(Text(line))
    if kinds > len(rows):
        lines.append(Text(f"and {counted(kinds - len(rows), 'rarer pattern')}, which --json lists"))
    key = Text("\nIn each example, >? is a cell of the pocket and * a certain mine.", "dim")
    return Text("\n").join([*lines, key, Text(), side_by_side(drawings, width)] if drawings else lines)


def _example(title: str, result: Analysis, cells: list[Cell], width: int) -> Text:
    scene = board_scene(result.board).mark(cells, "optimal")
    scene.state = proved_state_of(result)
    return Text(title + "\n", "bold") + draw(scene, width, scene.around(cells), key=False)


def pattern_scene(pattern: Pattern, witness: Board, win: str) -> Scene:
    scene = analysis_scene(analyze(witness))
    scene.title = f"{pattern.name}\n{len(pattern.arrangements)} arrangements, win {win}"
    return scene


def atlas_row(record: Record) -> str:
    name = "" if record["pattern"] == record["key"] else f"{record['pattern']} "
    _, total, *rows = record["witness"].splitlines()
    figures = f"{len(record['cells']):>5}{record['arrangements']:>5}{record['win']:>6}"
    return f"{record['key']:<30}{figures}  {name}{'/'.join(rows)} {total}"


def pattern_drawings(scenes: Iterable[Scene], width: int) -> Text:
    return side_by_side([Text(f"{scene.title}\n") + draw(scene, width, key=False) for scene in scenes], width)


def score_lines(scores: Sequence[Score]) -> Iterator[str]:
    for score in scores:
        low, high = score.skill_spread_interval
        yield f"\n{plain(score.agent)}"
        yield f"  won           {score.wins:,} of {score.games:,}: {share(score.win_rate, score.interval)}"
        yield f"  progress      {share(score.progress, score.progress_interval)}"
        yield f"  skill spread  {score.skill_spread:.3f} ({low:.3f} to {high:.3f})"
        yield f"  forced guess  in {counted(score.games_with_guess, 'game')}"
        yield f"  moves         {_move_counts(score.moves)}"
        if score is not scores[0]:
            versus = f"in win rate, paired with {plain(scores[0].agent)}"
            yield f"  difference    {share(score.difference, score.difference_interval, True)} {versus}"
        if score.forfeits:
            yield f"  forfeited     {counted(score.forfeits, 'game')}"
    yield "\nIntervals are 95%."


def _move_counts(moves: Mapping[str, int | None]) -> str:
    counts = ", ".join(f"{count:,} {kind}" for kind, count in moves.items() if count)
    if not counts:
        return "not known"
    return counts if moves["safe"] is not None else f"{counts}; --records counts the safe ones too"

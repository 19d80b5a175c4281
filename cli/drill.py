from __future__ import annotations

import os
import sys
import time
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

import msanalysis as ms
from msanalysis.formats.options import ReadOptions
from msanalysis.formats.sources import read_sources
from msanalysis.model.budget import DEFAULT_SECONDS
from msanalysis.model.words import counted, hyphenated, plain
from msanalysis.tasks.results import NO, failure, status_of

from . import options as o
from .groups import Dealing, choose_seed
from .output import Output

if TYPE_CHECKING:
    from msanalysis.coaching.drills import Drill
    from msanalysis.coaching.missed_drills import Origin
    from msanalysis.render.drill import Attempt

_HELP = "Answer with ROW,COL.   h show the proof   q quit"
Posed = tuple["Drill", "Origin | None"]


def drill(
    games: Annotated[
        list[str] | None, Argument(metavar="[GAME]", help="Take the drills from the mistakes in these games.")
    ] = None,
    step: Annotated[
        str | None, Option(metavar="NAME", help="A step such as 1-2-1, a kind of mistake, or a pocket.")
    ] = None,
    count: o.Count = 10,
    as_json: Annotated[
        bool, Option("--json", help="Print the drills with their answers, and ask nothing.")
    ] = False,
    budget: o.Seconds = DEFAULT_SECONDS,
    *,
    dealing: Dealing,
) -> None:
    """Practise a step, on made positions or on your own mistakes.

    With no --step and no games, it mixes the familiar patterns.

    \b
    Examples:
      msa drill --step 1-2-1
      msa drill --step "counting mines" --count 5
      msa drill replays/
      msa drill replays/ --step worse-guess
    """
    from msanalysis.coaching.drill_names import NAMES, drill_named
    from msanalysis.render.drill import drill_record

    name = None if step is None else drill_named(step)
    if games and hyphenated(games[0]) in NAMES and not os.path.exists(games[0]):
        raise ms.MinesweeperError(
            f"there is no such file; for that drill, give --step {hyphenated(games[0])}"
        )
    if games and dealing != Dealing(seed=dealing.seed, variant=dealing.variant):
        raise ms.MinesweeperError("games bring their own boards; leave out the options that deal one")
    with Output(as_json) as out:
        found = _missed(out, name, games, dealing, budget) if games else _made(name, dealing, budget)
        posed = _at_most(out, count, found, step)
        if as_json:
            for one, origin in posed:
                out.record(drill_record(one, origin))
        else:
            _practise(out, posed)


def _made(name: str | None, dealing: Dealing, budget: float) -> Iterator[Posed]:
    from msanalysis.coaching.made_drills import made_drills, usual_deal

    usual = usual_deal(name)
    dealing = replace(dealing, variant=dealing.variant or str(usual.variant))
    if not (dealing.size or dealing.preset or dealing.chosen_variant().placements):
        dealing = replace(dealing, size=str(usual))
    return ((one, None) for one in made_drills(name, dealing.deal(), choose_seed(dealing.seed), budget))


def _missed(
    out: Output, name: str | None, games: list[str], dealing: Dealing, budget: float
) -> Iterator[Posed]:
    from msanalysis.coaching.missed_drills import missed_drills
    from msanalysis.reviewing.games import game_of

    replays = {}
    for entry in read_sources(games, ReadOptions(variant=o.parse_variant(dealing.variant))):
        try:
            if entry.board or entry.error:
                replays[entry.source] = game_of(entry)
            out.accept(entry, None)
        except ms.MinesweeperError as error:
            out.accept(entry, failure(entry, error))
    if not replays:
        raise Exit(out.status)
    return missed_drills(name, replays, choose_seed(dealing.seed), budget)


def _at_most(out: Output, count: int, found: Iterator[Posed], step: str | None) -> Iterator[Posed]:
    """Yields up to ``count`` drills, and says why if there are fewer."""
    given = 0
    try:
        for posed in islice(found, count):
            given += 1
            yield posed
    except ms.BudgetError as error:
        out.note(str(error))
        out.raise_status(status_of(error))
        return
    if given < count:
        have = f"only {counted(given, 'mistake')}" if given else "no mistake"
        kind = f"to drill as {step!r}" if step else "that missed a safe cell"
        out.note(f"these games have {have} {kind}; for new positions, leave the games out of the command")
        out.raise_status(0 if given else NO)


def _practise(out: Output, drills: Iterator[Posed]) -> None:
    from msanalysis.render.drill import attempts_summary, question_text
    from msanalysis.render.report import wrapped

    attempts = []
    with out.stoppable():
        for number, (one, origin) in enumerate(drills, 1):
            if number == 1:
                out.show(_HELP)
            out.show()
            out.show(question_text(number, one, origin, out.width))
            if (attempt := _attempt(out, one)) is None:
                break
            attempts.append(attempt)
            if origin:
                out.show(wrapped(origin.story, out.width))
            # The time spent on a proof must not count toward the next drill.
            if not attempt.is_right and sys.stdin.isatty() and out.ask("Press Enter to go on. ") is None:
                break
    if attempts:
        out.show()
        out.show("\n".join(attempts_summary(attempts)))


def _attempt(out: Output, drill: Drill) -> Attempt | None:
    """Asks until there is an answer, and marks it. Returns None if the player quits."""
    from msanalysis.render.drill import Attempt, proof_text
    from msanalysis.render.report import wrapped

    start = time.monotonic()
    while (line := out.ask()) is not None:
        seconds, is_right = time.monotonic() - start, False
        if line.lower() in ("h", "hint", "?"):
            out.show(f"Skipped ({drill.step}).")
        else:
            try:
                cell = o.parse_cell(line, "an answer")
                assert cell is not None
                is_right, text = drill.mark(cell)
            except ms.MinesweeperError as error:
                out.show(wrapped(f"{plain(str(error))}\n{_HELP}", out.width))
                continue
            verdict = "Right" if is_right else "Missed"
            out.show(wrapped(f"{verdict}, in {seconds:.1f} s ({drill.step}). {text}", out.width, 0))
        if not is_right:
            out.show(proof_text(drill, out.width))
        return Attempt(drill.step, is_right, seconds)
    return None

from __future__ import annotations

import os
import sys
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from msanalysis.analysis.best.evaluation import Effort, error_for
from msanalysis.formats.options import ReadOptions
from msanalysis.formats.sources import read_sources
from msanalysis.model.budget import DEFAULT_SECONDS
from msanalysis.model.files import write_file

from . import options as o
from .groups import Form, Running
from .output import Output
from .streams import answers_for

if TYPE_CHECKING:
    from rich.text import Text

    from msanalysis.coaching.games import GameFacts

_COLUMNS = (
    "source rows cols mines result lost_by guesses mistakes luck seconds bbbv openings clicks summary error "
    "left right chords ioe zini par"
)


def review(
    games: Annotated[
        list[str], Argument(metavar="GAME", help="A replay, a saved game, a game record or a folder.")
    ],
    full: Annotated[bool, Option("--full", help="Review every game in full, not in one line.")] = False,
    error: o.Error = None,
    seed: o.PlayoutSeed = 0,
    variant: o.VariantWords = None,
    image: o.Image = None,
    budget: o.Seconds = DEFAULT_SECONDS,
    force: o.Force = False,
    *,
    running: Running,
    form: Form,
) -> None:
    """Judge each move of a played game, and say what was better.

    For several games, it also says what to practise.

    \b
    Examples:
      msa review game.avf --image chances.png
      msa review replays/ --image coach.png
      msa review replays/ --csv
    """
    from msanalysis.render.report import fact_lines
    from msanalysis.render.review import GAMES_HEADER, game_row, games_summary
    from msanalysis.tasks.reviewing import ReviewGames, Season

    kind, season = o.picture(image, force), Season()
    full = full or not (games[1:] or os.path.isdir(games[0]))
    facts: list[GameFacts] = []
    effort = Effort(seed, error / 100 if error else error_for(budget))
    with Output(form.as_json, form.as_csv, _COLUMNS.split()) as out:
        width, game_image = (out.width if out.for_people else None, kind) if full else (None, None)
        for_coach = out.for_people or bool(image and not full)
        task = ReviewGames(budget, effort, width, game_image, form.as_json, for_coach)
        with out.stoppable():
            runner, options = running.runner, ReadOptions(variant=o.parse_variant(variant))
            entries = read_sources(games, options)
            first = next(entries)
            # Playouts may take a while, and on a first run so does compiling them.
            if first_lines := task.first_lines(first):
                out.show(first_lines)
                sys.stdout.flush()
            found = answers_for(out, task, chain([first], entries), runner, 1)
            for number, (entry, result) in enumerate(found, 1):
                season.add(result["record"])
                if for_coach:
                    facts.append(result["extra"]["facts"])
                if not out.for_people:
                    out.record(result["record"])
                elif full:
                    if number > 1:
                        out.show()
                    out.show(_after(first_lines if entry is first else None, result["extra"]["text"]))
                else:
                    if number == 1:
                        out.show(GAMES_HEADER)
                    out.show(game_row(result["record"]))
                if image and full:
                    write_file(o.nth_picture(image, number), result["extra"]["image"], force)
        if out.for_people and season.results.total() > full:
            out.show()
            for line in fact_lines(games_summary(**vars(season)), out.width):
                out.show(line)
        if len(facts) > full:
            _coach(out, facts, games, None if full else image, force)


def _after(shown: Text | None, text: Text) -> Text:
    """The lines of a text that follow those already shown."""
    return text[len(shown) + 1 :] if shown and text.plain.startswith(f"{shown}\n") else text


def _coach(out: Output, facts: list[GameFacts], games: list[str], image: Path | None, force: bool) -> None:
    from msanalysis.coaching.report import reports
    from msanalysis.render.coach import report_text
    from msanalysis.render.coach_chart import coach_chart
    from msanalysis.render.picture import picture_kind, write_figure

    found = reports(facts)
    for report in found if out.for_people else []:
        out.show()
        out.show(report_text(report, games, out.width))
    if image:
        write_file(image, write_figure(coach_chart(found, games), picture_kind(image)), force)

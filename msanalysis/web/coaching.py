"""Requests for the coach's report and drills, translated for the library. They run in worker processes."""

from itertools import islice
from typing import cast

from ..coaching.drill_names import drill_named
from ..coaching.drills import Drill, GuessDrill, drill_on
from ..coaching.games import GameFacts
from ..coaching.made_drills import made_drills, usual_deal
from ..coaching.missed_drills import Origin, missed_drills
from ..coaching.report import LevelReport, reports
from ..model.errors import BudgetError, MinesweeperError
from ..model.streams import new_seed
from ..model.words import hyphenated
from ..render.coach import advice, footnotes, tables, title_of
from ..render.drill import answer_of, question_of
from ..render.efficiency import WASTES
from .boards import from_explanation
from .reviews import replay_in
from .schemas import reviews as s
from .translating import from_board, to_board, to_cell

_MOST_DRILLS_A_GAME = 20


def coach(request: s.CoachRequest, seconds: float) -> list[s.Report]:
    if any(why not in WASTES for game in request.games for why in game.wasted):
        raise MinesweeperError("give each game as /review gave it")
    # A source is only a name that the client gave, so it must never be looked for on this machine's disk.
    saved_at = {game.source: game.saved_at for game in request.games}
    games = [cast(GameFacts, game.model_dump()) for game in request.games]
    return [_from_report(report) for report in reports(games, saved_at.get)]


def _from_report(report: LevelReport) -> s.Report:
    advised = [
        s.Advice(
            text=text,
            drills=[s.AdvisedDrill(name=hyphenated(name), is_from_games=is_own) for name, is_own in drills],
        )
        for text, drills in advice(report)
    ]
    shown = [
        s.Table(rows=[[table.title, *table.columns], *([row.name, *row.cells] for row in table.rows)])
        for table in tables(report)
    ]
    notes = list(footnotes(report))
    return s.Report(level=report.level, title=title_of(report), advice=advised, tables=shown, footnotes=notes)


def drills(request: s.DrillsRequest, seconds: float) -> list[s.Drill]:
    name = drill_named(request.name) if request.name else None
    if request.file is None:
        return [_from_drill(next(made_drills(name, usual_deal(name), new_seed(), seconds)), None)]
    missed, found = missed_drills(name, {"": replay_in(request.file)}, 0, seconds), []
    try:
        for drill, origin in islice(missed, _MOST_DRILLS_A_GAME):
            found.append(_from_drill(drill, origin))
    except BudgetError:
        if not found:
            raise
    return found


def _from_drill(drill: Drill, origin: Origin | None) -> s.Drill:
    return s.Drill(
        position=from_board(drill.analysis.board),
        question=question_of(drill),
        step=drill.step,
        by_safety=isinstance(drill, GuessDrill) and drill.by_safety,
        move=origin.move if origin else None,
        story=origin.story if origin else None,
    )


def mark(request: s.MarkRequest, seconds: float) -> s.Mark:
    drill = drill_on(to_board(request.position), request.by_safety, seconds)
    is_right, text = drill.mark(to_cell(request.cell)) if request.cell else (False, "")
    proof = drill.proof
    told = from_explanation(proof).model_copy(update={"text": answer_of(drill, proof)})
    return s.Mark(is_right=is_right, text=text, proof=told)

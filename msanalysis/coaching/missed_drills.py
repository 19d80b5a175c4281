"""Drills taken from the moves at which a player made a mistake."""

from collections.abc import Iterator
from contextlib import suppress
from random import Random
from typing import NamedTuple

from ..analysis.best.evaluation import Effort, error_for
from ..analysis.best.verdict import MISTAKES, by_risk, judge
from ..analysis.position import Analysis, analyze, proved_state_of
from ..model.budget import Budget
from ..model.constraints import MINED
from ..model.errors import BudgetError
from ..model.game_rules import is_left_to_chance
from ..model.replay import PlayedMove, Replay
from ..model.streams import stream_key
from ..reviewing.pace import GUESS
from ..reviewing.risks import screened
from .drills import MISSED_PROOFS, Drill, GuessDrill, StepDrill, step_drill, way_on, with_mines_known


class Missed(NamedTuple):
    """A drill on the position before a move of the game in ``source``."""

    drill: Drill
    source: str
    move: int


def missed_drills(name: str | None, games: dict[str, Replay], seed: int, seconds: float) -> Iterator[Missed]:
    """Yields a drill for each mistake of this name, game by game in a random order.

    With no name, it takes every mistake that was made while a cell was safe. ``seconds`` is for one move.
    """
    sources = sorted(games)
    Random(stream_key(seed, "games")).shuffle(sources)
    for source in sources:
        for number, (played, is_safe) in enumerate(screened(games[source], seconds), 1):
            if number > 1 and not is_safe:
                with suppress(BudgetError):
                    if drill := _drill_at(played, name, not is_left_to_chance(games[source].rules), seconds):
                        yield Missed(drill, source, number)


def _drill_at(played: PlayedMove, name: str | None, by_safety: bool, seconds: float) -> Drill | None:
    budget = Budget(seconds)
    result = analyze(played.before.without_flags(), budget=seconds, estimate=False)
    # Judging a forced guess takes playouts, so it is done only if guesses were asked for.
    if not result.exact or (not result.safe and name not in (GUESS, "provable-mine")):
        return None
    cell, effort = divmod(played.action.cell, result.board.cols), Effort(error=error_for(seconds))
    verdict = by_risk(result, cell, played.targets, budget)
    if verdict.kind != "provable-mine" and name != "provable-mine":
        verdict = judge(
            result, cell, played.targets, budget, effort=effort, by_safety=by_safety, with_cost=False
        )
    if not result.safe:
        is_wanted = verdict.kind == name or (name == GUESS and verdict.kind in MISTAKES)
        return _guess_drill(result, by_safety, seconds) if is_wanted else None
    drill = _step_drill(result, Budget(seconds)) if verdict.kind in MISSED_PROOFS else None
    return drill if drill and name in (None, verdict.kind, drill.step) else None


def _guess_drill(result: Analysis, by_safety: bool, seconds: float) -> GuessDrill:
    if not result.board.variant.rule.changes:
        result = analyze(with_mines_known(result.board, proved_state_of(result) == MINED), budget=seconds)
    return GuessDrill(GUESS, result, by_safety, seconds)


def _step_drill(result: Analysis, budget: Budget) -> StepDrill | None:
    if result.board.variant.rule.changes:  # ranked clues have no grades
        return step_drill(result.board, None, budget)
    way = way_on(result.board, budget)
    return way and step_drill(way.board, way.grade, budget)

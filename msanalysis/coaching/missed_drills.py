"""Drills taken from the moves at which a player made a mistake."""

from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from ..analysis.best.evaluation import Effort, error_for
from ..analysis.best.verdict import MISTAKES, judge
from ..analysis.position import Analysis, analyze, proved_state_of, solution_of
from ..model.budget import OUT_OF_TIME, Budget
from ..model.constraints import MINED
from ..model.errors import BudgetError
from ..model.game_rules import is_left_to_chance
from ..model.replay import PlayedMove, Replay
from ..model.streams import stream_key
from ..model.words import counted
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

    With no name, it takes every mistake that was made while a cell was safe. ``seconds`` is for one move. If
    that was too little for some, BudgetError is raised at the end.
    """
    sources, unjudged = sorted(games), 0
    Random(stream_key(seed, "games")).shuffle(sources)
    for source in sources:
        by_safety = not is_left_to_chance(games[source].rules)
        for number, (played, is_safe) in enumerate(screened(games[source], seconds), 1):
            try:
                if number > 1 and not is_safe and (drill := _drill_at(played, name, by_safety, seconds)):
                    yield Missed(drill, source, number)
            except BudgetError:
                unjudged += 1
    if unjudged:
        raise BudgetError(f"the budget ended before {counted(unjudged, 'move')} could be made into drills")


def _drill_at(played: PlayedMove, name: str | None, by_safety: bool, seconds: float) -> Drill | None:
    result = analyze(played.before.without_flags(), budget=seconds, estimate=False)
    solution_of(result).counted()
    if result.safe:
        kind = _kind_of(played, result, by_safety, seconds)
        drill = _step_drill(result, Budget(seconds)) if kind in MISSED_PROOFS else None
        return drill if drill and name in (None, kind, drill.step) else None
    # Judging a forced guess takes playouts, so it is done only where it was asked for.
    wanted = {GUESS: MISTAKES, "provable-mine": ("provable-mine",)}.get(name or "", ())
    if wanted and _kind_of(played, result, by_safety, seconds) in wanted:
        return _guess_drill(result, by_safety, seconds)
    return None


def _kind_of(played: PlayedMove, result: Analysis, by_safety: bool, seconds: float) -> str:
    """The kind of verdict that a review gives the move."""
    cell, budget = divmod(played.action.cell, result.board.cols), Budget(seconds)
    effort = Effort(error=error_for(seconds))
    verdict = judge(result, cell, played.targets, budget, effort=effort, by_safety=by_safety, with_cost=False)
    if verdict.kind == "unknown":
        raise BudgetError(OUT_OF_TIME)
    return verdict.kind


def _guess_drill(result: Analysis, by_safety: bool, seconds: float) -> GuessDrill:
    if not result.board.variant.rule.changes:
        result = analyze(with_mines_known(result.board, proved_state_of(result) == MINED), budget=seconds)
    return GuessDrill(GUESS, result, by_safety, seconds)


def _step_drill(result: Analysis, budget: Budget) -> StepDrill | None:
    if result.board.variant.rule.changes:  # ranked clues have no grades
        return step_drill(result.board, None, budget)
    way = way_on(result.board, budget)
    return way and step_drill(way.board, way.grade, budget)

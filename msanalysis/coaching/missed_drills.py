"""Drills taken from the moves at which a player made a mistake."""

from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from ..analysis.atlas import is_pattern_name
from ..analysis.best.evaluation import Effort, error_for
from ..analysis.best.verdict import MISSED_PROOFS, MISTAKES, Verdict, judge
from ..analysis.best.verdict_words import a_guess
from ..analysis.position import Analysis, analyze, proved_state_of, solution_of
from ..explaining.proofs import easiest_proof
from ..model.budget import OUT_OF_TIME, Budget
from ..model.cells import Cell
from ..model.errors import BudgetError, MinesweeperError
from ..model.game_rules import is_left_to_chance
from ..model.replay import PlayedMove, Replay
from ..model.streams import stream_key
from ..model.words import counted, listed
from ..reviewing.pace import GUESS
from ..reviewing.risks import screened
from .drills import Drill, GuessDrill, StepDrill, guess_drill, step_drill, way_on


class Origin(NamedTuple):
    """The move that a drill was taken from. ``story`` tells what went wrong there."""

    source: str
    move: int
    story: str


def missed_drills(
    name: str | None, games: dict[str, Replay], seed: int, seconds: float
) -> Iterator[tuple[Drill, Origin]]:
    """Yields a drill for each mistake of this name, game by game in a random order.

    With no name, it takes every mistake that was made while a cell was safe. ``seconds`` is for one move. If
    that was too little for some, BudgetError is raised at the end.
    """
    if name and is_pattern_name(name):
        raise MinesweeperError(f"the drill {name!r} cannot be taken from games; leave them out")
    sources, unjudged = sorted(games), 0
    Random(stream_key(seed, "games")).shuffle(sources)
    for source in sources:
        search = _Search(name, not is_left_to_chance(games[source].rules), seconds)
        for number, (played, is_safe) in enumerate(screened(games[source], seconds), 1):
            try:
                if number > 1 and not is_safe and (found := search.at(played)):
                    yield found[0], Origin(source, number, found[1])
            except BudgetError:
                unjudged += 1
    if unjudged:
        raise BudgetError(f"the budget ended before {counted(unjudged, 'move')} could be made into drills")


class _Search:
    """Looks for drills at the risky moves of one game."""

    def __init__(self, name: str | None, by_safety: bool, seconds: float) -> None:
        self._name, self._by_safety, self._seconds = name, by_safety, seconds
        self._answers: set[Cell] = set()

    def at(self, played: PlayedMove) -> tuple[Drill, str] | None:
        """The drill and its story, if the move was a mistake of the kind that is wanted."""
        result = analyze(played.before.without_flags(), budget=self._seconds, estimate=False)
        solution_of(result).counted()
        # Judging a forced guess takes playouts, so it is done only where it was asked for.
        if not result.safe and self._name not in (GUESS, "provable-mine"):
            return None
        verdict = self._verdict(played, result)
        drill = self._step_drill(result, verdict) if result.safe else self._guess_drill(result, verdict)
        return None if drill is None else (drill, self._story(result, verdict))

    def _verdict(self, played: PlayedMove, result: Analysis) -> Verdict:
        move = result, divmod(played.action.cell, result.board.cols), played.targets, Budget(self._seconds)
        effort = Effort(error=error_for(self._seconds))
        verdict = judge(*move, effort=effort, by_safety=self._by_safety, with_cost=False)
        if verdict.kind == "unknown":
            raise BudgetError(OUT_OF_TIME)
        return verdict

    def _step_drill(self, result: Analysis, verdict: Verdict) -> StepDrill | None:
        """A safe cell that was missed at several moves is asked for only once."""
        budget = Budget(self._seconds)
        if verdict.kind not in MISSED_PROOFS:
            return None
        if result.board.variant.rule.changes:  # ranked clues have no grades
            drill = step_drill(result.board, None, budget)
        else:
            way = way_on(result.board, budget)
            drill = step_drill(way.board, way.grade, budget) if way else None
        if (
            not drill
            or self._name not in (None, verdict.kind, drill.step)
            or drill.proof.cell in self._answers
        ):
            return None
        self._answers.add(drill.proof.cell)
        return drill

    def _guess_drill(self, result: Analysis, verdict: Verdict) -> GuessDrill | None:
        if verdict.kind not in MISTAKES or self._name not in (GUESS, verdict.kind):
            return None
        return guess_drill(result.board, proved_state_of(result), self._by_safety, self._seconds)

    def _story(self, result: Analysis, verdict: Verdict) -> str:
        mines = [cell for cell in verdict.guessed if cell in result.certain_mines]
        if verdict.kind == "provable-mine" and mines:
            proof = easiest_proof(result.board, result, mines, Budget(self._seconds))
            return f"In the game, you hit a provable mine. {proof.text}"
        return f"In the game, you took {a_guess(verdict, 0)} at {listed(verdict.guessed)}."

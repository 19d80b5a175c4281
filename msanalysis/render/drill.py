"""A drill, as a record and in words."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from statistics import median
from typing import NamedTuple

from rich.text import Text

from ..coaching.drills import Drill, GuessDrill
from ..coaching.missed_drills import Origin
from ..explaining import Explanation
from ..formats.jsonboard import to_dict
from ..model.cells import MINE
from ..model.words import counted, listed
from .records import Record, cells_record
from .report import heading, wrapped
from .scene import board_scene, explanation_scenes
from .terminal import draw


class Attempt(NamedTuple):
    step: str
    is_right: bool
    seconds: float


def drill_record(drill: Drill, origin: Origin | None) -> Record:
    record = to_dict(drill.analysis.board) | {"step": drill.step, "safe": cells_record(drill.analysis.safe)}
    if isinstance(drill, GuessDrill):
        record["best"] = cells_record(drill.best)
    return record | {"source": origin.source, "move": origin.move} if origin else record


def question_of(drill: Drill) -> str:
    """It does not name the step, since seeing which one applies is half of the skill."""
    board = drill.analysis.board
    assert board.mines is not None
    return f"{counted(board.mines - board.cells.count(MINE), 'mine')} still to find. {drill.question}"


def answer_of(drill: Drill, proof: Explanation) -> str:
    others = [cell for cell in drill.best if cell != proof.cell] if isinstance(drill, GuessDrill) else []
    return f"{proof.text}\nJust as good: {listed(others)}." if others else proof.text


def question_text(number: int, drill: Drill, origin: Origin | None, width: int) -> Text:
    title = f"Drill {number}" + (f", before move {origin.move} of {origin.source}" if origin else "")
    board, question = drill.analysis.board, wrapped(question_of(drill), width, 0)
    return Text("\n").join([heading(title, board), draw(board_scene(board), width), Text(question)])


def proof_text(drill: Drill, width: int) -> Text:
    proof = drill.proof
    text = answer_of(drill, proof)
    return Text("\n").join([draw(explanation_scenes(proof)[0], width), Text(wrapped(text, width))])


def attempts_summary(attempts: list[Attempt]) -> Iterator[str]:
    """A line for all the attempts and, if they were of several steps, one for each."""
    by_step = defaultdict(list)
    for attempt in attempts:
        by_step[attempt.step].append(attempt)
    yield f"{_score(attempts)}."
    if len(by_step) > 1:
        yield from (f"  {step}: {_score(made)}" for step, made in sorted(by_step.items()))


def _score(attempts: list[Attempt]) -> str:
    times = [attempt.seconds for attempt in attempts if attempt.is_right]
    score = f"{len(times):,} of {len(attempts):,} right"
    return f"{score}, in a median of {median(times):.1f} s" if times else score

"""Drills made to order. Each is a position that comes up when a random layout is played by logic."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from random import Random

from ..analysis.atlas import is_pattern_name
from ..analysis.best.verdict import MISSED_PROOFS
from ..analysis.position import analyze
from ..analysis.walking import walk
from ..explaining import named_steps
from ..explaining.steps import GRADE_OF, Notes, Step
from ..generating import Recipe
from ..model.board import Layout, start_index
from ..model.budget import Budget
from ..model.dealing import SIZE_FOR_PLACEMENTS, Deal
from ..model.errors import BudgetError, ImpossibleError, MinesweeperError
from ..model.grades import ONE_CLUE
from ..model.level import Level
from ..model.streams import stream_key
from ..model.variant import Variant
from ..reviewing.pace import GUESS
from ..solver import GameSolver
from .drills import Drill, GuessDrill, StepDrill, WayOn, guess_drill, step_drill, way_on

PLACEMENT_STEPS = ("placement", "with a placement")
# The steps that every variant has.
_GENERAL_STEPS = ("one clue", "mine counter", "two clues", "several clues", "counting mines", GUESS)
_FAMILIAR_STEPS = (*(name for name in GRADE_OF if "1-" in name), "counting mines")
# With more safe cells than this, one is found by chance. A longer proof than this is too long to learn from.
_MOST_SAFE = 8
_MOST_LETTERS = 700
# A guess can be thought through, and searched exactly, if no more layouts fit than this.
_MOST_LAYOUTS = 60


def usual_deal(name: str | None) -> Deal:
    """The boards on which a drill is made, if no others are asked for."""
    if name in PLACEMENT_STEPS:
        return Deal(*SIZE_FOR_PLACEMENTS, variant=Variant("triplet"))
    return Deal(9, 9, 16)


def made_drills(name: str | None, deal: Deal, seed: int, seconds: float) -> Iterator[Drill]:
    """Yields drills of this name without end, or else a mix. Raises BudgetError if one takes too long."""
    if name is None or name in MISSED_PROOFS:
        names = _mix_for(deal.variant)
    else:
        _check_variant(name, deal.variant)
        names = [name]
    if deal.variant.rule.changes:
        raise MinesweeperError("drills cannot be made for ranked clues; give games to take them from")
    rng = Random(stream_key(seed, "order"))
    for number in count():
        if number % len(names) == 0:
            rng.shuffle(names)
        yield _make(names[number % len(names)], deal, stream_key(seed, number), seconds)


def _mix_for(variant: Variant) -> list[str]:
    if variant.is_standard:
        return list(_FAMILIAR_STEPS)
    return ["one clue", "subset" if variant.has_plain_counts else "two clues", "several clues"]


def _check_variant(name: str, variant: Variant) -> None:
    if name in PLACEMENT_STEPS:
        is_there = bool(variant.placements)
    elif name == "subset":
        is_there = variant.has_plain_counts
    else:
        is_there = variant.is_standard or name in _GENERAL_STEPS
    if not is_there:
        raise MinesweeperError(f"{variant.description} boards have no drill {name!r}")


def _make(name: str, deal: Deal, key: int, seconds: float) -> Drill:
    if is_pattern_name(name):
        return _pocket_drill(name, deal, key, seconds)
    budget = Budget(seconds)
    try:
        for number in count():
            budget.check()
            if name == GUESS:
                found: Drill | None = _guess_drill(deal.layout(key, number, budget=budget.seconds), budget)
            else:
                found = _step_drill(name, _board_to_play(deal, GRADE_OF[name], key, number, budget), budget)
            if found:
                return found
    except ImpossibleError:
        raise
    except BudgetError:
        pass
    raise BudgetError(
        f"no drill {name!r} was found on {deal} in {seconds:g} s; try other --mines or more --budget"
    )


def _board_to_play(deal: Deal, grade: int, key: int, number: int, budget: Budget) -> Layout | Level:
    """Without counts and an opening, logic seldom gets far in a random layout, so a level is made."""
    if deal.variant.rule.shows_counts and deal.has_openings:
        return deal.layout(key, number, budget=budget.seconds)
    level = Recipe(replace(deal, start=None), "level", grade=grade).make(key, number, budget.seconds)
    assert isinstance(level, Level)
    return level


def _pocket_drill(name: str, deal: Deal, key: int, seconds: float) -> GuessDrill:
    """Its mines are not marked, since often the pocket is all else that is hidden."""
    layout = Recipe(deal, "forced-guess", pattern=name).make(key, budget=seconds)
    assert isinstance(layout, Layout)
    _, board = next(walk(layout, budget=seconds).positions(name))
    return GuessDrill(name, analyze(board, budget=seconds, estimate=False), False, seconds)


def _guess_drill(layout: Layout, budget: Budget) -> GuessDrill | None:
    """An endgame in which most guesses are worse than the best."""
    game = GameSolver.of(layout)
    for _ in game.forced_guesses(start_index(layout), budget):
        solution = game.solution(budget, counted=True)
        if solution.layouts <= _MOST_LAYOUTS:
            drill = guess_drill(game.board, solution.state, False, budget.granted)
            return drill if 2 * len(drill.best) < len(solution.undecided) else None
    return None


def _step_drill(name: str, board: Layout | Level, budget: Budget) -> StepDrill | None:
    ways = [way for way in _ways_on(board, GRADE_OF[name], budget) if _is_only_way(name, way, budget)]
    Random(str(board)).shuffle(ways)
    for way in ways:
        drill = step_drill(way.board, way.grade, budget)
        is_fair = drill and len(drill.analysis.safe) <= _MOST_SAFE and len(drill.proof.text) <= _MOST_LETTERS
        if drill and is_fair and drill.step == name:
            return drill
    return None


def _ways_on(board: Layout | Level, grade: int, budget: Budget) -> Iterator[WayOn]:
    """Plays a board until it needs a guess, and yields each way on that is of this grade."""
    game = GameSolver.of_level(board) if isinstance(board, Level) else GameSolver.of(board)
    safe = [] if isinstance(board, Level) else [start_index(board)]
    may_skip_easy_moves = grade > ONE_CLUE and board.variant.has_plain_counts
    while True:
        if may_skip_easy_moves:
            game.advance(safe, budget, ONE_CLUE)
        else:
            game.open(safe)
        if game.cleared or (way := way_on(game.board, budget)) is None:
            return
        if way.grade == grade:
            yield way
        safe = way.safe


def _is_only_way(name: str, way: WayOn, budget: Budget) -> bool:
    """Whether this step proves a cell safe at once, and no other of its grade proves anything.

    It is asked only of the standard game's grades 1 and 2, where a grade has several familiar names.
    """
    if not way.board.variant.is_standard or way.grade > GRADE_OF["two clues"]:
        return True
    notes = Notes.of(way.board, budget)
    if way.grade == ONE_CLUE:
        steps = list(
            filter(None, [*named_steps.every_one_clue(notes, budget), named_steps.mine_counter(notes)])
        )
    else:
        steps = named_steps.every_two_clues(notes, budget)
    ours = [step for step in steps if step.kind == name]
    others = (step for step in steps if step.kind != name)
    return any(step.safe for step in ours) and all(
        any(_is_part(step, run) for run in ours) for step in others
    )


def _is_part(step: Step, run: Step) -> bool:
    """A 1-2-1 is made of two 1-2 steps, so those apply wherever it does."""
    return run.kind.startswith(step.kind) and set(step.clues) < set(run.clues)

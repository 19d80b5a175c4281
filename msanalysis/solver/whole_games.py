"""Playing a known layout through: by logic alone, as the walk does, or with an agent's guesses."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from ..model.board import Layout, start_index
from ..model.budget import Budget
from ..model.dealing import Deal
from ..model.errors import BudgetError
from ..model.grades import WITH_TOTAL
from ..model.level import Level
from ..model.streams import Stream
from . import paths
from .game_solver import GameSolver
from .guesses.finding import VariantPattern
from .guesses.patterns import Pattern, pattern_at
from .kernels.compile_groups import CHECKING, WALKING
from .levels import LevelSolver

if TYPE_CHECKING:
    from .kernels.checker import Checker

# For each pocket's cells: the number of the guess at which it was first seen, from 1, and its pattern.
Sightings = dict[tuple[int, ...], tuple[int, Pattern | VariantPattern]]


class Trace(NamedTuple):
    guesses: int
    sightings: Sightings


class GameEnd(NamedTuple):
    won: bool
    opened: int
    guessed: bool
    unfinished: bool  # the budget ran out


def _game_on(layout: Layout) -> GameSolver:
    paths.note_board(layout.variant, len(layout.cells))
    return GameSolver.of(layout)


def play_by_logic(layout: Layout, budget: Budget) -> GameSolver:
    """The game from the layout's start to where logic gives out."""
    game = _game_on(layout)
    game.advance([start_index(layout)], budget)
    return game


def expect_checks(deal: Deal, boards: int) -> None:
    paths.note_batch(CHECKING, deal.variant, boards * deal.size)


def expect_walks(deal: Deal, boards: int) -> None:
    paths.note_batch(WALKING, deal.variant, boards * deal.size)


def checker_for(layout: Layout) -> Checker | None:
    """What checks layouts like this one, and counts their 3BV, in one call each. None if no kernels do."""
    return paths.checker(layout.variant, layout.rows, layout.cols)


def three_bv_in_one_call(layout: Layout) -> tuple[int, int] | None:
    """The 3BV and its openings. None unless the kernels are in use already."""
    checker = paths.is_loaded(CHECKING) and checker_for(layout)
    return checker.three_bv(layout.cells) if checker else None


def deal_in_one_call(deal: Deal, stream: Stream, blank: bytes, grades: range) -> tuple[bytes, bool] | None:
    """A stream's next layout, passing over some that would need a guess if their clues were counts.

    It comes with True if logic is known to clear it, at one of these grades. None if no kernels are in use.
    """
    checker = paths.checker(deal.variant.unranked, deal.rows, deal.cols)
    if checker is None:
        return None
    return checker.deal(stream, blank, deal.mines - blank.count(1), deal.start_index, grades)


def play_level(level: Level, budget: Budget) -> GameSolver:
    """The game from the level's start to where logic gives out."""
    game = GameSolver.of_level(level)
    if level.variant.rule.changes:
        game.advance([], budget)
    else:
        (played := LevelSolver.of(level)).advance(WITH_TOTAL, budget)
        game.open(played.open_cells)
    return game


def trace(layout: Layout, budget: Budget) -> Trace:
    """The walk's guesses, and the pockets that stood at them."""
    if traced := _trace_in_one_call(layout):
        return traced
    game, guesses = _game_on(layout), 0
    sightings: Sightings = {}
    for _ in game.forced_guesses(start_index(layout), budget):
        guesses += 1
        if not game.variant.rule.changes:
            for cells, pattern in game.pockets(budget):
                sightings.setdefault(cells, (guesses, pattern))
    return Trace(guesses, sightings)


def _trace_in_one_call(layout: Layout) -> Trace | None:
    """The whole walk from one kernel. None if the kernels are not in use, or cannot finish it."""
    walker = paths.walker(layout.variant, layout.rows, layout.cols)
    if walker is None or (walked := walker.walk(layout.cells, start_index(layout))) is None:
        return None
    guesses, pockets = walked
    sightings: Sightings = {}
    for guess, cells, arrangements in pockets:
        if cells not in sightings:
            sightings[cells] = guess, pattern_at(cells, arrangements, layout.cols)
    return Trace(guesses, sightings)


def play_game(layout: Layout, guess: Callable[[GameSolver, Budget], int], seconds: float) -> GameEnd:
    """Plays a game: all that is safe, then the ``guess``, and so on, with ``seconds`` for each round."""
    game, cell, guessed = _game_on(layout), start_index(layout), False
    try:
        while not layout.cells[cell] and not game.advance([cell], budget := Budget(seconds)):
            cell, guessed = guess(game, budget), True
    except BudgetError:
        return GameEnd(False, game.opened, guessed, True)
    return GameEnd(game.cleared, game.opened, guessed, False)


def clears_exactly(layout: Layout, budget: Budget) -> bool:
    """Whether logic clears a layout, by the exact engine alone, as a check on what fast work found."""
    game, safe = GameSolver.of(layout), [start_index(layout)]
    while safe:
        game.open(safe)
        safe = game.next_safe(budget)
    return game.cleared

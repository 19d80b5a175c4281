"""Whole questions about one board, each answered on whichever path suits."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ..model.board import Board, Layout, start_index
from ..model.budget import Budget
from ..model.cells import Array
from ..model.errors import BudgetError, InconsistentError
from ..model.rule import rule_of
from . import paths
from .exact.engine import solve_board
from .game_solver import Follower
from .guesses.patterns import Pattern, pattern_at

# For each pocket's cells: the number of the guess at which it was first seen, from 1, and its pattern.
Sightings = dict[tuple[int, ...], tuple[int, Pattern]]


class Trace(NamedTuple):
    guesses: int
    sightings: Sightings


class Ending(NamedTuple):
    won: bool
    opened: int
    guessed: bool
    unfinished: bool  # the budget ran out


def posteriors(board: Board, budget: Budget) -> Array:
    """P(mine) as a grid of floats, in which a 0 is exact. Raises InconsistentError."""
    has_kernels = rule_of(board).shows_counts
    if has_kernels:
        paths.note_work(len(board.cells))
        space = paths.workspace(board.rows, board.cols)
        if space is not None and (chances := space.posteriors(board.cells, board.mines)) is not None:
            return chances
    with paths.standing_in(has_kernels):
        return solve_board(board, budget).counted().probabilities().reshape(board.rows, board.cols)


def quick_posteriors_into(chances: Array, stack: Array, totals: Sequence[int | None]) -> Sequence[int]:
    """`posteriors` of a stack under plain counts, where they need no budget. Returns those it left out."""
    space = paths.workspace(*stack.shape[1:])
    return range(len(stack)) if space is None else space.posteriors_into(chances, stack, totals)


def posteriors_into(
    chances: Array, stack: Array, totals: Sequence[int | None], numbers: range, seconds: float
) -> None:
    """`posteriors` of these positions of a stack, under plain counts."""
    (rows, cols), part = stack.shape[1:], slice(numbers.start, numbers.stop)
    for number in (numbers[k] for k in quick_posteriors_into(chances[part], stack[part], totals[part])):
        try:
            chances[number] = posteriors(
                Board(rows, cols, stack[number].tobytes(), totals[number]), Budget(seconds)
            )
        except (BudgetError, InconsistentError) as error:
            raise type(error)(f"position {number} of the stack: {error}") from None


def _referee(layout: Layout) -> Follower:
    follower = Follower.of(layout)
    if follower.rule.shows_counts:
        paths.note_work(len(layout.cells))
    return follower


def play_by_logic(layout: Layout, budget: Budget) -> Follower:
    """The game from the layout's start to where logic gives out."""
    follower = _referee(layout)
    follower.advance([start_index(layout)], budget)
    return follower


def trace(layout: Layout, budget: Budget) -> Trace:
    """The walk's guesses, and the pockets that stood at them."""
    follower, guesses = _referee(layout), 0
    if follower.rule.shows_counts and (traced := _trace_in_one_call(layout)):
        return traced
    sightings: Sightings = {}
    for _ in follower.forced_guesses(start_index(layout), budget):
        guesses += 1
        if follower.rule.shows_counts:
            for cells, pattern in follower.pockets(budget):
                sightings.setdefault(cells, (guesses, pattern))
    return Trace(guesses, sightings)


def _trace_in_one_call(layout: Layout) -> Trace | None:
    """None unless the kernels are in use, and can make the whole walk by themselves."""
    space = paths.workspace(layout.rows, layout.cols)
    if space is None or (walked := space.walk(layout.cells, start_index(layout), layout.mines)) is None:
        return None
    guesses, pockets = walked
    sightings: Sightings = {}
    for guess, cells, arrangements in pockets:
        if cells not in sightings:
            sightings[cells] = guess, pattern_at(cells, arrangements, layout.cols)
    return Trace(guesses, sightings)


def play_game(layout: Layout, guess: Callable[[Follower, Budget], int], seconds: float) -> Ending:
    """A game that opens all that is safe and then the ``guess``, with ``seconds`` for each such turn."""
    follower, cell, guessed = _referee(layout), start_index(layout), False
    try:
        while not layout.cells[cell] and not follower.advance([cell], budget := Budget(seconds)):
            cell, guessed = guess(follower, budget), True
    except BudgetError:
        return Ending(False, follower.opened, guessed, True)
    return Ending(follower.cleared, follower.opened, guessed, False)


def clears_exactly(layout: Layout, budget: Budget) -> bool:
    """Whether logic clears a layout, by the whole-number engine alone.

    It is for checking what fast work found.
    """
    game, safe = Follower.of(layout), [start_index(layout)]
    while safe:
        for cell in safe:
            game.open(cell)
        safe = game.next_safe(budget)
    return game.cleared

"""Choosing cells to open, so that logic clears a level. Both making and mending a level do that."""

from collections.abc import Callable, Collection
from contextlib import suppress
from random import Random

from ..model.budget import Budget
from ..model.errors import BudgetError, ImpossibleError
from ..model.grades import TWO_CLUES, WITH_TOTAL
from ..solver import LevelSolver

# Plays a level on by some kind of logic, and says whether that cleared it.
Logic = Callable[[LevelSolver], bool]

_MOST_COMPARED = 40
# The search for a proof of the fewest cells gives up after this many traps.
_MOST_TRAPS = 150


def some_of(cells: list[int], rng: Random) -> list[int]:
    """As many of the cells as are worth comparing, in random order."""
    return rng.sample(cells, min(len(cells), _MOST_COMPARED))


def _undecided_after(game: LevelSolver, cell: int, budget: Budget) -> int:
    """How many cells easy steps leave undecided, once this one is open."""
    opened = game.after([cell])
    return 0 if opened.advance(TWO_CLUES, budget) else len(opened.undecided)


def without_spare_cells(game: LevelSolver, cells: list[int], logic: Logic) -> list[int]:
    """These cells, less each one that the logic can clear the level without."""
    needed = list(cells)
    for cell in cells:
        if logic(game.after(other for other in needed if other != cell)):
            needed.remove(cell)
    return needed


def fewest_to_open(
    game: LevelSolver, kept: Collection[int], rng: Random, budget: Budget
) -> tuple[list[int], bool]:
    """Returns cells that make a level no-guess, none of them ``kept``, and whether no fewer would do."""
    if game.advance(WITH_TOTAL, budget):
        return [], True
    enough, played = [], game.after([])
    while not played.advance(WITH_TOTAL, budget):
        if not (cells := [cell for cell in played.closed_cells if cell not in kept]):
            raise ImpossibleError("with these cells kept closed, no others make this level no-guess")
        enough.append(min(some_of(cells, rng), key=lambda cell: _undecided_after(played, cell, budget)))
        played.reveal(enough[-1:])
    with suppress(BudgetError):
        spare = budget.share(0.7)
        enough = without_spare_cells(game, enough, lambda one: one.advance(WITH_TOTAL, spare))
        if (fewest := _proved_fewest(game, enough, kept, rng, spare)) is not None:
            return sorted(fewest), True
    return sorted(enough), False


def _proved_fewest(
    game: LevelSolver, enough: list[int], kept: Collection[int], rng: Random, budget: Budget
) -> list[int] | None:
    """The fewest cells that will do, or None if that was not settled.

    A *trap* is a set of safe cells that logic cannot enter, even with all the others open. One cell of each
    must be opened. So the fewest cells that meet all the traps found are the answer, if they clear the level.
    """
    if len(enough) == 1:
        return enough
    from ..solver.exact.logic.cpsat import smallest_hitting_set

    traps: list[list[int]] = []
    chosen: list[int] | None = []
    while chosen is not None and len(traps) < _MOST_TRAPS:
        played = game.after(chosen)
        if played.advance(WITH_TOTAL, budget):
            return chosen
        while played.closed:
            traps.append([cell for cell in _small_trap(played, rng, budget) if cell not in kept])
            played.reveal(traps[-1])
            played.advance(WITH_TOTAL, budget)
        chosen = smallest_hitting_set(traps, len(enough) - 1, budget)
    return enough if chosen is None else None


def _small_trap(stuck: LevelSolver, rng: Random, budget: Budget) -> list[int]:
    """A trap among the closed cells, which holds no smaller one."""
    cells = stuck.closed_cells
    for cell in rng.sample(cells, len(cells)):
        if cell in stuck.closed_cells and not (opened := stuck.after([cell])).advance(WITH_TOTAL, budget):
            stuck = opened
    return stuck.closed_cells

"""A position's pockets, each with its pattern, under any variant whose clues do not change."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from random import Random

from ...model.board import Board
from ...model.budget import Budget
from ...model.cells import to_cells
from ...model.constraints import MINED, SAFE, UNDECIDED, Problem, undecided_in
from ...model.errors import BudgetError, InconsistentError
from ...model.geometry import SQUARES
from ..exact.counting.sampling import Sampler
from ..exact.engine import Solution, count_layouts
from .endgame import Endgame, endgame_among
from .general_pockets import GeneralSearch
from .patterns import Pattern, Pocket
from .pockets import PocketSearch


@dataclass(frozen=True)
class VariantPattern:
    """A pocket that the atlas does not cover. It is known only by its size."""

    cells: tuple[int, ...]
    arrangements: tuple[int, ...]
    _board: Board = field(repr=False, compare=False)
    _problem: Problem = field(repr=False, compare=False)

    @property
    def key(self) -> str:
        return f"{len(self.cells)}-cells-{len(self.arrangements)}-ways"

    @property
    def name(self) -> str:
        if len(self.arrangements) == 2 and len(self.cells) > 1:
            return "pair" if len(self.cells) == 2 else "chain"
        return self.key

    def win(self, budget: Budget) -> Fraction:
        """The chance of clearing it by perfect play, with everything outside it known."""
        if len(self.arrangements) == 2:
            return Fraction(1, 2)
        games = list(pocket_games(self._board, self._problem, self.cells, budget))
        won = sum(layouts * Fraction(game.wins(), len(game.shows)) for layouts, game in games)
        return Fraction(won) / sum(layouts for layouts, _ in games)


Found = tuple[tuple[int, ...], Pattern | VariantPattern]


def find_pockets(board: Board, solution: Solution, budget: Budget) -> list[Found]:
    """Each pocket's cells and pattern, in reading order. The solution must have its count."""
    variant = board.variant
    search = (PocketSearch if variant.has_plain_counts else GeneralSearch)(board, solution, budget)
    found = [(cells, tuple(search.arrangements(cells).tolist())) for cells in search.pockets()]
    if variant.has_plain_counts and variant.grid == SQUARES and not variant.wrap:
        return [(cells, Pattern.of(to_cells(cells, board.cols), ways)) for cells, ways in found]
    return [(cells, VariantPattern(cells, ways, board, solution.problem)) for cells, ways in found]


def describe(found: Found, cols: int, budget: Budget) -> Pocket:
    cells, pattern = found
    win: Fraction | None = None
    with suppress(BudgetError):
        win = pattern.win(budget)
    return Pocket(pattern.name, to_cells(cells, cols), len(pattern.arrangements), win, pattern.key)


def pocket_games(
    board: Board, problem: Problem, cells: tuple[int, ...], budget: Budget
) -> Iterator[tuple[int, Endgame]]:
    """The pocket as a game of its own, for each way to fill the cells that its clues also depend on.

    Each game comes with its number of layouts. Under plain counts there is one, as those cells only add.
    """
    outside = [cell for cell in undecided_in(problem.state) if cell not in cells]
    watchers, geometry = board.variant.rule.watchers, board.geometry
    near = (
        []
        if board.variant.has_plain_counts
        else [c for c in outside if set(watchers(geometry, c)) & set(cells)]
    )
    for filled in _fillings(problem, near, budget):
        with suppress(InconsistentError):
            count = count_layouts(filled, budget.share())
            layout = Sampler(count).draw(Random(0))
            held = filled.assuming({cell: layout[cell] for cell in outside}, budget)
            yield count.layouts, endgame_among(board, Sampler(count_layouts(held, budget)), cells, budget)


def _fillings(problem: Problem, cells: list[int], budget: Budget) -> Iterator[Problem]:
    budget.check()
    if not (cells := [cell for cell in cells if problem.state[cell] == UNDECIDED]):
        yield problem
    for value in (SAFE, MINED) if cells else ():
        with suppress(InconsistentError):
            yield from _fillings(problem.assuming({cells[0]: value}, budget), cells, budget)

"""Recipes: what kind of puzzle is wanted, which method makes it, and how every board is verified."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import KW_ONLY, dataclass, replace
from functools import partial
from itertools import combinations, count
from math import comb
from random import Random

import numpy as np

from ..analysis.atlas import lookup
from ..analysis.checking import check
from ..analysis.walking import walk
from ..model.board import Board, Layout
from ..model.boundary import as_seed, as_whole, convert_fields
from ..model.budget import DEFAULT_SECONDS, OUT_OF_TIME, Budget, remembered
from ..model.cells import label
from ..model.dealing import Deal
from ..model.errors import BudgetError, ImpossibleError, MinesweeperError
from ..model.grades import GRADES, WITH_TOTAL
from ..model.level import AnyBoard, Level
from ..model.streams import new_seed, stream_key
from . import layouts, planting, steering
from .first_clues import promising_starts
from .levels import MOST_CELLS, levels
from .workbench import ANY_GRADE

KINDS = ("no-guess", "forced-guess", "pencil", "level")
METHODS = ("auto", "uniform", "repair")
# Up to this many layouts are all tried first, so that an impossible request is refused at once.
_FEW_LAYOUTS = 300


@dataclass(frozen=True)
class Recipe:
    """A kind of puzzle to generate.

    ``grade``, and a layout's 3BV, ``bbbv``, are each a number or a pair (lowest, highest). ``guesses`` and
    ``pattern`` are for forced-guess layouts, which have no grade. ``total`` says whether a pencil puzzle
    gives its number of mines. ``blanks`` is how many safe cells of a level give no number. ``method`` is
    ``uniform`` (deal until one fits), ``repair``, or ``auto``, which is uniform if a short trial shows that
    to be affordable.
    """

    deal: Deal
    kind: str = "no-guess"
    _: KW_ONLY
    grade: int | tuple[int, int] | None = None
    guesses: int | None = None
    pattern: str | None = None
    total: bool = True
    method: str = "auto"
    random_start: bool = False
    blanks: int = 0
    bbbv: int | tuple[int, int] | None = None

    def __post_init__(self) -> None:
        convert_fields(self, wholes=("guesses", "blanks"))
        for name in "grade", "bbbv":
            if isinstance(ends := getattr(self, name), tuple | list):
                if len(ends) != 2:
                    raise MinesweeperError(f"{name} is a number, or a pair of the lowest and the highest")
                object.__setattr__(self, name, tuple(as_whole(end, name) for end in ends))
            else:
                convert_fields(self, wholes=(name,))
        grades = _grades(self)
        variant = self.deal.variant
        are_grades = grades and set(grades) <= set(GRADES)
        has_misplaced_guesses = (self.guesses or self.pattern) and self.kind != "forced-guess"
        faults = [
            (self.kind not in KINDS, f"the kinds are {', '.join(KINDS)}; not {self.kind!r}"),
            (self.method not in METHODS, f"the methods are {', '.join(METHODS)}; not {self.method!r}"),
            (not are_grades, "a grade is 1, 2, 3 or 4, and a range of them runs upward"),
            (
                self.grade and self.kind == "forced-guess",
                "a grade goes with the kinds no-guess, pencil and level",
            ),
            (not self.total and grades.start == WITH_TOTAL, "grade 4 needs the mine total"),
            (self.random_start and self.kind == "pencil", "a pencil puzzle has no start"),
            (self.kind == "level" and (self.random_start or self.deal.start), "a level has no first click"),
            (self.kind == "level" and self.method == "uniform", "a level cannot be uniform"),
            (
                self.kind == "level" and self.deal.size > MOST_CELLS,
                f"{self.deal} is past the limit of {MOST_CELLS:,} cells for making a level",
            ),
            (self.bbbv is not None and not _as_range(self.bbbv), "a range of 3BV runs upward"),
            (self.bbbv is not None and self.kind in ("pencil", "level"), "only a layout has a 3BV"),
            (self.blanks and self.kind != "level", "only a level can have cells that give no number"),
            (
                not 0 <= self.blanks <= self.deal.safe_cells,
                f"{self.deal} has room for 0 to {self.deal.safe_cells} blanks, not {self.blanks}",
            ),
            (self.guesses is not None and self.guesses < 1, "a forced-guess layout has at least 1 guess"),
            (has_misplaced_guesses, "guesses and a pattern go with the kind forced-guess"),
            (not self.total and self.kind != "pencil", "only a pencil puzzle can leave out its total"),
            (self.pattern and self.method == "uniform", "a planted pattern cannot be uniform"),
            (
                variant.rule.changes and self.kind != "no-guess",
                f"the kind {self.kind} is not for ranked clues",
            ),
            (self.pattern and not variant.is_standard, f"patterns are not for {variant.description} boards"),
            (
                self.grade and self.kind == "no-guess" and not variant.has_plain_counts,
                f"a {variant} layout cannot be made to a grade; that needs classic clues, or the kind level",
            ),
        ]
        for faulty, message in faults:
            if faulty:
                raise MinesweeperError(message)
        if self.pattern:
            lookup(self.pattern, Budget())

    @property
    def uniform(self) -> bool:
        """Whether every layout that fits is equally likely."""
        return is_uniform(self, Budget())

    @property
    def caveat(self) -> str | None:
        """What a user should know about the boards that this makes. May raise ImpossibleError."""
        return caveat_of(self, Budget())

    def make(self, seed: int, number: int = 0, budget: float = DEFAULT_SECONDS) -> AnyBoard:
        """Board ``number`` of a seed. Raises BudgetError if time or memory ends, or no such board exists."""
        limit, key = Budget(budget), stream_key(as_seed(seed), as_whole(number, "number"))
        with _explaining_failure(budget):
            if (other := _with_a_better_start(self, limit)) != self:
                return other.make(seed, number, limit.seconds)
            if reason := _why_impossible(self, limit):
                raise ImpossibleError(f"this is impossible: {reason}")
            return next(board for board in self._candidates(key, limit) if self._accepts(board, limit))

    def _candidates(self, key: int, budget: Budget) -> Iterator[AnyBoard]:
        if self.kind == "pencil":
            from . import pencil

            return pencil.puzzles(self.deal, self.total, _grades(self), key, budget)
        if self.kind == "level":
            return levels(self.deal, _grades(self), self.blanks, key, budget)
        deal = _with_random_start(self.deal, key) if self.random_start else self.deal
        found = self._layouts_of_any_bbbv(deal, key, budget)
        if self.bbbv is None or _only_deals(self, budget):
            return found
        fits = partial(self._is_of_the_kind, budget=budget)
        return steering.steered(deal, found, _as_range(self.bbbv), fits, key, budget)

    def _layouts_of_any_bbbv(self, deal: Deal, key: int, budget: Budget) -> Iterator[Layout]:
        only_deals = _dealing_finds_the_kind(self, budget)
        if self.pattern:
            return planting.planted(deal, lookup(self.pattern, budget), self.guesses, key, budget)
        if self.kind == "no-guess":
            no_guess = layouts.dealt if only_deals else layouts.repaired
            return no_guess(deal, _grades(self), key, budget)
        if only_deals:
            return layouts.dealt_with_guesses(deal, self.guesses, key, budget)
        return layouts.repaired_with_guesses(deal, self.guesses, key, budget)

    def _accepts(self, board: AnyBoard, budget: Budget) -> bool:
        if (
            self.bbbv is not None
            and isinstance(board, Layout)
            and steering.distance(board, _as_range(self.bbbv))
        ):
            return False
        return self._is_of_the_kind(board, budget)

    def _is_of_the_kind(self, board: AnyBoard, budget: Budget) -> bool:
        budget.check()
        if isinstance(board, Board):
            from .pencil import is_unique

            return is_unique(board, budget)
        if isinstance(board, Level) or self.kind == "no-guess":
            result = check(board, budget=budget.seconds)
            return result.verdict == "no-guess" and (self.grade is None or result.grade in _grades(self))
        walked = walk(board, budget=budget.seconds)
        shown = self.pattern is None or walked.shows(self.pattern)
        return shown and walked.guesses > 0 and self.guesses in (None, walked.guesses)


def on_a_ramp(recipe: Recipe, number: int, boards: int) -> Recipe:
    """The recipe for one of some boards that go up through this recipe's grades, in even shares."""
    grades = _grades(recipe)
    if boards < len(grades):
        raise MinesweeperError(f"a ramp of {len(grades)} grades needs a --count of at least {len(grades)}")
    return replace(recipe, grade=grades[number * len(grades) // boards])


def _grades(recipe: Recipe) -> range:
    return ANY_GRADE if recipe.grade is None else _as_range(recipe.grade)


def _as_range(ends: int | tuple[int, int]) -> range:
    low, high = ends if isinstance(ends, tuple) else (ends, ends)
    return range(low, high + 1)


@remembered
def _with_a_better_start(recipe: Recipe, budget: Budget) -> Recipe:
    """Where no start is asked for and the variant has no openings, logic begins most easily in a corner."""
    deal = recipe.deal
    if recipe.kind != "no-guess" or deal.start or recipe.random_start or deal.has_openings:
        return recipe
    corner = deal.starting(deal.geometry.nearest((0, 0)))
    return replace(recipe, deal=corner) if promising_starts(corner, budget) else recipe


def _with_random_start(deal: Deal, key: int) -> Deal:
    """The deal with a start drawn uniformly from those that leave room for the mines."""
    rng = Random(stream_key(key, "start"))
    while True:
        with suppress(MinesweeperError):
            return deal.starting((rng.randrange(deal.rows), rng.randrange(deal.cols)))


@contextmanager
def _explaining_failure(seconds: float) -> Iterator[None]:
    try:
        yield
    except ImpossibleError:
        raise
    except (BudgetError, MemoryError) as error:
        if OUT_OF_TIME not in str(error):
            raise BudgetError(f"this board is too large to make: {str(error) or 'memory ran out'}") from None
        cause = f"no such board was found in {seconds:g} s; it may be impossible, or need more --budget"
        raise BudgetError(cause) from None


def _is_never_uniform(recipe: Recipe) -> bool:
    return recipe.kind in ("pencil", "level") or bool(recipe.pattern)


def is_uniform(recipe: Recipe, budget: Budget) -> bool:
    """Whether every layout that fits is equally likely."""
    return _only_deals(_with_a_better_start(recipe, budget), budget) and recipe.deal.is_uniform


@remembered
def _only_deals(recipe: Recipe, budget: Budget) -> bool:
    """Whether it deals until a layout fits, and repairs none. For ``auto``, a short trial decides."""
    if not _dealing_finds_the_kind(recipe, budget):
        return False
    if recipe.bbbv is None or recipe.method == "uniform":
        return True
    dealt = recipe._layouts_of_any_bbbv(recipe.deal, 0, budget)
    return steering.dealing_finds_bbbv(recipe.deal, _as_range(recipe.bbbv), dealt)


@remembered
def _dealing_finds_the_kind(recipe: Recipe, budget: Budget) -> bool:
    if _is_never_uniform(recipe):
        return False
    if recipe.method != "auto":
        return recipe.method == "uniform"
    if recipe.kind == "no-guess":
        return layouts.dealing_finds_no_guess(recipe.deal, _grades(recipe), budget)
    return layouts.dealing_finds_guesses(recipe.deal, recipe.guesses, budget)


def caveat_of(recipe: Recipe, budget: Budget) -> str | None:
    with _explaining_failure(round(budget.seconds, 2)):
        recipe = _with_a_better_start(recipe, budget)
        if recipe.pattern and not planting.stands_alone(recipe.deal, lookup(recipe.pattern, budget), budget):
            return "logic cannot reach inside this pattern's wall, so the walk meets it only after a guess"
        if _is_never_uniform(recipe) or _why_impossible(recipe, budget) or is_uniform(recipe, budget):
            return None
    return (
        recipe.deal.caveat(budget.seconds)
        or "these layouts are repaired, not merely dealt, so they are not uniform over all that fit"
    )


@remembered
def _why_impossible(recipe: Recipe, budget: Budget) -> str | None:
    deal = recipe.deal
    if recipe.kind == "level":
        return None
    deal.caveat(budget.seconds)  # refuses a total that no layout has
    if recipe.bbbv is not None and not (
        _as_range(recipe.bbbv)[-1] >= 1 and _as_range(recipe.bbbv)[0] <= deal.safe_cells
    ):
        return f"the 3BV of {deal} is at least 1, and at most its {deal.safe_cells:,} safe cells"
    room = np.flatnonzero(deal.barred == 0).tolist()
    if recipe.kind == "pencil" or recipe.random_start:
        return None
    if (recipe.guesses or 0) > len(room) - deal.mines:
        return f"{deal} has too few safe cells for {recipe.guesses} guesses"
    if recipe.kind == "no-guess" and deal.variant.needs_pieces and not promising_starts(deal, budget):
        advice = "try another --start or --first, or --kind pencil"
        return f"under {deal.variant}, no first clue at {label(deal.start_cell)} proves a cell safe; {advice}"
    if deal.variant.rule.tells_lies:
        return None
    fewer = min(deal.mines, len(room) - deal.mines)
    if fewer > 12 or comb(len(room), fewer) > _FEW_LAYOUTS:
        return None
    for cells in combinations(room, deal.mines):
        mines = np.zeros(deal.size, np.uint8)
        mines[list(cells)] = 1
        if deal.variant.allows(deal.geometry, mines.tobytes()) and recipe._accepts(deal.wrap(mines), budget):
            return None
    return f"every layout of {deal} from this start was tried, and none fits"


def generate(
    recipe: Recipe, *, seed: int | None = None, budget: float = DEFAULT_SECONDS
) -> Iterator[AnyBoard]:
    """Yields verified boards without end. Raises BudgetError if one takes over ``budget`` seconds."""
    chosen = new_seed() if seed is None else seed
    return (recipe.make(chosen, number, budget) for number in count())

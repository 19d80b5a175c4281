"""What is asked for, which method makes it, and the verification that every board passes."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from functools import lru_cache
from itertools import combinations, count
from math import comb

import numpy as np

from ..analysis.atlas import lookup
from ..analysis.checking import GRADES, check
from ..analysis.position import analyze
from ..analysis.walking import walk
from ..model.board import Board, Layout
from ..model.budget import DEFAULT_SECONDS, Budget
from ..model.dealing import Deal, new_seed, stream_key
from ..model.errors import BudgetError, ImpossibleError, MinesweeperError

KINDS = ("no-guess", "forced-guess", "pencil")
METHODS = ("auto", "uniform", "repair")
# With no more layouts than this, all are tried before a search that could never end.
_FEW_LAYOUTS = 300


@dataclass(frozen=True)
class Recipe:
    """A kind of puzzle.

    ``grade`` is for no-guess layouts, ``guesses`` and ``pattern`` for forced-guess ones, and ``total`` says
    whether a pencil puzzle gives its number of mines. ``method`` is ``uniform`` (deal until one fits),
    ``repair``, or ``auto``: uniform where a short trial shows it to be affordable.
    """

    deal: Deal
    kind: str = "no-guess"
    _: KW_ONLY
    grade: int | None = None
    guesses: int | None = None
    pattern: str | None = None
    total: bool = True
    method: str = "auto"

    def __post_init__(self) -> None:
        ranked = self.deal.clues == "ranked"
        faults = [
            (self.kind not in KINDS, f"the kinds are {', '.join(KINDS)}; not {self.kind!r}"),
            (self.method not in METHODS, f"the methods are {', '.join(METHODS)}; not {self.method!r}"),
            (self.grade not in (None, *GRADES), "a grade is 1, 2, 3 or 4"),
            (self.grade and self.kind != "no-guess", "a grade goes with the kind no-guess"),
            (self.guesses is not None and self.guesses < 1, "a forced-guess layout has at least 1 guess"),
            (
                (self.guesses or self.pattern) and self.kind != "forced-guess",
                "guesses and a pattern go with the kind forced-guess",
            ),
            (not self.total and self.kind != "pencil", "only a pencil puzzle can leave out its total"),
            (self.pattern and self.method == "uniform", "a planted pattern cannot be uniform"),
            (ranked and self.kind != "no-guess", f"the kind {self.kind} is for classic clues only"),
            (ranked and self.grade, "grades are for classic clues only"),
        ]
        for faulty, message in faults:
            if faulty:
                raise MinesweeperError(message)
        if self.pattern:
            lookup(self.pattern)

    @property
    def uniform(self) -> bool:
        """Whether every layout that fits is equally likely."""
        if self.kind == "pencil" or self.pattern:
            return False
        return self.method == "uniform" or (self.method == "auto" and _affordable(self))

    @property
    def caveat(self) -> str | None:
        """What a user should know about the boards that this makes. May raise ImpossibleError."""
        if self.pattern:
            from .planting import stands_alone

            if not stands_alone(self.deal, lookup(self.pattern)):
                return (
                    "logic cannot reach inside this pattern's wall, so the walk meets it only after a guess"
                )
        if self.kind == "pencil" or self.pattern or self.uniform or _why_impossible(self):
            return None
        return "these layouts are repaired, not merely dealt, so they are not uniform over all that fit"

    def make(self, seed: int, number: int = 0, budget: float = DEFAULT_SECONDS) -> Board | Layout:
        """Board ``number`` of a seed. Raises BudgetError if time ends first, or if there can be none."""
        if reason := _why_impossible(self):
            raise ImpossibleError(f"this is impossible: {reason}")
        limit = Budget(budget)
        try:
            for candidate in self._candidates(stream_key(seed, number), limit):
                if self._accepts(candidate, limit):
                    return candidate
        except BudgetError as error:
            if isinstance(error, ImpossibleError):
                raise
        raise BudgetError(
            f"no such board was found in {budget:g} s; it may be impossible, or need more --budget"
        )

    def _candidates(self, key: int, budget: Budget) -> Iterator[Board | Layout]:
        from . import layouts, pencil, planting

        if self.kind == "pencil":
            return pencil.puzzles(self.deal, self.total, key, budget)
        if self.pattern:
            return planting.planted(self.deal, lookup(self.pattern), self.guesses, key, budget)
        if self.kind == "no-guess":
            return (layouts.dealt if self.uniform else layouts.repaired)(self.deal, self.grade, key, budget)
        return (layouts.dealt_with_guesses if self.uniform else layouts.spoilt)(
            self.deal, self.guesses, key, budget
        )

    def _accepts(self, board: Board | Layout, budget: Budget) -> bool:
        budget.check()
        if isinstance(board, Board):
            return bool(analyze(board, budget=budget.seconds).unique)
        if self.kind == "no-guess":
            result = check(board, budget=budget.seconds)
            return result.verdict == "no-guess" and (self.grade is None or self.grade == result.grade)
        walked = walk(board, budget=budget.seconds)
        shown = self.pattern is None or walked.shows(self.pattern)
        return shown and walked.guesses > 0 and self.guesses in (None, walked.guesses)


@lru_cache(maxsize=64)
def _affordable(recipe: Recipe) -> bool:
    from . import layouts

    if recipe.kind == "no-guess":
        return layouts.dealing_finds_no_guess(recipe.deal, recipe.grade)
    return layouts.dealing_finds_guesses(recipe.deal, recipe.guesses)


@lru_cache(maxsize=64)
def _why_impossible(recipe: Recipe) -> str | None:
    deal = recipe.deal
    room = np.flatnonzero(deal.barred == 0).tolist()
    if recipe.kind == "pencil":
        return None
    if (recipe.guesses or 0) > len(room) - deal.mines:
        return f"{deal} has too few safe cells for {recipe.guesses} guesses"
    fewer = min(deal.mines, len(room) - deal.mines)
    if fewer > 12 or comb(len(room), fewer) > _FEW_LAYOUTS:
        return None
    for cells in combinations(room, deal.mines):
        mines = np.zeros(deal.rows * deal.cols, np.uint8)
        mines[list(cells)] = 1
        if recipe._accepts(deal.wrap(mines), Budget()):
            return None
    return f"every layout of {deal} from this start was tried, and none fits"


def generate(
    recipe: Recipe, *, seed: int | None = None, budget: float = DEFAULT_SECONDS
) -> Iterator[Board | Layout]:
    """Verified boards without end, each within ``budget`` seconds; otherwise it raises BudgetError."""
    chosen = new_seed() if seed is None else seed
    return (recipe.make(chosen, number, budget) for number in count())

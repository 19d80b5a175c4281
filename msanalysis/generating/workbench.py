"""A layout being made: dealt again and again, or repaired until logic clears it."""

from functools import cached_property
from random import Random

from ..model.board import Layout, standard_layout
from ..model.budget import Budget
from ..model.dealing import Deal
from ..model.grades import ONE_CLUE, WITH_TOTAL
from ..model.streams import CLEAR, Stream
from ..solver import GameSolver, deal_in_one_call
from .first_clues import promising_layout

ANY_GRADE = range(ONE_CLUE, WITH_TOTAL + 1)
# These numbers decide which boards a seed gives, so they must not change.
_ROUND_CELLS = 200_000
_PATIENCE = 400
_SITES_PER_EXTRA_SWAP = 24
_ONE_SWAP_ANYWHERE_IN = 16
_FAR_PARTNERS, _PARTNERS = 20, 200


def tries_for(deal: Deal, cells: int) -> int:
    """About how many layouts it takes to have this many cells in all. Slower variants get fewer."""
    if deal.variant.placements:
        cells //= 400
    elif not deal.variant.is_standard_or_ranked:
        cells //= 10 if deal.variant.has_plain_counts else 100
    return max(4, min(cells // 100, cells // deal.size))


def play_as_counts(
    deal: Deal, layout: bytes, mines: int, hardest: int, budget: Budget, lies: bytes = b""
) -> GameSolver:
    """Play a layout by logic. Ranks are played as counts, which is faster and gets at least as far."""
    variant = deal.variant.unranked
    game = GameSolver(deal.rows, deal.cols, mines, variant)
    game.lies = lies
    game.lay(layout)
    game.advance([deal.start_index], budget, hardest)
    return game


class Workbench:
    """A layout being made. ``pinned`` cells never change; a repair may leave ``spared`` cells undecided."""

    def __init__(
        self, deal: Deal, grades: range, key: int, pinned: dict[int, int] | None = None, spared: int = 0
    ) -> None:
        self._deal, self._grades, self._spared, self._stream = deal, grades, spared, Stream(key)
        blank = CLEAR * deal.barred
        for cell, mined in (pinned or {}).items():
            blank[cell] = 1 if mined else CLEAR
        # Not zero at the cells that are never changed.
        self.blank = blank.tobytes()
        self._to_deal = deal.mines - self.blank.count(1)
        self.cells, self._lies = bytearray(len(blank)), b""
        self._key = key

    @cached_property
    def _rng(self) -> Random:
        return Random(self._key)

    @property
    def layout(self) -> Layout:
        if (deal := self._deal).variant.is_standard:
            return standard_layout(deal.rows, deal.cols, bytes(self.cells), deal.start_cell)
        return self._deal.wrap(bytes(self.cells), self._lies)

    def _deal_again(self, budget: Budget) -> None:
        if self._deal.variant.unranked.has_plain_counts:
            self.cells = self._stream.scatter(self.blank, self._to_deal)
        else:
            layout = promising_layout(self._deal, self._rng, budget)
            self.cells, self._lies = bytearray(layout.cells), layout.lies

    def _play(self, cells: bytearray, budget: Budget) -> GameSolver:
        budget.check()
        return play_as_counts(
            self._deal, bytes(cells), self._deal.mines, self._grades[-1], budget, self._lies
        )

    def deal_no_guess(self, budget: Budget) -> bool:
        """Deal once. True if the layout is no-guess, at the grade asked for."""
        self._deal_again(budget)
        return self._is_no_guess(budget)

    def deal_until_no_guess(self, budget: Budget) -> None:
        """`deal_no_guess` until it succeeds."""
        while True:
            budget.check()
            if dealt := deal_in_one_call(self._deal, self._stream, self.blank, self._grades):
                cells, is_cleared = dealt
                self.cells = bytearray(cells)
            else:
                self._deal_again(budget)
                is_cleared = False
            if is_cleared or self._is_no_guess(budget):
                return

    def _is_no_guess(self, budget: Budget) -> bool:
        game = self._play(self.cells, budget)
        return game.cleared and game.grade in self._grades

    def deal_and_repair(self, budget: Budget) -> bool:
        """Deal once, and repair the layout until logic clears it. False if the repair stalls."""
        self._deal_again(budget)
        tries, best, idle = tries_for(self._deal, _ROUND_CELLS), len(self.cells) + 1, 0
        while best and idle < _PATIENCE:
            excess = self._repair(tries, budget)
            idle = 0 if excess < best else idle + tries
            best = excess
        return not best

    def _repair(self, tries: int, budget: Budget) -> int:
        """Move mines where logic gives out, keeping each change that leaves no more cells undecided.

        Every trial is replayed from the start, so a change cannot spoil an earlier deduction unseen.
        Returns how many cells too many are still undecided.
        """
        best = len(self.cells) + 1
        sites: list[int] = []
        far: list[int] = []
        for attempt in range(tries):
            trial = self.cells.copy()
            if attempt:
                for _ in range(1 + self._stream.below(1 + len(sites) // _SITES_PER_EXTRA_SWAP)):
                    self._swap(trial, sites, far, budget)
            game = self._play(trial, budget)
            if 0 <= (excess := game.undecided() - self._spared) <= best:
                best, self.cells = excess, trial
                if not best:
                    break
                sites, far = game.edge(self.blank)
        return best

    def _swap(self, cells: bytearray, sites: list[int], far: list[int], budget: Budget) -> None:
        """Move a mine between a frontier cell and an interior one or, failing that, any other cell.

        That would seldom keep a placement, so under one the patch around the frontier cell is redrawn.
        """
        below = self._stream.below
        site = sites[below(len(sites))] if sites and below(_ONE_SWAP_ANYWHERE_IN) else below(len(cells))
        if self._deal.variant.placements:
            cells[:] = self._deal.placer.redrawn(bytes(cells), site, self._deal.kept_clear, self._rng, budget)
        if self._deal.variant.placements or self.blank[site]:
            return
        for attempt in range(_PARTNERS):
            other = far[below(len(far))] if attempt < min(len(far), _FAR_PARTNERS) else below(len(cells))
            if not self.blank[other] and cells[other] != cells[site]:
                cells[site], cells[other] = cells[other], cells[site]
                return

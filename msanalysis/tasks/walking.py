"""Finding the guesses in boards that were read or are dealt, as `msa find-guesses` does."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from .. import solver
from ..analysis.checking import check
from ..analysis.position import analyze
from ..analysis.walking import Walk, walk
from ..formats import dumps
from ..formats.options import Entry
from ..model.board import Board, Layout
from ..model.budget import Budget
from ..model.dealing import Deal
from ..model.errors import BudgetError, MinesweeperError
from ..model.level import Level
from ..render.records import Record, pockets_record
from .results import DONE, NO, Result, for_each, require_verdict


def _positions(walked: Walk, pattern: str | None, name: str) -> list[tuple[int, str]]:
    """The positions to save, each with the number of its guess."""
    found = walked.positions(pattern)
    return [(n, dumps(replace(board, title=f"{name}, guess {n}", history=()))) for n, board in found]


@dataclass(frozen=True)
class WalkBoards:
    """Finds each board's guesses. ``extra`` says if it has the ``pattern``, and has positions to ``save``."""

    budget: float
    pattern: str | None
    save: bool

    def __call__(self, entries: list[Entry]) -> list[Result | None]:
        return for_each(entries, self._one)

    def _one(self, entry: Entry) -> Result:
        assert entry.board is not None
        if isinstance(entry.board, Board):
            return self._position(entry, entry.board)
        if isinstance(entry.board, Level):
            raise MinesweeperError(
                "this is a level, which has no walk; msa check shows where it needs a guess"
            )
        walked = walk(entry.board, budget=self.budget)
        pockets = pockets_record(walked.pockets)
        record = {"verdict": walked.verdict, "guesses": walked.guesses, "pockets": pockets}
        saved = _positions(walked, self.pattern, entry.source) if self.save else []
        extra = {"matches": self.pattern is None or walked.shows(self.pattern), "positions": saved}
        return {"record": record, "status": DONE, "extra": extra}

    def _position(self, entry: Entry, board: Board) -> Result:
        result = analyze(board, budget=self.budget, estimate=False)
        result = require_verdict(entry, result, Budget(self.budget))
        lacks_pockets = result.pockets is None and not board.variant.rule.changes and not entry.unsure
        if result.status == "unknown" or lacks_pockets:
            raise BudgetError(result.reason or "the time budget ran out")
        pockets = result.pockets or []
        matches = self.pattern is None or any(self.pattern in (p.pattern, p.key) for p in pockets)
        wanted = self.save and matches and (result.status == "forced-guess" or result.pockets)
        return {
            "record": {"verdict": result.status, "pockets": pockets_record(result.pockets)},
            "is_inconsistent": result.status == "inconsistent",
            "status": NO if result.status == "inconsistent" else DONE,
            "extra": {"matches": matches, "positions": [(1, dumps(board))] if wanted else []},
        }


@dataclass(frozen=True)
class WalkDeals:
    """Counts the guesses and patterns in a span of dealt boards, for `census.Census.merge`."""

    deal: Deal
    seed: int
    boards: int
    budget: float
    pattern: str | None
    save: bool

    def __call__(self, span: tuple[int, int]) -> Record:
        solver.expect_walks(self.deal, self.boards)
        sums: Counter[str] = Counter(boards=span[1])
        patterns: dict[str, list[int]] = {}
        saved: list[Any] = []
        for number, deal_one in enumerate(_dealers(self.deal, self.seed, span), span[0]):
            budget = Budget(self.budget)
            try:
                layout = deal_one(budget)
                guesses, sightings = solver.trace(layout, budget)
            except BudgetError:
                sums["unfinished"] += 1
                continue
            sums["forced_guess" if guesses else "no_guess"] += 1
            sums["guesses"] += guesses
            seen = [pattern for _, pattern in sightings.values()]
            found = [p.name for p in seen if self.pattern in (None, p.name) or self.pattern == p.key]
            for name in found:
                patterns.setdefault(name, [0, number])[0] += 1
            sums["with_pocket"] += bool(found)
            if self.save:
                walked = Walk(layout, guesses, sightings, budget.seconds)
                try:
                    positions = _positions(walked, self.pattern, f"seed {self.seed}, board {number + 1}")
                    saved += [(number + 1, *position) for position in positions]
                except BudgetError:
                    sums["unsaved"] += 1
        return {"sums": dict(sums), "patterns": patterns, "positions": saved}


@dataclass(frozen=True)
class CheckDeals:
    """Counts the no-guess and forced-guess boards in a span of dealt boards, for `census.Census.merge`."""

    deal: Deal
    seed: int
    boards: int
    budget: float

    def __call__(self, span: tuple[int, int]) -> Record:
        solver.expect_checks(self.deal, self.boards)
        sums: Counter[str] = Counter(boards=span[1])
        for deal_one in _dealers(self.deal, self.seed, span):
            budget = Budget(self.budget)
            try:
                is_cleared = check(deal_one(budget), budget=budget.seconds).verdict == "no-guess"
                sums["no_guess" if is_cleared else "forced_guess"] += 1
            except BudgetError:
                sums["unfinished"] += 1
        return {"sums": dict(sums), "patterns": {}}


def _dealers(deal: Deal, seed: int, span: tuple[int, int]) -> Iterator[Callable[[Budget], Layout]]:
    """For each board of a span, a call that gives it. Under a placement, that spends the board's budget."""
    if deal.variant.placements:
        for number in range(span[0], sum(span)):
            yield lambda budget: deal.layout(seed, number, budget=budget.seconds)  # noqa: B023
    else:
        for layout in deal.layouts(seed, *span):
            yield lambda budget: layout  # noqa: B023


def deals_per_chunk(deal: Deal) -> int:
    return max(1, min(4000, (480_000 if deal.variant.is_standard else 1000) // deal.size))

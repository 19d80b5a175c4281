"""Finding the guesses in boards that were read or are dealt, as `msa find-guesses` does."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..analysis.checking import check_all, stack
from ..analysis.position import analyze
from ..analysis.walking import Trace, Walk, trace_all
from ..formats import dumps
from ..formats.options import Entry
from ..model.board import Board, Layout
from ..model.dealing import Deal
from ..model.errors import BudgetError, MinesweeperError
from ..render.records import Record, pockets_record
from .results import DONE, NO, Result, in_runs


def _positions(walked: Walk, pattern: str | None, name: str) -> list[tuple[int, str]]:
    """The positions to save, each with the number of its guess."""
    return [(n, dumps(replace(board, title=f"{name}, guess {n}"))) for n, board in walked.positions(pattern)]


@dataclass(frozen=True)
class WalkBoards:
    """The extra says whether the board has the ``pattern``, and with ``save`` it holds its positions."""

    budget: float
    pattern: str | None
    save: bool

    def __call__(self, entries: list[Entry]) -> list[Result | None]:
        return in_runs(
            entries,
            lambda layouts: trace_all(*stack(layouts), layouts[0], layouts.__getitem__, self.budget),
            self._one,
        )

    def _one(self, trace: Trace | None, entry: Entry) -> Result:
        board = entry.board
        if isinstance(board, Board):
            return self._position(board)
        if trace is None or board is None:
            raise MinesweeperError("this layout has no start cell; give one with --start ROW,COL")
        walked = Walk(board, *trace, self.budget)
        record = {
            "verdict": walked.verdict,
            "guesses": walked.guesses,
            "pockets": pockets_record(walked.pockets),
        }
        saved = _positions(walked, self.pattern, entry.source) if self.save else []
        extra = {"matches": self.pattern is None or walked.shows(self.pattern), "positions": saved}
        return {"record": record, "status": DONE, "extra": extra}

    def _position(self, board: Board) -> Result:
        result = analyze(board, budget=self.budget, estimate=False)
        if result.status == "unknown" or (result.pockets is None and board.clues == "classic"):
            raise BudgetError(result.reason or "the time budget ran out")
        matches = self.pattern is None or any(
            self.pattern in (p.pattern, p.key) for p in result.pockets or []
        )
        wanted = self.save and matches and (result.status == "forced-guess" or result.pockets)
        return {
            "record": {"verdict": result.status, "pockets": pockets_record(result.pockets)},
            "status": NO if result.status == "inconsistent" else DONE,
            "extra": {"matches": matches, "positions": [(1, dumps(board))] if wanted else []},
        }


@dataclass(frozen=True)
class WalkDeals:
    """Sums over a span of dealt boards, in the form that `census.Census.merge` takes."""

    deal: Deal
    seed: int
    boards: int
    budget: float
    pattern: str | None
    save: bool

    def __call__(self, span: tuple[int, int]) -> Record:
        deal, (first, count) = self.deal, span
        layouts, starts = deal.arrays(self.seed, first, count), np.full(count, deal.start_index)
        sums: Counter[str] = Counter(boards=count)
        patterns: dict[str, list[int]] = {}
        saved: list[Any] = []
        traces = trace_all(
            layouts, starts, deal.wrap(layouts[0]), lambda k: deal.wrap(layouts[k]), self.budget
        )
        for k, trace in enumerate(traces):
            if isinstance(trace, BudgetError):
                sums["unfinished"] += 1
                continue
            guesses, sightings = trace
            sums["forced_guess" if guesses else "no_guess"] += 1
            sums["guesses"] += guesses
            found = [
                p.name
                for _, p in sightings.values()
                if self.pattern in (None, p.name) or self.pattern == p.key
            ]
            for name in found:
                patterns.setdefault(name, [0, first + k])[0] += 1
            sums["with_pocket"] += bool(found)
            if self.save and guesses:
                walked, name = (
                    Walk(deal.wrap(layouts[k]), *trace, self.budget),
                    f"seed {self.seed}, board {first + k + 1}",
                )
                try:
                    saved += [
                        (first + k + 1, *position) for position in _positions(walked, self.pattern, name)
                    ]
                except BudgetError:
                    sums["unsaved"] += 1
        return {"sums": dict(sums), "patterns": patterns, "positions": saved}


@dataclass(frozen=True)
class CheckDeals:
    """The same sums without the walk: only whether each board is no-guess."""

    deal: Deal
    seed: int
    boards: int
    budget: float

    def __call__(self, span: tuple[int, int]) -> Record:
        layouts: list[Layout] = [self.deal.wrap(mines) for mines in self.deal.arrays(self.seed, *span)]
        checks = check_all(layouts, self.budget)
        sums = Counter(
            "unfinished" if isinstance(c, BudgetError) else c.verdict.replace("-", "_") for c in checks
        )
        return {"sums": {"boards": len(layouts), **sums}, "patterns": {}}


def deals_per_chunk(deal: Deal) -> int:
    return max(1, min(4000, (1000 if deal.clues == "ranked" else 480_000) // (deal.rows * deal.cols)))

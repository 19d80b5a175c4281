"""Running totals of guesses and patterns, in bounded memory."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from ..analysis.position import Analysis, analyze
from ..analysis.walking import walk
from ..batch.statistics import wilson
from ..model.board import Layout
from ..model.errors import BudgetError
from ..model.level import AnyBoard
from ..render.records import Record
from ..solver import NAMES, Pocket

# Patterns first met after this many others are counted together, as "other".
MOST_PATTERNS = 20_000
_MOST_EXAMPLES = 300


class Example(NamedTuple):
    source: str
    analysis: Analysis
    pocket: Pocket


class Census:
    """Totals over many boards. ``fetch`` turns the key kept for an example into its name and its board."""

    def __init__(self, fetch: Callable[[Any], tuple[str, AnyBoard]] = lambda kept: kept) -> None:
        self.sums: Counter[str] = Counter()
        self.patterns: Counter[str] = Counter()
        self._first: dict[str, Any] = {}
        self._fetch = fetch

    def merge(self, part: Record) -> None:
        self.sums.update(part["sums"])
        for name, (count, first) in part["patterns"].items():
            self._count(name, count, first)

    def add(self, record: Record, board: AnyBoard, pattern: str | None) -> None:
        """Counts one board's record from `walking.WalkBoards`."""
        if "guesses" in record:
            verdict = record["verdict"].replace("-", "_")
            self.sums.update({"boards": 1, verdict: 1, "guesses": record["guesses"]})
        else:
            self.sums["positions"] += 1
        found = [p["pattern"] for p in record["pockets"] or [] if pattern in (None, p["pattern"], p["key"])]
        self.sums["with_pocket"] += bool(found)
        for name in found:
            self._count(name, 1, (record["source"], board))

    def _count(self, name: str, count: int, first: Any) -> None:
        known = name in self.patterns or name in NAMES
        self.patterns[name if known or len(self.patterns) < MOST_PATTERNS else "other"] += count
        if name in NAMES or len(self._first) < _MOST_EXAMPLES:
            self._first.setdefault(name, first)

    def examples(self, most: int, budget: float) -> Iterator[tuple[str, int, Example | None]]:
        """The commonest patterns, and every named one, each with its count and where it was first met."""
        for place, (name, count) in enumerate(self.patterns.most_common()):
            if place < most or name in NAMES:
                yield name, count, self._example(name, budget) if name in self._first else None

    def _example(self, name: str, budget: float) -> Example | None:
        source, board = self._fetch(self._first[name])
        with suppress(BudgetError):
            if isinstance(board, Layout):
                _, board = next(walk(board, budget=budget).positions(name))
            result = analyze(board, budget=budget)
            for pocket in result.pockets or []:
                if pocket.pattern == name:
                    return Example(source, result, pocket)
        return None

    def record(self) -> Record:
        sums = self.sums
        record: Record = {key: sums[key] for key in ("boards", "no_guess", "forced_guess", "unfinished")}
        return record | {"interval": wilson(sums["no_guess"], sums["no_guess"] + sums["forced_guess"])}

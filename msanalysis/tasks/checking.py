"""Checking each board, as `msa check` does."""

from contextlib import nullcontext, suppress
from dataclasses import dataclass
from typing import ClassVar

from ..analysis.checking import check, no_guess_starts, quick_record
from ..analysis.position import analyze
from ..analysis.three_bv import three_bv
from ..analysis.twins import fingerprint
from ..formats.options import Entry
from ..model.board import Board, Layout
from ..model.budget import Budget
from ..model.errors import BudgetError, MinesweeperError
from ..model.level import AnyBoard, Level
from ..render.records import Record, cells_record
from .results import DONE, NO, Result, for_each, require_verdict

EXPECTATIONS = ("no-guess", "safe-move", "forced-guess", "unique")


_UNGRADED: Record = {"grade": None, "score": None}


@dataclass(frozen=True)
class CheckBoards:
    budget: float
    expect: str | None
    grade: bool
    revised: ClassVar[str] = "1.2.0"

    def __call__(self, entries: list[Entry]) -> list[Result | None]:
        return for_each(entries, self._one)

    def _one(self, entry: Entry) -> Result:
        if isinstance(entry.board, Layout):
            record = self._layout(entry.board)
        elif isinstance(entry.board, Level):
            record = self._level(entry.board, Budget(self.budget))
        else:
            assert entry.board is not None
            record = self._position(entry, entry.board)
        if self.expect:
            _refuse_if_unsure(entry, record["verdict"], self.expect)
            record["passed"] = _passes(entry.board, record, self.expect)
        result = _result(record)
        if isinstance(entry.board, Level):
            result["extra"] = fingerprint(entry.board)
        return result

    def _layout(self, layout: Layout) -> Record:
        if not self.grade and (quick := quick_record(layout)):
            return quick
        budget = Budget(self.budget)
        if layout.start:
            checked = check(layout, budget=self.budget)
            record = {"verdict": checked.verdict, "opened": checked.opened, "safe_cells": layout.safe_cells}
            if self.grade:
                record |= grade_record(layout, budget) if checked.verdict == "no-guess" else _UNGRADED
        else:
            starts, openings = no_guess_starts(layout, budget)
            record = {"verdict": "no-start", "openings": openings, "no_guess_starts": cells_record(starts)}
        return record | {"bbbv": three_bv(layout)[0]}

    def _level(self, level: Level, budget: Budget) -> Record:
        """A level is graded even unasked, for its pack's sake; but then running out of time is no error."""
        checked = check(level, budget=self.budget)
        record: Record = {
            "verdict": checked.verdict,
            "opened": checked.opened,
            "safe_cells": level.safe_cells,
        }
        record |= {"open_at_start": len(level.open_cells), "title": level.title} | _UNGRADED
        with nullcontext() if self.grade else suppress(BudgetError):
            record |= grade_record(level, budget) if checked.verdict == "no-guess" else {}
        return record

    def migrated(self, entries: list[Entry], results: list[Result | None]) -> list[Result | None]:
        """Recomputes ``passed`` in an older checkpoint, which passed any safe move as no-guess."""
        return [
            _result(result["record"] | {"passed": _passes(entry.board, result["record"], self.expect)})
            if result and self.expect and "passed" in result["record"]
            else result
            for entry, result in zip(entries, results, strict=True)
        ]

    def _position(self, entry: Entry, board: Board) -> Record:
        budget = Budget(self.budget)
        result = require_verdict(entry, analyze(board, budget=self.budget, estimate=False), budget)
        if result.status == "unknown":
            raise BudgetError(result.reason)
        record: Record = {"verdict": result.status, "unique": result.unique}
        if self.grade:
            record |= grade_record(board, budget) if result.unique else _UNGRADED
        return record


def _result(record: Record) -> Result:
    is_inconsistent = record["verdict"] == "inconsistent"
    status = NO if is_inconsistent or not record.get("passed", True) else DONE
    return {"record": record, "status": status, "is_inconsistent": is_inconsistent}


def _passes(board: AnyBoard | None, record: Record, expect: str) -> bool:
    verdict = record["verdict"]
    if expect == "unique":
        return bool(record.get("unique"))
    if expect == "no-guess" and isinstance(board, Board):
        # What a safe cell will show is not known, so only the clues that are there can settle a position.
        return verdict == "safe-move" and bool(record["unique"])
    if expect == "safe-move" and isinstance(board, Layout) and board.start:
        return verdict == "no-guess" or record["opened"] > _opened_by_first_click(board)
    if expect == "safe-move" and isinstance(board, Level):
        return verdict == "no-guess" or record["opened"] > record["open_at_start"]
    return bool(verdict == expect)


def _opened_by_first_click(layout: Layout) -> int:
    return len(layout.position().clue_cells())


def grade_record(board: AnyBoard, budget: Budget) -> Record:
    from ..explaining.difficulty import difficulty

    found = None if board.variant.rule.changes else difficulty(board, budget=budget.seconds)
    return {"grade": found and found.grade, "score": found and found.score}


def _refuse_if_unsure(entry: Entry, verdict: str, expect: str) -> None:
    """Raises MinesweeperError if the board may be misread, or if it has nothing to check."""
    if entry.doubt and not (entry.unsure and verdict == expect == "safe-move"):
        raise MinesweeperError(entry.doubt)
    if expect not in ("no-guess", "safe-move") or not isinstance(entry.board, Board):
        return
    if verdict == "solved":
        advice = "to check it as a layout, give its first click with --start"
        raise MinesweeperError(f"this grid is solved already; {advice}")
    if verdict == "safe-move" and not entry.board.clue_cells() and not entry.board.variant.placements:
        advice = "if it is a layout, give --kind layout, --mine-symbol and --start"
        raise MinesweeperError(f"this grid has no clue; {advice}")

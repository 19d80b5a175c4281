"""The result of a task for one board, and the helpers that turn errors into results."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NotRequired, TypedDict

from ..analysis.flags import trust_warning
from ..analysis.position import Analysis
from ..analysis.provisional import Provisional, as_far_as_known
from ..batch import batched
from ..formats.fitting import fits
from ..formats.options import Entry
from ..model.board import Board, Layout
from ..model.budget import Budget
from ..model.errors import BudgetError, InconsistentError, MinesweeperError
from ..model.level import Level
from ..render.records import cells_record

DONE, NO, BAD_INPUT, OUT_OF_BUDGET = range(4)
_REREADING_SECONDS = 0.5


class Result(TypedDict):
    """``record`` is the board's JSON, ``status`` its exit status, and ``extra`` is for the command alone."""

    record: dict[str, Any]
    status: int
    extra: NotRequired[Any]
    is_inconsistent: NotRequired[bool]
    note: NotRequired[str]


def status_of(error: Exception) -> int:
    if isinstance(error, BudgetError):
        return OUT_OF_BUDGET
    return NO if isinstance(error, InconsistentError) else BAD_INPUT


def failure(entry: Entry, error: MinesweeperError) -> Result:
    message = str(error) if error is entry.error else f"{entry.source}: {error}"
    return {"record": {"source": entry.source, "error": message}, "status": status_of(error)}


def guarded(entry: Entry, work: Callable[[Entry], Result]) -> Result | None:
    """Runs ``work`` on an entry, returning any error as a result. An entry that is only a note gives None."""
    if entry.board is None:
        return failure(entry, entry.error) if entry.error else None
    try:
        result = work(entry)
    except InconsistentError as error:
        return _with_rereading(failure(entry, error), entry)
    except MinesweeperError as error:
        return failure(entry, error)
    except MemoryError:
        return failure(entry, BudgetError("memory ran out"))
    result["record"] = {"source": entry.source} | result["record"]
    if entry.picture:
        result["record"]["unsure"] = cells_record(entry.picture.unsure)
    if isinstance(entry.board, Board) and entry.board.trusted_flags:
        result["record"]["trusted_flags"] = cells_record(entry.board.trusted_flags)
    return _with_rereading(result, entry) if result.get("is_inconsistent") else result


def require_verdict(entry: Entry, result: Analysis, budget: Budget) -> Analysis:
    """Returns the analysis, or raises MinesweeperError if its verdict depends on what a screenshot hid."""
    known = as_far_as_known(result, entry.assumed_mines, entry.unsure, budget)
    if isinstance(known, Provisional) and known.status == "unknown":
        cause = f"no cell is proved safe, but {known.reason}"
        if entry.unsure:
            raise MinesweeperError(f"{cause}; correct the cells (msa convert gives text)")
        raise MinesweeperError(f"{cause}; give the total with --mines")
    return known


def _with_rereading(result: Result, entry: Entry) -> Result:
    """Adds a note if an inconsistent position would have a layout when read in another way."""
    budget = Budget(_REREADING_SECONDS)
    for advice, board in entry.rereadings:
        if fits(board, budget):
            result["note"] = f"no layout fits as it was read, but one does if {advice}"
            result["record"].setdefault("hint", result["note"])
            break
    return result


def for_each(entries: list[Entry], work: Callable[[Entry], Result]) -> list[Result | None]:
    return [noting_trust(guarded(entry, work), entry) for entry in entries]


def noting_trust(result: Result | None, entry: Entry) -> Result | None:
    """Adds a note that the result rests on trusted flags, for output such as a table that cannot say so."""
    if result and isinstance(entry.board, Board):
        for warning in trust_warning(entry.board):
            result.setdefault("note", warning)
    return result


def chunks(entries: Iterable[Entry], layouts: int = 500) -> Iterator[list[Entry]]:
    """Splits entries into chunks as costly as ``layouts`` expert layouts. Other boards cost more."""

    def weight(entry: Entry) -> int:
        board = entry.board
        if board is None:
            return 100
        cells = max(100, board.rows * board.cols)
        if isinstance(board, Level) or not board.variant.is_standard:
            return 1000 * cells
        return (1 if isinstance(board, Layout) else 30) * cells

    return batched(entries, weight, 480 * layouts)

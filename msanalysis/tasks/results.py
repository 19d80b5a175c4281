"""What a task says of one board that was read."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import groupby
from typing import Any, NotRequired, TypedDict, TypeVar

from ..batch import batched
from ..formats.options import Entry
from ..model.board import Layout
from ..model.errors import BudgetError, InconsistentError, MinesweeperError

T = TypeVar("T")

DONE, NO, BAD_INPUT, OUT_OF_BUDGET = range(4)


class Result(TypedDict):
    """``record`` is the board's JSON, ``status`` its exit status, and ``extra`` is for the command alone."""

    record: dict[str, Any]
    status: int
    extra: NotRequired[Any]


def status_of(error: Exception) -> int:
    return (
        OUT_OF_BUDGET
        if isinstance(error, BudgetError)
        else NO
        if isinstance(error, InconsistentError)
        else BAD_INPUT
    )


def failure(entry: Entry, error: MinesweeperError) -> Result:
    message = str(error) if error is entry.error else f"{entry.source}: {error}"
    return {"record": {"source": entry.source, "error": message}, "status": status_of(error)}


def guarded(entry: Entry, work: Callable[[Entry], Result]) -> Result | None:
    """One bad board never stops a batch. An entry that is only a note has no result."""
    if entry.board is None:
        return failure(entry, entry.error) if entry.error else None
    try:
        result = work(entry)
    except MinesweeperError as error:
        return failure(entry, error)
    except MemoryError:
        return failure(entry, BudgetError("memory ran out"))
    result["record"] = {"source": entry.source} | result["record"]
    return result


def in_runs(
    entries: list[Entry],
    together: Callable[[list[Layout]], Iterable[T | BudgetError]],
    finish: Callable[[T | None, Entry], Result],
) -> list[Result | None]:
    """Neighbouring layouts of one kind go to the kernels ``together``.

    ``finish`` gets each entry with its answer from there, or with None if it is no layout with a start.
    """

    def kind(entry: Entry) -> object:
        board = entry.board
        return (board.rows, board.cols, board.clues) if isinstance(board, Layout) and board.start else None

    def one(answer: T | BudgetError | None, entry: Entry) -> Result:
        if isinstance(answer, BudgetError):
            raise answer
        return finish(answer, entry)

    results = []
    for key, group in groupby(entries, kind):
        run = list(group)
        answers = (
            together([e.board for e in run if isinstance(e.board, Layout)]) if key else [None] * len(run)
        )
        results += [guarded(entry, partial(one, answer)) for entry, answer in zip(run, answers, strict=True)]
    return results


def chunks(entries: Iterable[Entry], layouts: int = 500) -> Iterator[list[Entry]]:
    """About this many expert layouts a chunk. A position, or a ranked layout, counts for many."""

    def weight(entry: Entry) -> int:
        board = entry.board
        if board is None:
            return 100
        return max(100, len(board.cells)) * (
            1000 if board.clues != "classic" else 1 if isinstance(board, Layout) else 30
        )

    return batched(entries, weight, 480 * layouts)

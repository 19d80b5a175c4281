"""A screenshot's mine total. Proofs may use one from the counter; one from the size is only assumed."""

from dataclasses import replace
from typing import NamedTuple

from ...model.board import Board
from ...model.cells import FLAG
from ...model.words import counted
from ..fitting import fits

# By the shorter side and the longer: the classic sizes, then Google's.
_STANDARD = {(8, 8): 10, (9, 9): 10, (16, 16): 40, (16, 30): 99, (8, 10): 10, (14, 18): 40, (20, 24): 99}
# Beyond these shares of the cells, a counter is more likely a clock than a count of mines.
_DENSITIES = 0.03, 0.4


class Total(NamedTuple):
    known: int | None
    assumed: int | None
    words: str


def standard_total(rows: int, cols: int) -> int | None:
    return _STANDARD.get((min(rows, cols), max(rows, cols)))


def total_of(board: Board, counter: int | None, has_sure_flags: bool) -> Total:
    flags, standard = board.cells.count(FLAG), standard_total(board.rows, board.cols)
    unknown = "an unknown mine total (give it with --mines)"
    if counter is not None:
        total, source = counter + flags, f"the counter's {counter} and {counted(flags, 'flag')}"
        if not _could_have(board, total):
            unknown += f", since {source} do not fit"
        elif has_sure_flags or total == standard:
            return Total(total, None, f"{counted(total, 'mine')}, by {source}")
        else:
            return Total(None, total, f"{unknown}. {total} is assumed for odds only, by {source} in sight")
    if standard and _could_have(board, standard):
        return Total(None, standard, f"{unknown}. {standard} is assumed for odds only, as usual at this size")
    return Total(None, None, unknown)


def _could_have(board: Board, total: int) -> bool:
    is_likely = _DENSITIES[0] <= total / len(board.cells) <= _DENSITIES[1]
    return is_likely and fits(replace(board, mines=total)) is not False

"""Blank and ruled lines among a grid's rows. Each may be an accident, a row, or the end of a board."""

from itertools import groupby, pairwise

from ...model.board import Board, Layout
from ...model.cells import is_clue
from ...model.errors import BoardError
from ..fitting import fits
from .sheets import Sheet
from .table import Table

_TWO_BOARDS = "this gap could lie between two boards, or within one; write --- in it, or remove it"


def check_rules(sheet: Sheet, table: Table) -> None:
    """Refuses a line such as ``--+--`` where dashes are cells, since it may be a row with a typing error."""
    if not any("-" in row for row in table.rows):
        return
    for number, line in sheet.gaps:
        text = line.strip()
        is_framed = text[:1] == text[-1:] == "+"
        if len(text) == table.shape[1] and "-" in text and set(text) <= set("-+=:") and not is_framed:
            raise BoardError("this line could be a rule or a row; remove it, or write its cells", number, 1)


def check_gaps(sheet: Sheet, table: Table, board: Board | Layout) -> str | None:
    """Raises BoardError if the gaps could separate boards. Returns a note if they look accidental."""
    gaps = {gap.number for gap in sheet.gaps} - {line.number for line in table.lines}
    numbers = sorted({line.number for line in table.lines} | gaps)
    heights = [len(list(run)) for is_gap, run in groupby(numbers, gaps.__contains__) if not is_gap]
    if len(heights) < 2 or max(heights) == 1 or sheet.facts.get("rows") == board.rows:
        return None
    if isinstance(board, Layout) and "mines" in sheet.facts:
        return None  # the total has been checked against all the rows
    inner = sorted(gap for gap in gaps if gap > table.lines[0].number)
    are_equal = len(set(heights)) == 1
    if are_equal or sum(_could_stand_alone(board, top, bottom) for top, bottom in _spans(heights)) > 1:
        raise BoardError(_TWO_BOARDS, inner[0])
    return f"read on past the gap at line {inner[0]}, since the parts are not boards by themselves"


def _spans(heights: list[int]) -> list[tuple[int, int]]:
    return list(pairwise(sum(heights[:count]) for count in range(len(heights) + 1)))


def _could_stand_alone(board: Board | Layout, top: int, bottom: int) -> bool:
    rows = board.to_array()[top:bottom]
    if len(rows) < 2:
        return False
    if isinstance(board, Layout):
        return bool(rows.any())
    if not board.variant.is_standard_or_ranked:
        return bool(is_clue(rows).any())
    return bool(is_clue(rows).any()) and fits(Board.from_array(rows, clues=board.clues)) is not False

"""Markdown tables. The rule under the first line may look like a row of hidden cells: ``|-|-|-|``."""

from ...model.errors import BoardError
from .lines import MARKDOWN_RULE, Line
from .rulers import counts
from .sheets import Sheet
from .symbols import EMPTY, HIDING, MINES
from .table import Table


def _is_rule(line: Line) -> bool:
    return MARKDOWN_RULE.fullmatch(line.text.strip()) is not None


def _cells(line: Line) -> list[str]:
    return [cell.strip() for cell in line.text.strip().removeprefix("|").removesuffix("|").split("|")]


def without_rule(sheet: Sheet, lines: list[Line]) -> list[Line]:
    """Moves a rule of single dashes from the rows to the gaps. Raises BoardError if it could be a row."""
    if len(lines) < 3 or "|" not in lines[0].text or not _is_rule(rule := lines[1]):
        return lines
    if any(_is_rule(gap) and gap.number < rule.number for gap in sheet.gaps):
        return lines
    rows = [lines[0], *lines[2:]]
    symbols = {cell for row in rows for cell in _cells(row)}
    if "-" in symbols or not symbols & (HIDING | EMPTY | MINES):
        cause = "this line could be a Markdown table's rule, or a row of hidden cells"
        raise BoardError(f"{cause}; write a rule as ---|---, and hidden cells as ?", rule.number)
    sheet.gaps.append(rule)
    return rows


def check_heading(sheet: Sheet, table: Table) -> None:
    """Refuses an empty or numbered first line above a rule, since it may be only the table's heading."""
    first = table.lines[0].number
    if not any(gap.number == first + 1 and _is_rule(gap) for gap in sheet.gaps):
        return
    if not any(table.rows[0]) or (len(table.rows[0]) > 2 and counts(table.rows[0])):
        cause = "this line could be the table's heading, or the board's first row"
        raise BoardError(f"{cause}; remove the rule under it, and the line too if it is a heading", first)

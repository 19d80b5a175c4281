"""Builds a sheet's table, deciding from the grid whether each doubtful line is a row, a size or neither."""

from ...model.errors import BoardError
from ...model.variant import Variant
from ..options import NotABoardError, ReadOptions
from . import gaps, markdown
from .cutter import NUMBERS
from .headers import DOT_MINE, Facts, bare
from .lines import Line, Role, dashes_are_a_row, is_framed_dashes, role_of
from .sheets import Sheet
from .staggered import hexagons
from .symbols import DIGITS, EMPTY, HIDING, KNOWN, MINES, separator_of, width_of
from .table import Table, tabulate

_RULER_UNDER_ANY_RULE = 9


def table_of(sheet: Sheet, options: ReadOptions) -> Table:
    """Returns the sheet's table. A size or a total on its first lines is added to the sheet's facts."""
    lines = _settle_first_line(sheet, _without_frame(_without_comments(sheet)), options.format)
    if not lines:
        is_meant = sheet.facts.keys() & {"mines", "start"}
        raise (BoardError if is_meant else NotABoardError)("no grid follows these headers")
    lines = markdown.without_rule(sheet, lines)
    blanks = [gap for gap in sheet.gaps if not gap.text.strip()]
    variant = sheet.variant(options)
    lines = _without_fence(lines)
    # Along an edge, this many numbers that count up cannot be clues.
    enough = 4 if variant.is_standard else 5 if variant.is_standard_or_ranked else _RULER_UNDER_ANY_RULE
    table = hexagons(sheet, lines, options) or _with_long_clues(sheet, lines, variant)
    if table is None and variant.is_standard_or_ranked:
        table = _under_size_lines(sheet, lines, blanks, enough, options.format)
    table = table or tabulate(lines, blanks, enough, clues_may_count_up=not variant.is_standard_or_ranked)
    _check_prose(sheet, table)
    gaps.check_rules(sheet, table)
    markdown.check_heading(sheet, table)
    return table


def _with_long_clues(sheet: Sheet, lines: list[Line], variant: Variant) -> Table | None:
    """The table, if the variant has long clues and spaces part the cells."""
    is_spaced = sheet.facts.get("cols") == 1 or any(len(line.text.split()) > 1 for line in lines)
    if not variant.has_long_clues or not is_spaced or any(separator_of(line.text.strip()) for line in lines):
        return None
    table = Table([line.text.split() for line in lines], lines)
    table.check_rectangle("add or remove a cell, and put spaces between all of them")
    return table


def _without_fence(lines: list[Line]) -> list[Line]:
    """Drops a first line of tildes that does not fit as a row of holes."""
    first = lines[0].text.strip()
    return (
        lines[1:] if lines[1:] and not first.strip("~") and len(first) != width_of(lines[1].text) else lines
    )


def _without_comments(sheet: Sheet) -> list[Line]:
    """Drops wordless lines that start with "# ", unless they are mostly cells or other rows have a #."""

    def is_doubtful(text: str) -> bool:
        fields = text.replace("|", " ").split()
        cells = sum(field in KNOWN for field in fields)
        return text.lstrip().startswith("# ") and 3 * cells <= 2 * len(fields)

    rows = [line for line in sheet.rows if not is_doubtful(line.text)]
    if len(rows) == len(sheet.rows) or any("#" in line.text for line in rows):
        return sheet.rows
    sheet.notes += [f"took line {line.number} as a comment" for line in sheet.rows if is_doubtful(line.text)]
    return rows


def _without_frame(lines: list[Line]) -> list[Line]:
    rows = [line for line in lines if not is_framed_dashes(line.text)]
    cells = [line.text.strip().strip("|") for line in rows]
    are_rows = len(rows) in (0, len(lines)) or dashes_are_a_row("-" * width_of(cells[-1]), cells)
    return lines if are_rows and len({len(line.text.strip()) for line in lines}) == 1 else rows or lines


def _settle_first_line(sheet: Sheet, lines: list[Line], format: str | None) -> list[Line]:
    """Decides from the rest of the grid whether a line such as ``---`` or ``1x2x1`` is its first row."""
    if len(lines) > 1 and role_of(lines[0].text) is Role.DASHES:
        lines = lines if dashes_are_a_row(lines[0].text, [line.text for line in lines[:0:-1]]) else lines[1:]
    facts = sheet.facts
    if (as_row := sheet.size_or_row) and lines and format != "mine":
        width = width_of(lines[0].text)
        disagrees = (facts["rows"], facts["cols"]) != (len(lines), width)
        has_other_hidden = set("".join(line.text for line in lines)) & (HIDING - {"x", "X"})
        if disagrees and len(as_row.text.strip()) == width and not has_other_hidden:
            sheet.facts = {key: value for key, value in facts.items() if sheet.line_of[key] != as_row.number}
            return [as_row, *lines]
    if DOT_MINE in facts and len(lines) == facts["rows"] + 1 and width_of(lines[-1].text) != facts["cols"]:
        sheet.notes.append(f"passed over line {lines[-1].number}, which follows the last row")
        return lines[:-1]
    return lines


def _under_size_lines(
    sheet: Sheet, lines: list[Line], blanks: list[Line], enough: int, format: str | None
) -> Table | None:
    """The table under ROWS COLS [MINES], under ROWS and COLS on two lines, or under a total; else None."""
    if len(lines) < 2 or not (first := NUMBERS.fullmatch(lines[0].text)):
        return None
    numbers, body = [int(number) for number in first.groups() if number], lines[1:]
    if len(numbers) == 1 and len(body) > 1 and (second := NUMBERS.fullmatch(body[0].text)) and not second[2]:
        if _is_like(body[0], body[1]):
            is_a_row = _is_like(lines[0], body[0])
            return None if is_a_row else _sized(sheet, lines[0], numbers, body, blanks, enough)
        numbers, body = [*numbers, int(second[1])], body[1:]
    if not _is_like(lines[0], body[0]) or format == "pencil":
        return _sized(sheet, lines[0], numbers, body, blanks, enough)
    could_be_the_size = numbers[:2] == [len(body), len(numbers)] and "mines" not in sheet.facts
    if not could_be_the_size or format == "text":
        return None
    # A corner beside an open cell has room for two mines. Collections of pencil puzzles use dashes.
    cannot_be_a_corner_clue = numbers[0] > 2
    if cannot_be_a_corner_clue or (len(numbers) == 3 and any("-" in line.text for line in body)):
        sheet.notes.append("read the first line as the size; --format text makes it a row")
        return _sized(sheet, lines[0], numbers, body, blanks, enough)
    cause = "this line could be the size or a row; give --format pencil for the size, or --format text"
    raise BoardError(cause, lines[0].number)


def _is_like(line: Line, row: Line) -> bool:
    is_spaced = len(line.text.split()) > 1
    is_row_spaced = len(row.text.split()) > 1 or separator_of(row.text) is not None
    width = len(line.text.split()) if is_spaced else len(line.text.strip())
    return is_spaced == is_row_spaced and width == width_of(row.text)


def _sized(
    sheet: Sheet, line: Line, numbers: list[int], body: list[Line], blanks: list[Line], enough: int
) -> Table | None:
    """The table under a line of numbers, or None if they are more likely a ruler or a short row."""
    try:
        table = tabulate(body, [blank for blank in blanks if blank.number > line.number], enough)
    except BoardError:
        if numbers[:1] == [len(body)] or len(numbers) == 1:
            raise
        return None
    if len(numbers) == 1:
        facts = _one_number(numbers[0], table, line)
    elif tuple(numbers[:2]) in (table.shape, table.shape[::-1]):
        facts = dict(zip(("rows", "cols", "mines"), (*table.shape, *numbers[2:]), strict=False))
    elif max(numbers) > 9 or (table.shape[1] > len(numbers) + 1 and numbers[1:2] != [numbers[0] + 1]):
        facts = {"rows": numbers[0], "cols": numbers[1]}  # to be refused as a header that disagrees
    else:
        facts = {}
    if not facts:
        return None
    sheet.learn(facts, line.number)
    if len(numbers) < 3:
        sheet.notes.append(f"took line {line.number} as the {'mine total' if 'mines' in facts else 'size'}")
    return table


def _one_number(number: int, table: Table, line: Line) -> Facts:
    symbols = [symbol for row in table.rows for symbol in row]
    non_digits = sum(symbol not in DIGITS for symbol in symbols)
    could_be_mines = non_digits or len(symbols)  # in a grid of only digits, any cell could be one
    if table.shape != (number, number):
        return {"mines": number} if number <= could_be_mines else {}
    if set(symbols) <= EMPTY | MINES:
        return {"rows": number, "cols": number}
    cause = f"{number} could be the size or the mine total; write 'mines: {number}', or remove it"
    raise BoardError(cause, line.number)


def _check_prose(sheet: Sheet, table: Table) -> None:
    """Refuses text that touches the grid and could be a row of it, unless it is clearly a title."""
    width, next_to = table.shape[1], (table.lines[0].number - 1, table.lines[-1].number + 1)
    for number, text in (line for line in sheet.prose if line.number in next_to):
        fields = [field for field in bare(text).split(separator_of(text)) if field.strip()]
        holds_a_row = width > 2 and any(
            len(field) == width and set(field) <= KNOWN and not field.isalnum() for field in fields
        )
        is_as_wide = len(fields) == 1 and len(fields[0]) == width and not fields[0].istitle()
        has_as_many = len(fields) == width and 2 * sum(len(field.strip()) <= 2 for field in fields) > width
        if holds_a_row or is_as_wide or has_as_many:
            cause = "this line could be a row, but is not made of cells; correct it, or start it with '# '"
            raise BoardError(cause, number, 1)

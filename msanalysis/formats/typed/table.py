"""From a typed grid's lines to a rectangle of symbols: separators, borders, and row and column numbers."""

from collections import Counter
from string import ascii_uppercase

from ...model.display import FLAG, MINE
from ...model.errors import BoardError
from ...model.grid import check_size
from .sheets import Block, Line
from .symbols import FIXED, HIDING, separator_of, split

Row = list[tuple[str, int]]  # each symbol with its column in the line


def table_of(block: Block, ranked: bool) -> tuple[list[int], list[Row]]:
    """The line number and the symbols of each row."""
    lines = block.rows
    # A tab before a row is indentation, not an empty cell, if nothing else on any line is parted by one.
    if not any("\t" in line.text.strip() for line in lines) and any(
        len(line.text.strip()) > 1 for line in lines
    ):
        lines = [Line(number, text.replace("\t", " ")) for number, text in lines if text.strip()]
    separator = Counter(separator_of(line.text) for line in lines).most_common(1)[0][0]
    if separator == "|" and all(
        line.text.count("|") <= 2 and len(line.text.strip("| ")) > 3 for line in lines
    ):
        lines, separator = [Line(number, text.replace("|", " ")) for number, text in lines], None
    rows = [split(line.text, separator) for line in lines]
    numbers = [line.number for line in lines]
    if separator:
        numbers, rows = _without_margins(numbers, rows, separator)
        numbers, rows = _without_false_zeros(numbers, rows, block)
    if not any(rows):
        raise BoardError("the grid has no cells", block.line)
    rows, skipped, labelled = _without_labels(rows, ranked)
    numbers = numbers[skipped:]
    if labelled:
        block.notes.append("took the numbers along the grid's edge as labels, not clues")
    if separator is None:
        if labelled or all(len(row) == 1 for row in rows) or not _spaces_are_cells(rows):
            rows = [_letters(row) if _is_packed(rows) else row for row in rows]
        else:
            numbers, rows = _by_position(block, lines)
    _check_rectangle(numbers, rows, block)
    return numbers, rows


def _is_packed(rows: list[Row]) -> bool:
    """Whether the symbols have nothing between them."""
    return any(len(row) == 1 and len(row[0][0]) > 1 for row in (rows[0], rows[-1]))


def _letters(row: Row) -> Row:
    return [(symbol, column + k) for text, column in row for k, symbol in enumerate(text)]


def _spaces_are_cells(rows: list[Row]) -> bool:
    """Gaps stand for cells if nothing else stands for a zero and the rows are not simply spaced out."""
    symbols = {symbol for row in rows for text, _ in row for symbol in text}
    if "." in symbols or ("0" in symbols and symbols & HIDING):
        return False
    if any(len(text) > 1 for row in rows for text, _ in row):
        return 2 * sum(all(len(text) == 1 for text, _ in row) and len(row) > 2 for row in rows) <= len(rows)
    return len({len(row) for row in rows}) > 1 and len({row[0][1] for row in rows if row}) > 1


def _by_position(block: Block, lines: list[Line]) -> tuple[list[int], list[Row]]:
    first, last = lines[0].number, lines[-1].number
    lines = sorted(lines + [blank for blank in block.blanks if first < blank.number < last])
    columns = {column for line in lines for _, column in _letters(split(line.text, None))}
    step = 2 if len({column % 2 for column in columns}) == 1 else 1
    span = range(min(columns), max(columns) + 1, step)
    check_size(len(lines), len(span))
    block.notes.append(f"read spaces as cells, which makes the grid {len(span)}x{len(lines)}")
    block.blanks.clear()
    return [line.number for line in lines], [
        [(line.text[c - 1 : c] or " ", c) for c in span] for line in lines
    ]


def _without_margins(numbers: list[int], rows: list[Row], separator: str) -> tuple[list[int], list[Row]]:
    """Drop a table's outer bars and, where empty cannot mean a cell, a spreadsheet's empty margins."""
    if separator == "|":
        for end in (0, -1):
            if all(len(row) > 1 and not row[end][0] for row in rows):
                rows = [row[1:] if end == 0 else row[:-1] for row in rows]
    symbols = {text for row in rows for text, _ in row}
    if "." in symbols or (symbols & HIDING and any(text == "0" for row in rows[1:] for text, _ in row[1:])):
        kept = [k for k, row in enumerate(rows) if any(text for text, _ in row)]
        numbers, rows = [numbers[k] for k in kept], [rows[k] for k in kept]
        used = [k for row in rows for k, (text, _) in enumerate(row) if text]
        first, last = min(used), max(used)
        rows = [row[first : last + 1] for row in rows]
    return numbers, rows


def _without_false_zeros(numbers: list[int], rows: list[Row], block: Block) -> tuple[list[int], list[Row]]:
    """A zero opens its neighbours, so an empty edge beside a closed cell is a margin, not zeros."""
    filled = [(r, c, text) for r, row in enumerate(rows) for c, (text, _) in enumerate(row) if text]
    if not any(text in HIDING for _, _, text in filled):
        return numbers, rows
    closed = [(r, c) for r, c, text in filled if text in HIDING or FIXED.get(text) in (FLAG, MINE)]
    spans = []
    for axis in (0, 1):
        used, touched = [(r, c)[axis] for r, c, _ in filled], {cell[axis] for cell in closed}
        spans.append(
            slice(min(used) if min(used) in touched else 0, max(used) + 1 if max(used) in touched else None)
        )
    trimmed = [row[spans[1]] for row in rows[spans[0]]]
    if trimmed != rows:
        block.notes.append(
            "took the empty edge beside hidden cells as a margin; write 0 in it if it is zeros"
        )
    return numbers[spans[0]], trimmed


def _counts_up(labels: list[str]) -> bool:
    labels = [text.rstrip(":.)").upper() for text in labels]
    if labels == list(ascii_uppercase[: len(labels)]):
        return True
    plain = [text.lstrip("0") or "0" for text in labels]
    return any(
        plain == [str((first + k) % wrap) for k in range(len(plain))]
        for first in (0, 1)
        for wrap in (10, 9999)
    )


def _without_labels(rows: list[Row], ranked: bool) -> tuple[list[Row], int, bool]:
    """Strip row and column numbers. Along an edge, four classic clues or five ranks cannot count upward."""
    enough = 5 if ranked else 4

    def is_ruler(row: Row, below: Row) -> bool:
        labels = [text for text, _ in row if text]
        labels = list(labels[0]) if len(labels) == 1 and len(below) == 2 else labels
        offset = len(row) < len(below) or not row[0][0]
        counts = _counts_up(labels) or (len(labels) > enough and _counts_up(labels[1:]))
        return counts and len(labels) >= (2 if offset and len(rows) > 2 + bool(not row[0][0]) else enough)

    top = len(rows) > 1 and bool(rows[0]) and is_ruler(rows[0], rows[1])
    bottom = len(rows) > 2 and bool(rows[-1]) and is_ruler(rows[-1], rows[-2])
    body = rows[top : len(rows) - bottom]
    least = 2 if top or bottom or all(len(row) == 2 and len(row[1][0]) > 1 for row in body) else enough
    sides = False
    for end in (0, -1):
        if (
            len(body) >= least
            and all(len(row) > 1 for row in body)
            and _counts_up([row[end][0] for row in body])
        ):
            body, sides = [row[1:] if end == 0 else row[:-1] for row in body], True
    if (top or bottom) and not sides and len(rows[0 if top else -1]) < enough:
        return rows, 0, False
    return body, int(top), top or bottom or sides


def _check_rectangle(numbers: list[int], rows: list[Row], block: Block) -> None:
    width = Counter(map(len, rows)).most_common(1)[0][0]
    gaps = [blank.number for blank in block.blanks if numbers[0] < blank.number < numbers[-1]]
    for number, row in zip(numbers, rows, strict=False):
        if len(row) != width:
            fix = "put a --- line between boards" if gaps else "add or remove a cell"
            column = row[width][1] if len(row) > width else row[-1][1] + 1 if row else 1
            raise BoardError(f"this row has {len(row)} cells, the others {width}; {fix}", number, column)
    check_size(len(rows), width)
    if 0 < len(gaps) < len(rows) - 1:
        block.notes.append(f"read on past the blank line {gaps[0]}; two boards need a --- line between them")

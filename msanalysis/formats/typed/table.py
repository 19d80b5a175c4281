"""From lines of cells to a rectangle of symbols: rulers, frames, separators and margins."""

from __future__ import annotations

import csv
import re
from collections import Counter
from dataclasses import dataclass, field

from ...model.cells import Cell, check_size
from ...model.errors import BoardError
from . import spaces
from .lines import Line
from .rulers import ruler_labels, without_side_labels
from .symbols import DIGITS, EMOJI_CODE, FIXED, HIDING, MINES, separator_of, spelling, width_of

_BOXED = re.compile(r"\s*(?:\[[^\[\]]{1,3}\]\s*){2,}")
_SPOILERS = re.compile(r"[^|]*+(?:\|\|[^|]++\|\|[^|]*+)*+")
_EMOJI = re.compile(f"{EMOJI_CODE.pattern}|.")
_QUOTED = re.compile(r"""^=?(["'])(.*)\1$""")
_LISTED = re.compile(r"\s*[\[(]([^\[\]()]*)[\])],?\s*")


@dataclass
class Table:
    """A rectangle of symbols. ``lines`` has each row's line, and ``is_matrix`` marks a program's output."""

    rows: list[list[str]]
    lines: list[Line] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    is_matrix: bool = False
    has_spoilers: bool = False
    start: Cell | None = None
    name: str = "grid"  # for an error, where there are no lines to point at

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), len(self.rows[0])

    def error(self, cause: str, row: int, col: int) -> BoardError:
        """An error that points at a cell, or just past the row's last."""
        if not self.lines:
            return BoardError(f"row {row + 1}, column {col + 1} of the {self.name}: {cause}")
        number, text = self.lines[row]
        # Counting from the end passes over a label at the start.
        at = len(text.rstrip())
        for symbol in reversed(self.rows[row][col:]):
            at = max(0, text.rfind(symbol, 0, at)) if symbol.strip() else at
        return BoardError(cause, number, at + 1)

    def error_at(self, symbol: str, cause: str) -> BoardError:
        row = next(k for k, cells in enumerate(self.rows) if symbol in cells)
        return self.error(cause, row, self.rows[row].index(symbol))

    def check_rectangle(self, advice: str = "add or remove a cell") -> None:
        width = Counter(map(len, self.rows)).most_common(1)[0][0]
        for k, row in enumerate(self.rows):
            if len(row) != width:
                cause = f"this row has {len(row)} cells, the others {width}; {advice}"
                raise self.error(cause, k, min(len(row), width))
        check_size(len(self.rows), width)

    def keep(self, rows: slice, cols: slice) -> None:
        self.rows, self.lines = [row[cols] for row in self.rows[rows]], self.lines[rows]


def tabulate(lines: list[Line], blanks: list[Line], enough: int, clues_may_count_up: bool = False) -> Table:
    """Splits lines into cells. Along an edge, ``enough`` numbers that count up are taken as labels.

    So are fewer, along two edges, unless ``clues_may_count_up`` and the corner between them has a cell.
    """
    top, bottom = (ruler_labels(lines[end].text) if len(lines) > 1 else [] for end in (0, -1))
    if clues_may_count_up and len({width_of(line.text) for line in lines}) == 1:
        top, bottom = (
            [] if len(labels) < enough and lines[end].text.lstrip(" ")[0] in FIXED.keys() | {"?"} else labels
            for labels, end in ((top, 0), (bottom, -1))
        )
    # A line that could be a ruler is taken for one only if that fits the rest.
    for skip_top, skip_bottom in ((1, 1), (1, 0), (0, 1)):
        rulers = [labels for labels, skipped in ((top, skip_top), (bottom, skip_bottom)) if skipped]
        if all(rulers) and (body := lines[skip_top : len(lines) - skip_bottom]):
            try:
                table, has_labels = _split(body, blanks, enough, has_ruler=True)
            except BoardError:
                if min(map(len, rulers)) >= enough and len(rulers) == bool(top) + bool(bottom):
                    raise
                continue
            if all(_is_ruler(labels, table, has_labels, enough) for labels in rulers):
                table.notes.append("took the numbers along the grid's edge as labels, not clues")
                return table
    table, has_labels = _split(lines, blanks, enough, has_ruler=False)
    if has_labels:
        table.notes.append("took the numbers along the grid's edge as labels, not clues")
    return table


def _is_ruler(labels: list[str], table: Table, has_labels: bool, enough: int) -> bool:
    """Whether these labels fit the table's columns. Without row labels, letters could be cells."""
    rows, cols = table.shape
    if has_labels:
        is_convincing = len(labels) >= enough or (rows > 1 and len(labels) == cols)
        return len(labels) in (cols, cols + 1) and is_convincing
    return len(labels) == cols >= enough and labels[0].isdigit()


def _split(lines: list[Line], blanks: list[Line], enough: int, has_ruler: bool) -> tuple[Table, bool]:
    texts = [line.text for line in lines]
    if table := _bracketed(lines, texts):
        return _checked(table), False
    if not any("\t" in text.strip() for text in texts) and any(len(text.strip()) > 1 for text in texts):
        texts = [text.replace("\t", " ") for text in texts]  # tabs that only indent
    has_left_bar = all(text.lstrip().startswith("|") for text in texts)
    texts = [text.lstrip()[1:] for text in texts] if has_left_bar else texts
    has_right_bar = all(text.rstrip().endswith("|") for text in texts)
    texts = [text.rstrip()[:-1] for text in texts] if has_right_bar else texts
    unlabelled, has_left, has_right = without_side_labels(texts, enough, has_ruler)
    if has_left and (table := _bracketed(lines, unlabelled)):
        return _checked(table), True

    separator = Counter(map(separator_of, unlabelled)).most_common(1)[0][0]
    if separator is None:
        is_framed = (has_left_bar or (has_left and "|" in texts[0])) and (has_right_bar or has_right)
        table = _spaced(lines, unlabelled, [] if has_left or is_framed else blanks, is_framed)
    else:
        table = _separated(lines, unlabelled, blanks, separator)
    return _checked(table), has_left or has_right


def _bracketed(lines: list[Line], texts: list[str]) -> Table | None:
    """Rows of spoilers, of cells in brackets such as ``[1][ ]``, or that are each a printed list."""
    if any("||" in text for text in texts) and all(_SPOILERS.fullmatch(text) for text in texts):
        return _spoilers(lines)
    if all(_BOXED.fullmatch(text) for text in texts):
        return Table([[cell.strip() for cell in re.findall(r"\[(.*?)\]", text)] for text in texts], lines)
    lists = [found[1] for text in texts if (found := _LISTED.fullmatch(text))]
    if len(lists) == len(texts):
        return Table([_fields(text, "," if "," in text else None) for text in lists], lines, is_matrix=True)
    return None


def _checked(table: Table) -> Table:
    if not any(table.rows):
        raise BoardError("the grid has no cells", table.lines[0].number if table.lines else None)
    has_gaps = table.lines[-1].number - table.lines[0].number >= len(table.lines)
    advice = "add or remove a cell"
    table.check_rectangle(f"{advice}, or put a --- line between boards" if has_gaps else advice)
    return table


def _fields(text: str, separator: str | None) -> list[str]:
    try:
        if separator:
            fields = next(csv.reader([text], delimiter=separator, skipinitialspace=True))
        else:
            fields = text.split()
    except csv.Error as error:
        raise BoardError(f"this line cannot be split into cells: {error}") from None
    # A spreadsheet may write ="1" to keep a cell as text.
    cells = [_QUOTED.sub(r"\2", field.strip()).strip() for field in fields]
    # Beside cells that are dots, "7." is two cells that have run together, and no number.
    has_dots = "." in cells
    return [cell if has_dots and cell.endswith(".") else spelling(cell) for cell in cells]


def _spaced(lines: list[Line], texts: list[str], blanks: list[Line], is_framed: bool) -> Table:
    """Splits rows whose cells have spaces or nothing between them, or in which spaces are cells."""
    spaces.check_not_staggered(lines, texts)
    rows = [_fields(text, None) for text in texts]
    if not _are_spaced_out(rows):
        rows = [list("".join(text.split())) for text in texts]
    if not spaces.are_cells(texts, rows, is_framed):
        return Table(rows, lines)
    lines, rows = spaces.by_position(lines, texts, blanks, is_framed)
    table = Table(rows, lines)
    _trim_false_zeros(table)
    spaces.check_zeros(table.rows, lines)
    table.notes.append(f"read spaces as cells, which makes the grid {table.shape[1]}x{table.shape[0]}")
    return table


def _are_spaced_out(rows: list[list[str]]) -> bool:
    """Whether most rows have several fields and most fields are one cell, which allows for typing errors."""
    fields = [field for row in rows for field in row]
    cells = sum(len(field) <= 1 or field in ("-1", "10") for field in fields)
    return 2 * sum(len(row) > 1 for row in rows) > len(rows) and 3 * cells >= 2 * len(fields)


def _separated(lines: list[Line], texts: list[str], blanks: list[Line], separator: str) -> Table:
    found = list(zip(lines, texts, strict=True))
    if separator == "\t":
        found = sorted(found + [(blank, blank.text) for blank in blanks if "\t" in blank.text])
    table = Table([_fields(text, separator) for _, text in found], [line for line, _ in found])
    _check_not_staggered(table)
    if not _could_have_empty_cells(table):
        _trim_margins(table)
    else:
        _trim_false_zeros(table)
    return table


def _check_not_staggered(table: Table) -> None:
    """Refuses hexagons in a spreadsheet, where they fill every other field, as on a chessboard."""
    filled = _filled(table)
    has_hidden_cells = any(table.rows[r][c] in HIDING for r, c in filled)
    is_chequered = len({(r + c) % 2 for r, c in filled}) == 1 and len({r % 2 for r, _ in filled}) == 2
    if has_hidden_cells and is_chequered and len(filled) > 4:
        raise BoardError(spaces.STAGGERED, table.lines[0].number)


def _could_have_empty_cells(table: Table) -> bool:
    """Whether an empty field may be a cell.

    It cannot if zeros and hidden cells both have symbols, or if the rest is a solid block of zeros and mines.
    """
    filled = _filled(table)
    symbols = {table.rows[r][c] for r, c in filled}
    if "." in symbols or ("0" in symbols and symbols & (HIDING | {"-1", "10"})):
        return False
    is_solid = len(filled) == len({r for r, _ in filled}) * len({c for _, c in filled})
    return not (is_solid and "0" in symbols and (symbols == {"0", "1"} or symbols & MINES))


def _filled(table: Table) -> list[Cell]:
    return [(r, c) for r, row in enumerate(table.rows) for c, symbol in enumerate(row) if symbol.strip()]


def _trim_margins(table: Table) -> None:
    """Drops the empty rows and empty outer columns, which are a spreadsheet's margins."""
    kept = [k for k, row in enumerate(table.rows) if any(row)]
    table.rows, table.lines = [table.rows[k] for k in kept], [table.lines[k] for k in kept]
    columns = [col for _, col in _filled(table)]
    table.keep(slice(None), slice(min(columns), max(columns) + 1))


def _trim_false_zeros(table: Table) -> None:
    """Drops an empty edge beside a hidden cell. It cannot be zeros, which would have opened that cell."""
    filled = _filled(table)
    if not any(table.rows[r][c] in HIDING for r, c in filled):
        return
    closed = [(r, c) for r, c in filled if table.rows[r][c] not in DIGITS]
    spans = []
    for axis in (0, 1):
        used, touched = [place[axis] for place in filled], {place[axis] for place in closed}
        first, last = min(used), max(used)
        spans.append(slice(first if first in touched else 0, last + 1 if last in touched else None))
    before = table.rows
    table.keep(*spans)
    if table.rows != before:
        note = "took the empty edge beside hidden cells as a margin; write 0 in it if it is zeros"
        table.notes.append(note)


def _spoilers(lines: list[Line]) -> Table:
    """Reads a layout in Discord's spoilers. Its start is a cell outside them: a zero, if there is one."""
    rows, bare = [], []
    for r, line in enumerate(lines):
        parts = line.text.replace(" ", "").split("||")
        seen = [(symbol, k % 2 == 0) for k, part in enumerate(parts) for symbol in _EMOJI.findall(part)]
        rows.append([symbol for symbol, _ in seen])
        bare += [(symbol != "0", r, c) for c, (symbol, is_bare) in enumerate(seen) if is_bare]
    return Table(rows, lines, has_spoilers=True, start=min(bare)[1:] if bare else None)

"""Cutting a stream of lines into boards, holding one board at a time."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ...model.errors import BoardError
from ...model.grid import MAX_SIDE
from .. import mbf, puzzlink, tatham
from ..options import MAX_BYTES
from .headers import bare, read_header, total_in
from .symbols import HIDING, KNOWN, looks_like_row, normalise, separator_of, width_of

_RULE = re.compile(r"[-+=|: \u2500-\u257f]+")
_NOT_WITH_DASHES = HIDING - {"-"} | {"."}
PENCIL = re.compile(r" *([1-9]\d{0,8})[ \t]+([1-9]\d{0,8})[ \t]+(\d{1,9})\s*")


class Line(NamedTuple):
    number: int
    text: str


@dataclass
class Block:
    """One board's lines. ``kind`` is ``grid``, or a format whose text is all in ``rows``."""

    kind: str = "grid"
    line: int = 0
    rows: list[Line] = field(default_factory=list)
    facts: dict[str, Any] = field(default_factory=dict)
    lines: dict[str, int] = field(default_factory=dict)
    blanks: list[Line] = field(default_factory=list)
    prose: list[Line] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    error: BoardError | None = None
    size: int = 0

    def fail(self, error: BoardError, line: int) -> None:
        error.line = error.line or line
        self.error = self.error or error

    def learn(self, facts: dict[str, Any], line: int) -> None:
        self.line = self.line or line
        for key, value in facts.items():
            if self.facts.setdefault(key, value) != value and key != "title":
                self.fail(
                    BoardError(f"{key} was given another value on line {self.lines[key]}; keep one"), line
                )
            self.lines.setdefault(key, line)

    def add(self, line: Line) -> None:
        self.line, self.size = self.line or line.number, self.size + len(line.text)
        if self.size > MAX_BYTES:
            self.fail(BoardError(f"the board is past the limit of {MAX_BYTES // 10**6} MB"), line.number)
        elif self.kind == "grid" and (len(self.rows) > MAX_SIDE + 4 or width_of(line.text) > 8 * MAX_SIDE):
            self.fail(BoardError(f"the grid is past the limit of {MAX_SIDE:,} cells a side"), line.number)
        if not self.error or not self.rows:
            self.rows.append(line if not self.error else Line(line.number, line.text[:MAX_SIDE]))


def blocks(lines: Iterable[str], format: str | None) -> Iterator[Block]:
    cutter = _Cutter(format)
    for number, text in enumerate(lines, 1):
        cutter.feed(Line(number, text.rstrip("\r\n")))
        yield from cutter.ready
        cutter.ready.clear()
    cutter.finish()
    yield from cutter.ready


class _Cutter:
    """``block`` is the board being read. Headers after its rows gather in ``next`` until a row follows."""

    def __init__(self, format: str | None) -> None:
        self.format = format
        self.ready: list[Block] = []
        self.block, self.next = Block(), Block()
        self.ended = False  # the block's grid can have no more rows
        self.depth = 0

    def feed(self, raw: Line) -> None:
        text = raw.text.strip()
        if self.block.kind == "json" or (self.format == "json" and text) or re.match(r"\{|\[\s*(\{|$)", text):
            return self._json(raw)
        if not text and not ("\t" in raw.text and self.format != "json"):
            if self.block.rows and not self.ended and len(self.block.blanks) < 3 * MAX_SIDE:
                self.block.blanks.append(raw)
            return None
        for name, module in (("tatham", tatham), ("puzzlink", puzzlink)):
            single = bare(text).strip("<>`\ufeff")
            if (self.format == name and not text.startswith("# ")) or (
                not self.format and module.sniff(single)
            ):
                return self._single(name, Line(raw.number, single))
        return self._typed(Line(raw.number, normalise(raw.text)), raw.text)

    def _typed(self, line: Line, original: str) -> None:
        text, block = line.text.strip(), self.block
        in_grid = bool(block.rows) and not self.ended
        width = width_of(block.rows[-1].text) if in_grid else 0
        if text.startswith(("```", "~~~")):
            self.ended = bool(block.rows)
        elif self._is_decoration(text, width):
            return
        elif re.fullmatch("-{3,}", bare(text)):
            self._dashes(line, width)
        elif not self._header(line, original, width):
            self._row_or_prose(line, width)

    def _is_decoration(self, text: str, width: int) -> bool:
        """A comment, a table's rule, or a spreadsheet's note of its separator."""
        if text.startswith("# "):
            cells = text.split()
            # One that could be a row is kept even if it does not fit, to be refused and not dropped.
            row = len(cells) == width or (len(cells) > 2 and looks_like_row(text)) or set(cells) <= KNOWN
            return not row or any(len(cell) > 1 for cell in cells)
        if _RULE.fullmatch(text):
            return bool(re.search(r"[\u2500-\u257f]|==", text) or ("--" in text and set(text) & set("+|")))
        return bool(re.fullmatch("sep=.", text)) or (text == "#" and width != 1)

    def _dashes(self, line: Line, width: int) -> None:
        text, block = line.text.strip(), self.block
        fits = len(text) == width and not any(set(row.text) & _NOT_WITH_DASHES for row in block.rows)
        # With no grid yet it may be the first row; the grid reader drops it if it does not fit.
        if fits or not width:
            self._row(line)
        elif len(text) == 3 or "-" not in block.rows[-1].text + block.rows[0].text:
            self._close()
        else:
            self._row(line)

    def _header(self, line: Line, original: str, width: int) -> bool:
        target = self.next if self.block.rows else self.block
        try:
            facts = read_header(original if original.lstrip()[:5].lower() == "title" else line.text)
        except BoardError as error:
            target.fail(error, line.number)
            target.line, facts = target.line or line.number, {}
        if facts and "cols" in facts and set(line.text.strip()) <= KNOWN and ":" not in line.text:
            # 1x2x1 is a row, unless it opens a .mine file; the grid reader decides that.
            if self.format != "mine" and len(line.text.strip()) == width and not self.block.facts.get("mine"):
                return False
            facts["as_row"] = line
        pencil = PENCIL.fullmatch(line.text)
        if pencil and width and (width != 3 or self._pencil_is_full()) and self._opens_with_pencil_header():
            self._close()
        if facts is None:
            return False
        target.learn(facts, line.number)
        self.ended = bool(self.block.rows)
        return True

    def _opens_with_pencil_header(self) -> bool:
        return PENCIL.fullmatch(self.block.rows[0].text) is not None and len(self.block.rows) > 1

    def _pencil_is_full(self) -> bool:
        header = self.block.rows[0].text.split()
        return header[:2] == [str(len(self.block.rows) - 1), "3"]

    def _row_or_prose(self, line: Line, width: int) -> None:
        text, block = line.text, self.block
        fields = text.split(separator_of(text))
        if mbf.is_hex(text.strip()) and self.format in (None, "mbf") and (block.kind == "mbf" or not width):
            data = bytes.fromhex("".join(text.split(maxsplit=4)[:4]))
            if block.kind == "mbf" or self.format or (len(data) > 3 and min(data[:2]) > 0 and data[2] < 8):
                if block.kind == "mbf" and _mbf_is_whole(block):
                    self._close()
                self._row(line)
                self.block.kind = "mbf"
                return
        # A row with one spoilt cell is still a row, to be refused: as a title it would vanish unseen.
        filled = [field.strip('" ') for field in fields if field.strip('" ')]
        long, cells = sum(len(field) > 1 for field in filled), sum(field in KNOWN for field in filled)
        spoilt = long == 1 and cells >= (2 if separator_of(text) else 3)
        if looks_like_row(text) or spoilt or (len(fields) > 2 and not long):
            self._row(line)
            return
        # A spreadsheet's empty rows above its title are no part of the grid.
        if block.kind == "grid" and not any(bare(row.text) for row in block.rows):
            block.rows.clear()
            width = 0
        target = self.next if block.rows else block
        if len(target.prose) < 50:
            target.prose.append(Line(line.number, text[:1000]))
        if width and block.blanks and block.blanks[-1].number == line.number - 1:
            self.ended = True

    def _row(self, line: Line) -> None:
        if self.block.rows and self.ended:
            self._close()
        elif self.block.rows and self.next.prose:
            cause = "this line is neither a row of the grid nor a header; remove it, or start it with '# '"
            self.block.fail(BoardError(cause, column=1), self.next.prose[0].number)
            self.next = Block()
        self.block.add(line)

    def _single(self, kind: str, line: Line) -> None:
        self.finish()
        block = Block(kind)
        block.add(line)
        self.ready.append(block)

    def _json(self, line: Line) -> None:
        if self.block.kind != "json" or (
            self.depth and line.text.startswith('{"') and len(self.block.rows) == 1
        ):
            self.finish()
            self.block.kind, self.depth = "json", 0
        self.block.add(line)
        outside = re.sub(r'"(?:[^"\\]|\\.)*+"?', "", line.text)
        self.depth += sum(map(outside.count, "{[")) - sum(map(outside.count, "}]"))
        if self.depth <= 0:
            self.finish()

    def _close(self) -> None:
        block = self.block
        if "mines" not in block.facts and "mines left" not in block.facts:
            for number, text in block.prose:
                if total := total_in(text):
                    block.learn(total, number)
                    block.notes.append(f"took the mine total from line {number}")
        if block.error or block.facts or any(row.text.strip() != "---" for row in block.rows):
            self.ready.append(block)
        self.block, self.next, self.ended = self.next, Block(), False

    def finish(self) -> None:
        """Close the last board. A total that follows its grid, with no grid of its own, belongs to it."""
        if self.block.rows and not self.next.error and not self.next.facts.keys() & self.block.facts.keys():
            self.block.learn(self.next.facts, self.next.line)
            self.block.prose += self.next.prose
            self.next = Block()
        self._close()
        self._close()


def _mbf_is_whole(block: Block) -> bool:
    head = [pair for row in block.rows[:4] for pair in row.text.split(maxsplit=4)[:4]]
    if len(head) < 4 or not mbf.is_hex(" ".join(head[:4])):
        return False
    return block.size + len(block.rows) >= 3 * (4 + 2 * int(head[2] + head[3], 16))

"""Gathering the lines of one board, a *sheet*, from a stream of many."""

from __future__ import annotations

import re
from copy import copy
from dataclasses import dataclass, field, replace
from typing import Any

from ...model.board import Board, Layout
from ...model.display import FLAG, MINE
from ...model.errors import BoardError
from ...model.grid import MAX_SIDE
from ..applying import Read
from ..fields import OURS, Fields, to_header
from ..options import MAX_BYTES, Entry, ReadOptions
from .headers import DOT_MINE, OWN, Facts, bare, misspelt, read_header
from .lines import Line, Role, dashes_are_a_row, role_of
from .other_rules import check_field, check_prose
from .prose import is_an_example_answer, totals_in
from .rulers import ruler_length
from .symbols import KNOWN, normalise, width_of

# A size, two rulers and a frame may come on top of the rows.
_MOST_ROWS = MAX_SIDE + 6
_MOST_KEPT = 50
NUMBERS = re.compile(r" *(0|[1-9][0-9]{0,8})(?:[ \t]+([1-9][0-9]{0,8}|0))?(?:[ \t]+([0-9]{1,9}))?\s*")


@dataclass
class Sheet:
    """``rows`` has every line that could be a row. ``gaps`` has the blank lines and rules around them."""

    first_line: int = 0
    rows: list[Line] = field(default_factory=list)
    gaps: list[Line] = field(default_factory=list)
    prose: list[Line] = field(default_factory=list)
    facts: Facts = field(default_factory=dict)
    fields: Fields = field(default_factory=dict)
    line_of: dict[str, int] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    error: BoardError | None = None
    size: int = 0
    # A header such as 1x2x1, which could as well be the first row.
    size_or_row: Line | None = None

    def copy(self) -> Sheet:
        return Sheet(**{name: copy(value) for name, value in vars(self).items()})

    def fail(self, error: BoardError, line: int) -> None:
        error.line = error.line or line or None
        self.first_line, self.error = self.first_line or line, self.error or error

    def learn(self, facts: Facts, line: int) -> None:
        if OWN in facts:
            name, value = facts[OWN]
            self.keep_field(name, value, line)
            return
        self.first_line = self.first_line or line
        for key, value in facts.items():
            if self.facts.setdefault(key, value) != value and key != "title":
                self.fail(
                    BoardError(f"{key} was given another value on line {self.line_of[key]}; keep one"), line
                )
            self.line_of.setdefault(key, line)

    def keep_field(self, name: str, value: Any, line: int) -> None:
        """Keep a header or a field that says nothing of the board, unless it names other rules."""
        if name not in OURS:
            try:
                check_field(name, value)
            except BoardError as error:
                self.fail(error, line)
            note = f"the unknown header {name[:30]!r} plays no part in any answer"
            self.notes = [*self.notes, note][:_MOST_KEPT]
        self.size += len(name) + len(value if isinstance(value, str) else "")
        if self.size <= MAX_BYTES:
            self.fields[name], self.line_of[name] = value, line

    def add_row(self, line: Line) -> None:
        self.first_line, self.size = self.first_line or line.number, self.size + len(line.text)
        if self.size > MAX_BYTES:
            self.fail(BoardError(f"the board is past the limit of {MAX_BYTES // 10**6} MB"), line.number)
        elif len(self.rows) > _MOST_ROWS or len(line.text) > 40 * MAX_SIDE:
            self.fail(BoardError(f"the grid is past the limit of {MAX_SIDE:,} cells a side"), line.number)
        if not self.error or not self.rows:
            self.rows.append(line._replace(text=line.text[: 40 * MAX_SIDE]))

    def take_over(self, other: Sheet) -> None:
        """Lines that followed the grid turn out to belong to it."""
        for key, value in other.facts.items():
            self.learn({key: value}, other.line_of[key])
        self.fields |= other.fields
        self.prose += other.prose
        self.gaps += other.gaps
        self.notes += other.notes
        self.error = self.error or other.error

    def checked(self, options: ReadOptions) -> Sheet:
        """This sheet, with its prose and unknown headers accounted for. Raises its error, if it has one."""
        if self.error:
            raise self.error
        for name, value in self.fields.items():
            if (meant := misspelt(name, to_header(value))) and meant not in self.facts:
                cause = f"unknown header {name!r}; did you mean {meant!r}?"
                raise BoardError(cause, self.line_of.get(name) or None, 1)
        for number, text in self.prose:
            check_prose(text, number)
        stated = self._take_total_from_prose(options) if self._lacks_a_total else []
        self.notes += [
            f"passed over line {number} as text: {text.strip()[:40]!r}"
            for number, text in self.prose
            if number not in stated
        ]
        return self

    @property
    def _lacks_a_total(self) -> bool:
        return not self.facts.keys() & {"mines", "mines left"}

    def _take_total_from_prose(self, options: ReadOptions) -> list[int]:
        """Returns the lines that state it. A count of mines that may be something else is a question."""
        stated, unclear = [], []
        for number, text in self.prose:
            totals, others = totals_in(text)
            unclear += [(number, phrase) for phrase in others]
            for total in totals:
                self.learn(total, number)
                self.notes.append(f"took the mine total from line {number}")
                stated.append(number)
        if self.error:
            raise self.error
        if unclear and not stated and options.mines is None:
            number, phrase = unclear[0]
            advice = "give the total with --mines, or start the line with '# '"
            raise BoardError(f"{phrase!r} may or may not be the mine total; {advice}", number)
        return stated

    def annotate(self, read: Read, options: ReadOptions) -> Read:
        """Apply these headers to a board in another format, which stood under them."""
        if not (self.facts or self.fields or self.prose or self.notes or self.error):
            return read
        entry = (
            read
            if isinstance(read, Entry)
            else Entry(board=read if isinstance(read, Board | Layout) else None)
        )
        board = entry.board
        assert board is not None
        entry.notes += self.checked(options).notes
        entry.fields |= self.fields
        for key, value in self.facts.items():
            board = self._applied(board, key, value)
        entry.board = board
        return entry

    def _applied(self, board: Board | Layout, key: str, value: Any) -> Board | Layout:
        """A header supplies what the board lacks, and must otherwise agree with it."""
        line = self.line_of[key] or None
        if key == "mines left" and isinstance(board, Board):
            key, value = "mines", value + board.cells.count(FLAG) + board.cells.count(MINE)
        elif key == "cascade":
            value = value == "yes"
        if key in ("title", "start", "mines", "clicked") and getattr(board, key, "") is None:
            return replace(board, **{key: value})
        if key != "title" and getattr(board, key, value) != value:
            raise BoardError(f"this header and the board differ in their {key}; correct one of them", line)
        return board


class Cutter:
    """Takes lines one at a time, and gives back each sheet as it is finished.

    What follows a grid waits in ``_after``. If more rows come, it heads their sheet; if not, it belongs to
    the grid above, as a total under a board does.
    """

    def __init__(self, format: str | None) -> None:
        self._format = format
        self._sheet, self._after = Sheet(), Sheet()
        self._is_closed = False  # the grid can have no more rows
        self._last = Role.BLANK
        self._cut_by = 0  # the line of a header that ended a grid which had none of its own
        self._has_cut_a_board = False
        self._was_sized = False  # the last sheet began with its size, so a line "0 0" ends the file

    @property
    def in_grid(self) -> bool:
        return bool(self._sheet.rows) and not self._is_closed

    def is_an_example_answer(self, line: Line) -> bool:
        above = (self._after if self._sheet.rows else self._sheet).prose
        follows_a_board = self._has_cut_a_board or bool(self._sheet.rows)
        return is_an_example_answer(line.text.strip(), [text for _, text in above], follows_a_board)

    def feed(self, typed: Line) -> list[Sheet]:
        line = Line(typed.number, normalise(typed.text))
        role, done = Role.PROSE if self.is_an_example_answer(line) else self._role_here(line), []
        if role is Role.BLANK and self._cut_by:
            # Headers that touch the grid above, and not the next, are its own.
            self._sheet.take_over(self._after)
            self._after, self._cut_by = Sheet(), 0
        if role in (Role.PROSE, Role.HEADER) and not any(bare(row.text) for row in self._sheet.rows):
            self._sheet.rows.clear()  # a spreadsheet's empty rows above its title
        around = self._after if self._sheet.rows else self._sheet
        if role in (Role.BLANK, Role.RULE):
            if len(around.gaps) < 3 * MAX_SIDE:
                around.gaps.append(line)
        elif role is Role.HEADER:
            self._read_header(line, typed.text, around)
        elif role is Role.PROSE:
            around.prose = [*around.prose, line._replace(text=line.text[:1000])][:_MOST_KEPT]
            self._is_closed |= self.in_grid and self._last is Role.BLANK
        elif role is Role.FENCE:
            self._is_closed = bool(self._sheet.rows)
        elif role is Role.DASHES:
            done = self._close()
        elif role is Role.CELLS:
            done = self._add_row(line)
        self._last = role
        return done

    def _role_here(self, line: Line) -> Role:
        """Settle the roles that depend on the rows so far. `sizes` settles those of a sheet's first lines."""
        role, text = role_of(line.text), line.text.strip()
        rows = [row.text for row in self._sheet.rows] if self.in_grid and role is not Role.CELLS else []
        if role is Role.HASH:
            return Role.COMMENT if text == "#" and not (rows and width_of(rows[-1]) == 1) else Role.CELLS
        if role is Role.HEADER and set(text) <= KNOWN and self._would_fit_as_a_row(text, rows):
            return Role.CELLS  # 1x2x1
        if role is not Role.DASHES:
            return role
        if not rows:
            return Role.DASHES if self._sheet.rows else Role.CELLS
        if (len(rows) == 1 and ruler_length(rows[0]) > 2) or (len(bare(text)) > 3 and self._is_ruled(rows)):
            return Role.RULE
        return Role.CELLS if dashes_are_a_row(text, rows) else Role.DASHES

    def _would_fit_as_a_row(self, text: str, rows: list[str]) -> bool:
        sheet = self._sheet
        if self._format == "mine" or (DOT_MINE in sheet.facts and len(rows) >= sheet.facts["rows"] and rows):
            return False
        above = rows[-1] if rows else sheet.size_or_row.text if sheet.size_or_row and not sheet.rows else ""
        return len(text) == width_of(above)

    @staticmethod
    def _is_ruled(rows: list[str]) -> bool:
        return "|" in rows[-1].replace("||", "")

    def _read_header(self, line: Line, as_typed: str, around: Sheet) -> None:
        try:
            facts = read_header(line.text, as_typed)
        except BoardError as error:
            around.fail(error, line.number)
            facts = {}
        around.learn(facts, line.number)
        if "cols" in facts and set(line.text.strip()) <= KNOWN:
            around.size_or_row = line
        is_new_field = OWN in facts and facts[OWN][0] not in self._sheet.fields
        if self.in_grid and is_new_field and self._last is Role.CELLS:
            return  # it cannot end the grid, so rows after it are refused
        if self.in_grid and not self._sheet.facts and self._last is Role.CELLS:
            self._cut_by = line.number
        self._is_closed = bool(self._sheet.rows)

    def _add_row(self, line: Line) -> list[Sheet]:
        done = []
        if self._sheet.rows and (self._is_closed or self._begins_a_sized_board(line.text)):
            if self._cut_by:
                self._sheet.notes.append(
                    f"took the header on line {self._cut_by} as the start of another board"
                )
            head, self._after = self._after, Sheet()
            done, self._sheet = self._close(), head
        elif self._after.prose or self._after.fields:
            cause = "this line is neither a row of the grid nor a header; remove it, or start it with '# '"
            stray = self._after.prose[0].number if self._after.prose else line.number - 1
            self._sheet.fail(BoardError(cause, column=1), stray)
        self._sheet.gaps += self._after.gaps
        self._after = Sheet() if self._after.gaps or self._after.prose or self._after.fields else self._after
        self._sheet.add_row(line)
        return done

    def _begins_a_sized_board(self, text: str) -> bool:
        """Where each board has a line of ROWS COLS or ROWS COLS MINES, the next such line begins the next."""
        rows = self._sheet.rows
        if len(rows) < 2 or not (size := NUMBERS.fullmatch(rows[0].text)) or not size[2]:
            return False
        if not (next_size := NUMBERS.fullmatch(text)) or next_size.lastindex != size.lastindex:
            return False
        could_be_a_row = width_of(rows[-1].text) == size.lastindex and len(rows[-1].text.split()) > 1
        return not could_be_a_row or (size[1], size[2], size.lastindex) == (str(len(rows) - 1), "3", 3)

    def _close(self) -> list[Sheet]:
        """End the sheet. What followed its grid is its own, unless that says the same things again."""
        sheet, after = self._sheet, self._after
        self._sheet, self._after, self._is_closed = Sheet(), Sheet(), False
        self._cut_by = 0
        if after.facts.keys() & sheet.facts.keys():
            self._sheet = after
        else:
            sheet.take_over(after)
        is_terminator = len(sheet.rows) == 1 and sheet.rows[0].text.split() == ["0", "0"] and self._was_sized
        is_empty = not (sheet.error or sheet.facts) and all(row.text.strip() == "---" for row in sheet.rows)
        self._was_sized = bool(sheet.rows) and NUMBERS.fullmatch(sheet.rows[0].text) is not None
        return [] if is_empty or is_terminator else [sheet]

    def interrupt(self) -> tuple[list[Sheet], Sheet]:
        """A board in another format comes next.

        Returns the sheets that it ends, and the lines that head it.
        """
        self._has_cut_a_board = True
        if self._sheet.rows:
            head, self._after = self._after, Sheet()
            return self._close(), head
        head, self._sheet = self._sheet, Sheet()
        return [], head

    def finish(self) -> list[Sheet]:
        return self._close() + self._close()

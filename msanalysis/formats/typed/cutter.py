"""Gathering the lines of one board, a *sheet*, from a stream of many."""

from __future__ import annotations

import re

from ...model.cells import MAX_SIDE
from ...model.errors import BoardError
from ...model.own import MOST_LETTERS, OwnRule
from ...model.variant import Variant
from ..options import ReadOptions
from .headers import DOT_MINE, OWN, bare, read_header
from .lines import Line, Role, dashes_are_a_row, role_of
from .prose import is_an_example_answer
from .rulers import ruler_length
from .sheets import MOST_KEPT, Sheet
from .symbols import DIGITS, KNOWN, normalise, width_of

NUMBERS = re.compile(r" *(0|[1-9][0-9]{0,8})(?:[ \t]+([1-9][0-9]{0,8}|0))?(?:[ \t]+([0-9]{1,9}))?\s*")


_SOLUTION = re.compile(r"[*_# ]*solution[*_ ]*[:=]?[*_ ]*(#.*)?", re.IGNORECASE)


class Cutter:
    """Takes lines one at a time, and returns each sheet as it is finished.

    Lines that follow a grid wait in ``_after``. If another grid comes, they are its headers; if not, they
    belong to the grid above, as a total under a board does.
    """

    def __init__(self, options: ReadOptions) -> None:
        self._format, self._variant = options.format, options.variant
        self._is_in_tildes = False  # a fence of tildes is open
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
        if self._begins_a_solution(line.text):
            self._begin_solution(line.number)
            return []
        role = Role.PROSE if self.is_an_example_answer(line) else self._role_here(line)
        done = []
        self._sheet.speaks_of_width |= not self._sheet.rows and line.text.lstrip().lower().startswith("width")
        if role is Role.BLANK and self._cut_by:
            # Headers that touch the grid above, and not the next, are its own.
            self._sheet.take_over(self._after)
            self._after, self._cut_by = Sheet(), 0
        if role in (Role.PROSE, Role.HEADER) and not any(
            bare(row.text).strip("~") for row in self._sheet.rows
        ):
            self._sheet.rows.clear()  # a spreadsheet's empty rows above its title, or a long fence
        around = self._after if self._sheet.rows else self._sheet
        if role in (Role.BLANK, Role.RULE):
            if len(around.gaps) < 3 * MAX_SIDE:
                around.gaps.append(line)
        elif role is Role.HEADER:
            self._read_header(line, typed.text, around)
        elif role is Role.PROSE:
            around.prose = [*around.prose, line._replace(text=line.text[:1000])][:MOST_KEPT]
            self._is_closed |= self.in_grid and self._last is Role.BLANK
        elif role is Role.FENCE:
            self._is_closed = bool(self._sheet.rows)
        elif role is Role.DASHES:
            done = self._close()
        elif role is Role.CELLS:
            done = self._add_row(line)
        self._last = role
        return done

    def _begins_a_solution(self, text: str) -> bool:
        """Whether a line is "solution:". Without the colon, it must come straight after a grid."""
        if text.lstrip().startswith("# ") or not _SOLUTION.fullmatch(bare(text[:200])):
            return False
        return bool(self._sheet.rows) and (":" in text or self._last is Role.CELLS)

    def _begin_solution(self, number: int) -> None:
        """Sets the grid so far aside as a level's start. The sheet goes on, with the same headers."""
        sheet = self._sheet
        sheet.take_over(self._after)
        if sheet.above_solution:
            sheet.fail(BoardError("this level has a solution already; write --- before the next"), number)
        sheet.above_solution = Sheet(number, sheet.rows, sheet.gaps)
        sheet.rows, sheet.gaps = [], []
        self._after, self._is_closed, self._cut_by, self._last = Sheet(), False, 0, Role.HEADER

    @property
    def _has_a_whole_solution(self) -> bool:
        start = self._sheet.above_solution
        return start is not None and len(self._sheet.rows) >= len(start.rows)

    def _role_here(self, line: Line) -> Role:
        """A line's role, given the rows so far. Doubts about a sheet's first lines are left to `sizes`."""
        role, text = role_of(line.text), line.text.strip()
        rows = [row.text for row in self._sheet.rows] if self.in_grid and role is not Role.CELLS else []
        if role is Role.TILDES:
            return self._role_of_tildes(text, rows)
        if role is Role.PROSE and self._is_a_row_of_words(text):
            return Role.CELLS
        if role is Role.HASH:
            return Role.COMMENT if text == "#" and not (rows and width_of(rows[-1]) == 1) else Role.CELLS
        if role is Role.COMMENT and text.endswith("#") and any("#" in row for row in rows):
            return Role.CELLS  # a row of hidden cells with a typing error
        is_spaced_row = bool(rows) and all(symbol in KNOWN for symbol in text.split())
        has_only_cells = set(text) <= KNOWN or is_spaced_row
        if role is Role.HEADER and has_only_cells and self._would_fit_as_a_row(text, rows):
            return Role.CELLS  # 1x2x1, or 2 X 2 X 2
        if role is not Role.DASHES:
            return role
        if self._has_a_whole_solution or (self._sheet.above_solution and text == "---"):
            return Role.DASHES
        if not rows:
            return Role.DASHES if self._sheet.rows else Role.CELLS
        if (len(rows) == 1 and ruler_length(rows[0]) > 2) or (len(bare(text)) > 3 and self._is_ruled(rows)):
            return Role.RULE
        if "start" in self._sheet.facts and text == "---" and self._shows_clues(rows):
            return Role.DASHES  # a layout that shows its clues has no use for dashes
        return Role.CELLS if dashes_are_a_row(text, rows) else Role.DASHES

    def _role_of_tildes(self, text: str, rows: list[str]) -> Role:
        """Tildes are holes if they fit the rows above. At a grid's top, three are a fence unless sized so."""
        if self._is_in_tildes and len(text) == 3:
            self._is_in_tildes = False
            return Role.FENCE
        if rows:
            return Role.CELLS if len(text) == width_of(rows[-1]) else Role.FENCE
        facts = (self._after if self._sheet.rows else self._sheet).facts
        if len(text) > 3 or facts.get("cols") == 3 or "variant" in facts:
            return Role.CELLS
        self._is_in_tildes = True
        return Role.FENCE

    def _is_a_row_of_words(self, text: str) -> bool:
        """Whether a line could be a row under a user's own rule, whose clues may be words."""
        if not isinstance(self._variant, Variant) or not isinstance(self._variant.rule, OwnRule):
            return False
        return all(len(field) <= MOST_LETTERS for field in text.replace(",", " ").split())

    def _would_fit_as_a_row(self, text: str, rows: list[str]) -> bool:
        sheet = self._sheet
        if self._format == "mine" or (DOT_MINE in sheet.facts and len(rows) >= sheet.facts["rows"] and rows):
            return False
        above = rows[-1] if rows else sheet.size_or_row.text if sheet.size_or_row and not sheet.rows else ""
        return len(text.replace(" ", "")) == width_of(above)

    @staticmethod
    def _shows_clues(rows: list[str]) -> bool:
        return "*" in (symbols := set("".join(rows))) and symbols <= DIGITS | {"*", "~"}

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
        follows_a_level = self._has_a_whole_solution and self._last is Role.BLANK
        if self._sheet.rows and (self._is_closed or follows_a_level or self._begins_a_sized_board(line.text)):
            if self._cut_by:
                note = f"took the header on line {self._cut_by} as the start of another board"
                self._sheet.notes.append(note)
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
        """Whether a line is the next board's ROWS COLS [MINES], in a file whose boards begin that way."""
        rows = self._sheet.rows
        if self._variant or "variant" in self._sheet.facts:
            return False  # there, any numbers may be clues
        if len(rows) < 2 or not (size := NUMBERS.fullmatch(rows[0].text)) or not size[2]:
            return False
        if not (next_size := NUMBERS.fullmatch(text)) or next_size.lastindex != size.lastindex:
            return False
        could_be_a_row = width_of(rows[-1].text) == size.lastindex and len(rows[-1].text.split()) > 1
        return not could_be_a_row or (size[1], size[2], size.lastindex) == (str(len(rows) - 1), "3", 3)

    def _close(self) -> list[Sheet]:
        """Ends the sheet. Lines after its grid belong to it, unless they repeat one of its headers."""
        sheet, after = self._sheet, self._after
        self._sheet, self._after, self._is_closed = Sheet(), Sheet(), False
        self._cut_by = 0
        if after.facts.keys() & sheet.facts.keys():
            self._sheet = after
        else:
            sheet.take_over(after)
        is_terminator = len(sheet.rows) == 1 and sheet.rows[0].text.split() == ["0", "0"] and self._was_sized
        is_empty = not (sheet.error or sheet.facts or sheet.above_solution) and all(
            row.text.strip() == "---" for row in sheet.rows
        )
        self._was_sized = bool(sheet.rows) and NUMBERS.fullmatch(sheet.rows[0].text) is not None
        return [] if is_empty or is_terminator else [sheet]

    def interrupt(self) -> tuple[list[Sheet], Sheet]:
        """Makes way for a board in another format. Returns the finished sheets, and that board's headers."""
        self._has_cut_a_board = True
        if self._sheet.rows or self._sheet.above_solution:
            head, self._after = self._after, Sheet()
            return self._close(), head
        head, self._sheet = self._sheet, Sheet()
        return [], head

    def finish(self) -> list[Sheet]:
        return self._close() + self._close()

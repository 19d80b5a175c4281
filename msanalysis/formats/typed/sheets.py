"""The lines of one board, a *sheet*, and what its headers and sentences say of it."""

from __future__ import annotations

from copy import copy
from dataclasses import dataclass, field, replace
from typing import Any

from ...model.board import Board, Layout
from ...model.cells import FLAG, MAX_SIDE, MINE
from ...model.errors import BoardError
from ...model.variant import Variant
from ..applying import Read, as_entry
from ..fields import OURS, Fields, to_header
from ..options import MAX_BYTES, TOO_LARGE, ReadOptions
from ..variants import variant_of
from .headers import OWN, Facts, misspelt
from .lines import Line
from .other_rules import check_field, check_field_of_level, check_prose
from .prose import totals_in

# A size, two rulers and a frame may come on top of the rows.
_MOST_ROWS = MAX_SIDE + 6
MOST_KEPT = 50


@dataclass
class Sheet:
    """One board's lines. ``rows`` has all that could be rows, and ``gaps`` the blank and ruled ones."""

    first_line: int = 0
    rows: list[Line] = field(default_factory=list)
    gaps: list[Line] = field(default_factory=list)
    prose: list[Line] = field(default_factory=list)
    facts: Facts = field(default_factory=dict)
    fields: Fields = field(default_factory=dict)
    speaks_of_width: bool = False  # it says "width" and not "columns", so its pairs may be x, y
    line_of: dict[str, int] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    error: BoardError | None = None
    size: int = 0
    # A header such as 1x2x1, which could as well be the first row.
    size_or_row: Line | None = None
    # In a level, the rows and gaps of its start. Its first line is the line "solution:".
    above_solution: Sheet | None = None

    def copy(self) -> Sheet:
        return Sheet(**{name: copy(value) for name, value in vars(self).items()})

    def variant(self, options: ReadOptions) -> Variant:
        """The variant that the headers and the options name. Raises BoardError, with the header's line."""
        try:
            return variant_of(self.facts.get("variant"), self.facts.get("clues"), options)
        except BoardError as error:
            error.line = error.line or self.line_of.get("variant") or None
            raise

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
                cause = f"{key} was given another value on line {self.line_of[key]}; keep one"
                self.fail(BoardError(cause), line)
            self.line_of.setdefault(key, line)

    def keep_field(self, name: str, value: Any, line: int) -> None:
        """Keep a header or a field that says nothing of the board."""
        self.size += len(name) + len(value if isinstance(value, str) else "")
        if self.size <= MAX_BYTES:
            self.fields[name], self.line_of[name] = value, line

    def add_row(self, line: Line) -> None:
        self.first_line, self.size = self.first_line or line.number, self.size + len(line.text)
        if self.size > MAX_BYTES:
            self.fail(BoardError(TOO_LARGE), line.number)
        elif len(self.rows) > _MOST_ROWS or len(line.text) > 40 * MAX_SIDE:
            self.fail(BoardError(f"the grid is past the limit of {MAX_SIDE:,} cells a side"), line.number)
        if not self.error or not self.rows:
            self.rows.append(line._replace(text=line.text[: 40 * MAX_SIDE]))

    def take_over(self, other: Sheet) -> None:
        """Adds to this sheet the headers and other lines that followed its grid."""
        for key, value in other.facts.items():
            self.learn({key: value}, other.line_of[key])
        self.fields |= other.fields
        self.line_of = other.line_of | self.line_of
        self.prose += other.prose
        self.gaps += other.gaps
        self.notes += other.notes
        self.error = self.error or other.error

    def settled(self, options: ReadOptions) -> Sheet:
        """This sheet, with its prose and unknown headers accounted for. Raises its error, if it has one."""
        if self.error:
            raise self.error
        self._check_fields(options)
        for number, text in () if "variant" in self.facts or options.variant else self.prose:
            check_prose(text, number)
        stated = self._take_total_from_prose(options) if self._lacks_a_total else []
        self.notes += [
            f"passed over line {number} as text: {text.strip()[:40]!r}"
            for number, text in self.prose
            if number not in stated
        ]
        return self

    def _check_fields(self, options: ReadOptions) -> None:
        """Refuses a field that seems meant to say something of the board, and notes the others.

        A level is expected to have its maker's fields, so it gets no notes. If it names its variant, they may
        say what they like.
        """
        is_level = self.above_solution is not None or self.facts.get("kind") == "level"
        unknown = {name: value for name, value in self.fields.items() if name not in OURS}
        for name, value in unknown.items():
            try:
                if not is_level:
                    check_field(name, value)
                elif "variant" not in self.facts and not options.variant:
                    check_field_of_level(name, value)
                meant = misspelt(name, to_header(value))
                if meant and meant not in self.facts and (not is_level or meant in ("mines", "variant")):
                    raise BoardError(f"unknown header {name!r}; did you mean {meant!r}?", column=1)
            except BoardError as error:
                error.line = self.line_of.get(name) or None
                raise
        notes = [f"the unknown header {name[:30]!r} plays no part in any answer" for name in unknown]
        self.notes = [*([] if is_level else notes[:MOST_KEPT]), *self.notes]

    @property
    def _lacks_a_total(self) -> bool:
        return not self.facts.keys() & {"mines", "mines left"}

    def _take_total_from_prose(self, options: ReadOptions) -> list[int]:
        """Learns the total, and returns the lines that state it. An unclear count of mines is refused."""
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
        entry = as_entry(read)
        board = entry.board
        assert isinstance(board, Board | Layout)
        entry.notes += self.settled(options).notes
        entry.fields |= self.fields
        if "variant" in self.facts:
            board = self._with_variant(board, options)
        for key, value in self.facts.items():
            board = board if key == "variant" else self._applied(board, key, value)
        entry.board = board
        return entry

    def _with_variant(self, board: Board | Layout, options: ReadOptions) -> Board | Layout:
        variant = self.variant(options).with_holes(board.variant.holes)
        if str(board.variant) not in ("classic", str(variant)):
            cause = "this header and the board differ in their variant; correct one of them"
            raise BoardError(cause, self.line_of["variant"] or None)
        return replace(board, variant=variant)

    def _applied(self, board: Board | Layout, key: str, value: Any) -> Board | Layout:
        """Returns the board with one header applied. A header that contradicts the board is refused."""
        line = self.line_of[key] or None
        if key == "mines left" and isinstance(board, Board):
            key, value = "mines", value + board.cells.count(FLAG) + board.cells.count(MINE)
        elif key == "cascade":
            value = value == "yes"
        if key in ("title", "start", "mines", "clicked") and getattr(board, key, "") is None:
            return replace(board, **{key: value})
        if key in ("start", "clicked") and not hasattr(board, key):
            raise BoardError(f"this kind of board has no {key!r}; remove that header", line)
        if key != "title" and getattr(board, key, value) != value:
            raise BoardError(f"this header and the board differ in their {key}; correct one of them", line)
        return board

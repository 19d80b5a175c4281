"""A booklet as PDF: the rules, the puzzles, and their solutions."""

import io
import textwrap
from collections.abc import Sequence
from typing import NamedTuple

from reportlab.lib import pagesizes
from reportlab.lib.utils import simpleSplit
from reportlab.pdfgen.canvas import Canvas

from ..generating.printable import Printable
from ..model.board import Board
from ..model.errors import MinesweeperError
from ..model.grades import GRADES
from ..model.words import counted, plain
from .lettering import fitted, runs
from .printed_board import LABELS, PrintedBoard, extent, has_odd_cells

PAPERS = {"a4": pagesizes.A4, "letter": pagesizes.letter}
MOST_PUZZLES = 2000
_MARGIN, _GAP, _CAPTION = 46, 22, 30
_CAPTION_WIDTH = 170
_PUZZLE_CELL, _ROOMY_CELL, _SOLUTION_CELL = 22, 26, 11
_TITLE_SIZE = 8
_RULE_SIZE, _RULE_LINE = 10, 13
_COUNTS = (
    "A number says how many of the cells around it hold a mine, counting diagonals. "
    "A grey cell never holds one."
)
_OTHER_RULES = "The rule above each group of puzzles says what its numbers mean. A grey cell is no mine."
_ODD_CELLS = "Odd cells have a dark corner."
_LEVELS = (
    "On a screen, a level starts with only its bold numbers, and each safe cell shows its own when opened. "
    "Paper cannot do that, so the numbers that you will need are printed too."
)


class _Place(NamedTuple):
    left: float
    top: float
    cell: float


def check_paper(paper: str) -> str:
    if paper.lower() not in PAPERS:
        raise MinesweeperError(f"the papers are {' and '.join(PAPERS)}; not {paper!r}")
    return paper.lower()


def _rules_of(puzzles: Sequence[Printable], is_sorted: bool) -> list[str]:
    is_standard = all(one.puzzle.variant.is_standard for one in puzzles)
    order = "They run from the easiest to the hardest, and the" if is_sorted else "The"
    return [
        "Some of the white cells hide mines. Find them all.",
        _COUNTS if is_standard else _OTHER_RULES,
        *([_LEVELS] if any(one.start for one in puzzles) else []),
        "Where a total stands above a puzzle, it has exactly that many mines. Where none does, "
        "you do not need it.",
        f"Each puzzle has one solution, which logic alone will find. {order} solutions are at the back. "
        "A puzzle's grade names the hardest step that it needs:",
        *(f"Grade {grade}: {meaning}." for grade, meaning in GRADES.items()),
    ]


def _rule_of(puzzle: Board) -> str:
    return " ".join([*puzzle.variant.sentences, *([_ODD_CELLS] if has_odd_cells(puzzle) else [])])


def booklet(puzzles: Sequence[Printable], paper: str = "a4", title: str = "") -> bytes:
    """Levels stay in their pack's order. Other puzzles are sorted, the easiest first."""
    is_sorted = not any(one.start for one in puzzles)
    if is_sorted:
        puzzles = sorted(puzzles, key=lambda one: (one.difficulty.grade, one.difficulty.score))
    has_rules = not all(one.puzzle.variant.is_standard and one.start is None for one in puzzles)
    book = _Book(PAPERS[check_paper(paper)])
    book.title_page(title, len(puzzles), _rules_of(puzzles, is_sorted))
    book.new_page("Puzzles")
    for number, one in enumerate(puzzles, 1):
        book.add_puzzle(number, one, _rule_of(one.puzzle) if has_rules else "")
    book.new_page("Solutions")
    for number, one in enumerate(puzzles, 1):
        book.add_solution(number, one)
    return book.finish()


class _Book:
    def __init__(self, size: tuple[float, float]) -> None:
        self._stream = io.BytesIO()
        self._pen = Canvas(self._stream, size, invariant=True)
        self._pen.setTitle("Minesweeper puzzles")
        self._width, self._height = size
        self._title, self._left, self._top, self._bottom = "", 0.0, 0.0, 0.0
        self._rule = ""  # the last that was written on this page

    def _write(self, x: float, y: float, text: str, size: float, bold: bool = False) -> None:
        self._pen.setFont("Helvetica-Bold" if bold else "Helvetica", size)
        self._pen.drawString(x, y, text)

    def _write_title(self, x: float, y: float, title: str, width: float, size: float = _TITLE_SIZE) -> None:
        line = self._pen.beginText(x, y)
        for font, part in runs(fitted(plain(title), size, width)):
            line.setFont(font, size)
            line.textOut(part)
        self._pen.drawText(line)

    def title_page(self, title: str, count: int, rules: list[str]) -> None:
        y = self._height - 3 * _MARGIN
        self._write_title(2 * _MARGIN, y + 40, title, self._width - 4 * _MARGIN, 20)
        self._write(2 * _MARGIN, y, counted(count, "Minesweeper puzzle"), 26, bold=True)
        self._write(2 * _MARGIN, y := y - 60, "Rules", 16, bold=True)
        for paragraph in rules:
            y -= 10
            for line in textwrap.wrap(paragraph, 74):
                self._write(2 * _MARGIN, y := y - 17, line, 12)

    def new_page(self, title: str) -> None:
        self._pen.showPage()
        self._write(_MARGIN, self._height - _MARGIN, title, 14, bold=True)
        self._write(self._width / 2 - 4, _MARGIN / 2, str(self._pen.getPageNumber()), 9)
        self._title, self._left, self._rule = title, _MARGIN, ""
        self._top = self._bottom = self._height - _MARGIN - 12

    def _place(self, board: Board, cell: float, caption: float, rule: str = "") -> _Place:
        """Finds room for the next board: across the page, then down, then on a new page.

        A board with a ``rule`` stands under it, on the same page, and has room for its labels.
        """
        across, edge = self._width - 2 * _MARGIN, LABELS if rule else 0
        lines = simpleSplit(rule, "Helvetica", _RULE_SIZE, across)
        for_rule = _RULE_LINE * len(lines) + 8 if rule else 0
        down = self._height - 2 * _MARGIN - 12 - _CAPTION - for_rule
        wide, high = extent(board, 1)
        cell = min(cell, (across - edge) / wide, (down - edge) / high)
        width, height = max(wide * cell + edge, caption), high * cell + edge + _CAPTION
        if self._left > _MARGIN and (rule != self._rule or self._left + width > self._width - _MARGIN + 1):
            self._left, self._top = _MARGIN, self._bottom - 8
        if self._top - height - (for_rule if rule != self._rule else 0) < _MARGIN - 1:
            self.new_page(self._title)
        if rule != self._rule:
            for number, line in enumerate(lines, 1):
                self._write(_MARGIN, self._top - 8 - _RULE_LINE * number, line, _RULE_SIZE)
            self._top, self._rule = self._top - for_rule, rule
        place = _Place(self._left, self._top - _CAPTION, cell)
        self._left, self._bottom = self._left + width + _GAP, min(self._bottom, self._top - height)
        return place

    def add_puzzle(self, number: int, one: Printable, rule: str) -> None:
        puzzle, edge = one.puzzle, LABELS if rule else 0
        place = self._place(puzzle, _ROOMY_CELL if rule else _PUZZLE_CELL, _CAPTION_WIDTH, rule)
        about = [] if puzzle.mines is None else [counted(puzzle.mines, "mine")]
        about.append(f"grade {one.difficulty.grade}")
        self._write(place.left, place.top + 5, str(number), 11, bold=True)
        self._write(place.left + 28, place.top + 5, ", ".join(about), 10)
        self._write_title(place.left + 28, place.top + 17, puzzle.title or "", _CAPTION_WIDTH - 28)
        printed = PrintedBoard(self._pen, puzzle, place.left + edge, place.top - edge, place.cell)
        printed.draw(one.start)
        if rule:
            printed.label()

    def add_solution(self, number: int, one: Printable) -> None:
        cell = _SOLUTION_CELL * (1.5 if one.solution.long_clues else 1)
        place = self._place(one.solution, cell, 30)
        self._write(place.left, place.top + 5, str(number), 11, bold=True)
        PrintedBoard(self._pen, one.solution, *place).draw(one.start)

    def finish(self) -> bytes:
        self._pen.save()
        return self._stream.getvalue()

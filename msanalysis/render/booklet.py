"""A booklet as PDF: the rules, the puzzles from the easiest, and their solutions."""

import io
import textwrap
from collections.abc import Sequence
from typing import NamedTuple

from reportlab.lib import pagesizes
from reportlab.pdfgen.canvas import Canvas

from ..generating.printable import Printable
from ..model.cells import BLANK, HIDDEN, MINE
from ..model.errors import MinesweeperError
from ..model.grades import GRADES
from ..model.words import counted, plain
from .lettering import fitted, runs

PAPERS = {"a4": pagesizes.A4, "letter": pagesizes.letter}
MOST_PUZZLES = 2000
_MARGIN, _GAP, _CAPTION = 46, 22, 30
_PUZZLE_CELL, _SOLUTION_CELL = 22, 11
_TITLE_SIZE = 8
_RULES = [
    "Some of the white cells hide mines. Find them all.",
    "A number says how many of the cells around it hold a mine, counting diagonals. "
    "A grey cell never holds one.",
    "Where a total stands above a puzzle, it has exactly that many mines. Where none does, "
    "you do not need it.",
    "Each puzzle has one solution, which logic alone will find. "
    "They run from the easiest to the hardest, and the "
    "solutions are at the back. A puzzle's grade names the hardest step that it needs:",
    *(f"Grade {grade}: {meaning}." for grade, meaning in GRADES.items()),
]


class _Place(NamedTuple):
    left: float
    top: float
    cell: float


def check_paper(paper: str) -> str:
    if paper.lower() not in PAPERS:
        raise MinesweeperError(f"the papers are {' and '.join(PAPERS)}; not {paper!r}")
    return paper.lower()


def booklet(puzzles: Sequence[Printable], paper: str = "a4") -> bytes:
    ordered = sorted(puzzles, key=lambda one: (one.difficulty.grade, one.difficulty.score))
    book = _Book(PAPERS[check_paper(paper)])
    book.title_page(len(ordered))
    for solved, title in ((False, "Puzzles"), (True, "Solutions")):
        book.new_page(title)
        for number, one in enumerate(ordered, 1):
            book.add(number, one, solved)
    return book.finish()


class _Book:
    def __init__(self, size: tuple[float, float]) -> None:
        self._stream = io.BytesIO()
        self._pen = Canvas(self._stream, size, invariant=True)
        self._pen.setTitle("Minesweeper puzzles")
        self._width, self._height = size
        self._title, self._left, self._top, self._bottom = "", 0.0, 0.0, 0.0

    def _write(self, x: float, y: float, text: str, size: float, bold: bool = False) -> None:
        self._pen.setFont("Helvetica-Bold" if bold else "Helvetica", size)
        self._pen.drawString(x, y, text)

    def _write_title(self, x: float, y: float, title: str, width: float) -> None:
        line = self._pen.beginText(x, y)
        for font, part in runs(fitted(plain(title), _TITLE_SIZE, width)):
            line.setFont(font, _TITLE_SIZE)
            line.textOut(part)
        self._pen.drawText(line)

    def title_page(self, count: int) -> None:
        y = self._height - 3 * _MARGIN
        self._write(2 * _MARGIN, y, counted(count, "Minesweeper puzzle"), 26, bold=True)
        self._write(2 * _MARGIN, y := y - 60, "Rules", 16, bold=True)
        for paragraph in _RULES:
            y -= 10
            for line in textwrap.wrap(paragraph, 74):
                self._write(2 * _MARGIN, y := y - 17, line, 12)

    def new_page(self, title: str) -> None:
        self._pen.showPage()
        self._write(_MARGIN, self._height - _MARGIN, title, 14, bold=True)
        self._write(self._width / 2 - 4, _MARGIN / 2, str(self._pen.getPageNumber()), 9)
        self._title, self._left = title, _MARGIN
        self._top = self._bottom = self._height - _MARGIN - 12

    def _place(self, rows: int, cols: int, cell: float, caption: float) -> _Place:
        """Finds room for the next board: across the page, then down, then on a new page."""
        room = self._width - 2 * _MARGIN, self._height - 2 * _MARGIN - 12 - _CAPTION
        cell = min(cell, room[0] / cols, room[1] / rows)
        width, height = max(cols * cell, caption), rows * cell + _CAPTION
        if self._left + width > self._width - _MARGIN + 1:
            self._left, self._top = _MARGIN, self._bottom - 8
        if self._top - height < _MARGIN - 1:
            self.new_page(self._title)
        place = _Place(self._left, self._top - _CAPTION, cell)
        self._left, self._bottom = self._left + width + _GAP, min(self._bottom, self._top - height)
        return place

    def add(self, number: int, one: Printable, solved: bool) -> None:
        puzzle = one.puzzle
        cell, caption = (_SOLUTION_CELL, 30) if solved else (_PUZZLE_CELL, 170)
        place = self._place(puzzle.rows, puzzle.cols, cell, caption)
        self._write(place.left, place.top + 5, str(number), 11, bold=True)
        if not solved:
            about = [] if puzzle.mines is None else [counted(puzzle.mines, "mine")]
            about.append(f"grade {one.difficulty.grade}")
            self._write(place.left + 28, place.top + 5, ", ".join(about), 10)
            self._write_title(place.left + 28, place.top + 17, puzzle.title or "", caption - 28)
        for index, code in enumerate(puzzle.cells):
            row, col = divmod(index, puzzle.cols)
            self._cell(place, row, col, MINE if solved and one.solution.cells[index] else code)
        self._pen.setLineWidth(1.2)
        self._pen.rect(place.left, place.top, puzzle.cols * place.cell, -puzzle.rows * place.cell)

    def _cell(self, place: _Place, row: int, col: int, code: int) -> None:
        pen, size = self._pen, place.cell
        x, y = place.left + col * size, place.top - (row + 1) * size
        pen.setLineWidth(0.4)
        pen.setFillGray(0.9 if code < HIDDEN or code == BLANK else 1)
        pen.rect(x, y, size, size, fill=1)
        pen.setFillGray(0)
        if code == MINE:
            pen.circle(x + size / 2, y + size / 2, size * 0.28, stroke=0, fill=1)
        elif code < HIDDEN:
            pen.setFont("Helvetica", size * 0.62)
            pen.drawCentredString(x + size / 2, y + size * 0.28, str(code))

    def finish(self) -> bytes:
        self._pen.save()
        return self._stream.getvalue()

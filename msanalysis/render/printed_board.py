"""One board on a page of a booklet, in black and grey."""

from itertools import product

from reportlab.pdfgen.canvas import Canvas

from ..model.board import Board
from ..model.cells import BLANK, HOLE, MINE, Cell, is_clue
from ..model.rule_kinds import ChequeredRule
from .tiling import Point, Tiling

_OPEN_GREY, _LABEL_GREY = 0.9, 0.45
_LABEL_SIZE = 6
# The room that the numbers of the rows and columns take.
LABELS = 10


def extent(board: Board, cell: float) -> Point:
    """The width and the height of a board whose cells are this large."""
    return Tiling(board.variant.grid.shape, cell).far_corner(board.rows, board.cols)


def has_odd_cells(board: Board) -> bool:
    return isinstance(board.variant.rule, ChequeredRule)


class PrintedBoard:
    """A board with its top left corner at this place. On a page, y runs upward."""

    def __init__(self, pen: Canvas, board: Board, left: float, top: float, cell: float) -> None:
        self._pen, self._board, self._left, self._top, self._size = pen, board, left, top, cell
        self._tiling = Tiling(board.variant.grid.shape, cell)

    def _on_the_page(self, point: Point) -> Point:
        return self._left + point[0], self._top - point[1]

    def draw(self, start: Board | None = None) -> None:
        """Draws the cells. The clues that a level has open from its ``start`` are bold."""
        board, pen = self._board, self._pen
        for cell in product(range(board.rows), range(board.cols)):
            if board.to_array()[cell] != HOLE:
                self._draw_cell(cell, is_bold=start is not None and not start.hidden[cell])
        if board.variant.grid.shape == "square" and not board.variant.holes:
            pen.setLineWidth(1.2)
            pen.setDash([3, 3] if board.variant.wrap else [])
            pen.rect(self._left, self._top, board.cols * self._size, -board.rows * self._size)
            pen.setDash([])

    def _draw_cell(self, cell: Cell, is_bold: bool) -> None:
        pen, size, code = self._pen, self._size, self._board.to_array()[cell]
        corners = [self._on_the_page(corner) for corner in self._tiling.corners(cell)]
        x, y = self._on_the_page(self._tiling.centre(cell))
        pen.setLineWidth(0.4)
        pen.setFillGray(_OPEN_GREY if is_clue(code) or code == BLANK else 1)
        self._polygon(corners, stroke=1)
        if has_odd_cells(self._board) and sum(cell) % 2:
            pen.setFillGray(_LABEL_GREY)
            (tip_x, tip_y), beside = corners[0], (corners[1], corners[-1])
            self._polygon(
                [corners[0], *((0.7 * tip_x + 0.3 * a, 0.7 * tip_y + 0.3 * b) for a, b in beside)], 0
            )
        pen.setFillGray(0)
        if code == MINE:
            pen.circle(x, y, size * 0.28, stroke=0, fill=1)
        elif is_clue(code):
            text, font = str(self._board.clue(cell)), "Helvetica-Bold" if is_bold else "Helvetica"
            height = min(0.62, 0.86 / pen.stringWidth(text, font, 1)) * size
            pen.setFont(font, height)
            pen.drawCentredString(x, y - 0.355 * height, text)

    def _polygon(self, corners: list[Point], stroke: int) -> None:
        path = self._pen.beginPath()
        path.moveTo(*corners[0])
        for corner in corners[1:]:
            path.lineTo(*corner)
        path.close()
        self._pen.drawPath(path, stroke=stroke, fill=1)

    def label(self) -> None:
        """Numbers the rows and the columns, as `msa explain` names cells."""
        pen = self._pen
        pen.setFillGray(_LABEL_GREY)
        pen.setFont("Helvetica", min(_LABEL_SIZE, self._size * 0.6))
        for col in range(self._board.cols):
            pen.drawCentredString(self._left + self._tiling.centre((0, col))[0], self._top + 3, str(col + 1))
        for row in range(self._board.rows):
            pen.drawRightString(self._left - 3, self._top - self._tiling.middle_of_row(row) - 2, str(row + 1))
        pen.setFillGray(0)

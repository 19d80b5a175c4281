"""The steps put together, and what is said about the result."""

from collections.abc import Iterator
from dataclasses import replace

import cv2

from ...model.board import Board
from ...model.budget import Budget
from ...model.display import FLAG
from ...model.grid import Array, label
from ...model.words import counted, listed
from ..options import Entry, NotABoardError, Picture, ReadOptions
from . import glyphs
from .counter import read_counter
from .extent import board_in, is_cut_off
from .lattice import Axis, Lattice, lattices
from .naming import Cells, fits

# By the shorter side and the longer: the classic sizes, then Google's.
STANDARD_TOTALS = {
    (8, 8): 10,
    (9, 9): 10,
    (16, 16): 40,
    (16, 30): 99,
    (8, 10): 10,
    (14, 18): 40,
    (20, 24): 99,
}
MOST_CELLS = 5000
_WORKING_PIXELS = 6_000_000
_MOST_DOUBTFUL = 0.2
_FEW_DOUBTFUL = 0.03

Reading = tuple[Lattice, Cells]


def read_screenshot(pixels: Array, options: ReadOptions) -> Entry:
    if (shrink := (_WORKING_PIXELS / pixels[..., 0].size) ** 0.5) < 1:
        pixels = cv2.resize(pixels, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
    lattice, cells = _find_board(pixels, options)
    named = cells.named()
    board, source = _with_total(named.board, options.mines, read_counter(pixels, lattice), named.fits)
    notes = [f"read the picture as {board.cols}x{board.rows}, with {source}"]
    if (named.names == glyphs.MINE).any():
        hit = (
            f"{label(board.clicked)} was hit" if board.clicked else "give the one that was hit with --clicked"
        )
        notes.append(f"the mines that it shows are read as hidden; {hit}")
    doubts = []
    if named.unsure:
        why = "" if named.fits else "no layout fits what was read; "
        doubts.append(f"{why}unsure of {listed(named.unsure)}: is the board partly covered, or blurred?")
    if not (_standard(board) or options.size):
        if is_cut_off(pixels, lattice) or _meets_the_edge(pixels, lattice):
            doubts.append("unsure of its size: the board reaches the picture's edge, and may be cut off")
        elif _standard_size_near(cells.shape):
            doubts.append("unsure of its size, which is one line off a standard one; --size settles it")
    if not cells.digits:
        doubts.append("unsure that this is a board at all, since it shows no number")
    notes += [f"{doubt} (msa convert gives text to correct)" for doubt in doubts]
    picture = Picture(lattice.straightened(pixels), named.unsure)
    return Entry(board=board, notes=notes, doubt="; ".join(doubts) or None, picture=picture)


def _find_board(pixels: Array, options: ReadOptions) -> Reading:
    """The lattice under which most cells are plainly digits."""
    readings = []
    for lattice, board in _boards(pixels, options.size):
        if board and board.down.cells * board.across.cells <= MOST_CELLS:
            cells = Cells(board.tiles(pixels))
            if not options.size and cells.doubtful.any() and (size := _standard_size_near(cells.shape)):
                board, cells = _better(pixels, (board, cells), board_in(pixels, lattice, size))
            is_untouched = not cells.names.any() and tuple(sorted(cells.shape)) in STANDARD_TOTALS
            if (cells.digits or is_untouched) and cells.doubtful.mean() <= _MOST_DOUBTFUL:
                readings.append((board, cells))
                if cells.doubtful.mean() <= _FEW_DOUBTFUL and cells.digits > 5:
                    break
    if not readings:
        raise NotABoardError(
            f"no board of up to {MOST_CELLS:,} cells was found in this picture; "
            "if there is one, give its --size WxH and --crop LEFT,TOP,WIDTH,HEIGHT"
        )
    return max(readings, key=_merit)


def _standard_size_near(shape: tuple[int, ...]) -> tuple[int, int] | None:
    sizes = [size for pair in STANDARD_TOTALS for size in (pair, pair[::-1])]
    near = (size for size in sizes if abs(size[0] - shape[0]) + abs(size[1] - shape[1]) == 1)
    return None if shape in sizes else next(near, None)


def _better(pixels: Array, reading: Reading, other: Lattice | None) -> Reading:
    return reading if other is None else max(reading, (other, Cells(other.tiles(pixels))), key=_merit)


def _merit(reading: Reading) -> int:
    return reading[1].digits - int(reading[1].doubtful.sum())


def _boards(pixels: Array, size: tuple[int, int] | None) -> Iterator[tuple[Lattice, Lattice | None]]:
    """Each likely lattice, and the board on it.

    Given a size, a board with no borders may fill the picture.
    """
    for lattice in lattices(pixels):
        yield lattice, board_in(pixels, lattice, size)
    if size:
        whole = Lattice(Axis(0, len(pixels) / size[0], size[0]), Axis(0, pixels.shape[1] / size[1], size[1]))
        yield whole, whole


def _standard(board: Board) -> int | None:
    return STANDARD_TOTALS.get((min(board.rows, board.cols), max(board.rows, board.cols)))


def _meets_the_edge(pixels: Array, lattice: Lattice) -> bool:
    margins = [
        min(axis.start, length - axis.end) / axis.pitch
        for axis, length in zip(lattice, pixels.shape, strict=False)
    ]
    return min(margins) < 0.2


def _with_total(board: Board, given: int | None, counter: int | None, clues_fit: bool) -> tuple[Board, str]:
    """The board with its total, and where that came from. One that the clues rule out is passed over."""
    if given is not None:
        return replace(board, mines=given), f"{counted(given, 'mine')}, as given"
    flags, passed_over = board.cells.count(FLAG), ""
    sources = (
        (
            None if counter is None else counter + flags,
            f"by the counter's {counter} and {counted(flags, 'flag')}",
        ),
        (_standard(board), "assumed as the standard for its size (--mines corrects that)"),
    )
    for total, source in sources:
        if total is not None and 0 < total < len(board.cells):
            if not clues_fit or fits(replace(board, mines=total), Budget()):
                return replace(board, mines=total), f"{counted(total, 'mine')}, {source}{passed_over}"
            passed_over = f"; {total} would not fit the clues"
    return board, f"an unknown mine total (give it with --mines){passed_over}"

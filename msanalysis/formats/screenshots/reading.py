"""Reads a screenshot from start to end, and words the notes and errors about it."""

from dataclasses import replace

import cv2

from ...model.cells import Array, label
from ...model.errors import BoardError
from ...model.words import counted, listed
from ..options import Entry, NotABoardError, Picture, ReadOptions
from .counter import read_counter
from .extent import doubt_of_crop, doubt_of_size, side_that_is_cut
from .finding import Sighting, find_board, has_another_board
from .naming import Cells
from .totals import Total, standard_total, total_of

MOST_CELLS = 5000
_WORKING_PIXELS = 6_000_000
_CROP = "--crop LEFT,TOP,WIDTH,HEIGHT"


def read_screenshot(pixels: Array, options: ReadOptions) -> Entry:
    if (shrink := (_WORKING_PIXELS / pixels[..., 0].size) ** 0.5) < 1 <= shrink * min(pixels.shape[:2]):
        pixels = cv2.resize(pixels, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
    sighting = _only_board(pixels, options)
    cells = Cells(sighting)
    clash = f"no layout fits what this picture seems to show, near {listed(cells.clashing, 4)}"
    if cells.clashing and cells.unsure:
        raise BoardError(f"{clash}. Is the board cut off, covered, or of another kind?")
    if options.mines is None:
        total = total_of(cells.board, read_counter(pixels, sighting.board), cells.has_sure_flags)
    else:
        total = Total(options.mines, None, f"{counted(options.mines, 'mine')}, as given")
    board = replace(cells.board, mines=total.known)
    picture = Picture(sighting.board.straightened(pixels), cells.unsure or cells.clashing)
    entry = Entry(board=board, picture=picture, assumed_mines=total.assumed)
    entry.notes.append(f"read the picture as {board.cols}x{board.rows}, with {total.words}")
    if cells.shows_mines:
        hit = "give the one that was hit with --clicked"
        if board.clicked:
            hit = f"{label(board.clicked)} was hit"
        entry.notes.append(f"the mines that it shows are read as hidden; {hit}")
    if cells.unsure:
        entry.doubt = f"unsure of {listed(cells.unsure)}: is the board partly covered, or blurred?"
        entry.notes.append(f"{entry.doubt} Such cells count as hidden (msa convert gives text to correct)")
    if cells.clashing:
        entry.doubt = f"{clash}: is it misread, or cut off?"
        entry.notes.append(f"{entry.doubt} (msa convert gives text to correct)")
    return entry


def _only_board(pixels: Array, options: ReadOptions) -> Sighting:
    found = find_board(pixels, options.size)
    rows, cols = found.board.shape if found else (0, 0)
    # With no number to go by, only its size tells a board from a tiled floor.
    if not (found and found.is_a_board and (found.numbers or standard_total(rows, cols) or options.size)):
        advice = f"if there is one, give its --size WxH and {_CROP}"
        raise NotABoardError(f"no board of square cells was found in this picture; {advice}")
    if rows * cols > MOST_CELLS:
        raise BoardError(f"this board is past the limit of {MOST_CELLS:,} cells for a picture")
    if side := side_that_is_cut(pixels, found):
        raise BoardError(f"this board is cut off at the {side}; take a picture of all of it")
    if options.size not in (None, (rows, cols)):
        raise BoardError(f"this picture shows {cols}x{rows} cells, and not the size that was given")
    doubt = doubt_of_size(pixels, found, size_is_given=bool(options.size))
    if doubt := doubt or (None if options.size else doubt_of_crop(pixels, found)):
        cause = f"unsure of the board's size, which seems to be {cols}x{rows}: {doubt}"
        or_else = "" if options.size else "; or else give its true --size WxH"
        raise BoardError(f"{cause}. Take a picture of all of it{or_else}")
    if has_another_board(pixels, found.board):
        raise BoardError(f"this picture shows more than one board; choose one with {_CROP}")
    return found

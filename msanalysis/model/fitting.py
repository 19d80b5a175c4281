"""Whether known mines agree with a position's clues."""

import numpy as np

from .board import Board, Layout
from .cells import HIDDEN
from .streams import coin_tosses


def wrong_clues(board: Board, mines: bytes) -> list[int]:
    """The indices of the clues that could not be shown if the mines lay so."""
    rule, geometry = board.variant.rule, board.geometry
    if board.variant.is_standard or rule.changes:
        codes = board.to_array()
        mined, is_open = np.frombuffer(mines, np.uint8).reshape(codes.shape), codes < HIDDEN
        is_wrong = (mined == 1) | (rule.display(geometry, mined, is_open) != codes)
        return np.flatnonzero(is_open & is_wrong).tolist()
    return [
        cell
        for cell in board.clue_cells()
        if mines[cell] or board.clue_at(cell) not in rule.shows(geometry, cell, mines)
    ]


def layout_behind(board: Board, mines: bytes, lies: bytes = b"") -> Layout:
    """The layout of mines that fit a position. If clues lie, those that are open lie as they do there."""
    rule = board.variant.rule
    if rule.tells_lies:
        told = bytearray(lies or coin_tosses(len(mines), mines.hex()))
        for cell in board.clue_cells():
            told[cell] = rule.shows(board.geometry, cell, mines).index(board.clue_at(cell))
        lies = bytes(told)
    return Layout(board.rows, board.cols, mines, variant=board.variant, lies=lies)

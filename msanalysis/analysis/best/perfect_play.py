"""Exact win chances under perfect play: of a whole position, or within one pocket."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import islice
from typing import NamedTuple

import numpy as np

from ...model.board import Board
from ...model.budget import Budget
from ...model.cells import Array
from ...model.constraints import MINED
from ...solver import Endgame, endgame_of, pocket_games
from ..position import Analysis, solution_of

# The search is tried on this many layouts for each second of the budget, within these bounds.
_LAYOUTS_A_SECOND = 800
_LAYOUTS = 10_000, 300_000
_MOST_CELLS = 400


class PerfectPlay:
    """An `Endgame` that is asked about cells of the board, and answers with win chances."""

    def __init__(self, game: Endgame, cells: Sequence[int]) -> None:
        self._game, self.cells = game, list(cells)

    def win_chance(self, opened: Sequence[int]) -> Fraction:
        """The chance of winning by opening these cells at once, and then playing perfectly."""
        if not set(opened) <= set(self.cells):
            return Fraction(0)
        columns = [self.cells.index(cell) for cell in opened]
        return Fraction(self._game.wins_opening(columns), len(self._game.shows))

    def best(self) -> tuple[int, Fraction]:
        column, wins = self._game.best_opening()
        return self.cells[column], Fraction(wins, len(self._game.shows))


def _playable(result: Analysis) -> list[int]:
    return np.flatnonzero(result.board.hidden.ravel() & (solution_of(result).state != MINED)).tolist()


def is_worth_searching(result: Analysis, budget: Budget) -> bool:
    """Whether a search of the whole game has any hope of finishing within the budget."""
    if result.board.variant.rule.changes:
        return False
    most = float(np.clip(_LAYOUTS_A_SECOND * budget.granted, *_LAYOUTS))
    return solution_of(result).layouts <= most and len(_playable(result)) <= _MOST_CELLS


def whole_game(result: Analysis, budget: Budget) -> PerfectPlay:
    cells = _playable(result)
    return PerfectPlay(endgame_of(result.board, solution_of(result), cells, budget), cells)


def win_chances(board: Board, game: PerfectPlay) -> dict[int, Fraction]:
    """The win chance of every hidden cell. Cells that are mirror images of each other are searched once."""
    first = _first_mirror_images(board)
    win: dict[int, Fraction] = {}
    for cell in np.flatnonzero(board.hidden).tolist():
        win[cell] = game.win_chance([cell]) if first[cell] == cell else win[int(first[cell])]
    return win


def _first_mirror_images(board: Board) -> Array:
    """For each cell, the first one that a symmetry of the position takes it to."""
    if not board.variant.has_plain_counts or board.long_clues:
        return np.arange(len(board.cells))
    codes, images = board.to_array(), board.geometry.symmetries()
    return np.min([image.ravel() for image in images if np.array_equal(codes.ravel()[image], codes)], axis=0)


class PocketGuess(NamedTuple):
    """A pocket's ``best`` cell. ``share`` is a given guess's win chance divided by that cell's."""

    best: int
    share: Fraction


def pocket_guess(result: Analysis, guessed: Sequence[int], budget: Budget) -> PocketGuess | None:
    """Compares a guess with the best one in its pocket. None unless all its cells lie in one pocket."""
    for pocket in result.pockets or []:
        cells = [result.board.index(cell) for cell in pocket.cells]
        if set(guessed) <= set(cells):
            board, problem = result.board, solution_of(result).problem
            (_, game), *others = islice(pocket_games(board, problem, tuple(cells), budget), 2)
            if others:
                return None  # the best cell may depend on what is yet to be learnt outside
            best, most = (play := PerfectPlay(game, cells)).best()
            return PocketGuess(best, play.win_chance(guessed) / most)
    return None

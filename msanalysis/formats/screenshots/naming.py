"""From the cells' pictures to a position: the likeliest naming that some layout fits."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations, islice
from typing import NamedTuple

import numpy as np

from ... import solver
from ...model import display
from ...model.board import Board
from ...model.budget import Budget
from ...model.errors import BudgetError, InconsistentError
from ...model.grid import Array, Cell, count_around, where
from . import glyphs
from .empties import find_zeros
from .likeness import distances, looks_of

_SURE = 0.8
_POSSIBLE = 0.002
_MOST_RENAMINGS = 30
_SECONDS = 2.0
_MANY = 12
# The digits 1 to 8. The network was shown them equally often, but on a board the high ones are rare.
_HOW_COMMON = np.array([1, 1, 0.7, 0.4, 0.15, 0.02, 0.003, 0.0005])
_MOST_PAIRED = 6
# Cells are taken to show the same thing if they differ by less than this share of their own contrast.
_ALIKE = 0.3
_FAINT_LEVELS, _FAINT_SHARE = 14, 0.25
_REDDER = 45


class Named(NamedTuple):
    """``names`` are the classes of `glyphs`. The board has no total. It ``fits`` if some layout fits it."""

    board: Board
    names: Array
    unsure: list[Cell]
    fits: bool


class Cells:
    """A board's tiles, with the chance of each class for each. Tiles that look alike share their evidence."""

    def __init__(self, tiles: Array) -> None:
        self.shape = tiles.shape[0], tiles.shape[1]
        self._tiles = tiles.reshape(-1, *tiles.shape[2:])
        self._looks = looks_of(self._tiles)
        middles = self._tiles[:, 4:-4, 4:-4].astype(np.float32)
        contrast = middles.std(axis=(1, 2)).mean(axis=1)
        flat = middles.reshape(len(middles), -1)
        self._alike = distances(flat, flat) <= 1 + _ALIKE * np.minimum(contrast, contrast[:, None])
        self.chances = self._alike @ _own_chances(self._tiles) / self._alike.sum(axis=1, keepdims=True)
        self.names = self.chances.argmax(axis=1)
        self._confirm_digits()

    def _confirm_digits(self) -> None:
        """Many cells that might be one digit, and fit the rules as that digit, do not do so by chance."""
        digits, budget = self.chances[:, 1 : glyphs.FLAG], Budget(_SECONDS)
        pending = (
            (digits.max(axis=1) > _POSSIBLE) & (digits.max(axis=1) < _SURE) & (self.names > glyphs.EMPTY)
        )
        while pending.any() and budget.seconds:
            cell = int(pending.argmax())
            group, name = self._alike[cell] & pending, 1 + int(digits[cell].argmax())
            pending &= ~group
            names = np.where(group, name, self.names)
            if group.sum() >= _MANY and fits(self._position(names).board, budget):
                self.names, self.chances[group] = names, np.arange(glyphs.CLASSES) == name

    @property
    def digits(self) -> int:
        """How many are surely digits."""
        return int((self.chances[:, 1 : glyphs.FLAG].max(axis=1) > _SURE).sum())

    @property
    def doubtful(self) -> Array:
        """A doubt between a flag and a mine, say, is none about the position: both are hidden."""
        covered = self.chances[:, glyphs.FLAG : glyphs.OTHER].sum(axis=1)
        return np.maximum(self.chances[:, : glyphs.FLAG].max(axis=1), covered) < _SURE

    def named(self) -> Named:
        first, budget = self._position(self.names), Budget(_SECONDS)
        if fits(first.board, budget):
            return first._replace(fits=True)
        for names in self._renamings():
            other = self._position(names)
            if budget.seconds and fits(other.board, budget):
                changed = where(first.board.to_array() != other.board.to_array())
                return other._replace(unsure=sorted({*other.unsure, *changed}), fits=True)
        return first._replace(unsure=sorted({*first.unsure, *_clashing(first.board)}))

    def _renamings(self) -> Iterator[Array]:
        """Each gives one group of cells another name, the likeliest first; then two of those at once."""
        singles = list(islice(self._single_renamings(), _MOST_RENAMINGS))
        yield from singles
        for one, other in combinations(singles[:_MOST_PAIRED], 2):
            yield np.where(one != self.names, one, other)

    def _single_renamings(self) -> Iterator[Array]:
        others = np.where(np.arange(glyphs.CLASSES) == self.names[:, None], 0, self.chances)
        for _ in range(others.size):
            cell, name = divmod(int(others.argmax()), glyphs.CLASSES)
            if others[cell, name] < _POSSIBLE:
                return
            group = self._alike[cell] & (self.names == self.names[cell])
            others[group, name] = 0
            yield np.where(group, name, self.names)

    def _position(self, names: Array) -> Named:
        """A lost game is read without hindsight: the mines that it shows were hidden."""
        names = names.reshape(self.shape)
        zeros, unsure = find_zeros(names, self._looks)
        codes = np.where(zeros | ((names > glyphs.EMPTY) & (names < glyphs.FLAG)), names, display.HIDDEN)
        codes[(names == glyphs.FLAG) | (names == glyphs.CROSSED)] = display.FLAG
        board = Board(*self.shape, codes.astype(np.uint8).tobytes(), clicked=self._mine_hit(names))
        return Named(board, names, where(unsure | self.doubtful.reshape(self.shape)), False)

    def _mine_hit(self, names: Array) -> Cell | None:
        """The one mine that lies on red."""
        mines = np.flatnonzero(names == glyphs.MINE)
        if not len(mines):
            return None
        rims = self._tiles[mines][:, [3, -4]][:, :, [3, 4, -5, -4]].mean(axis=(1, 2))
        redness = rims[:, 0] - rims[:, 1:].max(axis=1)
        reddest = mines[redness > _REDDER + (np.median(redness) if len(mines) > 2 else 0)]
        return divmod(int(reddest[0]), self.shape[1]) if len(reddest) == 1 else None


def _own_chances(tiles: Array) -> Array:
    """Marks that are far fainter than this board's digits are texture or noise, whatever they resemble."""
    chances = glyphs.classify(tiles)
    digits = chances[:, 1 : glyphs.FLAG]
    weighed = digits * _HOW_COMMON + 1e-30
    digits[:] = weighed / weighed.sum(axis=1, keepdims=True) * digits.sum(axis=1, keepdims=True)
    middles = tiles[:, 6:-6, 6:-6].astype(np.float32)
    brightness = middles.mean(axis=3).std(axis=(1, 2))
    contrast = (brightness + middles.std(axis=(1, 2)).max(axis=1)) / 2
    if (is_digit := chances[:, 1 : glyphs.FLAG].max(axis=1) > 0.99).any():
        is_faint = contrast < min(_FAINT_LEVELS, _FAINT_SHARE * np.median(contrast[is_digit]))
        chances[is_faint & (chances.max(axis=1) < 0.999)] = np.arange(glyphs.CLASSES) == glyphs.EMPTY
    return chances


def fits(board: Board, budget: Budget) -> bool:
    """False only if it is shown that no layout does."""
    try:
        solver.solve_board(board, budget.at_most(_SECONDS / 2))
    except InconsistentError:
        return False
    return True


def _clashing(board: Board) -> list[Cell]:
    from ...solver.logic.conflict import find_conflict

    codes = board.to_array()
    if lacking := where((codes < display.HIDDEN) & (codes > count_around(board.hidden))):
        return lacking
    with suppress(BudgetError):
        return [divmod(clue, board.cols) for clue in find_conflict(board, Budget(_SECONDS)).clues]
    return where(codes < display.HIDDEN)

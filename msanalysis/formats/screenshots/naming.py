"""Builds a position from what the two networks say of each cell. An uncertain cell is left hidden."""

from collections.abc import Iterator
from contextlib import suppress

import cv2
import numpy as np

from ...model.board import Board
from ...model.budget import Budget
from ...model.cells import FLAG, HIDDEN, Array, Cell, where
from ...model.errors import BudgetError
from ..fitting import fits
from . import glyphs
from .finding import Sighting
from .likeness import distances, rims_of
from .roles import CLOSED, COVERED, NUMBER, OUTSIDE, ZERO

_SURE_ROLE, _SURE_DIGIT, _POSSIBLE = 0.8, 0.95, 0.002
_SECONDS = 3.0
# The digits 1 to 8. The network was shown them about equally often, but on a board the high ones are rare.
_HOW_COMMON = np.array([1, 1, 0.7, 0.4, 0.15, 0.02, 0.003, 0.0005])
# In very bold type a 5 closes up into a 6, and a 6 into an 8, however sure the network is.
_CLOSING_UP, _CHANCE_OF_CLOSING = ((5, 6), (6, 8)), 0.01
# Cells are taken to show the same thing if they differ by less than this share of their own contrast.
_ALIKE = 0.3
_SAME_COVER, _SAME_RIM, _FAR_UNLIKE, _REDDER = 3, 15, 40, 45  # in levels of 255
_MANY_NUMBERS = 12
_UNSURE = 255


class Cells:
    """The cells read from a picture. The mines that a lost game shows are read as hidden cells."""

    def __init__(self, sighting: Sighting) -> None:
        self._shape, budget = sighting.board.shape, Budget(_SECONDS)
        places = np.arange(len(sighting.cues.tiles)).reshape(sighting.lattice.shape)[sighting.window].ravel()
        self._tiles = sighting.cues.tiles[places]
        self._alike = _alike(self._tiles)
        self._glyphs = self._alike @ sighting.cues.chances[places] / self._alike.sum(axis=1, keepdims=True)
        self._digits = _digit_chances(self._glyphs)
        roles = sighting.roles[sighting.window].reshape(len(places), -1)
        roles = roles / (1e-9 + roles[:, OUTSIDE + 1 :].sum(axis=1, keepdims=True))
        shows_digit = self._glyphs[:, 1 : glyphs.FLAG].sum(axis=1) > 0.5
        self._is_number = (roles[:, NUMBER] > _SURE_ROLE) & shows_digit
        self._codes, looks = self._sure_codes(roles), sighting.cues.looks[places]
        self._doubt_beside_covers(roles[:, COVERED] > 0.5, looks)
        self._doubt_the_odd_one(looks)
        self._hide_marked_cells(rims_of(looks))
        self._find_missed_zeros(sighting.cues.kinds[places], budget)
        #: If no layout fits what was read: clues that cannot all hold.
        self.clashing: list[Cell] = []
        if fits(self._board(self._codes), budget) is not False or self._drop_the_misread(budget):
            self._settle_digits(budget)
        else:
            self.clashing = _clashing(self._board(self._codes))

    @property
    def board(self) -> Board:
        """The position, without a mine total."""
        return self._board(self._codes, self._mine_hit())

    @property
    def unsure(self) -> list[Cell]:
        return where(self._codes.reshape(self._shape) == _UNSURE)

    @property
    def shows_mines(self) -> bool:
        return len(self._mines()) > 0

    @property
    def has_sure_flags(self) -> bool:
        """Whether the flags can be counted."""
        closed = self._glyphs[self._codes >= HIDDEN]
        flagged = closed[:, glyphs.FLAG] + closed[:, glyphs.CROSSED]
        bare = closed[:, [glyphs.EMPTY, glyphs.MINE, glyphs.QUESTION]].sum(axis=1)
        return not self.unsure and bool((np.maximum(flagged, bare) > _SURE_ROLE).all())

    def _board(self, codes: Array, clicked: Cell | None = None) -> Board:
        cells = np.where(codes == _UNSURE, HIDDEN, codes).astype(np.uint8)
        return Board(*self._shape, cells.tobytes(), clicked=clicked)

    def _sure_codes(self, roles: Array) -> Array:
        codes, glyph = np.full(len(roles), _UNSURE), self._glyphs.argmax(axis=1)
        is_flag = np.isin(glyph, (glyphs.FLAG, glyphs.CROSSED))
        is_digit = self._glyphs[:, 1 : glyphs.FLAG].sum(axis=1) > _SURE_ROLE
        closed = (roles[:, CLOSED] > _SURE_ROLE) & ~is_digit
        codes[closed] = np.where(is_flag, FLAG, HIDDEN)[closed]
        # Every game opens the four cells that share a side with a zero.
        beside_hidden = self._beside(codes == HIDDEN)
        codes[(roles[:, ZERO] > _SURE_ROLE) & ~is_digit & ~is_flag & ~beside_hidden] = 0
        sure = self._is_number & (self._digits.max(axis=1) > _SURE_DIGIT)
        codes[sure] = 1 + self._digits[sure].argmax(axis=1)
        return codes

    def _beside(self, cells: Array) -> Array:
        """These cells, and those that share a side with one."""
        cross = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
        return cv2.dilate(cells.reshape(self._shape).astype(np.uint8), cross).ravel() > 0

    def _doubt_beside_covers(self, covered: Array, looks: Array) -> None:
        """Marks as unsure each cell that looks like a covered one, or has a strange mark beside one."""
        if covered.any():
            is_alike = distances(looks, looks[covered]).min(axis=1) < _SAME_COVER
            is_strange = self._beside(covered) & (self._glyphs[:, glyphs.OTHER] > 1 - _SURE_ROLE)
            self._codes[is_alike | is_strange] = _UNSURE

    def _doubt_the_odd_one(self, looks: Array) -> None:
        """Marks as unsure an empty hidden cell that is very unlike the others, since it may be covered."""
        is_bare = np.isin(self._glyphs.argmax(axis=1), (glyphs.EMPTY, glyphs.OTHER))
        if len(hidden := np.flatnonzero(is_bare & (self._codes == HIDDEN))) > 3:
            nearest_other = np.partition(distances(looks[hidden], looks[hidden]), 1, axis=1)[:, 1]
            self._codes[hidden[nearest_other > _FAR_UNLIKE]] = _UNSURE

    def _hide_marked_cells(self, rims: Array) -> None:
        """Reads a cell as hidden if its rim is a hidden cell's, whatever mark or pointer is on it."""
        hidden = self._codes == HIDDEN
        marked = self._glyphs[:, glyphs.EMPTY : glyphs.FLAG].sum(axis=1) < 0.5
        if hidden.any() and self._is_number.any():
            to_hidden = distances(rims, rims[hidden]).min(axis=1)
            to_open = distances(rims, rims[self._is_number]).min(axis=1)
            has_its_rim = to_hidden < np.minimum(_SAME_RIM, 0.3 * to_open)
            self._codes[(self._codes == _UNSURE) & marked & has_its_rim] = HIDDEN

    def _find_missed_zeros(self, kinds: Array, budget: Budget) -> None:
        """Reads look-alike empty cells as zeros, if no hidden cell borders them and a layout then fits."""
        is_empty, is_closed = self._glyphs[:, glyphs.EMPTY] > _SURE_ROLE, self._codes == HIDDEN
        for kind in np.unique(kinds[is_empty & is_closed]):
            group = is_empty & (kinds == kind)
            rim = self._beside(group) & ~group
            numbers = int((rim & self._is_number).sum())
            has_rival = (is_closed & is_empty & ~group).any()  # other cells look hidden too
            if kind and has_rival and numbers and not (rim & (is_closed | (self._codes == FLAG))).any():
                as_zeros = np.where(group, 0, self._codes)
                if fits(self._board(as_zeros), budget):
                    self._codes[group & (self._codes != 0)] = 0 if numbers >= _MANY_NUMBERS else _UNSURE

    def _settle_digits(self, budget: Budget) -> None:
        """Settles each uncertain digit for which only one possible value lets a layout fit."""
        for group in self._groups(self._is_number & (self._codes == _UNSURE)):
            possible = 1 + np.flatnonzero(self._digits[group].mean(axis=0) > _POSSIBLE)
            tried = [np.where(group, digit, self._codes) for digit in possible]
            left = [one for one in tried if not budget.seconds or fits(self._board(one), budget) is not False]
            if len(left) == 1 and budget.seconds:
                self._codes = left[0]

    def _drop_the_misread(self, budget: Budget) -> bool:
        """Marks as unsure each doubtful digit without which a layout fits. Returns whether there was one."""
        doubted = self._groups(self._is_number & (self._digits.max(axis=1) < 1 - _POSSIBLE))
        suspects = [one for one in doubted if fits(self._board(np.where(one, _UNSURE, self._codes)), budget)]
        for group in suspects:
            self._codes[group] = _UNSURE
        return bool(suspects)

    def _groups(self, chosen: Array) -> Iterator[Array]:
        """The chosen cells in groups that look alike, the least certain first."""
        left = chosen.copy()
        for cell in np.argsort(self._digits.max(axis=1)):
            if left[cell]:
                group = self._alike[cell] & left
                left &= ~group
                yield group

    def _mines(self) -> Array:
        return np.flatnonzero((self._glyphs.argmax(axis=1) == glyphs.MINE) & (self._codes == HIDDEN))

    def _mine_hit(self) -> Cell | None:
        """The mine that was hit: the only one on a red background."""
        if not len(mines := self._mines()):
            return None
        rims = self._tiles[mines][:, [3, -4]][:, :, [3, 4, -5, -4]].mean(axis=(1, 2))
        redness = rims[:, 0] - rims[:, 1:].max(axis=1)
        reddest = mines[redness > _REDDER + (np.median(redness) if len(mines) > 2 else 0)]
        return divmod(int(reddest[0]), self._shape[1]) if len(reddest) == 1 else None


def _digit_chances(chances: Array) -> Array:
    """For each cell, the chances of 1 to 8 if it is a number."""
    chances, shown = chances.copy(), set(chances.argmax(axis=1).tolist())
    for digit, closed_up in _CLOSING_UP:
        if digit not in shown:  # if it is shown, this font keeps the two apart
            chances[:, digit] += _CHANCE_OF_CLOSING * chances[:, closed_up]
    digits = chances[:, 1 : glyphs.FLAG] * _HOW_COMMON + 1e-30
    return digits / digits.sum(axis=1, keepdims=True)


def _alike(tiles: Array) -> Array:
    """For each pair of tiles, whether they show the same thing. Such tiles share their evidence."""
    middles = tiles[:, 4:-4, 4:-4].astype(np.float32)
    contrast, flat = middles.std(axis=(1, 2)).mean(axis=1), middles.reshape(len(middles), -1)
    return distances(flat, flat) <= 1 + _ALIKE * np.minimum(contrast, contrast[:, None])


def _clashing(board: Board) -> list[Cell]:
    from ...solver.exact.logic.conflict import find_conflict

    codes = board.to_array()
    if lacking := where((codes < HIDDEN) & (codes > board.geometry.count_around(board.hidden))):
        return lacking
    with suppress(BudgetError):
        return [divmod(clue, board.cols) for clue in find_conflict(board, Budget(_SECONDS)).clues]
    return where(codes < HIDDEN)

"""Finds the board in a picture, by trying lattices until the network in `roles` sees a board on one."""

from collections.abc import Iterator
from itertools import islice
from math import ceil

import cv2
import numpy as np

from ...model.cells import Array
from .cues import Cues
from .lattice import Axis, Lattice, lattices, refined
from .roles import COVERED, NUMBER, OUTSIDE, roles_of

_MOST_CELLS_TRIED = 30_000
_FIRST_LOOK = 640  # pixels at most, along the longer side; each further look is twice as close
_SURROUNDINGS = 4  # cells
_FEWEST_CELLS, _MANY_NUMBERS = 12, 5
_SMALLEST_OTHER = 4  # a second board's side, in cells of the first
_SURE = 0.8
Size = tuple[int, int]


class Sighting:
    """A lattice, and the rectangle in it that is likeliest to be a board. ``size`` fixes its shape."""

    def __init__(self, pixels: Array, lattice: Lattice, size: Size | None = None) -> None:
        self.lattice, self.cues = lattice, Cues(pixels, lattice)
        self.roles = roles_of(self.cues)
        on_board = np.clip(1 - self.roles[..., OUTSIDE], 0.02, 0.98)
        odds = np.log(on_board / (1 - on_board))
        self.window = rows, cols = _best_of_size(odds, size) if size else _best_rectangle(odds)
        down, across = lattice
        self.board = Lattice(down.part(rows.start, rows.stop), across.part(cols.start, cols.stop))
        within = self.roles[self.window]
        self.sure_cells = int((within[..., COVERED + 1 :].max(axis=2) > _SURE).sum())
        shows_digit = self.cues.digits.reshape(lattice.shape)[self.window] > 0
        self.numbers = int(((within[..., NUMBER] > _SURE) & shows_digit).sum())
        self.share_sure = self.sure_cells / within[..., 0].size

    @property
    def is_a_board(self) -> bool:
        return self.sure_cells >= _FEWEST_CELLS and self.share_sure >= 0.5 and min(self.board.shape) >= 3

    @property
    def is_convincing(self) -> bool:
        return self.is_a_board and self.share_sure > 0.9 and self.numbers >= _MANY_NUMBERS

    def may_go_past_lattice(self, pixels: Array) -> bool:
        """Whether the board reaches the lattice's edge, where the picture goes on."""
        return any(
            (span.start == 0 and axis.start > axis.pitch / 2)
            or (span.stop == axis.cells and length - axis.end > axis.pitch / 2)
            for span, axis, length in zip(self.window, self.lattice, pixels.shape, strict=False)
        )

    @property
    def score(self) -> float:
        return (self.sure_cells + 10 * self.numbers) * self.share_sure**2 if self.is_a_board else 0


def find_board(pixels: Array, size: Size | None) -> Sighting | None:
    """Returns the likeliest board, or None. Given a size, it also tries one that fills the whole picture."""
    found = _best_sighting(pixels, _candidates(pixels))
    if found and size and found.board.shape != size and all(np.less_equal(size, found.lattice.shape)):
        return Sighting(pixels, found.lattice, size)
    if size and not (found and found.board.shape == size):
        down = Axis(0, pixels.shape[0] / size[0], size[0])
        across = Axis(0, pixels.shape[1] / size[1], size[1])
        if min(down.pitch, across.pitch) > 4:
            whole = Sighting(pixels, Lattice(down, across), size)
            return whole if whole.is_a_board else found
    return found


def has_another_board(pixels: Array, board: Lattice) -> bool:
    rows, cols = board.box()
    for rest in pixels[: rows.start], pixels[rows.stop :], pixels[:, : cols.start], pixels[:, cols.stop :]:
        if min(rest.shape[:2]) > _SMALLEST_OTHER * board.down.pitch:
            other = _best_sighting(rest, islice(_candidates(rest), 3))
            if other and other.is_a_board and other.numbers >= _MANY_NUMBERS:
                return True
    return False


def _best_sighting(pixels: Array, candidates: Iterator[Lattice]) -> Sighting | None:
    best = None
    for lattice in candidates:
        sighting = Sighting(pixels, lattice)
        if sighting.sure_cells >= _FEWEST_CELLS / 2 and min(sighting.board.shape) >= 3:
            refitted = _refitted(pixels, sighting)
            is_better = refitted.is_convincing or refitted.score >= sighting.score
            if is_better and not refitted.may_go_past_lattice(pixels):
                sighting = refitted
        if sighting.score > (best.score if best else 0):
            best = sighting
        if best and best.is_convincing:
            break
    return best


def _refitted(pixels: Array, sighting: Sighting) -> Sighting:
    """Looks again, with a lattice fitted to the board alone that covers little else."""
    axes = []
    for axis, board in zip(refined(pixels, sighting.board), sighting.board, strict=True):
        first, stop = (round((place - axis.start) / axis.pitch) for place in (board.start, board.end))
        axes.append(axis.part(max(0, first - _SURROUNDINGS), min(axis.cells, stop + _SURROUNDINGS)))
    return Sighting(pixels, Lattice(*axes))


def _candidates(pixels: Array) -> Iterator[Lattice]:
    """Yields lattices to try. A shrunken picture goes first, which is quick and shows large cells best."""
    tried: list[Lattice] = []
    cells_left = _MOST_CELLS_TRIED
    halvings = max(0, ceil(np.log2(max(pixels.shape) / _FIRST_LOOK)))
    for shrink in (2**k for k in range(halvings, -1, -1)):
        if min(pixels.shape[:2]) < shrink:
            continue
        small = cv2.resize(pixels, None, fx=1 / shrink, fy=1 / shrink, interpolation=cv2.INTER_AREA)
        for found in lattices(small):
            down, across = (Axis(axis.start * shrink, axis.pitch * shrink, axis.cells) for axis in found)
            lattice = Lattice(down, across)
            if down.cells * across.cells <= cells_left and not any(_is_same(lattice, one) for one in tried):
                cells_left -= down.cells * across.cells
                tried.append(lattice)
                yield lattice


def _is_same(one: Lattice, other: Lattice) -> bool:
    axes = zip(one, other, strict=True)
    return all(max(abs(a.start - b.start), abs(a.end - b.end)) < 0.1 * a.pitch for a, b in axes)


def _best_rectangle(odds: Array) -> tuple[slice, slice]:
    """The rows and columns of the rectangle with the greatest sum."""
    best, window = -np.inf, (slice(0, 1), slice(0, 1))
    for top in range(len(odds)):
        sums = np.pad(odds[top:].cumsum(axis=0).cumsum(axis=1), ((0, 0), (1, 0)))
        gains = sums[:, 1:] - np.minimum.accumulate(sums[:, :-1], axis=1)
        row, col = divmod(int(gains.argmax()), gains.shape[1])
        if gains[row, col] > best:
            best, left = gains[row, col], int(sums[row, : col + 1].argmin())
            window = slice(top, top + row + 1), slice(left, col + 1)
    return window


def _best_of_size(odds: Array, size: Size) -> tuple[slice, slice]:
    sums = np.lib.stride_tricks.sliding_window_view(odds, size).sum(axis=(2, 3))
    top, left = divmod(int(sums.argmax()), sums.shape[1])
    return slice(top, top + size[0]), slice(left, left + size[1])

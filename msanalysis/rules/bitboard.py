"""A whole grid in one integer, a byte to a cell, so that one addition works on every cell.

On a board of the usual size that is several times faster than NumPy. A *set* of cells has 1 in each of them.
Every row is followed by one spare byte, which keeps the rows apart.
"""

from functools import lru_cache

from ..model.cells import STEPS


class Bitboard:
    """The arithmetic for one size of grid. No cell's value may pass 127."""

    def __init__(self, rows: int, cols: int) -> None:
        self._width = cols + 1
        self._length = rows * self._width
        self._rows = [slice(row * cols, (row + 1) * cols) for row in range(rows)]
        self.everywhere = self.pack(b"\1" * (rows * cols))
        self._all_bits, self._low_bits = 255 * self.everywhere, 127 * self.everywhere

    def pack(self, cells: bytes) -> int:
        return int.from_bytes(b"\0".join(map(cells.__getitem__, self._rows)), "little")

    def unpack(self, grid: int) -> bytes:
        cells = bytearray((grid & self._all_bits).to_bytes(self._length, "little"))
        del cells[self._width - 1 :: self._width]
        return bytes(cells)

    def around(self, cells: int) -> int:
        """How many of a set are in each cell's block of nine."""
        across, row = cells + (cells << 8) + (cells >> 8), 8 * self._width
        return across + (across << row) + (across >> row)

    def nonzero(self, grid: int) -> int:
        """The set of cells whose value is not 0."""
        return (grid + self._low_bits) >> 7 & self.everywhere

    def neighbours_in(self, cells: int) -> int:
        """For each cell, bit k is set if its neighbour at ``STEPS[k]`` is in a set."""
        masks = 0
        for k, (dr, dc) in enumerate(STEPS):
            shift = k - 8 * (dr * self._width + dc)
            masks |= cells << shift if shift > 0 else cells >> -shift
        return masks


bitboard = lru_cache(maxsize=4)(Bitboard)

"""The *map* that the `best` agent reads: P(mine) for each cell of a grid with a wall two cells thick.

As in `field`, a *cell* is one of that grid, and an *index* is a place in the board's own reading order. The
wall has 1, since it hides as much as a mine does, and an open cell has OPENED. A cell is *uncertain* if it
has more than 0 and less than 1. Such a cell is on the *frontier* if it touches an open one, or else *free*.

The functions here, in `candidates` and in `outcomes` are plain Python, and load no Numba: the exact path
calls them as they are, and `advising` compiles the very same code. So none may call another.
"""

from typing import Any

from .arrays import Floats, Int8s

WALL_WIDTH = 2
OPENED = -1.0
NONE = -1
#: More than the two paths' rounding can differ by.
SLACK = 1e-9
#: A cell is nearly a coin flip if its risk is this near to a half. No small fraction lies on that border.
NEAR_A_HALF = 0.1501
#: The most uncertain cells of an endgame that is searched, since a layout must fit in one integer.
MOST_ENDGAME_CELLS = 62


def count_neighbours(mine: Floats, width: int, size: int, room: Int8s, clues: Int8s) -> None:
    """For each cell: its uncertain neighbours in ``room``, and its open ones in ``clues``."""
    for cell in range(2 * width, size - 2 * width):
        uncertain = opened = 0
        for step in (-width - 1, -width, 1 - width, -1, 1, width - 1, width, width + 1):
            uncertain += (mine[cell + step] > 0) & (mine[cell + step] < 1)
            opened += mine[cell + step] == OPENED
        room[cell], clues[cell] = uncertain, opened


def find_early_guess(mine: Floats, width: int, size: int) -> int:
    """A cell that is either safe or in an unresolvable 50/50, so that waiting gains nothing; or NONE.

    Only the three cells at each end can tell two adjacent cells apart. So if those are mines, and a clue
    allows the two only one mine, they must be guessed. So must a 2x2 of even odds with a mine at each corner.
    """
    for a in range(2 * width, size - 2 * width):
        if not 0 < mine[a] < 1:
            continue
        for along, across in ((1, width), (width, 1)):
            b, walls = a + along, 0
            for step in (-across, 0, across):
                walls += int(mine[a - along + step] == 1) + int(mine[b + along + step] == 1)
            if walls < 6 or not 0 < mine[b] < 1:
                continue
            for clue in (a - across, a + across, b - across, b + across):
                need = 0.0
                for step in (-width - 1, -width, 1 - width, -1, 1, width - 1, width, width + 1):
                    need += mine[clue + step] if 0 < mine[clue + step] < 1 else 0.0
                if mine[clue] == OPENED and need < 1 + SLACK:
                    return a
        below = a + 2 * width
        if min(mine[a - width - 1], mine[a - width + 2], mine[below - 1], mine[below + 2]) == 1:
            even = 0
            for step in (0, 1, width, width + 1):
                even += abs(mine[a + step] - 0.5) < SLACK
            if even == 4:
                return a
    return NONE


def to_map(index: int, cols: int) -> int:
    """The map's cell for an index of the board."""
    return (index // cols + WALL_WIDTH) * (cols + 2 * WALL_WIDTH) + index % cols + WALL_WIDTH


def from_map(cell: Any, cols: int) -> Any:
    """The board's index for a cell of the map. Given an array, it answers for each cell."""
    row, col = divmod(cell, cols + 2 * WALL_WIDTH)
    return (row - WALL_WIDTH) * cols + col - WALL_WIDTH

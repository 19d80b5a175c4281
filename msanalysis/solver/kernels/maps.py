"""What the `best` agent looks at in a position.

These functions are plain Python, and this module loads no Numba: the exact path calls them as they are, and
`advising` compiles the very same code. So none may call another.

Each reads a *map*: P(mine) for each cell of a grid with a wall two cells thick. The wall has 1, since it
hides as much as a mine does, and an open cell has OPEN. A cell is *uncertain* if it has more than 0 and less
than 1.
"""

from math import log

from .arrays import Floats, Int32s

WALL = 2
OPEN = -1.0
NONE = -1
_SLACK = 1e-9
# Candidates are within this share of the safest cell's safety.
_NEARLY_SAFEST = 0.85

# The columns of a candidate's row of features. The first four describe the cell itself.
LOG_SAFETY, ROOM, ON_FRONTIER, FRONTIER_AROUND = range(4)
# The rest describe the position that follows, averaged over the numbers that the cell may show.
SURPRISE, IS_DEAD, SHOWS_LEAST, PROGRESS = range(4, 8)
ONE_USEFUL, TWO_USEFUL, THREE_USEFUL, MANY_USEFUL, NEXT_ZERO, NEXT_VARIANCE = range(8, 14)
STUCK_RISK, STUCK_SECOND_RISK, NEARLY_STUCK_RISK, LEAST_RISK, SECOND_RISK = range(14, 19)
MINES_FOUND, VARIANCE, COIN_FLIPS, PAIR_RISK, PAIR_RISK_SQUARED, BOX_RISK, BOX_BOUND = range(19, 26)
FEATURES = 26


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
                if mine[clue] == OPEN and need < 1 + _SLACK:
                    return a
        below = a + 2 * width
        if min(mine[a - width - 1], mine[a - width + 2], mine[below - 1], mine[below + 2]) == 1:
            even = 0
            for step in (0, 1, width, width + 1):
                even += abs(mine[a + step] - 0.5) < _SLACK
            if even == 4:
                return a
    return NONE


def list_candidates(mine: Floats, width: int, size: int, most: int, cells: Int32s, promise: Floats) -> int:
    """Fill ``cells`` with the most promising guesses, by their safety and chance of a zero. Returns how many.

    Of the cells that lie far from any clue, one is enough for each number of uncertain neighbours.
    """
    least = 1.0
    for cell in range(2 * width, size - 2 * width):
        if 0 < mine[cell] < least:
            least = mine[cell]
    count = far_kinds = 0
    for cell in range(2 * width, size - 2 * width):
        if mine[cell] <= 0 or 1 - mine[cell] < _NEARLY_SAFEST * (1 - least):
            continue
        zero, room, is_far, clues = 1.0, 0, True, 0
        for step in (-width - 1, -width, 1 - width, -1, 1, width - 1, width, width + 1):
            other = mine[cell + step]
            clues += other == OPEN
            if 0 < other < 1:
                zero, room = zero * (1 - other), room + 1
                is_far = is_far and abs(other - mine[cell]) < _SLACK
        if is_far and not clues:
            if (far_kinds >> room) & 1:
                continue
            far_kinds |= 1 << room
        value = (1 - mine[cell]) * (1 + (0.06 * zero if room else -0.1) + (0.0 if is_far else 0.02))
        at = count
        while at and promise[at - 1] < value - _SLACK:
            cells[at], promise[at] = cells[at - 1], promise[at - 1]
            at -= 1
        cells[at], promise[at] = cell, value
        count = min(count + 1, most)
    return count


def describe_cell(mine: Floats, width: int, cell: int, out: Floats, row: int) -> None:
    """Start the row of features that begins at ``out[row]``."""
    for k in range(FEATURES):
        out[row + k] = 0.0
    out[row + LOG_SAFETY] = log(1 - mine[cell])
    for step in (-width - 1, -width, 1 - width, -1, 1, width - 1, width, width + 1):
        other = cell + step
        if mine[other] == OPEN:
            out[row + ON_FRONTIER] = 1.0
        elif 0 < mine[other] < 1:
            out[row + ROOM] += 1 / 8
            clues = 0
            for further in (-width - 1, -width, 1 - width, -1, 1, width - 1, width, width + 1):
                clues += mine[other + further] == OPEN
            out[row + FRONTIER_AROUND] += 1 / 8 if clues else 0.0


def add_next_moves(mine: Floats, width: int, size: int, chance: float, out: Floats, row: int) -> None:
    """Add the features of one outcome, times its chance. A safe cell is *useful* if it can tell anything."""
    safe = useful = mines = flips = 0
    least = second = 1.0
    zeros = next_variance = variance = 0.0
    for cell in range(2 * width, size - 2 * width):
        risk = mine[cell]
        if 0 < risk < 1:
            least, second = min(least, risk), min(second, max(least, risk))
            variance += risk * (1 - risk)
            flips += abs(risk - 0.5) < 0.1501
        elif risk == 0:
            zero, spread = 1.0, 0.0
            for step in (-width - 1, -width, 1 - width, -1, 1, width - 1, width, width + 1):
                other = mine[cell + step]
                if 0 < other < 1:
                    zero, spread = zero * (1 - other), spread + other * (1 - other)
            safe += 1
            if spread > 0:
                useful, zeros, next_variance = useful + 1, zeros + zero, next_variance + spread
        else:
            mines += risk == 1
    if least == 1:
        # Nothing is uncertain, which is as good as can be.
        safe, useful, least, second = 10, 10, 0.0, 0.0
    out[row + SURPRISE] -= chance * log(chance)
    out[row + IS_DEAD] += chance > 1 - _SLACK
    out[row + PROGRESS] += chance * (safe > 0)
    out[row + ONE_USEFUL] += chance * (useful > 0)
    out[row + TWO_USEFUL] += chance * (useful > 1)
    out[row + THREE_USEFUL] += chance * (useful > 2)
    out[row + MANY_USEFUL] += chance * min(useful, 10) / 10
    out[row + NEXT_ZERO] += chance * min(zeros, 1.0)
    out[row + NEXT_VARIANCE] += chance * min(next_variance, 2.0)
    out[row + STUCK_RISK] += chance * least * (useful == 0)
    out[row + STUCK_SECOND_RISK] += chance * second * (useful == 0)
    out[row + NEARLY_STUCK_RISK] += chance * least * (useful == 1)
    out[row + LEAST_RISK] += chance * least
    out[row + SECOND_RISK] += chance * second
    out[row + MINES_FOUND] += chance * mines / 10
    out[row + VARIANCE] += chance * variance
    out[row + COIN_FLIPS] += chance * flips / 10


def add_fifty_fifties(mine: Floats, width: int, size: int, chance: float, out: Floats, row: int) -> None:
    """Add about how many unresolvable pairs and squares one outcome leaves, were the cells independent."""
    pairs = pairs_squared = boxes = bound = 0.0
    for cell in range(2 * width, size - 2 * width):
        a = mine[cell]
        if not 0 < a < 1:
            continue
        for along, across in ((1, width), (width, 1)):
            b = mine[cell + along]
            if 0 < b < 1:
                risk = min(a + b, 2 - a - b)
                for step in (-across, 0, across):
                    risk *= max(0.0, mine[cell - along + step]) * max(0.0, mine[cell + 2 * along + step])
                pairs, pairs_squared = pairs + risk, pairs_squared + risk * risk
        b, c, d = mine[cell + 1], mine[cell + width], mine[cell + width + 1]
        if min(b, c, d) > 0 and max(b, c, d) < 1:
            walls = 1.0
            for step in (-width - 1, 2 - width, 2 * width - 1, 2 * width + 2):
                walls *= max(0.0, mine[cell + step])
            boxes += walls * (a * d * (1 - b) * (1 - c) + b * c * (1 - a) * (1 - d))
            bound += walls * walls * (min(a, d, 1 - b, 1 - c) + min(b, c, 1 - a, 1 - d)) ** 2
    out[row + PAIR_RISK] += chance * pairs
    out[row + PAIR_RISK_SQUARED] += chance * pairs_squared
    out[row + BOX_RISK] += chance * boxes
    out[row + BOX_BOUND] += chance * bound


def place_of(cell: int, cols: int) -> int:
    """Where a cell of the board lies on the map."""
    return (cell // cols + WALL) * (cols + 2 * WALL) + cell % cols + WALL


def cell_at(place: int, cols: int) -> int:
    row, col = divmod(place, cols + 2 * WALL)
    return (row - WALL) * cols + col - WALL

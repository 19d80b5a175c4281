"""The guesses that the `best` agent considers, and what it sees of each at a glance. See `maps`."""

from math import floor, log, sqrt

from .arrays import Floats, Int8s, Int32s
from .maps import NEAR_A_HALF, SLACK

# Candidates have at least this share of the safest cell's safety.
_NEARLY_SAFEST = 0.7

# The columns of a candidate's row. First, the position and the cell itself.
LEAST_RISK, LATENESS, LOG_SAFETY, ON_FRONTIER, CLUES, IS_FAR = range(6)
# Its uncertain neighbours.
ROOM, NO_ROOM, FREE, NO_FREE, ONE_FREE, ONE_BOUND, TIGHTNESS, MOST_RISK, COIN_FLIPS = range(6, 15)
# The number that it may show.
ZERO, LEAST_NUMBER, VARIANCE, BOUND_MINES, BOUND_VARIANCE, IS_DEAD = range(15, 21)
# The unresolvable pairs that it may be in.
PAIR_RISK, ROOT_PAIR_RISK = range(21, 23)
COLUMNS = 23

_MOST_ROOMS = 64
#: The length of ``seen`` for `list_candidates`.
FAR_KINDS = 9 * (_MOST_ROOMS + 1)


def list_candidates(
    mine: Floats, width: int, size: int, room: Int8s, clues: Int8s, seen: Int8s, cells: Int32s, out: Floats
) -> int:
    """Fill ``cells`` with the guesses that are safe enough, and start their rows. Returns how many.

    Of the *far* cells, which touch no frontier, one is enough for each amount of room in and around it.
    """
    least, uncertain, count = 1.0, 0, 0
    for cell in range(2 * width, size - 2 * width):
        if 0 < mine[cell] < 1:
            least, uncertain = min(least, mine[cell]), uncertain + 1
    for kind in range(FAR_KINDS):
        seen[kind] = False
    for cell in range(2 * width, size - 2 * width):
        if not 0 < mine[cell] < 1 or 1 - mine[cell] < _NEARLY_SAFEST * (1 - least) + SLACK:
            continue
        is_far, rooms = clues[cell] == 0, 0
        for step in (-width - 1, -width, 1 - width, -1, 1, width - 1, width, width + 1):
            if 0 < mine[cell + step] < 1:
                is_far, rooms = is_far and clues[cell + step] == 0, rooms + room[cell + step]
        if is_far:
            kind = room[cell] * (_MOST_ROOMS + 1) + rooms
            if seen[kind]:
                continue
            seen[kind] = True
        row = count * COLUMNS
        out[row + LEAST_RISK], out[row + LATENESS] = least, 10 / (10 + uncertain)
        out[row + LOG_SAFETY], out[row + IS_FAR] = log((1 - mine[cell]) / (1 - least)), is_far
        cells[count], count = cell, count + 1
    return count


def describe_candidate(
    mine: Floats, width: int, room: Int8s, clues: Int8s, cell: int, out: Floats, row: int
) -> None:
    """Finish the row that begins at ``out[row]``. A neighbour is *bound* if it is on the frontier."""
    zero = free_zero = 1.0
    variance = bound_mines = tightness = most = pairs = 0.0
    free = flips = 0
    for step in (-width - 1, -width, 1 - width, -1, 1, width - 1, width, width + 1):
        risk = mine[cell + step]
        if 0 < risk < 1:
            zero, variance, most = zero * (1 - risk), variance + risk * (1 - risk), max(most, risk)
            tightness += 1 / room[cell + step]
            if clues[cell + step]:
                bound_mines, flips = bound_mines + risk, flips + (abs(risk - 0.5) < NEAR_A_HALF)
            else:
                free, free_zero = free + 1, free_zero * (1 - risk)
    for along, across in ((1, width), (-1, width), (width, 1), (-width, 1)):
        if 0 < mine[cell + along] < 1:
            risk = min(mine[cell] + mine[cell + along], 2 - mine[cell] - mine[cell + along])
            for step in (-across, 0, across):
                risk *= max(0.0, mine[cell - along + step]) * max(0.0, mine[cell + 2 * along + step])
            pairs += risk
    # If the bound neighbours hold k or k + 1 mines, this is the chance of k + 1.
    excess = bound_mines - floor(bound_mines + SLACK)

    out[row + ON_FRONTIER], out[row + CLUES] = clues[cell] > 0, clues[cell]
    out[row + ROOM], out[row + NO_ROOM] = room[cell], room[cell] == 0
    out[row + FREE], out[row + NO_FREE], out[row + ONE_FREE] = free, free == 0, free == 1
    out[row + ONE_BOUND], out[row + TIGHTNESS] = room[cell] - free == 1, tightness
    out[row + MOST_RISK], out[row + COIN_FLIPS] = most, flips
    out[row + ZERO], out[row + LEAST_NUMBER], out[row + VARIANCE] = zero, free_zero * (1 - excess), variance
    out[row + BOUND_MINES], out[row + BOUND_VARIANCE] = bound_mines, excess * (1 - excess)
    out[row + IS_DEAD] = free == 0 and excess < SLACK
    out[row + PAIR_RISK], out[row + ROOT_PAIR_RISK] = pairs, sqrt(pairs)

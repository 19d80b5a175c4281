"""What the `best` agent sees in an *outcome*: the position that a guess leaves if it shows some number.

Each function fills in some columns of the row that begins at ``out[row]``, which starts as zeros. See `maps`.
"""

from math import floor, sqrt

from .arrays import Floats, Int8s
from .maps import NEAR_A_HALF, SLACK

#: Once a guess's outcomes have this much of its chance, the last one stands for the higher numbers too.
# No small fraction lies on the border, so the two paths stop at the same number.
ENOUGH = 0.98001
# A larger board looks no earlier than a fresh expert one, since the networks have seen none.
_EXPERT_CELLS = 480

# The chance of this outcome if the guess is safe, and how many lower numbers are possible.
CHANCE, ABOVE_LEAST = range(2)
# The uncertain cells as a whole.
IS_SETTLED, LATENESS, EARLINESS, FEW_FREE, DENSITY, LEAST_RISK, SECOND_RISK, FRONTIER_RISK = range(2, 10)
# The safe cells. One is *useful* if its number can tell anything.
ONE_USEFUL, TWO_USEFUL, THREE_USEFUL, MANY_USEFUL, USELESS, STUCK_RISK = range(10, 16)
NO_ZERO, NO_LEAST_NUMBER, NEXT_VARIANCE, NEXT_FREE, NEXT_ROOM, NEXT_ENCLOSED = range(16, 22)
#: From here on, each column is a sum over the board. The agent looks only at how a guess changes those.
SUMS = 22
MINES_LEFT, VARIANCE, FRONTIER, FRONTIER_VARIANCE, COIN_FLIPS = range(22, 27)
# Each of these begins a run of columns, one for each amount of room from 0 to 5.
_ROOMS = 6
FRONTIER_BY_ROOM, FREE_BY_ROOM = 27, 33
# Each of these begins a run too: for pairs with no cell on the frontier, with one, and with both.
PAIRS, PAIR_BOUNDS, PAIR_BOUNDS_SQUARED, ROOT_PAIR_BOUNDS = 39, 42, 45, 48
BOXES, BOX_BOUNDS, BOX_BOUNDS_SQUARED, LONE_CELLS = range(51, 55)
COLUMNS = 55


def add_uncertain_cells(
    mine: Floats, width: int, size: int, room: Int8s, clues: Int8s, out: Floats, row: int
) -> None:
    least = second = least_bound = 0.5
    mines = variance = 0.0
    uncertain = free = 0
    for cell in range(2 * width, size - 2 * width):
        risk = mine[cell]
        if not 0 < risk < 1:
            continue
        least, second = min(least, risk), min(second, max(least, risk))
        uncertain, mines, variance = uncertain + 1, mines + risk, variance + risk * (1 - risk)
        if clues[cell]:
            least_bound = min(least_bound, risk)
            out[row + FRONTIER_VARIANCE] += risk * (1 - risk)
            out[row + COIN_FLIPS] += abs(risk - 0.5) < NEAR_A_HALF
            if room[cell] < _ROOMS:
                out[row + FRONTIER_BY_ROOM + room[cell]] += risk * (1 - risk)
        else:
            free += 1
            if room[cell] < _ROOMS:
                out[row + FREE_BY_ROOM + room[cell]] += risk * (1 - risk)
    out[row + IS_SETTLED], out[row + LATENESS] = uncertain == 0, 10 / (10 + uncertain)
    out[row + EARLINESS], out[row + FEW_FREE] = min(uncertain / _EXPERT_CELLS, 1.0), 3 / (3 + free)
    out[row + DENSITY], out[row + MINES_LEFT] = mines / max(uncertain, 1), mines
    out[row + LEAST_RISK], out[row + SECOND_RISK], out[row + FRONTIER_RISK] = least, second, least_bound
    out[row + VARIANCE], out[row + FRONTIER] = variance, uncertain - free


def add_safe_cells(
    mine: Floats, width: int, size: int, room: Int8s, clues: Int8s, out: Floats, row: int
) -> None:
    """It comes after `add_uncertain_cells`. The chances of numbers are as in `candidates`."""
    no_zero = no_least = 1.0
    variance = 0.0
    useful = useless = all_free = all_room = enclosed = 0
    for cell in range(2 * width, size - 2 * width):
        if mine[cell] != 0 or room[cell] == 0:
            continue
        zero = free_zero = 1.0
        bound_mines, spread, free = 0.0, 0.0, 0
        for step in (-width - 1, -width, 1 - width, -1, 1, width - 1, width, width + 1):
            risk = mine[cell + step]
            if 0 < risk < 1:
                zero, spread = zero * (1 - risk), spread + risk * (1 - risk)
                if clues[cell + step]:
                    bound_mines += risk
                else:
                    free, free_zero = free + 1, free_zero * (1 - risk)
        excess = bound_mines - floor(bound_mines + SLACK)
        if free == 0 and excess < SLACK:
            useless += 1
            continue
        useful, enclosed, variance = useful + 1, enclosed + (free == 0), variance + spread
        all_free, all_room = all_free + free, all_room + room[cell]
        no_zero, no_least = no_zero * (1 - zero), no_least * (1 - free_zero * (1 - excess))
    out[row + ONE_USEFUL], out[row + TWO_USEFUL], out[row + THREE_USEFUL] = useful > 0, useful > 1, useful > 2
    out[row + MANY_USEFUL], out[row + USELESS] = min(useful, 10), min(useless, 4)
    out[row + STUCK_RISK] = out[row + LEAST_RISK] * (useful == 0)
    out[row + NO_ZERO], out[row + NO_LEAST_NUMBER] = no_zero, no_least
    out[row + NEXT_VARIANCE], out[row + NEXT_ENCLOSED] = variance / (1 + variance), min(enclosed, 5)
    out[row + NEXT_FREE], out[row + NEXT_ROOM] = all_free / (4 + all_free), all_room / (8 + all_room)


def add_fifty_fifties(
    mine: Floats, width: int, size: int, room: Int8s, clues: Int8s, out: Floats, row: int
) -> None:
    """About how many pairs and squares will prove unresolvable, which they do if mines wall them in.

    The walls are taken to be independent. The cells within are too, and for a *bound* they are not.
    """
    for cell in range(2 * width, size - 2 * width):
        a = mine[cell]
        is_in_the_open = room[cell] == 8 and room[cell + width + 1] == 8
        if is_in_the_open or not 0 < a < 1:
            continue
        if room[cell] < 4:
            walls = 1.0
            for step in (-width - 1, -width, 1 - width, -1, 1, width - 1, width, width + 1):
                walls *= max(0.0, mine[cell + step])
            out[row + LONE_CELLS] += walls * (1 - a)
        for along, across in ((1, width), (width, 1)):
            b = mine[cell + along]
            if 0 < b < 1:
                walls, kind = 1.0, row + (clues[cell] > 0) + (clues[cell + along] > 0)
                for step in (-across, 0, across):
                    walls *= max(0.0, mine[cell - along + step]) * max(0.0, mine[cell + 2 * along + step])
                bound = walls * min(a + b, 2 - a - b)
                out[kind + PAIRS] += walls * (a * (1 - b) + b * (1 - a))
                out[kind + PAIR_BOUNDS] += bound
                out[kind + PAIR_BOUNDS_SQUARED] += bound * bound
                out[kind + ROOT_PAIR_BOUNDS] += sqrt(bound)
        b, c, d = mine[cell + 1], mine[cell + width], mine[cell + width + 1]
        if min(b, c, d) > 0 and max(b, c, d) < 1:
            walls = 1.0
            for step in (-width - 1, 2 - width, 2 * width - 1, 2 * width + 2):
                walls *= max(0.0, mine[cell + step])
            bound = walls * (min(a, d, 1 - b, 1 - c) + min(b, c, 1 - a, 1 - d))
            out[row + BOXES] += walls * (a * d * (1 - b) * (1 - c) + b * c * (1 - a) * (1 - d))
            out[row + BOX_BOUNDS] += bound
            out[row + BOX_BOUNDS_SQUARED] += bound * bound

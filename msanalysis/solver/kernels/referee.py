"""Playing a known layout: the referee opens what deduction proves, and tells it only the numbers."""

from .arrays import Int8s, Int32s
from .deduce import deduce
from .field import MINED, OK, OPEN, SAFE, UNKNOWN, Field, cell_of, count_around, decide, hide_all, load, show
from .jit import entry, shared
from .structs import Struct, struct
from .sweep import Sweep
from .weigh import Weights


@struct
class Truth(Struct):
    layout: Int8s  # by index, for Python to fill
    mine: Int8s  # by cell
    number: Int8s  # by cell: the mines around it

    # For `list_edge`.
    barred: Int8s  # by index, for Python to fill
    clues_around: Int8s  # by cell
    edge: Int32s
    n_edge: int
    beyond: Int32s
    n_beyond: int


def new_truth(f: Field) -> Truth:
    t = Truth()
    t.allocate(f.rows * f.cols, "layout", "barred", "edge", "beyond")
    t.allocate(f.size, "mine", "number", "clues_around")
    return t


@shared
def lay(f: Field, t: Truth) -> int:
    """Fill in ``mine`` and ``number`` from ``layout``. Returns how many mines there are."""
    layout, mine, cols, mines = t.layout, t.mine, f.cols, 0
    for row in range(f.rows):
        first = (row + 2) * f.width + 2
        for col in range(cols):
            mine[first + col] = layout[row * cols + col]
            mines += layout[row * cols + col]
    count_around(f, mine, 1, t.number)
    return mines


@entry
def begin(f: Field, t: Truth, total: int) -> None:
    """Load the layout in ``layout``, opened as far as ``codes`` shows."""
    lay(f, t)
    load(f, total)


@entry
def click(f: Field, index: int) -> None:
    """Have a safe cell opened at the next `advance`."""
    if f.state[cell_of(f, index)] == UNKNOWN:
        decide(f, cell_of(f, index), SAFE)


@shared
def start_game(f: Field, t: Truth, start: int) -> None:
    """Load the layout in ``layout`` with its total, and click the start. ``codes`` is left as it was."""
    hide_all(f, lay(f, t))
    click(f, start)


@shared
def play_on(f: Field, s: Sweep, w: Weights, t: Truth, hardest: int) -> int:
    """Open every cell that steps up to ``hardest`` can prove safe."""
    while True:
        while f.n_pending:
            f.n_pending -= 1
            cell = f.pending[f.n_pending]
            show(f, cell, t.number[cell])
        status = deduce(f, s, w, hardest)
        if status != OK or not f.n_pending:
            return status


@entry
def advance(f: Field, s: Sweep, w: Weights, t: Truth, hardest: int, fuel: int) -> int:
    """`play_on` for about this much work, and then write what the player sees to ``codes``."""
    f.fuel = fuel
    status = play_on(f, s, w, t, hardest)
    state, number, codes, cols = f.state, t.number, f.codes, f.cols
    for row in range(f.rows):
        first = (row + 2) * f.width + 2
        for col in range(cols):
            shown, before = number[first + col], codes[row * cols + col]
            codes[row * cols + col] = shown if state[first + col] == OPEN else before
    return status


@entry
def list_edge(f: Field, t: Truth) -> None:
    """Fill ``edge`` and ``beyond`` with the frontier and the interior, as `GameSolver.edge` defines them."""
    count_around(f, f.state, OPEN, t.clues_around)
    t.n_edge = t.n_beyond = 0
    for row in range(f.rows):
        for col in range(f.cols):
            index, cell = row * f.cols + col, (row + 2) * f.width + col + 2
            is_unknown, is_wall = f.state[cell] == UNKNOWN, f.state[cell] == MINED and f.mask[cell] != 0
            if t.barred[index] or not (is_unknown or is_wall):
                continue
            if t.clues_around[cell]:
                t.edge[t.n_edge] = index
                t.n_edge += 1
            elif is_unknown:
                t.beyond[t.n_beyond] = index
                t.n_beyond += 1

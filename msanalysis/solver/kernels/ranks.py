"""What a player knows under ranked clues, and what one rank at a time proves. See `rules.clues.ranked`.

The `Field` has each cell's state, and its ``need`` is just minus the known mines around a cell. An open cell
has a *domain* of the counts that it may have, and a *relation* for each rank that it has shown: a mask of the
neighbours that were open then and, above that mask, how many different lower counts they have.
"""

from ...model.cells import HIDDEN
from .arrays import Int8s, Int16s
from .field import BITS, MINED, OPEN, SAFE, UNKNOWN, Field, decide
from .jit import entry, kernel, lowest_bit, popcount, shared
from .structs import Struct, struct

#: Each of a cell's relations has more neighbours than the last.
MOST_RELATIONS = 8
NEIGHBOURS = 0xFF
_ANY_COUNT = (1 << 9) - 1


@struct
class Ranks(Struct):
    domain: Int16s  # for a cell
    open_around: Int16s  # for a cell: a mask of the neighbours that were open in the last display
    relations: Int16s  # at cell * MOST_RELATIONS: those that still tie two or more unknown counts
    n_relations: Int8s  # for a cell


def new_ranks(f: Field) -> Ranks:
    r = Ranks()
    r.allocate(f.size, "domain", "open_around", "n_relations")
    r.allocate(f.size * MOST_RELATIONS, "relations")
    return r


@kernel
def is_unsure(r: Ranks, cell: int) -> bool:
    """Whether an open cell may have more than one count."""
    return r.domain[cell] & (r.domain[cell] - 1) != 0


@kernel
def _wake(f: Field, cell: int) -> None:
    if f.state[cell] == OPEN and not f.in_singles[cell]:
        f.singles[f.n_singles], f.in_singles[cell] = cell, True
        f.n_singles += 1


@shared
def _restrict(f: Field, r: Ranks, cell: int, counts: int) -> None:
    if r.domain[cell] & ~counts:
        r.domain[cell] &= counts
        f.broken |= r.domain[cell] == 0
        _wake(f, cell)
        for k in range(8):
            _wake(f, cell + f.steps[k])


@entry
def read_display(f: Field, r: Ranks) -> None:
    """Take in the display in ``codes``. It follows the last one, in a game in which zeros cascade."""
    for row in range(f.rows):
        for col in range(f.cols):
            cell = (row + 2) * f.width + col + 2
            if f.codes[row * f.cols + col] < HIDDEN and f.state[cell] != OPEN:
                if f.state[cell] == UNKNOWN:
                    decide(f, cell, SAFE)
                f.broken |= f.state[cell] == MINED
                f.state[cell], r.domain[cell], r.open_around[cell] = OPEN, _ANY_COUNT, -1
    for row in range(f.rows):
        for col in range(f.cols):
            cell = (row + 2) * f.width + col + 2
            if f.state[cell] == OPEN and r.open_around[cell] != NEIGHBOURS:
                _read_rank(f, r, cell, f.codes[row * f.cols + col])
    f.n_pending = 0


@kernel
def _read_rank(f: Field, r: Ranks, cell: int, shown: int) -> None:
    opened, has_hidden = 0, False
    for k in range(8):
        state = f.state[cell + f.steps[k]]
        opened, has_hidden = opened | (state == OPEN) << k, has_hidden | (state < OPEN)
    if opened == r.open_around[cell]:
        return
    r.open_around[cell] = opened
    _wake(f, cell)
    if has_hidden:
        _restrict(f, r, cell, ~1)
    if opened:
        r.relations[cell * MOST_RELATIONS + r.n_relations[cell]] = (shown - 1) << 8 | opened
        r.n_relations[cell] += 1
    else:
        _restrict(f, r, cell, 1 << shown)


@kernel
def _may_hold(f: Field, r: Ranks, cell: int, below: int, seen: int, unsure: int) -> bool:
    """False only if a relation cannot hold. ``seen`` has the counts of the neighbours not in ``unsure``."""
    owns = r.domain[cell]
    while owns:
        lower = (owns & -owns) - 1
        owns &= owns - 1
        new, may_add, must_add, waiting = 0, 0, False, unsure
        while waiting:
            domain = r.domain[cell + f.steps[lowest_bit(waiting)]]
            waiting &= waiting - 1
            adds = domain & lower & ~seen
            new, may_add, must_add = new | adds, may_add + (adds != 0), must_add | (adds == domain)
        if must_add <= below - popcount(seen & lower) <= min(may_add, popcount(new)):
            return True
    return False


@kernel
def split_neighbours(f: Field, r: Ranks, cell: int, relation: int) -> tuple[int, int]:
    """The counts of a relation's neighbours that are sure, as a domain; and a mask of the others."""
    seen, unsure, waiting = 0, 0, relation & NEIGHBOURS
    while waiting:
        k = lowest_bit(waiting)
        waiting &= waiting - 1
        if is_unsure(r, cell + f.steps[k]):
            unsure |= 1 << k
        else:
            seen |= r.domain[cell + f.steps[k]]
    return seen, unsure


@kernel
def _narrow(f: Field, r: Ranks, cell: int, relation: int) -> bool:
    """Drop the counts that a relation rules out. Returns whether it may have more to tell later."""
    seen, unsure = split_neighbours(f, r, cell, relation)
    unknown_counts = BITS[unsure] + is_unsure(r, cell)
    # Bit 8 stands for the cell itself.
    waiting = unsure | 1 << 8
    while waiting:
        k = lowest_bit(waiting)
        waiting &= waiting - 1
        member = cell + f.steps[k] if k < 8 else cell
        domain, kept = r.domain[member], 0
        untried = domain
        while untried:
            r.domain[member] = untried & -untried
            untried &= untried - 1
            kept |= r.domain[member] if _may_hold(f, r, cell, relation >> 8, seen, unsure) else 0
        r.domain[member] = domain
        _restrict(f, r, member, kept)
    return unknown_counts > 1


@shared
def propagate(f: Field, r: Ranks) -> None:
    """Apply each waiting cell's count and relations, until nothing changes."""
    while f.n_singles:
        f.n_singles -= 1
        cell = f.singles[f.n_singles]
        f.in_singles[cell] = False
        fewest, mask = -f.need[cell], f.mask[cell]
        _restrict(f, r, cell, ((2 << BITS[mask]) - 1) << fewest)
        is_empty, is_full = r.domain[cell] == 1 << fewest, r.domain[cell] == 1 << fewest + BITS[mask]
        while mask and (is_empty or is_full):
            decide(f, cell + f.steps[lowest_bit(mask)], SAFE if is_empty else MINED)
            mask &= mask - 1
        first, kept = cell * MOST_RELATIONS, 0
        for k in range(r.n_relations[cell]):
            r.relations[first + kept] = r.relations[first + k]
            kept += _narrow(f, r, cell, r.relations[first + k])
        r.n_relations[cell] = kept

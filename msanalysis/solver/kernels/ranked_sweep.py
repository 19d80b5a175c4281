"""A `Sweep` under ranked clues, and complete deduction by it.

A slot holds the mines so far among an open cell's unknown neighbours. A relation is checked at the box that
finishes the last of its unsure counts, and a finished count keeps its slot until then. That takes many slots,
so each has only three bits. Eight mines would wrap around to none. But only a cell that showed its true count
can have eight unknown neighbours, and then its domain rules out both.
"""

from .arrays import Int8s, Int64s
from .deduce import decide_by_parts, decide_by_total
from .field import BITS, IMPOSSIBLE, OK, TOO_WIDE, Field
from .jit import entry, kernel, lowest_bit, popcount, shared
from .ranks import MOST_RELATIONS, Ranks, is_unsure, propagate, split_neighbours
from .structs import Struct, struct
from .sweep import (
    MOST_SLOTS,
    NO_CELL,
    NO_SLOT,
    Sweep,
    add_edge,
    begin_layer,
    begin_part,
    begin_sweep,
    end_part,
    make_box,
    take_slot,
)
from .total import weigh
from .weigh import Weights

# In a mask of a relation's members, this bit stands for its own cell.
_OWN = 8
_SLOT_BITS, _SLOT = 3, 7
_MOST_CHECKS = 25 * MOST_RELATIONS


@struct
class Checks(Struct):
    members: Int64s  # for a relation: a mask of the cells whose counts are unsure
    unfinished: Int8s  # for a relation: how many of those are not finished yet
    users: Int8s  # for a cell: the relations that are yet to be checked, and need its count

    # The relations that the box in hand finishes.
    n_due: int
    below: Int64s
    seen: Int64s  # the counts of its sure neighbours, as a domain
    own: Int64s  # its own count if that is sure, or else -1 less its slot
    slots: Int64s  # a mask of the slots of its unsure neighbours

    domains: Int64s  # for each clue around the box in hand: the mines that its unknown neighbours may have
    known_mines: Int64s  # for a slot


def new_checks(f: Field) -> Checks:
    c = Checks()
    c.allocate(f.size * MOST_RELATIONS, "members", "unfinished")
    c.allocate(f.size, "users")
    c.allocate(_MOST_CHECKS, "below", "seen", "own", "slots")
    c.allocate(MOST_SLOTS, "domains", "known_mines")
    return c


@kernel
def _member(f: Field, cell: int, bit: int) -> int:
    return cell if bit == _OWN else cell + f.steps[bit]


@kernel
def _list_members(f: Field, r: Ranks, c: Checks) -> None:
    for cell in range(f.size):
        c.users[cell] = 0
    for cell in range(f.size):
        for at in range(cell * MOST_RELATIONS, cell * MOST_RELATIONS + r.n_relations[cell]):
            members = split_neighbours(f, r, cell, r.relations[at])[1] | is_unsure(r, cell) << _OWN
            c.members[at], c.unfinished[at] = members, popcount(members)
            while members:
                c.users[_member(f, cell, lowest_bit(members))] += 1
                members &= members - 1


@kernel
def _make_due(f: Field, r: Ranks, s: Sweep, c: Checks, cell: int, at: int) -> None:
    k, members = c.n_due, c.members[at]
    c.n_due += 1
    c.below[k], c.seen[k] = r.relations[at] >> 8, split_neighbours(f, r, cell, r.relations[at])[0]
    c.own[k], c.slots[k] = -1 - s.slot_of[cell] if members >> _OWN else lowest_bit(r.domain[cell]), 0
    while members:
        member = _member(f, cell, lowest_bit(members))
        members &= members - 1
        c.users[member] -= 1
        c.slots[k] |= 1 << s.slot_of[member] if member != cell else 0


@kernel
def _finish_count(f: Field, r: Ranks, s: Sweep, c: Checks, clue: int) -> None:
    for bit in range(_OWN + 1):
        cell, our_bit = _member(f, clue, bit), _OWN if bit == _OWN else 7 - bit
        for at in range(cell * MOST_RELATIONS, cell * MOST_RELATIONS + r.n_relations[cell]):
            if c.members[at] >> our_bit & 1:
                c.unfinished[at] -= 1
                if c.unfinished[at] == 0:
                    _make_due(f, r, s, c, cell, at)


@kernel
def _free_slots(s: Sweep, c: Checks) -> int:
    """Free the slots that nothing needs after this box. Returns the bits of a key that are kept."""
    kept = 0
    for slot in range(s.slots_used):
        clue = s.clue_in[slot]
        if s.unboxed[clue] or c.users[clue]:
            kept |= _SLOT << _SLOT_BITS * slot
        else:
            s.clue_in[slot] = NO_CELL
    return kept


@kernel
def _count_in(c: Checks, key: int, slot: int) -> int:
    return c.known_mines[slot] + (key >> _SLOT_BITS * slot & _SLOT)


@kernel
def _fits(s: Sweep, c: Checks, n_clues: int, key: int) -> bool:
    """Whether each count around the box can still reach its domain, and the relations that are due hold."""
    for k in range(n_clues):
        if not (c.domains[k] >> (key >> s.shifts[k] & _SLOT)) & ((2 << s.rooms[k]) - 1):
            return False
    for k in range(c.n_due):
        own = c.own[k] if c.own[k] >= 0 else _count_in(c, key, -1 - c.own[k])
        seen, slots = c.seen[k], c.slots[k]
        while slots:
            seen |= 1 << _count_in(c, key, lowest_bit(slots))
            slots &= slots - 1
        if popcount(seen & (1 << own) - 1) != c.below[k]:
            return False
    return True


@kernel
def _add_layer(f: Field, r: Ranks, s: Sweep, c: Checks, around: int, first: int) -> int:
    """As in `sweep`. ``around`` is a mask of the clues around the newest box."""
    box, last, clues = s.n_boxes - 1, s.n_nodes, around
    per_mine = c.n_due = 0
    for k in range(BITS[around]):
        clue = s.box_cell[box] + f.steps[lowest_bit(clues)]
        clues &= clues - 1
        if s.slot_of[clue] == NO_SLOT and not take_slot(s, clue, MOST_SLOTS):
            return TOO_WIDE
        s.shifts[k], s.rooms[k] = _SLOT_BITS * s.slot_of[clue], BITS[s.unboxed[clue]]
        c.known_mines[s.slot_of[clue]], c.domains[k] = -f.need[clue], r.domain[clue] >> -f.need[clue]
        per_mine += 1 << s.shifts[k]
        if not s.unboxed[clue]:
            _finish_count(f, r, s, c, clue)
    kept = _free_slots(s, c)
    if not begin_layer(s, first):
        return TOO_WIDE
    for source in range(first, last):
        for mines in range(s.box_size[box] + 1):
            key = s.key[source] + mines * per_mine
            if _fits(s, c, BITS[around], key):
                add_edge(s, source, mines, key & kept)
    s.first_edge[box + 1] = s.n_edges
    return OK if s.n_nodes > last else IMPOSSIBLE


@kernel
def _next_clue(f: Field, s: Sweep, c: Checks) -> int:
    """The clue nearest to finished, of those in a slot and those near enough to be what a slot waits for."""
    best, fewest = NO_CELL, 99
    for slot in range(s.slots_used):
        clue = s.clue_in[slot]
        if s.unboxed[clue]:
            if 2 * BITS[s.unboxed[clue]] < fewest:
                best, fewest = clue, 2 * BITS[s.unboxed[clue]]
        elif clue != NO_CELL:
            for k in range(25):
                other = clue + (k // 5 - 2) * f.width + k % 5 - 2
                if s.unboxed[other] and c.users[other] and 2 * BITS[s.unboxed[other]] - 3 < fewest:
                    best, fewest = other, 2 * BITS[s.unboxed[other]] - 3
    return best


@shared
def _build(f: Field, r: Ranks, s: Sweep, c: Checks) -> int:
    begin_sweep(f, s)
    _list_members(f, r, c)
    for start in range(f.size):
        if not s.unboxed[start]:
            continue
        clue, layer = start, begin_part(s)
        while clue != NO_CELL:
            next_layer = s.n_nodes
            status = _add_layer(f, r, s, c, make_box(f, s, clue), layer)
            if status != OK:
                return status
            clue, layer = _next_clue(f, s, c), next_layer
        end_part(s, layer)
    return OK


@entry
def deduce_all(f: Field, r: Ranks, s: Sweep, w: Weights, c: Checks) -> int:
    """Decide every cell that can be decided. Then ``s`` and ``w`` describe the rest."""
    while True:
        propagate(f, r)
        status = IMPOSSIBLE if f.broken else _build(f, r, s, c)
        if status != OK:
            return status
        if not decide_by_parts(f, s):
            status = weigh(f, s, w)
            if status != OK or not decide_by_total(f, s, w):
                return status

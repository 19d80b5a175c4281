"""Simulated annealing on the set of numbers to chord. `solver.chords` says what a set costs."""

from .arrays import Int8s, Int32s
from .jit import entry, kernel
from .splitmix import STEP, mix
from .structs import Struct, struct

_LOW = 0xFFFFFFFF


@struct
class Chords(Struct):
    """*Nodes* are the numbers, and then the openings. The links of node n are from ``first_link[n]`` up to
    ``first_link[n + 1]``, and likewise for the cells that it touches."""

    numbers: int
    random: int

    first_link: Int32s
    links: Int32s
    first_touched: Int32s
    touched: Int32s
    # For a cell: what its first chord adds to the clicks. That is 1 for a mine, and -1 for a lone number.
    price: Int8s

    chosen: Int8s  # for a node; always 1 for an opening
    touches: Int32s  # for a cell: by how many chosen numbers

    # For `_groups_beside`. Each has room for every node.
    queue: Int32s
    reached_by: Int32s  # the search that reached a node, from 1, or else 0
    merged_into: Int32s  # for a search
    waiting: Int32s  # for a search: its nodes in the queue


@kernel
def _leader(c: Chords, search: int) -> int:
    leader = search
    while c.merged_into[leader] != leader:
        leader = c.merged_into[leader]
    return leader


@kernel
def _groups_beside(c: Chords, number: int) -> int:
    """How many groups a number links to, itself left out.

    A search starts from each link, and they take turns. Two that meet become one. Once just one is still
    going, the answer is known, so a large group need not be walked.
    """
    groups = 0
    for k in range(c.first_link[number], c.first_link[number + 1]):
        if c.chosen[c.links[k]]:
            c.queue[groups] = c.links[k]
            groups += 1
            c.reached_by[c.links[k]], c.merged_into[groups], c.waiting[groups] = groups, groups, 1
    going, head, tail = groups, 0, groups
    while going > 1:
        node = c.queue[head]
        head += 1
        ours = _leader(c, c.reached_by[node])
        for k in range(c.first_link[node], c.first_link[node + 1]):
            other = c.links[k]
            if not c.chosen[other] or other == number:
                continue
            if not c.reached_by[other]:
                c.reached_by[other], c.queue[tail] = ours, other
                c.waiting[ours] += 1
                tail += 1
            theirs = _leader(c, c.reached_by[other])
            if theirs != ours:
                c.merged_into[theirs] = ours
                c.waiting[ours] += c.waiting[theirs]
                groups, going = groups - 1, going - 1
        c.waiting[ours] -= 1
        going -= c.waiting[ours] == 0
    for k in range(tail):
        c.reached_by[c.queue[k]] = 0
    return groups


@kernel
def _own_clicks(c: Chords, number: int) -> int:
    """A number's chord, plus the flags that only it needs, less the lone numbers that only it opens."""
    clicks = 1
    for k in range(c.first_touched[number], c.first_touched[number + 1]):
        cell = c.touched[k]
        clicks += c.price[cell] * (c.touches[cell] == c.chosen[number])
    return clicks


@kernel
def _toggle(c: Chords, number: int) -> None:
    c.chosen[number] = 1 - c.chosen[number]
    for k in range(c.first_touched[number], c.first_touched[number + 1]):
        c.touches[c.touched[k]] += 1 if c.chosen[number] else -1


@kernel
def _change(c: Chords, number: int) -> int:
    """How many clicks it would add to put a number in the set, or to take it out."""
    if_chosen = _own_clicks(c, number) + 1 - _groups_beside(c, number)
    return -if_chosen if c.chosen[number] else if_chosen


@entry
def flip(c: Chords, number: int) -> int:
    """Puts a number in the set or takes it out. Returns how many clicks that adds."""
    added = _change(c, number)
    _toggle(c, number)
    return added


@entry
def anneal(c: Chords, sweeps: int, chance: float) -> None:
    """Offers each number a flip, so many times. One that adds n clicks is made with ``chance`` to the n."""
    for _ in range(sweeps):
        for number in range(c.numbers):
            c.random += STEP
            luck, needed, allowed = (mix(c.random) & _LOW) + 1.0, chance * _LOW, 0
            while luck < needed:
                needed, allowed = needed * chance, allowed + 1
            if _change(c, number) <= allowed:
                _toggle(c, number)

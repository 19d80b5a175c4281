"""The structure of the dynamic programme: each table's states, and which pairs of states make which.

A table covers some of a component's boxes. Its *state* is the partial value of every sum that the other
boxes still need. No counting happens here, so one structure serves every later pass.
"""

from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

from ....model.budget import Budget
from ..components import Shape
from .lanes import Lanes
from .plan import plan

LINK_BYTES = 90
STATE_BYTES = 150
_SMALL_JOIN = 200

Link = tuple[int, int, int]


class Join(NamedTuple):
    """Two tables joined. In a link (i, j, k), state i of ``left`` and j of ``right`` make state k."""

    left: int
    right: int
    size: int  # of the result
    links: list[Link]


class Tables(NamedTuple):
    """A component's tables. State i of box b's table stands for ``choices[b][i]`` mines in that box."""

    choices: list[list[int]]
    joins: list[Join]


def build(shape: Shape, budget: Budget) -> Tables:
    key_bytes = len(shape.domains) * 5 // 7
    budget.charge(8 * key_bytes * len(shape.sizes))
    lanes = Lanes(shape)
    guards, gapped = lanes.guards, lanes.gapped
    ceiling, floor = lanes.high + guards, guards + lanes.capacity - lanes.low
    covered = list(map(int.__mul__, lanes.steps, shape.sizes))

    choices, states = [], []
    for step, size, inside in zip(lanes.steps, shape.sizes, covered, strict=True):
        slack = floor - inside
        fits = [m for m in range(size + 1) if (ceiling - m * step) & (slack + m * step) & guards == guards]
        if shape.tests or gapped:
            allowed = _checker(lanes, inside, lanes.nonzero(inside))
            fits = [m for m in fits if allowed(m * step)]
        choices.append(fits)
        states.append([m * step for m in fits])

    joins = []
    # A finished sum that has a single allowed value can stay in the states: it is the same in all of them.
    plain = lanes.exact == guards
    unpaid = 0
    for left, right in plan(lanes, budget):
        inside = covered[left] + covered[right]
        these, those = states[left], states[right]
        index: dict[int, int] = {}
        if plain and len(these) * len(those) <= _SMALL_JOIN:
            slack, number = floor - inside, index.setdefault
            links = [
                (i, j, number(state, len(index)))
                for i, a in enumerate(these)
                for j, b in enumerate(those)
                if (ceiling - (state := a + b)) & (slack + state) & guards == guards
            ]
            unpaid += len(links)
            if unpaid > 2000:
                budget.charge(unpaid * (LINK_BYTES + STATE_BYTES))
                unpaid = 0
        else:
            links = _join(lanes, covered[left], covered[right], these, those, index, budget, key_bytes)
        joins.append(Join(left, right, len(index), links))
        covered.append(inside)
        states.append(list(index))
        states[left] = states[right] = []
    return Tables(choices, joins)


def _join(
    lanes: Lanes,
    left: int,
    right: int,
    these: list[int],
    those: list[int],
    index: dict[int, int],
    budget: Budget,
    key_bytes: int,
) -> list[Link]:
    """A hash join on the sums that these two tables finish between them. It fills ``index``."""
    inside = left + right
    shared = lanes.nonzero(left) & lanes.nonzero(right)
    closing = lanes.bits_of(shared & lanes.exact & ~lanes.nonzero(lanes.capacity - inside))
    partners = defaultdict(list)
    for j, b in enumerate(those):
        partners[(lanes.high & closing) - (b & closing)].append((j, b))

    ceiling, slack = lanes.high + lanes.guards, lanes.guards + lanes.capacity - lanes.low - inside
    keep = lanes.bits_of(lanes.pending(inside) | lanes.exact)
    allowed = None
    if lanes.shape.tests or lanes.gapped:
        allowed = _checker(lanes, inside, lanes.nonzero(left), lanes.nonzero(right))
    links: list[Link] = []
    number = index.setdefault
    tried = paid = 0
    for i, a in enumerate(these):
        matches = partners.get(a & closing, ())
        links += [
            (i, j, number(state & keep, len(index)))
            for j, b in matches
            if (ceiling - (state := a + b)) & (slack + state) & shared == shared
            and (allowed is None or allowed(state))
        ]
        tried += len(matches)
        if tried > 2000 or i == len(these) - 1:
            size = len(links) * LINK_BYTES + len(index) * (STATE_BYTES + key_bytes)
            budget.charge(size - paid)
            tried, paid = 0, size
    return links


def _checker(lanes: Lanes, inside: int, *parts: int) -> Callable[[int], bool]:
    """A test of whether a state can meet the gapped domains and relations that touch all ``parts``."""
    shape, width, guard = lanes.shape, lanes.width, 1 << lanes.width - 1
    outside = lanes.capacity - inside

    def domain(s: int, state: int) -> int:
        room, value = outside >> width * s & guard - 1, state >> width * s & guard - 1
        return shape.domains[s] & (((2 << room) - 1) << value)

    gapped = lanes.gapped & parts[0] & parts[-1]
    gaps = [s for s in range(len(shape.domains)) if gapped >> width * s & guard] if gapped else []
    tests: list[tuple[int, dict[int, bool], int]] = [
        (lanes.bits_of(scope), {}, number)
        for number, scope in enumerate(lanes.scopes)
        if scope & parts[0] and scope & parts[-1]
    ]

    def allowed(state: int) -> bool:
        for bits, verdicts, number in tests:
            verdict = verdicts.get(state & bits)
            if verdict is None:
                sums, test = shape.tests[number]
                domains = tuple([domain(s, state) << shape.bases[s] for s in sums])
                verdict = verdicts[state & bits] = test.narrow(domains) is not None
            if not verdict:
                return False
        return all(domain(s, state) for s in gaps)

    return allowed


def pruned(tables: Tables) -> Tables:
    """The tables without the links that lead to no arrangement."""
    boxes = len(tables.choices)
    alive: dict[int, set[int]] = {boxes + len(tables.joins) - 1: {0}}
    joins = list(tables.joins)
    for number in reversed(range(len(joins))):
        left, right, size, links = joins[number]
        wanted = alive.pop(boxes + number)
        if len(wanted) < size:
            links = [link for link in links if link[2] in wanted]
            joins[number] = Join(left, right, size, links)
        alive[left], alive[right] = {link[0] for link in links}, {link[1] for link in links}
    return Tables(tables.choices, joins)

"""A component's tables as one chain, for placements, and for tests too long for `tables` to remember.

Boxes are taken one at a time. Instead of the counts so far, a state holds what is left of each constraint,
so all the arrangements that leave the same are counted together.
"""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Hashable
from itertools import accumulate
from typing import Any

from ....model.budget import Budget
from ....model.constraints import Test
from ..components import Shape
from .tables import LINK_BYTES, STATE_BYTES, Join, Tables

# A state is an integer, with this many bits for each constraint that is begun and not finished.
_FIELD = 24
_FIELD_MASK = (1 << _FIELD) - 1
_DEAD = -1


def _up_to(most: int) -> int:
    """The domain of the counts from 0 to ``most``."""
    return (2 << most) - 1


class _Follower(ABC):
    """One constraint, as boxes are taken. It numbers its *remainders*: what may be left of it."""

    def __init__(self, boxes: set[int], remainder: Hashable) -> None:
        self.boxes = boxes  # those not yet taken
        self.shift = -1  # where its field lies in a state, once it is begun
        self._remainders: list[Any] = [remainder]

    def take(self, box: int, size: int, budget: Budget) -> list[list[int]]:
        """For each remainder and number of mines in the box, the next remainder's number, or _DEAD."""
        self.boxes.remove(box)
        self._prepare(box, size)
        numbers: dict[Hashable, int] = {}
        moves = []
        for remainder in budget.pace(self._remainders):
            after = [self._after(remainder, mines) for mines in range(size + 1)]
            moves.append([_DEAD if one is None else numbers.setdefault(one, len(numbers)) for one in after])
        self._remainders = list(numbers)
        return moves if self.boxes else [[min(number, 0) for number in row] for row in moves]

    def keep(self, numbers: set[int]) -> None:
        """Forgets the remainders that no state has, so that they are not followed further."""
        self._remainders = [
            remainder if number in numbers else None for number, remainder in enumerate(self._remainders)
        ]

    @abstractmethod
    def _prepare(self, box: int, size: int) -> None: ...

    @abstractmethod
    def _after(self, remainder: Any, mines: int) -> Hashable | None: ...


class _SumFollower(_Follower):
    """A remainder is the domain of the mines still to come."""

    def __init__(self, boxes: set[int], domain: int, room: int) -> None:
        super().__init__(boxes, domain)
        self._room = room

    def _prepare(self, box: int, size: int) -> None:
        self._room -= size

    def _after(self, remainder: int, mines: int) -> int | None:
        return (remainder >> mines) & _up_to(self._room) or None


class _TestFollower(_Follower):
    """A remainder is the test on the unfinished sums, and the mines so far in those that are begun.

    Where the mines no longer matter, it has None for them.
    """

    def __init__(self, shape: Shape, sums: tuple[int, ...], test: Test, boxes_in: list[set[int]]) -> None:
        super().__init__(set[int]().union(*(boxes_in[s] for s in sums)), (test, ()))
        self._shape, self._sums = shape, list(sums)
        self._room = {s: sum(shape.sizes[box] for box in boxes_in[s]) for s in sums}
        self._begun: list[int] = []

    def _prepare(self, box: int, size: int) -> None:
        shape = self._shape
        self._before, self._fed = self._begun, [s for s in shape.feeds[box] if s in self._room]
        for s in self._fed:
            self._room[s] -= size
        self._finished = [(k, s) for k, s in enumerate(self._sums) if not self._room[s]][::-1]
        self._sums = [s for s in self._sums if self._room[s]]
        self._begun = [s for s in dict.fromkeys(self._before + self._fed) if self._room[s]]
        self._domains = tuple([shape.domains[s] << shape.bases[s] for s in self._sums])

    def _after(self, remainder: tuple[Test, tuple[int | None, ...]] | None, mines: int) -> Hashable | None:
        if remainder is None:
            return None
        test, counts = remainder[0], dict(zip(self._before, remainder[1], strict=True))
        for s in self._fed:
            count = counts.get(s, self._shape.bases[s])
            counts[s] = None if count is None else count + mines
        for position, s in self._finished:
            test = test.given(position, counts[s] or 0)
        domains = list(self._domains)
        for s in self._begun:
            position, count = self._sums.index(s), counts[s]
            if count is None or test.ignores(position):
                counts[s] = None
            else:
                domains[position] &= _up_to(self._room[s]) << count
        is_alive = all(domains) and test.allows(tuple(domains))
        return (test, tuple([counts[s] for s in self._begun])) if is_alive else None


def suits_a_sweep(shape: Shape) -> bool:
    return bool(shape.reading_order) or any(test.is_long for _, test in shape.tests)


def sweep(shape: Shape, budget: Budget) -> Tables:
    followers = _followers(shape)
    followers_of: dict[int, list[_Follower]] = defaultdict(list)
    for follower in followers:
        for box in follower.boxes:
            followers_of[box].append(follower)
    first, *others = _order(shape, followers_of, budget)
    choices = [list(range(size + 1)) for size in shape.sizes]
    fields = _Fields()

    starts = _Step(first, shape.sizes[first], followers_of[first], fields, [0], budget).after(0)
    choices[first], states = [mines for mines, _ in starts], [state for _, state in starts]
    joins: list[Join] = []
    for box in others:
        step = _Step(box, shape.sizes[box], followers_of[box], fields, states, budget)
        index: dict[int, int] = {}
        links = [
            (i, mines, index.setdefault(after, len(index)))
            for i, state in enumerate(budget.pace(states))
            for mines, after in step.after(state)
        ]
        budget.charge(len(links) * LINK_BYTES + len(index) * (STATE_BYTES + fields.used * _FIELD // 8))
        joins.append(Join(len(choices) + len(joins) - 1 if joins else first, box, len(index), links))
        states = list(index)
    return Tables(choices, joins)


class _Fields:
    """Hands out the fields of a state, and takes them back, so that states stay short."""

    def __init__(self) -> None:
        self.used = 0
        self.spare: list[int] = []

    def take(self) -> int:
        if not self.spare:
            self.spare.append(self.used * _FIELD)
            self.used += 1
        return self.spare.pop()


class _Step:
    """What taking one box does to a state."""

    def __init__(
        self,
        box: int,
        size: int,
        followers: list[_Follower],
        fields: _Fields,
        states: list[int],
        budget: Budget,
    ) -> None:
        for follower in followers:
            if follower.shift < 0:
                follower.shift = fields.take()
            elif isinstance(follower, _TestFollower):
                follower.keep({state >> follower.shift & _FIELD_MASK for state in states})
        self._size = size
        self._moves = [(follower.shift, follower.take(box, size, budget)) for follower in followers]
        self._touched = sum([_FIELD_MASK << follower.shift for follower in followers])
        self._known: dict[int, list[tuple[int, int]]] = {}
        fields.spare += [follower.shift for follower in followers if not follower.boxes]

    def after(self, state: int) -> list[tuple[int, int]]:
        """Each number of mines that the box may hold, with the state that follows."""
        touched = state & self._touched
        if touched not in self._known:
            rows = [(shift, moves[touched >> shift & _FIELD_MASK]) for shift, moves in self._moves]
            self._known[touched] = [
                (mines, sum([row[mines] << shift for shift, row in rows]))
                for mines in range(self._size + 1)
                if _DEAD not in [row[mines] for _, row in rows]
            ]
        return [(mines, (state ^ touched) | fields) for mines, fields in self._known[touched]]


def _followers(shape: Shape) -> list[_Follower]:
    boxes_in: list[set[int]] = [set() for _ in shape.domains]
    for box, feed in enumerate(shape.feeds):
        for s in feed:
            boxes_in[s].add(box)
    followers: list[_Follower] = [_TestFollower(shape, sums, test, boxes_in) for sums, test in shape.tests]
    for boxes, domain in zip(boxes_in, shape.domains, strict=True):
        room = sum(shape.sizes[box] for box in boxes)
        if domain != _up_to(room):
            followers.append(_SumFollower(set(boxes), domain, room))
    return followers


def _order(shape: Shape, followers_of: dict[int, list[_Follower]], budget: Budget) -> list[int]:
    """A global test's own order or else the narrower of reading order and a greedy one."""
    place = {s: k for sums, test in shape.tests if test.is_global for k, s in enumerate(sums)}
    if place:
        return sorted(
            range(len(shape.sizes)), key=lambda box: max([place.get(s, -1) for s in shape.feeds[box]])
        )
    orders = filter(None, [list(shape.reading_order), _greedy_order(shape, followers_of, budget)])
    return min(orders, key=lambda order: _cost(order, followers_of))


def _cost(order: list[int], followers_of: dict[int, list[_Follower]]) -> int:
    """Roughly the states met. At each step they are bounded by the boxes taken that still matter."""
    place = {box: k for k, box in enumerate(order)}
    ends = {one: max(map(place.__getitem__, one.boxes)) for box in order for one in followers_of[box]}
    changes = [0] * (len(order) + 1)
    for k, box in enumerate(order):
        changes[k] += 1
        changes[max([ends[one] for one in followers_of[box]], default=k)] -= 1
    return sum([1 << width for width in accumulate(changes)])


def _greedy_order(shape: Shape, followers_of: dict[int, list[_Follower]], budget: Budget) -> list[int]:
    """Takes, again and again, the box that does most to finish what is begun, and begins least."""
    left = set(range(len(shape.sizes)))
    waiting = {follower: len(follower.boxes) for found in followers_of.values() for follower in found}

    def cost(box: int) -> tuple[float, int]:
        begins = [waiting[one] == len(one.boxes) for one in followers_of[box]]
        progress = [1 / waiting[one] for one in followers_of[box]]
        return sum(begins) - sum(progress) - begins.count(False) / 2, box

    order, near = [], set[int]()
    while left:
        budget.check()
        order.append(box := min(near or left, key=cost))
        left.remove(box)
        for follower in followers_of[box]:
            waiting[follower] -= 1
            near |= follower.boxes
        near &= left
    return order

"""A component's sums packed side by side in one integer, so that one addition updates them all.

Sum s has the five-bit *lane* from bit 5s. Its value is at most 8, which leaves the lane's top bit,
the *guard*, to catch the borrow of a comparison.
"""

from ..components import Shape

LANE = 5
GUARD = 16


class Lanes:
    """The packed constants of one component. Sets of sums are sets of guard bits."""

    def __init__(self, shape: Shape) -> None:
        self.shape = shape
        self.ones = ((1 << LANE * len(shape.domains)) - 1) // 31
        self.guards = self.ones * GUARD
        units = [1 << LANE * s for s in range(len(shape.domains))]
        # What one mine in each box adds.
        self.steps = [sum(map(units.__getitem__, feed)) for feed in shape.feeds]
        self.capacity = sum(map(int.__mul__, self.steps, shape.sizes))
        self.low = self.high = self.gapped = 0
        for unit, domain in zip(units, shape.domains, strict=True):
            lowest = domain & -domain
            self.low += unit * (lowest.bit_length() - 1)
            self.high += unit * (domain.bit_length() - 1)
            if (domain + lowest) & domain:
                self.gapped |= unit * GUARD
        self.exact = self.guards & ~self.nonzero(self.high - self.low)
        self.scopes = [GUARD * sum(map(units.__getitem__, sums)) for sums, _ in shape.tests]

    def nonzero(self, packed: int) -> int:
        return (packed + self.guards - self.ones) & self.guards

    def pending(self, inside: int) -> int:
        """The sums that a table must remember, given how many cells of each sum it covers."""
        unfinished = self.nonzero(self.capacity - inside)
        needed = unfinished
        for scope in self.scopes:
            if scope & unfinished:
                needed |= scope
        return needed & self.nonzero(inside)


def bits_of(sums: int) -> int:
    """A mask of the value bits of a set of sums."""
    return sums - (sums >> LANE - 1)

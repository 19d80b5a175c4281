"""A component's sums packed side by side in one integer, so that one addition updates them all.

Each sum has a *lane* of bits, of one width for all. A lane is wide enough that no value reaches its top bit,
the *guard*, which catches the borrow of a comparison.
"""

from ..components import Shape

# Most sums have at most eight cells.
_LEAST_WIDTH = 5


def lane_width(shape: Shape) -> int:
    if sum(shape.sizes) < 1 << (_LEAST_WIDTH - 1):
        return _LEAST_WIDTH
    cells = [0] * len(shape.domains)
    for size, feed in zip(shape.sizes, shape.feeds, strict=True):
        for s in feed:
            cells[s] += size
    return max(_LEAST_WIDTH, max(cells, default=0).bit_length() + 1)


class Lanes:
    """The packed constants of one component. Sets of sums are sets of guard bits."""

    def __init__(self, shape: Shape) -> None:
        self.shape, self.width = shape, lane_width(shape)
        guard = 1 << self.width - 1
        self.ones = ((1 << self.width * len(shape.domains)) - 1) // (2 * guard - 1)
        self.guards = self.ones * guard
        units = [1 << self.width * s for s in range(len(shape.domains))]
        # What one mine in each box adds.
        self.steps = [sum(map(units.__getitem__, feed)) for feed in shape.feeds]
        self.capacity = sum(map(int.__mul__, self.steps, shape.sizes))
        self.low = self.high = self.gapped = 0
        for unit, domain in zip(units, shape.domains, strict=True):
            lowest = domain & -domain
            self.low += unit * (lowest.bit_length() - 1)
            self.high += unit * (domain.bit_length() - 1)
            if (domain + lowest) & domain:
                self.gapped |= unit * guard
        self.exact = self.guards & ~self.nonzero(self.high - self.low)
        self.scopes = [guard * sum(map(units.__getitem__, sums)) for sums, _ in shape.tests]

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

    def bits_of(self, sums: int) -> int:
        """A mask of the value bits of a set of sums."""
        return sums - (sums >> self.width - 1)

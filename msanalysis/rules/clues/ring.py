"""The runs of mines round a cell's ring of eight."""

from ...model.cells import Cell

_RING = (-1, -1), (-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1)


def runs_of(around: dict[Cell, bool]) -> list[int]:
    """The length of each run, shortest first. A missing neighbour breaks a run, and a full ring is one."""
    ring = "".join("*" if around.get(offset) else " " for offset in _RING)
    first_run, _, rest = ring.partition(" ")
    # The first run may have begun at the end of the ring.
    return sorted(map(len, (rest + first_run).split()))

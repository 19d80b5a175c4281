"""Snake: the mines are one path, joined by sides."""

from collections.abc import Callable, Collection, Iterable, Iterator
from random import Random

from ...model.budget import Budget
from ...model.geometry import Geometry
from ...model.pieces import CountsTest, Piece
from ...model.rule import Placement
from .groups import one_group
from .shapes import mines_at_the_sides, sides_of

_MOST_STEPS = 200_000


class Snake(Placement):
    name = "snake"
    clause = "the mines are one path, joined by sides, that has two ends and never touches itself"
    otherwise = "Anything else would break the path, or close it into a loop"

    def pieces(self, geometry: Geometry, total: int | None) -> Iterator[Piece]:
        yield from mines_at_the_sides(geometry, {1, 2})
        yield one_group(geometry, is_tree=True)

    def place_of(self, piece: Piece, at: Callable[[Iterable[int]], str]) -> str:
        is_local = isinstance(piece, CountsTest) and not piece.test.is_global
        return f"at {at(piece.cells[:1])}" if is_local else ""

    def grown(
        self, geometry: Geometry, mines: int, clear: Collection[int], rng: Random, budget: Budget
    ) -> bytes | None:
        """Grows a path at random. When its head is stuck, it is cut back a little and turned round."""
        cells = range(geometry.rows * geometry.cols)
        path = [rng.choice([cell for cell in cells if cell not in clear])]
        for _ in budget.pace(range(_MOST_STEPS)):
            body = set(path)
            if len(path) == mines:
                return bytes(cell in body for cell in cells)
            ahead = [cell for cell in sides_of(geometry, path[-1]) if cell not in body and cell not in clear]
            if free := [cell for cell in ahead if len(body.intersection(sides_of(geometry, cell))) == 1]:
                path.append(rng.choice(free))
            else:
                path = path[: max(1, len(path) - int(rng.expovariate(0.3)))][::-1]
        return None

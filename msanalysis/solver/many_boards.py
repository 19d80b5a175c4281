"""Many standard boards of one deal, dealt and opened all at once by the kernels."""

import numpy as np

from ..model.cells import HIDDEN, Array
from ..model.dealing import Deal
from . import paths
from .kernels.compile_groups import MANY


class ManyBoards:
    """A batch of boards. ``layouts``, ``shown`` and ``opened`` have a row for each, and may be written to.

    A method takes the numbers of some ``boards``, and a cell on each of them.
    """

    def __init__(self, count: int, deal: Deal) -> None:
        from .kernels import deal_and_open, jit

        paths.load(MANY)
        self._scatter, self._reveal = jit.direct(deal_and_open.deal), jit.direct(deal_and_open.reveal)
        self._deal = deal
        m = self._many = deal_and_open.Many(
            rows=deal.rows, cols=deal.cols, mines=deal.mines, reach=deal.first == "opening"
        )
        m.allocate(count * deal.size, "layouts", "shown")
        m.allocate(count, "opened", "boards", "clicks", "keys", "numbers")
        m.allocate(deal.size, "waiting")
        self.layouts, self.shown = (cells.view(np.uint8).reshape(count, -1) for cells in (m.layouts, m.shown))
        self.opened = m.opened
        self.shown[:] = HIDDEN

    @classmethod
    def if_quicker(cls, count: int, deal: Deal) -> "ManyBoards | None":
        """A batch, or None if playing the boards one at a time would be quicker."""
        paths.note_batch(MANY, deal.variant, count * deal.size)
        return cls(count, deal) if paths.use(MANY) else None

    def deal(self, boards: Array, starts: Array, keys: list[int], numbers: range | int = 0) -> None:
        """Lay the mines as `Deal.layout` does. Each start must leave room for them."""
        self._many.keys[: len(boards)], self._many.numbers[: len(boards)] = keys, numbers
        self._scatter(self._many, self._listed(boards, starts))

    def reveal(self, boards: Array, cells: Array) -> None:
        """Open hidden safe cells, and whatever their zeros open."""
        self._reveal(self._many, self._listed(boards, cells))

    def _listed(self, boards: Array, cells: Array) -> int:
        self._many.boards[: len(boards)], self._many.clicks[: len(boards)] = boards, cells
        return len(boards)

    def __reduce__(self) -> tuple[object, ...]:
        """Pickles the arrays alone, since the kernels' struct holds addresses."""
        return type(self), (len(self.opened), self._deal), (self.layouts, self.shown, self.opened)

    def __setstate__(self, arrays: tuple[Array, Array, Array]) -> None:
        self.layouts[:], self.shown[:], self.opened[:] = arrays

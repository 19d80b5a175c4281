"""Playing a known layout by logic, on the exact engine: the reference for the kernels, and their fallback."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from ..model.board import Board, Layout
from ..model.budget import Budget
from ..model.display import HIDDEN, cascade, show
from .knowledge import Knowledge


class Playthrough:
    """With ``helped``, the kernels open what they can, and the exact engine is asked only where they stop."""

    def __init__(self, layout: Layout, budget: Budget, *, helped: bool = True) -> None:
        self.layout, self.budget = layout, budget
        self._helped = helped and layout.clues == "classic"
        self.board = layout.position()
        self._counts = layout.counts
        self._opened = bytearray((self.board.to_array() < HIDDEN).tobytes())
        self._history: list[bytes] = []
        self.knowledge = Knowledge(self.board)

    @property
    def opened(self) -> int:
        return self._opened.count(1)

    @property
    def cleared(self) -> bool:
        return self.opened + self.layout.mines == len(self._opened)

    @property
    def remembered(self) -> Board:
        """The position, with its history if that matters."""
        return replace(self.board, history=tuple(self._history))

    def open(self, cells: Iterable[int]) -> None:
        counts = self._counts.tobytes()
        for cell in cells:
            cascade(counts, self._opened, cell, self.layout.rows, self.layout.cols)
        if self.board.clues == "ranked":
            self._history.append(self.board.cells)
        opened = np.frombuffer(self._opened, np.uint8).reshape(self._counts.shape)
        self.board = replace(self.board, cells=show(self._counts, opened, self.board.clues))
        self.knowledge.see(self.board)

    def next_safe(self) -> list[int]:
        """What logic opens next. Ranks depend on the order, so there it is the first safe cell alone."""
        if self.cleared:
            return []
        if self.board.clues == "classic":
            return self.knowledge.safe_cells(self.budget)
        cell = self.knowledge.first_safe(self.budget)
        return [] if cell is None else [cell]

    def advance(self) -> bool:
        """Open safe cells until logic gives out. True if that clears the layout."""
        while not self._settle() and (cells := self.next_safe()):
            self.budget.check()
            self.open(cells)
        return self.cleared

    def _settle(self) -> bool:
        """True if the kernels went as far as logic goes."""
        if not self._helped:
            return False
        from .kernels import solver

        compiled = solver.solver_for(self.layout.rows, self.layout.cols)
        status = compiled.settle(self.layout.cells, np.frombuffer(self._opened, np.uint8))
        self.open([])
        return status == solver.OK

    def forced_guesses(self) -> Iterator[int]:
        """The walk. It pauses at each forced guess, yielding the cell that it will open."""
        truly_safe = self.layout.to_array().ravel() == 0
        while not self.advance():
            solution = self.knowledge.solution(self.budget, counted=True)
            guess = solution.safest(self.board.hidden.ravel() & truly_safe, solution.probabilities())[0]
            yield guess
            self.open([guess])

"""What a clue rule and a placement must provide. The rules themselves are in `rules/`."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import lru_cache
from random import Random
from typing import TYPE_CHECKING, ClassVar, NamedTuple

import numpy as np

from .budget import Budget
from .cells import BLANK, LONG_CLUE, Array, Clue, code_of
from .constraints import Problem, propagate, state_of
from .geometry import ByValue, Geometry
from .pieces import Piece, add_pieces

if TYPE_CHECKING:
    from .board import Board


class Faces(NamedTuple):
    """What each cell of a layout would show. ``stops_cascade`` is 0 where a cell opens its neighbours."""

    codes: bytes
    long_clues: dict[int, Clue]
    stops_cascade: bytes

    def clue_at(self, cell: int) -> Clue:
        return self.long_clues[cell] if self.codes[cell] == LONG_CLUE else self.codes[cell]

    def with_blanks(self, cells: Iterable[int]) -> Faces:
        """These faces, where some cells give no number, and so open nothing."""
        codes, stops_cascade = bytearray(self.codes), bytearray(self.stops_cascade)
        for cell in cells:
            codes[cell], stops_cascade[cell] = BLANK, 1
        return Faces(bytes(codes), self.long_clues, bytes(stops_cascade))


class ClueRule(ByValue, ABC):
    """What the clue in an open cell means. Most rules are a subclass of one of the `rule_kinds`.

    Cells are indices, and ``mines`` has 1 at each mine.
    """

    name: str
    #: The rule, for a player.
    sentence: str
    #: What messages call one of its clues.
    noun: ClassVar[str] = "clue"
    #: Whether a clue can change as other cells open. Such a rule defines `display` and `updated`.
    changes: ClassVar[bool] = False
    #: Whether every clue is the plain count of mines.
    shows_counts: ClassVar[bool] = False
    #: Whether a cell may have a choice of two clues.
    tells_lies: ClassVar[bool] = False
    #: Whether it has a meaning only on the plain grid, without wrap.
    needs_squares: ClassVar[bool] = False

    @abstractmethod
    def shows(self, geometry: Geometry, cell: int, mines: bytes) -> Sequence[Clue]:
        """The clues that a safe cell may show. There is just one, unless the rule `tells_lies`."""

    @abstractmethod
    def piece(self, geometry: Geometry, cell: int, clue: Clue) -> Piece:
        """What it takes for a cell to show this clue."""

    @abstractmethod
    def possible_clues(self, geometry: Geometry, cell: int) -> Collection[Clue]:
        """Every clue that a cell could show, in any layout."""

    @abstractmethod
    def says(self, geometry: Geometry, cell: int, clue: Clue) -> str:
        """What a clue tells, in words that follow its name in a proof."""

    def read_word(self, geometry: Geometry, text: str) -> Clue | None:
        """The clue that a file means by something other than a number, if it is one of this rule's."""
        return None

    def watchers(self, geometry: Geometry, cell: int) -> Iterable[int]:
        """The cells whose clue can depend on this one."""
        return geometry.counted_by(cell)

    def opens(self, geometry: Geometry, cell: int, clue: Clue) -> bool:
        """Whether a cell opens its neighbours, which it does if its clue alone proves them safe."""
        return self.piece(geometry, cell, clue).proved_safe().issuperset(geometry.neighbours(cell))

    def faces(self, geometry: Geometry, mines: bytes, lies: bytes) -> Faces:
        """What every cell would show. Where there is a choice, ``lies`` has 0 for the first clue."""
        grid = np.frombuffer(mines, np.uint8).reshape(geometry.rows, geometry.cols)
        codes, stops_cascade, long_clues = bytearray(len(mines)), bytearray(b"\1") * len(mines), {}
        counts = geometry.count_around(grid).tobytes()
        for cell in np.flatnonzero((grid == 0) & ~geometry.hole_mask).tolist():
            choices = self.shows(geometry, cell, mines)
            clue = choices[lies[cell] if len(choices) > 1 else 0]
            codes[cell], stops_cascade[cell] = (
                code_of(clue),
                bool(counts[cell]) or not self.opens(geometry, cell, clue),
            )
            if codes[cell] == LONG_CLUE:
                long_clues[cell] = clue
        return Faces(bytes(codes), long_clues, bytes(stops_cascade))

    def constraints(self, board: Board, budget: Budget) -> Problem:
        """Every clue's own constraints, with nothing deduced."""
        geometry, clues = board.geometry, budget.pace(board.clue_cells(), 200)
        pieces = ((cell, self.piece(geometry, cell, board.clue_at(cell))) for cell in clues)
        return add_pieces(Problem(state_of(board), {}, [], board.mines), pieces)

    def problem(self, board: Board, budget: Budget) -> Problem:
        """The clues' constraints after propagation. Raises InconsistentError if that finds a clash."""
        raw = self.constraints(board, budget)
        return propagate(bytearray(raw.state), raw.sums, raw.relations, raw.total, budget)

    def display(self, geometry: Geometry, mines: Array, opened: Array) -> Array:
        """The number in each open cell, for a rule that `changes` and for plain counts."""
        return geometry.count_around(mines)

    def updated(self, known: Problem, before: bytes, board: Board, budget: Budget) -> Problem:
        """For a rule that `changes`: adds this display to what was ``known`` at the one ``before``."""
        raise TypeError(f"the rule {self.name} changes its numbers, so it must define `updated`")


class Placement(ByValue, ABC):
    """A rule that every layout obeys, whatever the clues. It is made of pieces, such as 2x2 blocks."""

    name: str
    #: The rule, for a player. It completes "By the quad rule, …", and so has no capital or full stop.
    clause: str
    #: Why a piece that is the whole board decides a cell, in words that lead up to "so …".
    otherwise: ClassVar[str] = "Anything else would cut one group off from another"

    @property
    def sentence(self) -> str:
        return f"By the {self.name} rule, {self.clause}."

    @abstractmethod
    def pieces(self, geometry: Geometry, total: int | None) -> Iterable[Piece]:
        """What a layout must meet. A ``total`` may be used to say the same more plainly."""

    def place_of(self, piece: Piece, at: Callable[[Iterable[int]], str]) -> str:
        """Where a piece lies, in words that follow "the quad rule". ``at`` writes cells out."""
        return ""

    def with_total(self, geometry: Geometry, total: int) -> str:
        """A sentence on what the total adds, if `pieces` draws on it."""
        return ""

    def total_step(self, geometry: Geometry) -> int:
        """A number that every layout's total is a multiple of."""
        return 1

    def broken_piece(self, geometry: Geometry, mines: bytes) -> Piece | None:
        """The first piece that these mines do not meet, if any."""
        return next((piece for piece in pieces_of(self, geometry, None) if not piece.is_met(mines)), None)

    def grown(
        self, geometry: Geometry, mines: int, clear: Collection[int], rng: Random, budget: Budget
    ) -> bytes | None:
        """Any layout with these cells clear, for a placement that can find one more quickly than SAT."""
        return None

    def allows_clear(self, geometry: Geometry, cells: Collection[int]) -> bool:
        """False if no layout has all these cells safe, as far as a quick look can tell."""
        return True


@lru_cache(maxsize=32)
def pieces_of(placement: Placement, geometry: Geometry, total: int | None) -> list[Piece]:
    return list(placement.pieces(geometry, total))

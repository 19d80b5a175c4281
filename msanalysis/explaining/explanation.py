"""The result of `explain`."""

from __future__ import annotations

from dataclasses import dataclass, field

from ..model.board import Board, Layout
from ..model.cells import Cell
from .steps import Step, hardest


@dataclass(frozen=True)
class Explanation:
    """Why a cell is what it is. ``verdict`` is ``safe``, ``mine`` or ``undecided``.

    A proof follows from its ``clues``, the ``placements`` that it names, the total if ``uses_total``, and the
    ``settled_mines`` and ``settled_safe`` cells, which are certain. ``minimal`` says that no clue or
    placement can be dropped, and ``fewest`` that no proof has fewer; each is true only if shown. An undecided
    cell has two ``layouts``: with a mine there, and without. ``is_advice`` says that it is the best guess.
    ``cut_short`` says that the budget ended the search for a better proof or guess.
    """

    board: Board = field(repr=False)
    cell: Cell
    verdict: str
    text: str
    clues: list[Cell] = field(default_factory=list)
    uses_total: bool = False
    minimal: bool = True
    fewest: bool = True
    steps: list[Step] = field(default_factory=list, repr=False)
    layouts: list[Layout] = field(default_factory=list, repr=False)
    settled_mines: list[Cell] = field(default_factory=list, repr=False)
    settled_safe: list[Cell] = field(default_factory=list, repr=False)
    cut_short: bool = False
    is_advice: bool = False
    placements: list[str] = field(default_factory=list)

    @property
    def hardest_step(self) -> str | None:
        """The kind of the proof's hardest step, which is what a player must know to find it."""
        return hardest(self.steps).kind if self.steps else None

    def _repr_svg_(self) -> str | None:
        from ..render.picture import svg_of

        return svg_of(self)

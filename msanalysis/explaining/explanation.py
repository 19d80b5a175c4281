"""What is said of one cell."""

from __future__ import annotations

from dataclasses import dataclass, field

from ..model.board import Board, Layout
from ..model.cells import Cell
from .steps import Step


@dataclass(frozen=True)
class Explanation:
    """``verdict`` is ``safe``, ``mine`` or ``undecided``.

    A proof starts from the ``settled_mines`` and ``settled_safe`` cells, which are certain. With those, its
    ``clues`` suffice, and the total if ``uses_total``. It is ``minimal`` if it is shown that no clue can be
    dropped, and has the ``fewest`` if it is shown that no proof has fewer. An undecided cell has two
    ``layouts``: with a mine there, and without. ``cut_short`` says that the budget ended the search for a
    better proof, or for the best guess. ``is_advice`` says that an undecided cell is that guess.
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

    def _repr_svg_(self) -> str | None:
        from ..render.picture import svg_of

        return svg_of(self)

"""What a drawing of a board shows, whatever it is drawn with."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from ..analysis.position import Analysis, proved_state_of
from ..analysis.provisional import Provisional
from ..model.board import Board, Layout
from ..model.cells import LONG_CLUE, Array, Cell, Clue, is_clue, label, where
from ..model.constraints import MINED, SAFE, UNDECIDED
from ..model.geometry import Geometry
from ..model.level import AnyBoard, Level
from ..model.variant import Variant
from ..model.words import letter
from ..solver import Part

if TYPE_CHECKING:
    from ..analysis.best.move import BestMove
    from ..explaining import Explanation, Step

# What a mark on a cell means. A cell has one mark, the last that it was given.
MARKS = {
    "optimal": "safest cells",
    "best": "best move",
    "dead": "dead cell",
    "clicked": "the click",
    "proof": "proof clue",
    "clash": "clashing clue",
    "target": "this cell",
    "wrong": "wrong flag",
    "start": "start",
    "differs": "differs",
    "unsure": "unsure",
    "from": "mine moved from",
    "to": "mine moved to",
    "added": "new clue",
    "opened": "left click",
    "chorded": "chord",
    "opened and chorded": "left click, then chord",
}


@dataclass
class Scene:
    """A board to draw. ``state`` has the proved cells, and ``chances`` each chance of a mine, or NaN."""

    codes: Array
    title: str = ""
    total: int | None = None
    board: Board | Layout | None = None  # what a picture of the scene is read back as
    variant: Variant = field(default_factory=Variant)
    long_clues: dict[int, Clue] = field(default_factory=dict)
    unsure: tuple[Cell, ...] = ()
    tints: dict[Cell, int] = field(default_factory=dict)  # each cell's component
    letters: dict[Cell, str] = field(default_factory=dict)  # the groups of a counting step
    orders: dict[Cell, int] = field(default_factory=dict)  # when a cell is first clicked; for pictures only
    state: Array = field(init=False)
    chances: Array = field(init=False)
    marks: dict[Cell, str] = field(default_factory=dict)
    pockets: list[list[Cell]] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.state = np.full(self.codes.shape, UNDECIDED)
        self.chances = np.full(self.codes.shape, np.nan)

    @classmethod
    def of(cls, position: Board, codes: Array | None = None, title: str = "") -> Scene:
        """A position's clues, with perhaps other codes in its hidden cells."""
        codes = position.to_array() if codes is None else codes
        return cls(codes, title, variant=position.variant, long_clues=dict(position.long_clues))

    @property
    def geometry(self) -> Geometry:
        return self.variant.geometry(*self.codes.shape)

    def clue(self, cell: Cell) -> str:
        code = int(self.codes[cell])
        return str(self.long_clues[cell[0] * self.codes.shape[1] + cell[1]] if code == LONG_CLUE else code)

    @cached_property
    def shows_zeros(self) -> bool:
        """Whether to write zeros out: only if one is beside a hidden cell, as in a pencil puzzle."""
        return bool(((self.codes == 0) & (self.geometry.count_around(~is_clue(self.codes)) > 0)).any())

    def doubt(self, cells: Iterable[Cell]) -> Scene:
        """Marks the cells that a screenshot did not show as unsure, and clears their verdicts and chances."""
        self.unsure = tuple(sorted(cells))
        if self.unsure:
            places = tuple(np.transpose(self.unsure))
            self.state, self.chances = self.state.copy(), self.chances.copy()
            self.state[places], self.chances[places] = UNDECIDED, np.nan
        return self.mark(self.unsure, "unsure")

    def settle(self, safe: Iterable[Cell], mines: Iterable[Cell]) -> None:
        for cells, value in ((safe, SAFE), (mines, MINED)):
            for cell in cells:
                self.state[cell] = value

    def letter_groups(self, step: Step) -> Scene:
        self.letters = {cell: letter(k) for k, group in enumerate(step.groups) for cell in group.cells}
        return self

    def tint(self, parts: Iterable[Part]) -> Scene:
        self.tints = {cell: k for k, part in enumerate(parts) for cell in part.cells + part.clues}
        return self

    def mark(self, cells: Iterable[Cell], kind: str) -> Scene:
        self.marks.update(dict.fromkeys(cells, kind))
        return self

    def around(self, cells: list[Cell], margin: int = 1) -> tuple[range, range]:
        """The rows and columns of a window on these cells."""
        low, high = np.maximum(np.min(cells, axis=0) - margin, 0), np.max(cells, axis=0) + margin + 1
        high = np.minimum(high, self.codes.shape)
        return range(low[0], high[0]), range(low[1], high[1])


def percent(chance: float) -> str:
    """A chance as a whole percentage from 1 to 99, since 0 and 100 would claim certainty."""
    return str(min(99, max(1, round(100 * chance))))


def board_scene(board: AnyBoard) -> Scene:
    # A picture of a level must not give its solution away, even in the text that it carries.
    board = board.position if isinstance(board, Level) else board
    scene = Scene.of(board if isinstance(board, Board) else board.uncovered(), title=board.title or "")
    scene.total, scene.board = board.mines, board
    return scene.mark([board.start] if isinstance(board, Layout) and board.start else [], "start")


def analysis_scene(result: Analysis, best: BestMove | None = None) -> Scene:
    scene = board_scene(result.board)
    scene.state, scene.chances = proved_state_of(result), result.mine_probability
    scene.pockets = [pocket.cells for pocket in result.pockets or []]
    if isinstance(result, Provisional):
        scene.doubt(result.unsure)
    scene.mark([] if result.safe else result.optimal, "optimal")
    if best:
        scene.mark(best.dead, "dead").mark([best.clicked.cell] if best.clicked else [], "clicked")
        scene.mark([best.cell] if best.cell else [], "best")
    return scene.mark(result.wrong_flags, "wrong").mark(result.conflict, "clash")


def explanation_scenes(explanation: Explanation) -> list[Scene]:
    """One scene for a proof or an advised guess. For an undecided cell, two layouts that differ there."""
    board, cell = explanation.board, explanation.cell
    if explanation.is_advice:
        return [board_scene(board).mark([cell], "best")]
    if not explanation.layouts:
        scene = board_scene(board)
        scene.settle(explanation.settled_safe, explanation.settled_mines)
        for step in explanation.steps:
            scene.settle(step.safe, step.mines)
            if step.groups:
                scene.letter_groups(step)
        return [scene.mark(explanation.clues, "proof").mark([cell], "target")]
    scenes = []
    first, second = (layout.to_array() for layout in explanation.layouts)
    for mines, title in ((first, "a mine at"), (second, "no mine at")):
        scene = Scene.of(board.without_flags(), title=f"{title} {label(cell)}")
        scene.board, scene.state = board, mines
        scenes.append(scene.mark(where(first != second), "differs").mark([cell], "target"))
    return scenes


def scenes_of(thing: AnyBoard | Analysis | Explanation) -> list[Scene]:
    if isinstance(thing, AnyBoard):
        return [board_scene(thing)]
    return [analysis_scene(thing)] if isinstance(thing, Analysis) else explanation_scenes(thing)

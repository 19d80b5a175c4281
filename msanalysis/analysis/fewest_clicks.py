"""Par and ZiNi: how few clicks clear a layout, for a player who knows where its mines are."""

from dataclasses import dataclass, field

import numpy as np

from ..model.board import Layout
from ..model.budget import DEFAULT_SECONDS, Budget
from ..model.errors import BoardError
from ..model.game_state import GameState, Move
from ..model.level import AnyBoard
from ..solver import ChordProblem, best_chords
from .three_bv import lone_numbers, openings, three_bv, zeros_of

MOST_CELLS = 256 * 256
# `ms_toollib` walks an opening by recursion, and a much larger one would end the process.
_MOST_ZEROS_FOR_ZINI = 3000


@dataclass(frozen=True)
class Par:
    """The fewest ``clicks`` that were found to clear a layout. Nothing proves that fewer cannot.

    ``zini`` is None outside the standard game, and if an opening has over 3,000 zeros. ``cut_short`` says
    that the budget ended the search early.
    """

    layout: Layout = field(repr=False)
    bbbv: int
    zini: int | None
    clicks: list[Move] = field(repr=False)
    cut_short: bool = False

    @property
    def par(self) -> int:
        return len(self.clicks)


def par(layout: AnyBoard, *, budget: float = DEFAULT_SECONDS) -> Par:
    """Searches for the fewest clicks that clear a layout, from no open cell. Its start is ignored."""
    limit = Budget(budget)
    if not isinstance(layout, Layout):
        raise BoardError("par is for a layout or a played game, and this is neither")
    if len(layout.cells) > MOST_CELLS:
        raise BoardError(f"this layout is past the limit of {MOST_CELLS:,} cells for par")
    patches = _zeros_of_openings(layout)
    zini = _zini(layout) if max(map(len, patches), default=0) <= _MOST_ZEROS_FOR_ZINI else None
    numbers = _numbers_to_chord(layout)
    chosen, is_whole = best_chords(_problem(layout, numbers, patches), limit) if numbers else ([], True)
    clicks = _clicks(layout, [numbers[k] for k in chosen])
    return Par(layout, three_bv(layout)[0], zini, clicks, cut_short=not is_whole)


def _zini(layout: Layout) -> int | None:
    import ms_toollib

    if not layout.variant.is_standard:
        return None
    return ms_toollib.cal_zini(np.where(layout.to_array(), -1, layout.counts.astype(int)).tolist())


def _zeros_of_openings(layout: Layout) -> list[list[int]]:
    left, patches = set(np.flatnonzero(zeros_of(layout)).tolist()), []
    for first in openings(layout):
        patches.append(patch := [first])
        left.discard(first)
        for zero in patch:
            patch += (found := left.intersection(layout.geometry.neighbours(zero)))
            left -= found
    return patches


def _numbers_to_chord(layout: Layout) -> list[int]:
    """Empty if the rule has no chords, or if a cell may count another that does not count it."""
    geometry = layout.geometry
    if not layout.variant.rule.shows_counts or not geometry.is_mutual:
        return []
    return np.flatnonzero((layout.to_array() == 0) & (layout.counts > 0) & ~geometry.hole_mask).tolist()


def _problem(layout: Layout, numbers: list[int], patches: list[list[int]]) -> ChordProblem:
    node_of = {cell: node for node, cell in enumerate(numbers)}
    node_of |= {zero: node for node, patch in enumerate(patches, len(numbers)) for zero in patch}
    neighbours, is_mine = layout.geometry.neighbours, layout.to_array().ravel() == 1
    has_price = (is_mine | lone_numbers(layout).ravel()).tolist()

    def links_of(cells: list[int]) -> list[int]:
        near = {node_of[other] for cell in cells for other in neighbours(cell) if other in node_of}
        return sorted(near - {node_of[cells[0]]})

    links = [links_of([cell]) for cell in numbers] + [links_of(patch) for patch in patches]
    touched = [[other for other in (cell, *neighbours(cell)) if has_price[other]] for cell in numbers]
    return ChordProblem(links, touched, is_mine)


def _clicks(layout: Layout, to_chord: list[int]) -> list[Move]:
    """Plays the layout. Each number is chorded as soon as it shows, and a left click goes on from there."""
    game, waiting, clicks = GameState.of(layout), set(to_chord), list[tuple[str, int]]()
    shown: list[int] = []

    def make(action: str, cell: int, targets: list[int]) -> None:
        clicks.append((action, cell))
        game.begin_turn()
        game.open(targets)
        shown.extend(sorted(waiting.intersection(game.turns[-1].opened), reverse=True))

    for start in [*openings(layout), *to_chord, *np.flatnonzero(lone_numbers(layout)).tolist()]:
        if game.is_hidden(start):
            make("open", start, [start])
        while shown:
            around = layout.geometry.neighbours(number := shown.pop())
            if targets := [cell for cell in around if game.is_hidden(cell) and not layout.cells[cell]]:
                mines = [cell for cell in around if layout.cells[cell] and cell not in game.flags]
                game.toggle_flags(mines)
                clicks.extend(("flag", cell) for cell in mines)
                make("chord", number, targets)
    return [Move(action, divmod(cell, layout.cols)) for action, cell in clicks]

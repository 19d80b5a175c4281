"""Scenes laid out as plain shapes, which `picture` then writes as SVG or PNG."""

from collections.abc import Iterator, Sequence
from math import isnan
from typing import NamedTuple

import numpy as np

from ..formats.embedded import Shown
from ..model.cells import BLANK, FLAG, HIDDEN, HOLE, MINE, Array, Cell, is_clue, where
from ..model.constraints import MINED, SAFE
from ..model.variant import CLUES
from ..model.words import counted, plain
from . import colours
from .lettering import width_of
from .scene import MARKS, Scene, percent
from .tiling import Point, Tiling

_ALERTS = ("clash", "wrong", "target", "clicked", "unsure", "to", "opened")
_MARK_COLOURS = dict.fromkeys(_ALERTS, colours.ALERT) | {"dead": "#777777"}
_TINTS = ("#8dd3c7", "#bebada", "#80b1d3", "#fccde5", "#b3de69", "#fb9a8f")
_GRID_LINE = "#b8b8b8"
_LEGIBLE = 16
_PAD = 10


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    fill: str | None
    stroke: str | None = None
    weight: float = 0
    radius: float = 0


class Label(NamedTuple):
    x: float
    y: float
    text: str
    size: float
    fill: str = colours.INK
    centred: bool = True


class Polygon(NamedTuple):
    corners: list[Point]
    fill: str | None
    stroke: str
    weight: float


class Photo(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    pixels: Array


Shape = Box | Label | Photo | Polygon


class Figure(NamedTuple):
    width: int
    height: int
    shapes: list[Shape]
    boards: tuple[Shown, ...] = ()


def cell_size(scenes: Sequence[Scene]) -> int:
    return max(2, min(32, 3200 // max(max(scene.codes.shape) for scene in scenes)))


def lay_out(scenes: Sequence[Scene], columns: int = 2) -> Figure:
    """The scenes in rows, each under its title, above one key."""
    size = cell_size(scenes)
    shapes: list[Shape] = []
    width, top = 330.0, float(_PAD)
    for first in range(0, len(scenes), columns):
        left, bottom = float(_PAD), top
        for scene in scenes[first : first + columns]:
            rows, cols = scene.codes.shape
            titles = [plain(line)[:80] for line in scene.title.split("\n")[:3] if line]
            about = [] if scene.total is None else [counted(scene.total, "mine")]
            about += [] if str(scene.variant) in CLUES else [str(scene.variant)]
            titles += [", ".join(about)] if about else []
            for k, text in enumerate(titles):
                shapes.append(Label(left + 24, top + 8 + 17 * k, text, 13, centred=False))
            x, y = left + 24, top + 18 + 17 * len(titles)
            tiling = Tiling(scene.geometry.grid.shape, size, x, y)
            shapes += _grid(scene, tiling)
            right, foot = tiling.far_corner(rows, cols)
            left, bottom = (
                max([right, *(x + _title_width(text) for text in titles)]) + _PAD,
                max(bottom, foot),
            )
        width, top = max(width, left), bottom + 2 * _PAD
    x = _PAD + 24.0
    for swatch, meaning in _key(scenes):
        if x + 30 + 6.5 * len(meaning) > width:
            x, top = _PAD + 24.0, top + 22
        shapes += [shape._replace(x=shape.x + x, y=shape.y + top - 8) for shape in swatch]
        x += max(shape.x + shape.width for shape in swatch) + 5
        shapes.append(Label(x, top, meaning, 12, centred=False))
        x += 6.5 * len(meaning) + 12
    boards = tuple(dict.fromkeys((scene.board, scene.unsure) for scene in scenes if scene.board))
    return Figure(round(width), round(top + 18), shapes, boards)


def _title_width(text: str) -> float:
    return 7.2 * len(text) if text.isascii() else width_of(text, 13)


def _grid(scene: Scene, tiling: Tiling) -> Iterator[Shape]:
    (rows, cols), size = scene.codes.shape, tiling.size
    every = 1 if size >= _LEGIBLE + 4 else 50 if size < 6 else 10
    for n in range(every, max(rows, cols) + 1, every):
        if n <= cols:
            yield Label(tiling.centre((0, n - 1))[0], tiling.top - 8, str(n), 10, colours.FAINT)
        if n <= rows:
            yield Label(tiling.left - 12, tiling.middle_of_row(n - 1), str(n), 10, colours.FAINT)
    for cell in where(scene.codes != HOLE):
        yield from _cell(scene, cell, tiling)
    for pocket in scene.pockets:
        yield from _outline(pocket, tiling)
    side = size if tiling.shape == "square" else 0.9 * size
    for cell, kind in scene.marks.items():
        x, y = tiling.centre(cell)
        yield _mark(kind, x - side / 2, y - side / 2, side)
    for cell, order in scene.orders.items() if size >= _LEGIBLE else ():
        x, y = tiling.centre(cell)
        yield from _badge(str(order), x - size / 2 - 2, y - size / 2 - 2, 0.28 * size)


def _badge(text: str, left: float, top: float, height: float) -> Iterator[Shape]:
    width = 0.58 * height * len(text) + 2
    yield Box(left, top, width, height + 1, colours.INK, radius=2)
    yield Label(left + width / 2, top + height / 2, text, height, "#ffffff")


def _outline(pocket: list[Cell], tiling: Tiling) -> Iterator[Shape]:
    if tiling.shape != "square":
        yield from (Polygon(tiling.corners(cell), None, colours.POCKET, 3) for cell in pocket)
        return
    size = tiling.size
    for r, c in pocket:
        for dr, dc in ((0, -1), (0, 1), (-1, 0), (1, 0)):
            if (r + dr, c + dc) not in pocket:
                x, y = tiling.left + (c + (dc > 0)) * size - 2, tiling.top + (r + (dr > 0)) * size - 2
                yield Box(x, y, size * abs(dr) + 3, size * abs(dc) + 3, colours.POCKET)


def _mark(kind: str, x: float, y: float, size: float) -> Box:
    """The outline that marks a cell. Marks differ in shape as well as in colour."""
    inset, is_round = size * 0.08, kind in ("best", "target", "start", "opened")
    side = size - 2 * inset - 1
    colour = _MARK_COLOURS.get(kind, colours.MARK)
    radius = side / 2 if is_round else side / 3 if kind == "opened and chorded" else 2
    weight = max(1, size / (7 if kind == "opened and chorded" else 14))
    return Box(x + inset, y + inset, side, side, None, colour, weight, radius)


def _cell(scene: Scene, cell: Cell, tiling: Tiling) -> Iterator[Shape]:
    code, state, chance = int(scene.codes[cell]), scene.state[cell], float(scene.chances[cell])
    mined = code == MINE or (code in (HIDDEN, FLAG) and state == MINED)
    flag = "F" if code == FLAG else ""
    scale, ink = 0.5, colours.INK
    if is_clue(code) or code == BLANK:
        paper, text = (
            colours.OPEN,
            "s" if code == BLANK else scene.clue(cell) if code or scene.shows_zeros else "",
        )
        scale = min(scale, 1.4 / max(1, len(text)))
    elif mined:
        paper, text = colours.MINE, ""
    elif state == SAFE:
        paper, text = colours.SAFE, scene.letters.get(cell, flag or "S")
    elif isnan(chance):
        paper, text = colours.HIDDEN, scene.letters.get(cell, flag)
    else:
        (paper, ink), text, scale = colours.heat(chance), percent(chance) + (flag or "%"), 0.33
    if cell in scene.tints:
        paper, ink = _TINTS[scene.tints[cell] % len(_TINTS)], colours.INK
    size = tiling.size
    side = size - (size > 5)
    if tiling.shape == "square":
        left, top = tiling.left + cell[1] * size, tiling.top + cell[0] * size
        x, y = left + side / 2, top + side / 2
        # Beside a hole, an open cell needs an outline to be seen.
        stroke = _GRID_LINE if scene.variant.holes and size > side else None
        yield Box(left, top, side, side, paper, stroke, 1 if stroke else 0)
    else:
        x, y = tiling.centre(cell)
        yield Polygon(tiling.corners(cell), paper, _GRID_LINE, size - side)
    if size >= _LEGIBLE and mined:
        yield Box(x - side * 0.17, y - side * 0.17, side * 0.34, side * 0.34, "#ffffff", radius=side * 0.17)
    if size >= _LEGIBLE and text:
        yield Label(x, y, text, size * scale, ink)


def _key(scenes: Sequence[Scene]) -> Iterator[tuple[list[Box], str]]:
    if any(((scene.chances > 0) & (scene.chances < 1)).any() for scene in scenes):
        yield [Box(6 * k, 0, 6, 15, colours.heat(k / 7)[0]) for k in range(8)], "chance of a mine"
    if any((np.isin(scene.codes, (HIDDEN, FLAG, BLANK)) & (scene.state == SAFE)).any() for scene in scenes):
        yield [Box(0, 0, 15, 15, colours.SAFE)], "safe"
    if any(((scene.codes == MINE) | (scene.state == MINED)).any() for scene in scenes):
        yield [Box(0, 0, 15, 15, colours.MINE)], "mine"
    if any(scene.tints for scene in scenes):
        yield [Box(10 * k, 0, 10, 15, _TINTS[k]) for k in range(3)], "components"
    if any(scene.pockets for scene in scenes):
        yield [Box(0, 0, 15, 15, None, colours.POCKET, 3)], "pocket"
    for kind, meaning in MARKS.items():
        if any(kind in scene.marks.values() for scene in scenes):
            yield [(mark := _mark(kind, 0, -1, 19))._replace(weight=max(2, mark.weight))], meaning

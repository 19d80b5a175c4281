"""Draws a scene as text with rulers. Colour only repeats what the characters say."""

from collections.abc import Sequence
from itertools import zip_longest
from math import ceil, isnan

from rich.text import Text

from ..model.cells import BLANK, FLAG, HIDDEN, HOLE, MINE, Cell, is_clue
from ..model.constraints import MINED, SAFE
from . import colours
from .scene import MARKS, Scene, percent

MOST_CELLS = 20_000
_SIGNS = {
    "optimal": ">",
    "best": "@",
    "dead": "~",
    "clicked": "!",
    "proof": "+",
    "clash": "!",
    "target": "@",
    "wrong": "!",
    "start": "@",
    "differs": ">",
    "unsure": "!",
    "from": "-",
    "to": "+",
    "added": "+",
    "opened": "@",
    "chorded": "+",
    "opened and chorded": "&",
}


def draw(
    scene: Scene, width: int = 80, window: tuple[range, range] | None = None, *, key: bool = True
) -> Text:
    """The grid, in panels if it is too wide, and then the key to what is on it."""
    rows, cols = window or (range(len(scene.codes)), range(len(scene.codes[0])))
    if len(rows) * len(cols) > MOST_CELLS:
        return Text(f"(No map past {MOST_CELLS:,} cells; --image FILE.png draws one.)")
    margin = len(str(rows.stop)) + 2
    has_chances = any(not isnan(scene.chances[r, c]) for r in rows for c in cols)
    roomy, tight = (5, 4) if has_chances else (3, 2)
    roomy, tight = _widened(roomy, scene), _widened(tight, scene)
    room = width - margin - (0 if scene.geometry.grid.shape == "square" else roomy // 2)
    size = roomy if roomy * len(cols) <= room else tight
    step = ceil(len(cols) / ceil(len(cols) / max(1, room // size)))
    lines = []
    for first in range(0, len(cols), step):
        if first:
            lines.append(Text())
        lines += _panel(scene, rows, cols[first : first + step], size, margin)
    return Text("\n").join([*lines, *(_key(scene, width) if key else [])])


def _widened(size: int, scene: Scene) -> int:
    """A cell's width, with room for long clues, for a triangle's sloping side, or for half a hexagon."""
    size = max([size, *(len(str(clue)) + 1 + bool(scene.marks) for clue in scene.long_clues.values())])
    return size + {"square": 0, "triangle": 2, "hexagon": size % 2}[scene.geometry.grid.shape]


def side_by_side(blocks: Sequence[Text], width: int = 80) -> Text:
    """Blocks next to each other, in as many rows as the width needs."""
    bands: list[list[tuple[int, list[Text]]]] = [[]]
    for block in blocks:
        lines = list(block.split("\n"))
        size = max(line.cell_len for line in lines) + 3
        if bands[-1] and sum(taken for taken, _ in bands[-1]) + size - 3 > width:
            bands.append([])
        bands[-1].append((size, lines))
    return Text("\n\n").join(map(_band, bands))


def _band(blocks: list[tuple[int, list[Text]]]) -> Text:
    rows = []
    for parts in zip_longest(*(lines for _, lines in blocks), fillvalue=Text()):
        padded = [part + " " * (size - part.cell_len) for (size, _), part in zip(blocks, parts, strict=True)]
        rows.append(Text().join(padded))
        rows[-1].rstrip()
    return Text("\n").join(rows)


def _panel(scene: Scene, rows: range, cols: range, size: int, margin: int) -> list[Text]:
    digits = len(str(cols.stop))
    numbers = [str(c + 1).rjust(digits) for c in cols]
    rulers = [numbers] if size > digits else [[number[k] for number in numbers] for k in range(digits)]
    shape = scene.geometry.grid.shape
    # A triangle's text has its left side before it, and a space after.
    indent = " " * (margin - (shape == "triangle"))
    lines = [Text(indent + "".join(n.rjust(size) for n in ruler), "dim") for ruler in rulers]
    lines.append(Text(" " * (margin - 1) + "+" + "-" * size * len(cols), "dim"))
    in_pocket = {cell for pocket in scene.pockets for cell in pocket}
    for r in rows:
        line = Text.assemble((f"{r + 1} |".rjust(margin), "dim"))
        line.append(" " * (size // 2) if shape == "hexagon" and r % 2 else "")
        for c in cols:
            face, style = _face(scene, (r, c))
            mark = scene.marks.get((r, c))
            style += " underline" if (r, c) in in_pocket else ""
            style += " bold" if mark else ""
            style += " reverse" if mark in ("proof", "clash", "wrong", "start") else ""
            text = _SIGNS[mark] + face if mark else face
            if shape == "triangle":
                line.append(_left_side(scene, r, c), "dim")
            line.append(
                f"{text} ".rjust(size - 1) if shape == "triangle" else text.rjust(size), style.strip() or None
            )
        line.append(_left_side(scene, r, cols.stop) if shape == "triangle" else "", "dim")
        line.rstrip()
        lines.append(line)
    return lines


def _left_side(scene: Scene, row: int, col: int) -> str:
    """The line between a triangle and the one before it, if either is there."""
    if (scene.codes[row, max(0, col - 1) : col + 1] == HOLE).all():
        return " "
    return "\\" if (row + col) % 2 else "/"


def _face(scene: Scene, cell: Cell) -> tuple[str, str]:
    code, state, chance = int(scene.codes[cell]), scene.state[cell], float(scene.chances[cell])
    if code in (BLANK, HOLE):
        return "s" if code == BLANK else "", ""
    if is_clue(code):
        return (scene.clue(cell), "") if code or scene.shows_zeros else (".", "dim")
    if cell in scene.letters:
        return scene.letters[cell], f"{colours.INK} on {colours.HIDDEN}"
    if code == MINE or state == MINED:
        return "F" if code == FLAG else "*", f"#ffffff on {colours.MINE}"
    if state == SAFE:
        return "S", f"{colours.INK} on {colours.SAFE}"
    if isnan(chance):
        return "F" if code == FLAG else "?", f"{colours.INK} on {colours.HIDDEN}"
    paper, ink = colours.heat(chance)
    return percent(chance) + ("F" if code == FLAG else "%"), f"{ink} on {paper}"


def _key(scene: Scene, width: int) -> list[Text]:
    hidden = (scene.codes == HIDDEN) | (scene.codes == FLAG)
    graded = (hidden & (scene.chances > 0) & (scene.chances < 1)).any()
    present = [
        (graded, "% chance of a mine"),
        ((hidden & (scene.state == SAFE)).any(), "S safe"),
        (((scene.codes == MINE) | (scene.state == MINED)).any(), "* mine"),
        ((scene.codes == FLAG).any(), "F flag"),
        (bool(scene.letters), "A, B… the groups that are counted"),
        ((scene.codes == BLANK).any(), "s safe, with no number"),
        ((scene.codes == HOLE).any(), "a gap is a hole"),
        *((kind in scene.marks.values(), f"{_SIGNS[kind]} {meaning}") for kind, meaning in MARKS.items()),
    ]
    lines = [""]
    for entry in (entry for shown, entry in present if shown):
        if lines[-1] and len(lines[-1]) + 3 + len(entry) > width:
            lines.append("")
        lines[-1] += f"   {entry}" if lines[-1] else entry
    return [Text(line, "dim") for line in lines if line]

"""Screenshots of our own, for the benchmarks and the tests. They share no code with the training pictures."""

from collections.abc import Collection

from PIL import Image, ImageDraw, ImageFont

import msanalysis as ms

# Open, hidden, the lines between, and the window.
_SKINS = {
    "bevel": ("#c0c0c0", "#c0c0c0", "#808080", "#b0b0b0"),
    "flat": ("#f4f0e6", "#7fb2d9", "#ffffff", "#ffffff"),
    "dark": ("#20242c", "#4a5568", "#101218", "#2b2f38"),
}
_INKS = ("#3060ff", "#20902a", "#e02020", "#8040c0", "#a05000", "#109090", "#606060", "#909090")
_LIT = {"0": "abcdef", "2": "abdeg", "4": "bcfg"}
_SEGMENTS = {
    "a": (4, 0, 28, 6), "b": (26, 4, 32, 28), "c": (26, 32, 32, 56), "d": (4, 54, 28, 60),
    "e": (0, 32, 6, 56), "f": (0, 4, 6, 28), "g": (4, 27, 28, 33),
}  # fmt: skip
_SIDE = 48


def _tile(code: int, skin: str, is_mine: bool, is_hit: bool) -> Image.Image:
    opened, hidden, line, _ = _SKINS[skin]
    is_open = code < ms.HIDDEN or is_mine
    tile = Image.new("RGB", (_SIDE, _SIDE), line)
    pen = ImageDraw.Draw(tile)
    pen.rectangle((2, 2, 47, 47), "red" if is_hit else opened if is_open else hidden)
    if skin == "bevel" and not is_open:
        pen.line([(2, 47), (2, 2), (47, 2)], "white", 6)
        pen.line([(3, 45), (45, 45), (45, 3)], line, 6)
    if is_mine:
        pen.ellipse((12, 12, 37, 37), "black")
    elif code == ms.FLAG:
        pen.polygon([(27, 9), (11, 17), (27, 25)], "red")
        pen.line([(27, 9), (27, 37), (16, 37), (36, 37)], "black", 4)
    elif 0 < code < ms.HIDDEN:
        pen.text((25, 25), str(code), _INKS[code - 1], ImageFont.load_default(36), "mm", stroke_width=1)
    return tile


def screenshot(
    board: ms.Board,
    skin: str = "bevel",
    cell: float = 24,
    counter: str = "",
    mines: Collection[tuple[int, int]] = (),
    hit: tuple[int, int] | None = None,
) -> Image.Image:
    """A window with a title, and the board in it at ``cell`` pixels a cell."""
    left, top = 70, 170
    image = Image.new("RGB", (2 * left + _SIDE * board.cols, top + 60 + _SIDE * board.rows), _SKINS[skin][3])
    pen = ImageDraw.Draw(image)
    pen.rectangle((0, 0, image.width, 50), "#103070")
    pen.text((20, 8), "Mines   Game   Help", "white", ImageFont.load_default(30))
    for place, digit in enumerate(counter):
        x, y = left + 10 + 38 * place, 80
        pen.rectangle((x - 3, y - 3, x + 35, y + 63), "black")
        for a, b, c, d in map(_SEGMENTS.__getitem__, _LIT[digit]):
            pen.rectangle((x + a, y + b, x + c, y + d), "red")
    for index, code in enumerate(board.cells):
        at = divmod(index, board.cols)
        image.paste(_tile(code, skin, at in mines, at == hit), (left + _SIDE * at[1], top + _SIDE * at[0]))
    return image.resize((round(image.width * cell / _SIDE), round(image.height * cell / _SIDE)))

"""Screenshots in random skins, some of them covered, and how well they are read: python -m benchmarks.skins

They share no code and no font with the training pictures. Seeds from `HELD_BACK` on are not tuned to.
"""

import colorsys
import io
from collections import Counter
from dataclasses import dataclass
from random import Random

from PIL import Image, ImageDraw, ImageFont

import msanalysis as ms
from msanalysis.formats.options import ReadOptions
from msanalysis.formats.sources import read_stream
from msanalysis.model.cells import where

HELD_BACK, PICTURES = 10_000, 300
Colour = tuple[int, ...]


@dataclass
class Skin:
    style: str
    cell: int
    gap: int
    page: Colour
    hidden: Colour
    opened: Colour
    inks: list[Colour]
    font: ImageFont.FreeTypeFont | ImageFont.ImageFont


def _colour(rng: Random, lightness: float, saturation: float) -> Colour:
    return tuple(round(255 * part) for part in colorsys.hls_to_rgb(rng.random(), lightness, saturation))


def _lighter(colour: Colour, by: int) -> Colour:
    return tuple(min(255, max(0, part + by)) for part in colour)


def _skin(rng: Random) -> Skin:
    style, cell = rng.choice(["raised", "tiles", "round", "ruled", "lawn", "bare"]), rng.randint(16, 56)
    is_dark = rng.random() < 0.3
    opened = _colour(rng, rng.uniform(0.08, 0.2) if is_dark else rng.uniform(0.76, 0.97), 0.4 * rng.random())
    hidden = _colour(rng, rng.uniform(0.35, 0.62), 0.8 * rng.random())
    if style == "raised" and not is_dark and rng.random() < 0.5:
        hidden = opened = (rng.randint(170, 215),) * 3
    page = opened if style == "bare" else _colour(rng, rng.choice([0.1, 0.3, 0.7, 0.9, 1]), 0.3)
    inks = [_colour(rng, 0.7 if is_dark else 0.3, rng.choice([0, 0.9, 0.9])) for _ in range(8)]
    font = ImageFont.load_default(max(12, round(cell * rng.uniform(0.5, 0.85))))
    return Skin(style, cell, rng.randint(1, max(1, cell // 12)), page, hidden, opened, inks, font)


def _position(rng: Random) -> ms.Board:
    rows, cols = rng.choice([(9, 9), (16, 16), (16, 30), (rng.randint(6, 20), rng.randint(6, 20))])
    start = rng.randrange(rows), rng.randrange(cols)
    layout = ms.Deal(rows, cols, round(rows * cols * rng.uniform(0.12, 0.2)), start=start).layout(
        rng.getrandbits(30)
    )
    clicks = [start]
    for _ in range(rng.choice([0, 1, 3, 8])):
        clicks += ms.analyze(layout.position(clicks)).safe
    board = layout.position(clicks)
    codes = board.to_array().copy()
    for cell in ms.analyze(board).certain_mines[:: rng.choice([1, 2, 99])]:
        codes[cell] = ms.FLAG
    return ms.Board.from_array(codes)


def _draw_cell(pen: ImageDraw.ImageDraw, skin: Skin, x: int, y: int, code: int, is_odd: bool) -> None:
    is_open, size, gap = code < ms.HIDDEN, skin.cell, skin.gap
    paper, right, bottom = skin.opened if is_open else skin.hidden, x + size - 1, y + size - 1
    if skin.style == "lawn":
        pen.rectangle((x, y, right, bottom), _lighter(paper, -10 * is_odd))
    elif skin.style == "raised" and not is_open:
        pen.rectangle((x, y, right, bottom), _lighter(paper, -60))
        pen.polygon([(x, y), (right, y), (x, bottom)], _lighter(paper, 55))
        pen.rectangle((x + gap + 1, y + gap + 1, right - gap - 1, bottom - gap - 1), paper)
    elif skin.style in ("raised", "ruled"):
        pen.rectangle(
            (x, y, right + 1, bottom + 1), paper, _lighter(skin.opened, 45 if sum(skin.opened) < 300 else -55)
        )
    else:
        pen.rounded_rectangle(
            (x + gap, y + gap, right, bottom), size // 5 if skin.style == "round" else 0, paper
        )
    if code == ms.FLAG:
        pole = x + 0.4 * size
        pen.line([(pole, y + 0.2 * size), (pole, y + 0.8 * size)], "black", max(1, size // 14))
        pen.polygon(
            [(pole, y + 0.2 * size), (x + 0.78 * size, y + 0.37 * size), (pole, y + 0.54 * size)], "red"
        )
    elif 0 < code < ms.HIDDEN:
        pen.text(
            (x + size / 2, y + size / 2),
            str(code),
            skin.inks[code - 1],
            skin.font,
            "mm",
            stroke_width=size // 40,
        )


def random_screenshot(seed: int, is_covered: bool = False) -> tuple[bytes, ms.Board]:
    """A file, and the position in it."""
    rng = Random(seed)
    skin, board = _skin(rng), _position(rng)
    left, top, width, height = (
        rng.randint(12, 200),
        rng.randint(70, 220),
        board.cols * skin.cell,
        board.rows * skin.cell,
    )
    image = Image.new(
        "RGB", (left + width + rng.randint(12, 200), top + height + rng.randint(12, 120)), skin.page
    )
    pen, ink = ImageDraw.Draw(image), "white" if sum(skin.page) < 380 else "black"
    pen.rectangle((0, 0, image.width, 26), _colour(rng, 0.4, 0.5))
    pen.text((10, 4), "Minesweeper   Game   Help", "white", ImageFont.load_default(15))
    pen.text(
        (left, top - 36),
        f"Time {rng.randrange(200)}    Best {rng.randrange(99)}",
        ink,
        ImageFont.load_default(20),
    )
    for index, code in enumerate(board.cells):
        row, col = divmod(index, board.cols)
        _draw_cell(pen, skin, left + col * skin.cell, top + row * skin.cell, code, (row + col) % 2 == 1)
    if is_covered:
        _cover(rng, pen, left + rng.randrange(width), top + rng.randrange(height), skin.cell)
    if (zoom := rng.choice([1, 1, 0.8, 1.25])) != 1:
        image = image.resize((round(image.width * zoom), round(image.height * zoom)))
    image.save(stream := io.BytesIO(), rng.choice(["PNG", "PNG", "JPEG", "WEBP"]), quality=85)
    return stream.getvalue(), board


def _cover(rng: Random, pen: ImageDraw.ImageDraw, x: int, y: int, cell: int) -> None:
    if rng.random() < 0.4:
        arrow = [(0, 0), (0, 17), (4, 13), (7, 20), (10, 19), (7, 12), (12, 12)]
        pen.polygon([(x + dx * cell / 20, y + dy * cell / 20) for dx, dy in arrow], "white", "black")
        return
    across, down = cell * rng.uniform(1.2, 4), cell * rng.uniform(0.5, 2.5)
    pen.rectangle(
        (x - across, y - down, x + across, y + down), rng.choice(["#f0f0f0", "#ffffe1", "#303030"]), "grey"
    )
    pen.text((x, y), "Paused", "grey", ImageFont.load_default(cell // 2), "mm")


def outcome(data: bytes, board: ms.Board) -> str:
    """``exact``; ``unsure``, if only cells that are said to be are wrong; ``asked``; or ``wrong``."""
    (entry,) = read_stream("", io.BytesIO(data), ReadOptions())
    if not isinstance(entry.board, ms.Board) or entry.picture is None:
        return "asked"
    read, truth = entry.board.without_flags().to_array(), board.without_flags().to_array()
    if read.shape != truth.shape:
        return "wrong"
    misread = set(where(read != truth))
    return "exact" if not misread else "unsure" if misread <= set(entry.picture.unsure) else "wrong"


if __name__ == "__main__":
    for covered, first in (False, HELD_BACK), (True, HELD_BACK + PICTURES):
        found = Counter(outcome(*random_screenshot(seed, covered)) for seed in range(first, first + PICTURES))
        print("covered" if covered else "whole", dict(found.most_common()))

"""Made-up screenshots for `fit_roles`: a board in a window on a desktop, perhaps covered or cut."""

import io
from math import cos, pi, sin
from random import Random
from typing import NamedTuple

import numpy as np
from draw_cells import (
    FLAG,
    MINE,
    QUESTION,
    SIDE,
    any_colour,
    draw_pointer,
    fonts,
    ink_on,
    shaded,
    sized_glyph,
)
from draw_skins import HIDDEN, Skin, play
from PIL import Image, ImageDraw, ImageFilter

Box = tuple[float, float, float, float]


class Screen(NamedTuple):
    """The board's ``corner`` and ``pitch`` are down, then across.

    ``cover`` is the share of each cell's middle that is covered.
    """

    pixels: np.ndarray
    corner: tuple[float, float]
    pitch: tuple[float, float]
    shown: np.ndarray
    cover: np.ndarray


def draw_screen(rng: Random, has_board: bool = True, is_wide: bool = False) -> Screen:
    shown, skin = play(rng), Skin(rng)
    # Nothing could tell a last line of unseen zeros from the window.
    while skin.hides_zeros and not all(line.any() for line in (*shown[[0, -1]], *shown.T[[0, -1]])):
        shown = play(rng)
    board = skin.board(shown) if has_board else _no_board(rng, skin, shown)
    room = rng.choice([0.5, 1.2, 1.2, 2.5, 2.5, 5, 5]) + 12 * is_wide
    left, right, top, bottom = (round(SIDE * rng.uniform(0, room)) for _ in range(4))
    top += rng.choice([0, rng.randint(SIDE, 4 * SIDE)])
    if rng.random() < 0.2 and not is_wide:  # the board fills the window's width, and perhaps more
        left, right, bottom, top = 0, 0, bottom * rng.randrange(2), top * (rng.random() < 0.7)
    box = left, top, left + board.width, top + board.height
    image = rng.choice([_window, _window, _window, _page])(rng, skin, (box[2] + right, box[3] + bottom), box)
    image.paste(board, box[:2])
    cover = _cover(rng, image, box) if rng.random() < 0.3 else Image.new("L", image.size)
    middles = np.asarray(cover.crop(box)).reshape(len(shown), SIDE, -1, SIDE)[:, 11:-11, :, 11:-11]
    cut = [0, 0, *image.size]
    if rng.random() < 0.12:
        side = rng.randrange(4)
        cut[side] = box[side] + round(SIDE * rng.uniform(0.1, 2.2)) * (1 if side < 2 else -1)
    image = image.crop((cut[0], cut[1], cut[2], cut[3]))
    photo = _photographed(rng, image)
    down, across = photo.height / image.height, photo.width / image.width
    corner = (top - cut[1]) * down, (left - cut[0]) * across
    return Screen(
        np.asarray(photo), corner, (SIDE * down, SIDE * across), shown, middles.mean(axis=(1, 3)) / 255
    )


def _words(rng: Random) -> str:
    def word() -> str:
        letters = rng.choice(["aeioustrnlmgdpwy", "aeioustrnlmgdpwy", "0123456789"])
        return "".join(rng.choices(letters, k=rng.randint(1, 7))).capitalize()

    return " ".join(word() for _ in range(rng.randint(1, 3)))


def _text(rng: Random, image: Image.Image, x: float, y: float, text: str, height: float) -> None:
    """Centred on x and y, in an ink that shows there."""
    paper = image.getpixel((int(min(max(x, 0), image.width - 1)), int(min(max(y, 0), image.height - 1))))
    assert isinstance(paper, tuple)
    font = rng.choice(fonts()).font_variant(size=height)
    ImageDraw.Draw(image).text((x, y), text, ink_on(rng, paper[:3]), font, "mm")


def _page(rng: Random, skin: Skin, size: tuple[int, int], box: Box) -> Image.Image:
    """No frame, and a few words."""
    image = Image.new("RGB", size, skin.window)
    for _ in range(rng.randrange(4)):
        height, away = rng.uniform(16, 50), rng.uniform(0.4, 2) * SIDE
        _text(
            rng,
            image,
            rng.uniform(box[0], box[2]),
            rng.choice([box[1] - away, box[3] + away]),
            _words(rng),
            height,
        )
    return image


def _window(rng: Random, skin: Skin, size: tuple[int, int], box: Box) -> Image.Image:
    image = Image.new("RGB", size, rng.choice([skin.window, any_colour(rng)]))
    if rng.random() < 0.15:  # a wallpaper
        grain = rng.choice([2, 4, 12, 60])
        image = Image.frombytes("RGB", (grain, grain), rng.randbytes(3 * grain**2)).resize(
            size, Image.Resampling.BILINEAR
        )
    pen, (left, top, right, bottom) = ImageDraw.Draw(image), box
    pad, head = rng.choice([0, 1, 1, 3]) * rng.uniform(4, SIDE), rng.choice([0, rng.uniform(0.8, 3) * SIDE])
    if rng.random() < 0.85:
        frame = (
            left - pad,
            top - pad - head,
            right + pad,
            bottom + pad + rng.choice([0, 0, rng.uniform(0, 2 * SIDE)]),
        )
        pen.rectangle(frame, skin.window, rng.choice([None, any_colour(rng)]), rng.randint(1, 6))
        if rng.random() < 0.5:
            bar = frame[0], frame[1] - rng.uniform(0.6, 1.6) * SIDE, frame[2], frame[1]
            pen.rectangle(bar, any_colour(rng))
            _text(
                rng, image, rng.uniform(left, right), (bar[1] + bar[3]) / 2, _words(rng), rng.uniform(16, 36)
            )
    if head:
        _panel(rng, skin, image, (left, top - head - pad / 2, right, top - pad / 2))
    if rng.random() < 0.2:
        _panel(rng, skin, image, (left, bottom + pad, right, bottom + pad + rng.uniform(0.7, 1.6) * SIDE))
    for _ in range(rng.choice([0, 0, 2, 5, 12])):
        _clutter(rng, skin, image)
    if rng.random() < 0.12:
        _side_bars(rng, image, box)
    if rng.random() < 0.08:
        _rulers(rng, image, box)
    if (style := rng.random()) < 0.3:
        _sunken(pen, box, skin, rng.randint(3, 12))
    elif style < 0.55:
        reach = rng.choice([1, 2, 3, rng.randint(4, SIDE)])
        pen.rectangle((left - reach, top - reach, right + reach - 1, bottom + reach - 1), any_colour(rng))
    return image


def _sunken(pen: ImageDraw.ImageDraw, box: Box, skin: Skin, width: int) -> None:
    left, top, right, bottom = box
    pen.rectangle((left - width, top - width, right + width, bottom + width), shaded(skin.window, 60))
    pen.rectangle((left - width, top - width, right, bottom), shaded(skin.window, -60))
    pen.rectangle(box, skin.window)


def _panel(rng: Random, skin: Skin, image: Image.Image, box: Box) -> None:
    """Counters and buttons, in a row."""
    pen, (left, top, right, bottom) = ImageDraw.Draw(image), box
    if (style := rng.random()) < 0.4:
        _sunken(pen, (left, top + 6, right, bottom - 14), skin, rng.randint(2, 7))
    elif style < 0.7:
        pen.rectangle(box, any_colour(rng))
    y, height = (top + bottom) / 2, min(0.7 * (bottom - top), 1.5 * SIDE)
    for x in left + 1.2 * height, (left + right) / 2, right - 1.2 * height:
        if (style := rng.random()) < 0.3:
            pen.rectangle(
                (x - height, y - height / 2, x + height, y + height / 2),
                rng.choice([(0, 0, 0), any_colour(rng)]),
            )
        if style < 0.6:
            _text(
                rng,
                image,
                x,
                y,
                rng.choice([_words(rng), f"{rng.randrange(120):0{rng.choice([1, 3])}}"]),
                height,
            )
        elif style < 0.85:
            button = skin.sprite(rng.choice([HIDDEN, FLAG, MINE])).resize((round(height),) * 2)
            image.paste(button, (round(x - height / 2), round(y - height / 2)))


def _clutter(rng: Random, skin: Skin, image: Image.Image) -> None:
    x, y, pen = rng.uniform(0, image.width), rng.uniform(0, image.height), ImageDraw.Draw(image)
    if (style := rng.random()) < 0.4:
        size, step = rng.uniform(14, 44), rng.uniform(1.2, 2)
        for line in range(rng.choice([1, 1, 3, 8])):
            _text(rng, image, x, y + line * step * size, _words(rng), size)
    elif style < 0.8:
        wide, high = (8 + round(SIDE * rng.choice([1, 1, 3, 9]) * rng.random()) for _ in "xy")
        box, radius = (
            (int(x), int(y), int(x) + wide, int(y) + high),
            min(rng.choice([0, 8, 30]), wide // 3, high // 3),
        )
        pen.rounded_rectangle(box, radius, any_colour(rng), rng.choice([None, any_colour(rng)]), 2)
    else:
        glyph = sized_glyph(
            rng, rng.choice([1, 2, 3, FLAG, MINE, QUESTION]), skin.window, rng.uniform(16, 50)
        )
        image.paste(glyph, (round(x), round(y)), glyph)


def _side_bars(rng: Random, image: Image.Image, box: Box) -> None:
    """Tall buttons beside the board, perhaps lettered downwards."""
    away, width, colour = rng.randint(2, 20), round(SIDE * rng.uniform(0.4, 1.5)), any_colour(rng)
    step, size, edge = rng.uniform(30, 60), rng.uniform(20, 36), rng.choice([None, any_colour(rng)])
    for left in rng.sample([box[0] - away - width, box[2] + away], rng.randint(1, 2)):
        ImageDraw.Draw(image).rounded_rectangle((left, box[1], left + width, box[3]), 6, colour, edge, 3)
        letters = rng.choice(["", _words(rng).upper()])[: int((box[3] - box[1]) / step)]
        for k, letter in enumerate(letters):
            y = (box[1] + box[3]) / 2 + (k + 0.5 - len(letters) / 2) * step
            _text(Random(width), image, left + width / 2, y, letter, size)


def _rulers(rng: Random, image: Image.Image, box: Box) -> None:
    first, size, away, seed = (
        rng.randrange(2),
        rng.uniform(15, 32),
        rng.uniform(0.35, 0.7) * SIDE,
        rng.random(),
    )
    for k, x in enumerate(np.arange(box[0] + SIDE / 2, box[2], SIDE), first):
        _text(Random(seed), image, x, box[1] - away, str(k), size)
    for k, y in enumerate(np.arange(box[1] + SIDE / 2, box[3], SIDE), first):
        _text(Random(seed), image, box[0] - away, y, str(k), size)


def _cover(rng: Random, image: Image.Image, board: Box) -> Image.Image:
    """Draws a pointer, a dialog or words over the board, and returns where."""
    layer = Image.new("RGBA", image.size)
    x, y = rng.uniform(board[0], board[2]), rng.uniform(board[1], board[3])
    if (style := rng.random()) < 0.35:
        layer.paste(draw_pointer(rng, SIDE * rng.uniform(0.6, 1.6)), (round(x), round(y)))
    elif style < 0.9:
        wide, high = (SIDE * rng.uniform(0.4, rng.choice([1.5, 3, 6])) for _ in "xy")
        box, paper = (
            (x - wide, y - high, x + wide, y + high),
            rng.choice([any_colour(rng), (240,) * 3, (255,) * 3]),
        )
        outline = rng.choice([None, (0, 0, 0), any_colour(rng)])
        ImageDraw.Draw(layer).rounded_rectangle(
            box, rng.choice([0, 0, 12]), paper, outline, rng.randint(1, 4)
        )
        for _ in range(rng.randint(0, 3)):
            _text(
                rng,
                layer,
                x,
                rng.uniform(box[1] + 10, box[3] - 10),
                _words(rng)[: int(wide / 9)],
                rng.uniform(16, 36),
            )
    else:
        _text(rng, layer, x, y, _words(rng), rng.uniform(40, 110))
    if style > 0.35 and rng.random() < 0.2:  # all else is dimmed
        image.paste(rng.choice([(0,) * 3, (255,) * 3]), mask=Image.new("L", image.size, rng.randint(40, 140)))
    image.paste(layer, mask=layer)
    return layer.getchannel("A")


def _no_board(rng: Random, skin: Skin, shown: np.ndarray) -> Image.Image:
    """Hexagons, triangles, bricks or a table, in a board's place."""
    image = Image.new("RGB", (shown.shape[1] * SIDE, len(shown) * SIDE), skin.window)
    pen, style = ImageDraw.Draw(image), rng.choice(["hexagons", "hexagons", "triangles", "bricks", "table"])
    edge, width, is_turned = any_colour(rng), rng.randint(1, 4), rng.random() < 0.4
    for (row, col), value in np.ndenumerate(shown):
        sprite, is_odd = skin.sprite(int(value)), (row + col) % 2
        x, y = (col + 0.5 + row % 2 / 2) * SIDE, (row + 0.5) * SIDE * (1 if style == "bricks" else 0.866)
        if style == "table":
            pen.rectangle((col * SIDE, row * SIDE, (col + 1) * SIDE, (row + 1) * SIDE), None, edge, width - 1)
            if value != HIDDEN or is_odd:
                text = str(rng.randint(1, 9 if is_turned else 40))
                _text(Random(width), image, (col + 0.5) * SIDE, (row + 0.5) * SIDE, text, 26)
            continue
        corners = [(0.577 * SIDE * sin(k * pi / 3), 0.577 * SIDE * cos(k * pi / 3)) for k in range(6)]
        if style == "triangles":
            x, y, tip = (col + 1) * SIDE * 0.8, (row + 0.5) * SIDE * 1.3, 0.65 * SIDE * (1 if is_odd else -1)
            corners = [(0, tip), (-0.8 * SIDE, -tip), (0.8 * SIDE, -tip)]
        if is_turned:
            x, y, corners = y, x, [corner[::-1] for corner in corners]
        inset = 0 if style == "bricks" else 9
        if style != "bricks":
            pen.polygon([(x + dx, y + dy) for dx, dy in corners], sprite.getpixel((9, 9)), edge, width)
        middle = sprite.crop((inset, inset, SIDE - inset, SIDE - inset))
        image.paste(middle, (round(x - middle.width / 2), round(y - middle.height / 2)))
    return image


def _photographed(rng: Random, image: Image.Image) -> Image.Image:
    pitch = rng.choice(
        [rng.uniform(10, 16), 16, 16, rng.uniform(16, 26), rng.uniform(16, 26), 24, rng.uniform(26, 48)]
    )
    oblong = rng.uniform(1, 1.35) if rng.random() < 0.12 else 1
    wide, high = rng.sample([pitch, pitch * oblong], 2)
    size = round(image.width * wide / SIDE), round(image.height * high / SIDE)
    image = image.resize(
        size, rng.choice([Image.Resampling.BOX, Image.Resampling.BILINEAR, Image.Resampling.LANCZOS])
    )
    if rng.random() < 0.1:
        image = image.filter(ImageFilter.GaussianBlur(rng.uniform(0.3, pitch / 24)))
    if rng.random() < 0.3:
        image.save(stream := io.BytesIO(), "JPEG", quality=rng.randint(60, 92))
        image = Image.open(stream)
    return image

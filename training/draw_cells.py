"""Made-up cells in many fonts, colours and borders, for `fit_glyphs`.

Nothing here comes from a real picture.
"""

import io
from functools import cache
from pathlib import Path
from random import Random

from PIL import Image, ImageDraw, ImageFilter, ImageFont

BLANK, FLAG, MINE, CROSSED, QUESTION, OTHER, NOUGHT = 0, 9, 10, 11, 12, 13, 14
SIDE = 48
# Debian: fonts-dejavu-core fonts-liberation fonts-roboto-unhinted fonts-open-sans fonts-freefont-ttf
# fonts-lato fonts-inter fonts-comic-neue fonts-crosextra-carlito fonts-noto-color-emoji
_FONTS = Path("/usr/share/fonts")
_FAMILIES = (
    "dejavu",
    "liberation",
    "roboto",
    "open-sans",
    "freefont",
    "lato",
    "inter",
    "comic-neue",
    "crosextra",
)
_EMOJI = {FLAG: "🚩🚩🚩⛳🏴🏳🏁⚠📍❗📌", MINE: "💣💣💥"}
# Chunky digits, as strokes between points "xy" on a grid from 0 to 8.
_STROKES = {
    1: ["22 40 48|18 78", "31 40 48|18 78", "40 48"],
    2: ["01 10 70 81 83 06 08 88", "00 80 84 04 08 88", "02 01 10 70 81 83 74 15 06 08 88"],
    3: ["00 70 81 83 74 34|74 85 87 78 08", "00 80 88 08|24 84"],
    4: ["20 04 84|60 68", "00 04 84|80 88", "68 60 05 85"],
    5: ["80 00 04 74 85 87 78 08", "80 00 04 84 88 08"],
    6: ["70 10 01 07 18 78 87 85 74 04", "80 00 08 88 84 04"],
    7: ["00 80 82 48", "00 80 88"],
    8: ["10 70 81 83 74 14 03 01 10|14 05 07 18 78 87 85 74", "00 80 88 08 00|04 84"],
}
_USUAL_INKS = [(0, 0, 0), (255, 255, 255), (0, 0, 255), (0, 128, 0), (230, 0, 0), (200, 30, 20), (0, 0, 128)]
Colour = tuple[int, ...]


@cache
def fonts() -> list[ImageFont.FreeTypeFont]:
    paths = [path for name in _FAMILIES for path in sorted(_FONTS.glob(f"*/{name}/**/*.[ot]tf"))]
    plain = [
        path
        for path in paths
        if not any(word in path.name for word in ("Thin", "Hair", "Ital", "Obli", "Math"))
    ]
    return [ImageFont.truetype(path, 60) for path in plain]


def any_colour(rng: Random) -> Colour:
    if rng.random() < 0.4:
        return (rng.choice([rng.randrange(256), rng.randrange(170, 256)]),) * 3
    return tuple(rng.randrange(256) for _ in range(3))


def ink_on(rng: Random, paper: Colour) -> Colour:
    least = rng.choice([35, 70, 100])
    while True:
        ink = rng.choice(_USUAL_INKS) if rng.random() < 0.35 else any_colour(rng)
        red, green, blue = (a - b for a, b in zip(ink, paper, strict=True))
        if max(map(abs, (red, green, blue))) >= least and abs(0.3 * red + 0.6 * green + 0.1 * blue) >= 15:
            return ink


def shaded(colour: Colour, by: float) -> Colour:
    return tuple(max(0, min(255, round(part + by))) for part in colour)


def draw_tile(rng: Random, paper: Colour, style: str, width: int, gap: Colour) -> Image.Image:
    tile, end = Image.new("RGB", (SIDE, SIDE), gap if style in ("gap", "glossy") else paper), SIDE - 1
    pen = ImageDraw.Draw(tile)
    if style == "bevel":
        pen.rectangle((0, 0, end, end), shaded(paper, rng.uniform(15, 90)))
        pen.polygon([(end, 0), (end, end), (0, end)], shaded(paper, -rng.uniform(20, 100)))
        pen.rectangle((width + 1, width + 1, end - width - 1, end - width - 1), paper)
    elif style == "lines":
        pen.line([(0, end), (0, 0), (end, 0)], gap, width)
    elif style in ("gap", "glossy"):
        inset = (width + 1) // 2
        pen.rounded_rectangle((inset, inset, end - inset, end - inset), rng.choice([0, 0, 3, 7]), paper)
    if style == "glossy":
        light = Image.linear_gradient("L").rotate(rng.choice([0, 90, 180, 270])).resize(tile.size)
        tile = Image.composite(
            Image.blend(tile, Image.new("RGB", tile.size, "white"), rng.uniform(0.1, 0.45)), tile, light
        )
        ImageDraw.Draw(tile).rounded_rectangle(
            (6, 6, end - 6, end - 6), 4, None, shaded(paper, rng.uniform(-25, 50))
        )
    return tile


def textured(rng: Random, tile: Image.Image) -> Image.Image:
    """With a glow, a streak of light, a shine, or grain."""
    kind, mask = rng.choice(["glow", "streak", "shine", "shine", "grain"]), Image.new("L", tile.size)
    if kind == "glow":
        mask = Image.radial_gradient("L").resize(tile.size)
    elif kind == "shine":
        pen, near, far = ImageDraw.Draw(mask), rng.randint(2, 9), SIDE - rng.randint(2, 9)
        pen.polygon(
            [(near, near), (far, near), (far, rng.uniform(near, 22)), (near, rng.uniform(20, far))],
            rng.randint(80, 255),
        )
        pen.line(
            [(near + 3, far - 4), (far - 4, far - 4), (far - 4, near + 3)],
            rng.randint(0, 255),
            rng.randint(1, 4),
        )
        mask = mask.rotate(rng.choice([0, 0, 90, 180])).filter(ImageFilter.GaussianBlur(rng.uniform(0.3, 3)))
    elif kind == "grain":
        mask = (
            Image.frombytes("L", (16, 16), rng.randbytes(256))
            .resize(tile.size)
            .point(lambda level: level // 3)
        )
    else:
        for _ in range(rng.randint(1, 3)):
            ends = [rng.uniform(6, SIDE - 6) for _ in range(4)]
            ImageDraw.Draw(mask).line(ends, rng.randint(40, 160), rng.randint(1, 6))
        mask = mask.filter(ImageFilter.GaussianBlur(rng.uniform(1, 3)))
    tint = Image.new("RGB", tile.size, rng.choice([(0, 0, 0), (255, 255, 255), any_colour(rng)]))
    return Image.composite(Image.blend(tile, tint, rng.uniform(0.1, 0.45)), tile, mask)


def _character(rng: Random, text: str, ink: Colour) -> Image.Image:
    glyph = Image.new("RGBA", (130, 100), (*ink, 0))
    pen = ImageDraw.Draw(glyph)
    if text in list("12345678") and rng.random() < 0.3:
        width = rng.randint(9, 19)
        for stroke in rng.choice(_STROKES[int(text)]).split("|"):
            points = [(20 + 6 * int(point[0]), 20 + 7 * int(point[1])) for point in stroke.split()]
            pen.line(points, ink, width)
            for x, y in points:
                pen.rectangle((x - width // 2, y - width // 2, x + width // 2, y + width // 2), ink)
    else:
        font = rng.choice(fonts())
        if text == "1" and rng.random() < 0.3:  # with a foot, which is the most like a flag
            font = rng.choice([one for one in fonts() if "Mono" in str(one.path)])
        pen.text((10, 5), text, ink, font, stroke_width=rng.choice([0, 0, 0, 0, 1, 2, 3]))
    return glyph


def _flag(rng: Random, paper: Colour) -> Image.Image:
    glyph = Image.new("RGBA", (100, 100))
    pen, side = ImageDraw.Draw(glyph), rng.choice([-1, 1])
    cloth = (
        (rng.randint(190, 255), rng.randint(0, 70), rng.randint(0, 50))
        if rng.random() < 0.7
        else ink_on(rng, paper)
    )
    pole = rng.choice([cloth, (0, 0, 0), (0, 0, 0), (235, 235, 235), ink_on(rng, paper)])
    if pole == cloth and rng.random() < 0.9:
        side = 1  # in one colour and flying left, it would be a 1
    reach, low, lean = (
        50 + side * rng.randint(28, 49),
        rng.randint(35, 62),
        rng.choice([0, 0, 0, rng.randint(-14, 14)]),
    )
    pen.line([(50, 5), (50 + lean, 90)], pole, rng.randint(4, 11))
    if rng.random() < 0.7:
        pen.polygon([(50 - 4 * side, 2), (reach, low * rng.uniform(0.35, 0.75)), (50 - 4 * side, low)], cloth)
    else:
        wave = rng.randint(0, 10)
        pen.polygon(
            [
                (50, 3),
                (reach, 3 + wave),
                (reach - side * rng.randint(0, 14), low / 2),
                (reach, low),
                (50, low - wave),
            ],
            cloth,
        )
    if rng.random() < 0.7:
        half = rng.randint(14, 38)
        pen.rectangle((50 - half, rng.randint(74, 86), 50 + half, 92), pole)
        pen.polygon([(50 - half * 0.7, 84), (50, rng.randint(58, 84)), (50 + half * 0.7, 84)], pole)
    return glyph


def _mine(rng: Random, paper: Colour) -> Image.Image:
    glyph = Image.new("RGBA", (100, 100))
    pen, radius = ImageDraw.Draw(glyph), rng.randint(28, 42)
    ink = (rng.randint(0, 20),) * 3 if rng.random() < 0.75 and max(paper) > 38 else ink_on(rng, paper)
    pen.ellipse((50 - radius, 50 - radius, 50 + radius, 50 + radius), ink)
    if rng.random() < 0.8:
        width, near = rng.randint(4, 10), rng.randint(14, 22)
        for line in (
            (50, 2, 50, 98),
            (2, 50, 98, 50),
            (near, near, 100 - near, 100 - near),
            (near, 100 - near, 100 - near, near),
        ):
            pen.line(line, ink, width)
    if rng.random() < 0.7:
        pen.ellipse((32, 32, rng.randint(42, 50), rng.randint(42, 50)), shaded(ink, rng.uniform(50, 255)))
    return glyph


@cache
def _emoji(symbol: str) -> Image.Image:
    glyph, font = Image.new("RGBA", (140, 130)), next(_FONTS.rglob("NotoColorEmoji.ttf"))
    ImageDraw.Draw(glyph).text((0, 0), symbol, font=ImageFont.truetype(font, 109), embedded_color=True)
    return glyph


def draw_pointer(rng: Random, height: float) -> Image.Image:
    """An arrow or a hand."""
    arrow = [(2, 2), (2, 84), (22, 66), (36, 98), (50, 92), (37, 61), (62, 61)]
    hand = [(22, 2), (34, 2), (36, 32), (74, 42), (74, 72), (64, 98), (26, 98), (2, 52), (10, 46), (22, 60)]
    pointer, (fill, edge) = (
        Image.new("RGBA", (78, 100)),
        rng.choice([("white", "black")] * 2 + [("black", "white")]),
    )
    ImageDraw.Draw(pointer).polygon(rng.choice([arrow, arrow, hand]), fill, edge, rng.randint(4, 7))
    return pointer.resize((round(0.78 * height), round(height)), Image.Resampling.BILINEAR)


def _glyph(rng: Random, label: int, paper: Colour) -> Image.Image:
    if label in _EMOJI and rng.random() < 0.25:
        return _emoji(rng.choice(_EMOJI[label]))
    if label == FLAG:
        return _flag(rng, paper)
    if label == MINE:
        return _mine(rng, paper)
    if label == CROSSED:
        glyph = rng.choice([_mine, _mine, _flag, lambda *_: Image.new("RGBA", (100, 100))])(rng, paper)
        width = rng.randint(7, 16)
        for line in ((6, 8, 94, 92), (6, 92, 94, 8)):
            ImageDraw.Draw(glyph).line(line, (rng.randint(200, 255), 0, 0), width)
        return glyph
    letters = "".join(rng.choices("AEHKMNRUWXacekmnuvwx%#&9", k=rng.choice([1, 2, 3])))
    if label == OTHER and rng.random() < 0.25:
        letters = f"{rng.randint(10, 99)}{rng.choice(['', '%'])}"
    return _character(
        rng, {QUESTION: "?", OTHER: letters, NOUGHT: "0"}.get(label, str(label)), ink_on(rng, paper)
    )


def draw_cell(rng: Random, label: int) -> Image.Image:
    """One cell as a reader would cut it out: a little off centre, rescaled and perhaps compressed."""
    paper = (255, 0, 0) if label == MINE and rng.random() < 0.15 else any_colour(rng)
    styles, width = ("bevel", "lines", "gap", "glossy", "flat"), rng.randint(1, 6)
    style, gap = rng.choice(styles), rng.choice([shaded(paper, rng.uniform(-90, 40)), any_colour(rng)])
    scene = Image.new("RGB", (3 * SIDE, 3 * SIDE))
    own = draw_tile(rng, paper, style, width, gap)
    own = textured(rng, own) if rng.random() < (0.6 if label == BLANK else 0.35) else own
    other = draw_tile(rng, rng.choice([paper, any_colour(rng)]), rng.choice([style, *styles]), width, gap)
    ImageDraw.Draw(other).rectangle(
        (12, 10, 36, 38), None, any_colour(rng), 6
    )  # stands for a neighbour's digit
    for place in range(9):
        scene.paste(own if place == 4 or rng.random() < 0.6 else other, (place % 3 * SIDE, place // 3 * SIDE))
    if label == OTHER and rng.random() < 0.25:
        _write(rng, scene, rng.choice([BLANK, 1, 1, 2, 3, 4, FLAG]), paper)
        pointer = draw_pointer(rng, SIDE * rng.uniform(0.6, 1.4))
        corner = (round(1.5 * SIDE - size * rng.uniform(0.15, 0.6)) for size in pointer.size)
        scene.paste(pointer, (next(corner), next(corner)), pointer)
    elif label == OTHER and rng.random() < 0.5:
        _write(rng, scene, rng.choice([BLANK, BLANK, 1, 2, 3, 4]), paper)
        # The edge of something that covers the board.
        x, y = (rng.choice([0, SIDE * rng.uniform(1.3, 1.55)]) for _ in "xy")
        cover = Image.new("RGBA", scene.size)
        box = x or (0 if y else 1.5 * SIDE), y, 3 * SIDE, 3 * SIDE
        ImageDraw.Draw(cover).rectangle(box, ink_on(rng, paper), rng.choice([None, any_colour(rng)]), 2)
        cover = cover.rotate(rng.choice([0, 90, 180, 270]))
        scene.paste(cover, mask=cover)
    else:
        _write(rng, scene, label, paper)
    return _photographed(rng, scene)


def sized_glyph(rng: Random, label: int, paper: Colour, height: float) -> Image.Image:
    glyph = _glyph(rng, label, paper)
    glyph = glyph.crop(glyph.getbbox())
    wide = min(0.95 * SIDE, height * glyph.width / glyph.height * rng.uniform(0.7, 1.35))
    return glyph.resize((max(2, round(wide)), round(height)), Image.Resampling.BILINEAR)


def _write(rng: Random, scene: Image.Image, label: int, paper: Colour) -> None:
    if label != BLANK:
        height = SIDE * rng.uniform(0.25 if label < FLAG else 0.33, 0.95 if label == MINE else 0.85)
        glyph = sized_glyph(rng, label, paper, height)
        left, top = (round((3 * SIDE - size) / 2 + rng.gauss(0, 2)) for size in glyph.size)
        scene.paste(glyph, (left, top), glyph)


def _photographed(rng: Random, scene: Image.Image) -> Image.Image:
    """The neighbours are compressed too, since their colours bleed."""
    pixels = rng.choice([10, 12, 13, 16, 16, 20, 24, 32, 32])
    scene = scene.resize((3 * pixels, 3 * pixels), Image.Resampling.BOX)
    if rng.random() < 0.25:
        scene = scene.filter(ImageFilter.GaussianBlur(rng.uniform(0.3, pixels / 24)))
    skip = rng.randrange(8)
    scene = scene.crop((skip, skip, *scene.size))
    if rng.random() < 0.4 and pixels > 10:
        scene.save(stream := io.BytesIO(), "JPEG", quality=rng.randint(55, 90))
        scene = Image.open(stream)
    left, top = (pixels * (1 + max(-0.12, min(0.12, rng.gauss(0, 0.045)))) - skip for _ in "xy")
    return scene.resize((24, 24), Image.Resampling.BILINEAR, (left, top, left + pixels, top + pixels))

"""Made-up games in made-up skins, for `draw_screens`. Nothing here comes from a real picture."""

from random import Random

import cv2
import numpy as np
from draw_cells import (
    BLANK,
    CROSSED,
    FLAG,
    MINE,
    NOUGHT,
    QUESTION,
    SIDE,
    Colour,
    any_colour,
    draw_tile,
    shaded,
    sized_glyph,
    textured,
)
from PIL import Image, ImageDraw

HIDDEN = 15  # beside the labels of `draw_cells`, of which BLANK stands for a zero
_SIZES = [(8, 8), (9, 9), (9, 9), (10, 10), (8, 10), (16, 16), (14, 18), (16, 30)]


def play(rng: Random) -> np.ndarray:
    """What each cell shows, at any stage of a game."""
    dice = np.random.default_rng(rng.getrandbits(32))
    shape = rng.choice(_SIZES) if rng.random() < 0.35 else (rng.randint(5, 16), rng.randint(5, 16))
    mines = dice.random(shape) < rng.uniform(0.06, 0.23)
    counts = cv2.boxFilter(
        mines.astype(np.uint8), -1, (3, 3), normalize=False, borderType=cv2.BORDER_CONSTANT
    )
    rows, cols = np.indices(shape)
    reach = rng.choice([0, 0, rng.uniform(0, 0.5), rng.uniform(0, 0.5), rng.uniform(0.3, 1.1)]) * max(shape)
    solved = (
        np.hypot(rows - rng.randrange(shape[0]), cols - rng.randrange(shape[1])) + 2 * dice.random(shape)
        < reach
    )
    clicked = solved | (dice.random(shape) < rng.choice([0, 0, 0.02, 0.06]))
    clicked.flat[(counts + dice.random(shape)).argmin()] = True
    opened = _cascade(clicked & ~mines, counts == 0, rng.random() < 0.1) & (rng.random() > 0.04)
    shown = np.where(opened, counts, HIDDEN)
    if opened.any():
        shown[mines & (solved | (rng.random() < 0.1)) & (dice.random(shape) < rng.choice([0, 0.4, 1, 1]))] = (
            FLAG
        )
        slips = (shown == HIDDEN) & (dice.random(shape) < rng.choice([0, 0, 0.02, 0.04]))
        shown[slips] = rng.choice([FLAG, QUESTION, CROSSED])
        shown[mines & (shown == HIDDEN) & (rng.random() < 0.15)] = MINE
    return shown


def _cascade(clicked: np.ndarray, zeros: np.ndarray, four_ways: bool) -> np.ndarray:
    _, patches = cv2.connectedComponents(zeros.astype(np.uint8), connectivity=4 if four_ways else 8)
    reached = (np.isin(patches, patches[clicked]) & zeros).astype(np.uint8)
    around = cv2.getStructuringElement(cv2.MORPH_CROSS if four_ways else cv2.MORPH_RECT, (3, 3))
    return clicked | (cv2.dilate(reached, around) > 0)


def _differ(one: Colour, other: Colour, by: int) -> bool:
    return max(abs(a - b) for a, b in zip(one, other, strict=True)) >= by


class Skin:
    def __init__(self, rng: Random) -> None:
        self._rng = rng
        self._family = rng.choices(
            ["classic", "flat", "chequered", "glossy", "bare", "merged", "any"], [5, 7, 2, 2.5, 3, 1, 3]
        )[0]
        self._open = any_colour(rng)
        if rng.random() < 0.3:
            self._open = rng.choice([(192,) * 3, (192,) * 3, (255,) * 3, (rng.randint(215, 250),) * 3])
        self._closed = (
            self._open if self._family == "classic" and rng.random() < 0.7 else self._unlike(self._open)
        )
        self.window = rng.choice([self._open, self._closed, (255,) * 3, *(any_colour(rng) for _ in range(3))])
        if self._family == "bare" and rng.random() < 0.6:
            self.window = self._open
        self._width = rng.choice([1, 1, 2, 2, 3, 3, 4, 5, 6, 9])
        self._gap = rng.choice([self.window, shaded(self._open, -rng.uniform(12, 80)), any_colour(rng)])
        self._styles = self._open_and_closed_styles()
        while not self._shows_closed_cells:
            self.window = any_colour(rng)
        self._tint = rng.choice([0.3, 1]) * (rng.random() < 0.2 and self._family in ("flat", "merged", "any"))
        self._height = SIDE * rng.uniform(0.3, 0.75)
        self._chequer = rng.uniform(5, 16) * (self._family == "chequered" or rng.random() < 0.04)
        self._seed, self._zero = rng.getrandbits(32), NOUGHT if rng.random() < 0.05 else BLANK
        self._sprites: dict[tuple[int, int], Image.Image] = {}

    @property
    def _shows_closed_cells(self) -> bool:
        has_borders = self._styles[1] in ("bevel", "glossy") or (
            self._styles[1] != "flat" and _differ(self._gap, self._closed, 25)
        )
        return has_borders or _differ(self.window, self._closed, 25)

    @property
    def hides_zeros(self) -> bool:
        has_borders = self._styles[0] != "flat" and _differ(self._gap, self._open, 15)
        return not (has_borders or self._chequer or _differ(self.window, self._open, 8))

    def _unlike(self, colour: Colour) -> Colour:
        rng = self._rng
        while True:
            other = any_colour(rng) if rng.random() < 0.55 else shaded(colour, rng.uniform(-90, 70))
            if _differ(colour, other, 35 if self._family == "chequered" else 14):
                return other

    def _open_and_closed_styles(self) -> tuple[str, str]:
        rng = self._rng
        flat = rng.choice(["lines", "gap", "gap"])
        if self._family == "classic":
            self._gap, self._width = (
                shaded(self._open, rng.choice([-1, -1, -1, 1]) * rng.uniform(15, 75)),
                rng.randint(1, 6),
            )
        return {
            "classic": (rng.choice(["lines", "lines", "gap"]), "bevel"),
            "flat": (flat, flat),
            "chequered": ("flat", "flat"),
            "glossy": (rng.choice(["glossy", "gap", "lines"]), "glossy"),
            "bare": ("flat", rng.choice(["gap", "gap", "lines", "bevel"])),
            "merged": (flat, "flat"),
            "any": (
                rng.choice(["lines", "gap", "glossy", "flat"]),
                rng.choice(["lines", "gap", "glossy", "bevel"]),
            ),
        }[self._family]

    def sprite(self, shown: int, parity: int = 0) -> Image.Image:
        key = shown, parity if self._chequer else 0
        if key not in self._sprites:
            self._sprites[key] = self._draw(*key)
        return self._sprites[key]

    def _draw(self, shown: int, parity: int) -> Image.Image:
        own = Random(self._seed + shown)
        is_open = shown < FLAG or (
            shown in (MINE, CROSSED, FLAG) and own.random() < (0.1 if shown == FLAG else 0.7)
        )
        # All open cells have one frame, and all closed ones another.
        shared = Random(self._seed - 1 - is_open)
        paper = self._open if is_open else self._closed
        if self._tint and BLANK < shown < FLAG:
            paper = tuple(
                round(b + self._tint * (a - b)) for a, b in zip(any_colour(own), paper, strict=True)
            )
        elif FLAG <= shown < HIDDEN and own.random() < 0.2:
            paper = any_colour(own)
        paper = shaded(paper, -self._chequer * parity)
        width = min(self._width, 3) if is_open and self._family == "classic" else self._width
        gap = self._gap if is_open or self._family != "bare" or shared.random() < 0.5 else shaded(paper, -40)
        tile = draw_tile(shared, paper, self._styles[not is_open], width, gap)
        if shared.random() < (0.08 if is_open else 0.2) + 0.4 * (self._family == "glossy"):
            tile = textured(shared, tile)
        if shown == HIDDEN and shared.random() < 0.06:
            inset = shared.randint(8, 21)
            ImageDraw.Draw(tile).ellipse(
                (inset, inset, SIDE - inset, SIDE - inset), shaded(paper, shared.uniform(-50, 50))
            )
        if (label := self._zero if shown == BLANK else shown) not in (BLANK, HIDDEN):
            glyph = sized_glyph(
                own, label, paper, self._height if shown < FLAG else SIDE * own.uniform(0.4, 0.8)
            )
            left, top = (round((SIDE - size) / 2 + shared.gauss(0, 1.5)) for size in glyph.size)
            tile.paste(glyph, (left, top), glyph)
        return tile

    def board(self, shown: np.ndarray) -> Image.Image:
        rng, (rows, cols) = self._rng, shown.shape
        image = Image.new("RGB", (cols * SIDE, rows * SIDE))
        for (row, col), value in np.ndenumerate(shown):
            image.paste(self.sprite(int(value), (row + col) % 2), (col * SIDE, row * SIDE))
        closed = Image.fromarray(((shown >= FLAG) * 255).astype(np.uint8)).resize(
            image.size, Image.Resampling.NEAREST
        )
        if rng.random() < (0.7 if self._family == "glossy" else 0.08):
            image = self._lit(image, closed if rng.random() < 0.6 else None)
        if rng.random() < (0.6 if self._family in ("chequered", "glossy") else 0.05):
            # An outline or a shadow where the closed cells end.
            mask, reach = np.asarray(closed), rng.randint(2, 6)
            rim = cv2.dilate(mask, np.ones((2 * reach + 1,) * 2, np.uint8)) - mask
            image.paste(shaded(self._closed, -rng.uniform(25, 90)), mask=Image.fromarray(rim))
        if rng.random() < 0.15:  # the cell under the mouse
            left, top = rng.randrange(cols) * SIDE, rng.randrange(rows) * SIDE
            glow = Image.new("L", (SIDE, SIDE), rng.randint(25, 110))
            image.paste(rng.choice([(255,) * 3, any_colour(rng)]), (left, top, left + SIDE, top + SIDE), glow)
        return image

    def _lit(self, image: Image.Image, where: Image.Image | None) -> Image.Image:
        """With light that fades across the board."""
        rng = self._rng
        light = Image.frombytes("L", (2, 2), bytes(rng.randint(0, 140) for _ in range(4)))
        light = light.resize(image.size, Image.Resampling.BILINEAR)
        light = light if where is None else Image.composite(light, Image.new("L", light.size), where)
        image.paste(rng.choice([(255,) * 3, (0,) * 3, any_colour(rng)]), mask=light)
        return image

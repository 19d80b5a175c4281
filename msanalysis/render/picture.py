"""Pictures, as SVG or PNG."""

from __future__ import annotations

import base64
import io
import os
from collections.abc import Sequence
from functools import lru_cache
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..formats import embedded
from ..model.cells import Array
from ..model.errors import MinesweeperError
from ..model.files import write_file
from ..model.level import AnyBoard
from .figure import Box, Figure, Photo, Polygon, lay_out
from .lettering import file_of, runs
from .scene import Scene, scenes_of

if TYPE_CHECKING:
    from ..analysis.position import Analysis
    from ..explaining import Explanation

MOST_SVG_CELLS = 40_000


def picture_kind(path: str | os.PathLike[str]) -> str:
    kind = Path(path).suffix.lower()[1:]
    if kind not in ("svg", "png"):
        raise MinesweeperError(f"{path}: a picture's name must end in .svg or .png")
    return kind


def save_image(
    thing: AnyBoard | Analysis | Explanation, path: str | os.PathLike[str], *, overwrite: bool = False
) -> None:
    """Draw a board, an analysis or an explanation to a ``.svg`` or ``.png`` file."""
    write_file(path, render(scenes_of(thing), picture_kind(path)), overwrite)


def svg_of(thing: Any) -> str | None:
    """The SVG that a notebook shows, or None for a board so large that it should be shown as text."""
    scenes = scenes_of(thing)
    return _svg(lay_out(scenes)) if scenes[0].codes.size <= MOST_SVG_CELLS else None


def render(scenes: Sequence[Scene], kind: str, columns: int = 2) -> bytes:
    if kind == "svg" and scenes[0].codes.size > MOST_SVG_CELLS:
        raise MinesweeperError(f"SVG is for boards of up to {MOST_SVG_CELLS:,} cells; use .png")
    return write_figure(lay_out(scenes, columns), kind)


def write_figure(figure: Figure, kind: str) -> bytes:
    return _svg(figure).encode() if kind == "svg" else _png(figure)


def _svg(figure: Figure) -> str:
    width, height, shapes, boards = figure
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" role="img" aria-label="A Minesweeper board" '
        'font-family="Helvetica, Arial, sans-serif" text-anchor="middle">',
        *([embedded.svg_element(boards)] if boards else []),
        f'<rect width="{width}" height="{height}" fill="#ffffff"/>',
    ]
    for shape in shapes:
        if isinstance(shape, Box):
            more = f' stroke="{shape.stroke}" stroke-width="{shape.weight:.3g}"' if shape.stroke else ""
            more += f' rx="{shape.radius:.3g}"' if shape.radius else ""
            place = f'x="{shape.x:.5g}" y="{shape.y:.5g}"'
            size = f'width="{shape.width:.5g}" height="{shape.height:.5g}"'
            parts.append(f'<rect {place} {size} fill="{shape.fill or "none"}"{more}/>')
        elif isinstance(shape, Polygon):
            points = " ".join(f"{x:.5g},{y:.5g}" for x, y in shape.corners)
            stroke = f'stroke="{shape.stroke}" stroke-width="{shape.weight:.3g}"'
            parts.append(f'<polygon points="{points}" fill="{shape.fill or "none"}" {stroke}/>')
        elif isinstance(shape, Photo):
            place = f'x="{shape.x}" y="{shape.y}" width="{shape.width}" height="{shape.height}"'
            parts.append(f'<image {place} href="{data_url(shape.pixels)}"/>')
        else:
            place = f'x="{shape.x:.5g}" y="{shape.y + 0.35 * shape.size:.5g}" font-size="{shape.size:.3g}"'
            anchor = "" if shape.centred else ' text-anchor="start"'
            parts.append(f'<text {place} fill="{shape.fill}"{anchor}>{escape(shape.text)}</text>')
    return "\n".join([*parts, "</svg>\n"])


def data_url(pixels: Array) -> str:
    from PIL import Image

    Image.fromarray(pixels).save(stream := io.BytesIO(), "PNG")
    return "data:image/png;base64," + base64.b64encode(stream.getvalue()).decode()


def _png(figure: Figure) -> bytes:
    from PIL import Image, ImageDraw, ImageFont

    scale = 2 if max(figure.width, figure.height) < 1800 else 1
    image = Image.new("RGB", (figure.width * scale, figure.height * scale), "white")
    pen, font = ImageDraw.Draw(image), lru_cache(ImageFont.load_default)
    for shape in figure.shapes:
        if isinstance(shape, Polygon):
            points = [(x * scale, y * scale) for x, y in shape.corners]
            if shape.fill:
                pen.polygon(points, shape.fill)
            if shape.weight:
                pen.line([*points, *points[:2]], shape.stroke, round(shape.weight * scale), "curve")
            continue
        x, y = shape.x * scale, shape.y * scale
        if isinstance(shape, Box):
            out = shape.weight * scale / 2
            right = x + max(0, shape.width * scale + out - 1)
            bottom = y + max(0, shape.height * scale + out - 1)
            corners = x - out, y - out, right, bottom
            pen.rounded_rectangle(corners, shape.radius * scale, shape.fill, shape.stroke, round(2 * out))
        elif isinstance(shape, Photo):
            size = round(shape.width * scale), round(shape.height * scale)
            image.paste(Image.fromarray(shape.pixels).resize(size), (round(x), round(y)))
        elif not shape.text.replace("±", "").isascii() and not shape.centred:
            for name, part in runs(shape.text):
                title_font = ImageFont.truetype(file_of(name), shape.size * scale)
                pen.text((x, y + 0.35 * shape.size * scale), part, shape.fill, title_font, "ls")
                x += title_font.getlength(part)
        else:
            anchor = "mm" if shape.centred else "lm"
            pen.text((x, y), shape.text, shape.fill, font(shape.size * scale), anchor)
    stream = io.BytesIO()
    image.save(stream, "PNG", pnginfo=embedded.png_info(figure.boards, image) if figure.boards else None)
    return stream.getvalue()

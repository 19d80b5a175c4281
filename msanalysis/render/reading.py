"""A board as it was read, beside the screenshot that it was read from."""

from ..formats.options import Entry
from .figure import Box, Photo, cell_size, lay_out
from .picture import render, write_figure
from .scene import board_scene


def picture_of_reading(entry: Entry, kind: str) -> bytes:
    assert entry.board is not None
    scene = board_scene(entry.board)
    if entry.picture is None:
        return render([scene.doubt(entry.unsure)], kind)
    reading = lay_out([scene.doubt(entry.picture.unsure)])
    corner, size = next(shape for shape in reading.shapes if isinstance(shape, Box)), cell_size([scene])
    rows, cols = entry.board.rows, entry.board.cols
    photo = Photo(reading.width, corner.y, cols * size, rows * size, entry.picture.pixels)
    width = round(photo.x + photo.width + 10)
    return write_figure(reading._replace(width=width, shapes=[*reading.shapes, photo]), kind)

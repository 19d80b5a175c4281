"""MBF: width, height, a two-byte mine count, then x and y for each mine. As bytes, or pasted as hex."""

import re

from ..model.board import Board, Layout
from ..model.errors import BoardError
from .options import ReadOptions, Written
from .text import as_layout
from .typed.lines import Line

_HEX = re.compile(r"[0-9a-fA-F]{2}(?:\s+[0-9a-fA-F]{2})*+")


def sniff(head: bytes) -> bool:
    """Whether a file begins like MBF, whole or cut off. Unlike text, MBF has bytes below the tab's."""
    if len(head) < 4 or not head[0] or not head[1] or min(head) >= ord("\t"):
        return False
    mines = int.from_bytes(head[2:4])
    inside = all(x < head[0] for x in head[4::2]) and all(y < head[1] for y in head[5::2])
    is_cut_off = len(head) < 4 + 2 * mines <= 4 + head[0] * head[1] and max(head[:2]) < 254
    return mines <= head[0] * head[1] and (len(head) == 4 + 2 * mines or is_cut_off) and inside


def is_hex(text: str) -> bool:
    return _HEX.fullmatch(text) is not None


def opens_hex(text: str, format: str | None) -> bool:
    """Whether a line begins MBF in hex. With no format given, it must show a size and under 2,048 mines."""
    if not is_hex(text):
        return False
    head = [int(pair, 16) for pair in text.split(maxsplit=4)[:4]]
    is_matrix_of_codes = set(text.split()) <= {"10", "11"}
    has_header = len(head) == 4 and min(head[:2]) > 0 and head[2] < 8
    return format is not None or (has_header and not is_matrix_of_codes)


def length_from(pairs: list[str]) -> int:
    """The length in bytes of a whole MBF, from its first four bytes in hex."""
    return 4 + 2 * int(pairs[2] + pairs[3], 16) if len(pairs) == 4 else 4


def read_hex(lines: list[Line]) -> Layout:
    return _read(bytes.fromhex("".join(pair for line in lines for pair in line.text.split())))


def read(data: bytes, options: ReadOptions) -> Layout:
    return _read(data)


def _read(data: bytes) -> Layout:
    if len(data) < 4:
        raise BoardError("the MBF is cut off within its four-byte header; save it again")
    cols, rows, mines = data[0], data[1], int.from_bytes(data[2:4])
    if len(data) != (need := 4 + 2 * mines):
        fault = "is cut off" if len(data) < need else "is too long"
        raise BoardError(f"the MBF {fault}: {mines} mines need {need} bytes, not {len(data)}; save it again")
    cells = bytearray(rows * cols)
    for at in range(4, len(data), 2):
        x, y = data[at : at + 2]
        if x >= cols or y >= rows or cells[y * cols + x]:
            mine = f"the mine at x={x}, y={y}"
            raise BoardError(f"byte {at + 1}: {mine} is off the {cols}x{rows} board or repeated")
        cells[y * cols + x] = 1
    return Layout(rows, cols, bytes(cells))


def write(board: Board | Layout) -> Written:
    layout = as_layout(board, "mbf")
    if max(layout.rows, layout.cols) > 255:
        raise BoardError("MBF holds boards of up to 255 cells a side")
    places = bytes(value for row, col in layout.mine_cells for value in (col, row))
    data = bytes([layout.cols, layout.rows]) + layout.mines.to_bytes(2) + places
    return Written(data, ["the start"] if layout.start else [])

"""MBF: width, height, a two-byte mine count, then x and y for each mine. As bytes, or pasted as hex."""

import re

from ..model.board import Layout
from ..model.errors import BoardError

_HEX = re.compile(r"[0-9a-fA-F]{2}(?:\s+[0-9a-fA-F]{2})*+")


def sniff(head: bytes) -> bool:
    """Whether the first bytes of a file would do as MBF, cut off or not."""
    if len(head) < 4 or not head[0] or not head[1]:
        return False
    mines = int.from_bytes(head[2:4])
    inside = all(x < head[0] for x in head[4::2]) and all(y < head[1] for y in head[5::2])
    return mines <= head[0] * head[1] and len(head) <= 4 + 2 * mines and inside


def is_hex(text: str) -> bool:
    return _HEX.fullmatch(text) is not None


def read_hex(text: str) -> Layout:
    try:
        data = bytes.fromhex(text)
    except ValueError:
        raise BoardError("MBF as text is pairs of hex digits with spaces between") from None
    return read(data)


def read(data: bytes) -> Layout:
    if len(data) < 4:
        raise BoardError("the MBF is cut off within its four-byte header; save it again")
    cols, rows, mines = data[0], data[1], int.from_bytes(data[2:4])
    if len(data) != 4 + 2 * mines:
        fault = "is cut off" if len(data) < 4 + 2 * mines else "is too long"
        raise BoardError(
            f"the MBF {fault}: {mines} mines need {4 + 2 * mines} bytes, not {len(data)}; save it again"
        )
    cells = bytearray(rows * cols)
    for at in range(4, len(data), 2):
        x, y = data[at : at + 2]
        if x >= cols or y >= rows or cells[y * cols + x]:
            raise BoardError(
                f"byte {at + 1}: the mine at x={x}, y={y} is off the {cols}x{rows} board or repeated"
            )
        cells[y * cols + x] = 1
    return Layout(rows, cols, bytes(cells))


def write(layout: Layout) -> bytes:
    if max(layout.rows, layout.cols) > 255:
        raise BoardError("MBF holds boards of up to 255 cells a side")
    places = bytes(value for row, col in layout.mine_cells for value in (col, row))
    return bytes([layout.cols, layout.rows]) + layout.mines.to_bytes(2) + places

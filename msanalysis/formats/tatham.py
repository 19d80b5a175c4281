"""Game IDs of Simon Tatham's Mines: ``WIDTHxHEIGHT:X,Y,`` then a plain or masked bitmap in hex."""

import hashlib
import re
from urllib.parse import unquote

import numpy as np

from ..model.board import Board, Layout, standard_layout
from ..model.cells import check_size
from ..model.errors import BoardError
from .options import Entry, Written
from .text import as_layout

_PARAMS = r"([0-9]{1,9})(?:x([0-9]{1,9}))?(?:n([0-9]{1,9})(%?))?[a-z]?(?:X[0-9]+)?(?:Y[0-9]+)?"
# With one number for the size, "4:" might begin anything, so the rest must look like an ID too.
_SNIFF = re.compile(
    r"(?:\S*#|Game ID: *)??(?:[0-9]+x[0-9]+(?:n[0-9]+%?)?[a-z]?(?:X[0-9]+)?(?:Y[0-9]+)?(?::|%3A|#|%23)(?! )"
    r"|[0-9]+(?:n[0-9]+%?)?[a-z]?(?::|%3A)(?:[0-9]+,[0-9]+,[um]?[0-9a-f]{2,}$|[um][0-9a-f]{2,}$|r[0-9]+,))",
    re.I,
)
# After the size come a mark, which is # for a seed; the start; the masking; the bitmap; and any stray text.
_ID = re.compile(
    rf"(?:^|[# ])(?i:{_PARAMS})([:#])(?:([0-9]{{1,9}}),([0-9]{{1,9}}),)?([um]?)([0-9a-fA-F]*)(.*)"
)


def sniff(text: str) -> bool:
    return _SNIFF.match(text[:400]) is not None


def read_line(text: str) -> Entry:
    """Reads the ID on a line. Anything after the ID is skipped, with a note."""
    game_id, *rest = text.removeprefix("Game ID:").split(maxsplit=1) or [""]
    entry = Entry(board=read(game_id))
    if rest:
        entry.notes.append(f"passed over {rest[0][:40]!r} after the ID")
    return entry


def read(text: str) -> Layout:
    found = _ID.search(unquote(text.strip()))
    if not found:
        raise BoardError("this is no Mines game ID, which looks like 9x9:4,4,m00b7…")
    width, height, mines, percent, mark, x, y, masking, bitmap, rest = found.groups()
    cols, rows = int(width), int(height or width)
    check_size(rows, cols)
    if mark == "#" or found.string.startswith("r", found.end(5)):
        raise BoardError("this ID holds no layout yet; make the first click, then copy the game ID again")
    at, size = found.start(9) + 1, rows * cols
    if rest.rstrip(",;"):
        raise BoardError(f"{rest[0]!r} is not a hex digit; copy the ID again", column=at + len(bitmap))
    if len(bitmap) != (need := (size + 3) // 4):
        fault = "is cut off" if len(bitmap) < need else "is too long"
        cause = f"the ID {fault}: {cols}x{rows} needs {need} hex digits, not {len(bitmap)}; copy it again"
        raise BoardError(cause, column=at + min(need, len(bitmap)))
    data = bytes.fromhex(bitmap + "0" * (need % 2))
    if masking == "m":
        first, second = data[: len(data) // 2], data[len(data) // 2 :]
        second = _masked(second, first)
        second = second[:-1] + bytes([second[-1] & 0xFF00 >> (size - 1) % 8 + 1 & 0xFF])
        data = _masked(first, second) + second
    cells = np.unpackbits(np.frombuffer(data, np.uint8), count=size).tobytes()
    layout = standard_layout(rows, cols, cells, (int(y), int(x)) if x else None)
    if mines and not percent and int(mines) != layout.mines:
        raise BoardError(f"the ID says {mines} mines but holds {layout.mines}; copy it again")
    return layout


def _masked(data: bytes, seed: bytes) -> bytes:
    base, mask = hashlib.sha1(seed, usedforsecurity=False), bytearray()
    while len(mask) < len(data):
        block = base.copy()
        block.update(str(len(mask) // 20).encode())
        mask += block.digest()
    return (int.from_bytes(data) ^ int.from_bytes(mask[: len(data)])).to_bytes(len(data))


def write(board: Board | Layout) -> Written:
    layout = as_layout(board, "tatham")
    bitmap = np.packbits(layout.to_array()).tobytes().hex()[: (len(layout.cells) + 3) // 4]
    start = f"{layout.start[1]},{layout.start[0]}," if layout.start else ""
    return Written(f"{layout.cols}x{layout.rows}:{start}u{bitmap}\n".encode(), [])

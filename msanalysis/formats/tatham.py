"""Game IDs of Simon Tatham's Mines: ``WIDTHxHEIGHT:X,Y,`` then a plain or masked bitmap in hex."""

import hashlib
import re
from urllib.parse import unquote

import numpy as np

from ..model.board import Board, Layout
from ..model.cells import check_size
from ..model.errors import BoardError
from .options import Entry, Written
from .text import as_layout

_PARAMS = r"([0-9]{1,9})(?:x([0-9]{1,9}))?(?:n([0-9]{1,9})(%?))?[a-z]?(?:X[0-9]+)?(?:Y[0-9]+)?"
# With one number for the size, "4:" might begin anything, so the rest must look like an ID too.
_SNIFF = re.compile(
    r"(?:\S*#|Game ID: *)?(?:[0-9]+x[0-9]+(?:n[0-9]+%?)?[a-z]?(?:X[0-9]+)?(?:Y[0-9]+)?(?::|%3A|#|%23)(?! )"
    r"|[0-9]+(?:n[0-9]+%?)?[a-z]?(?::|%3A)(?:[0-9]+,[0-9]+,[um]?[0-9a-f]{2,}$|[um][0-9a-f]{2,}$|r[0-9]+,))",
    re.I,
)
_ID = re.compile(rf"(?:^|[# ]){_PARAMS}([:#])(.*)", re.I)
_BODY = re.compile(r"(?:([0-9]{1,9}),([0-9]{1,9}),)?([um]?)(.*)")


def sniff(text: str) -> bool:
    return _SNIFF.match(text[:400]) is not None


def read_line(text: str) -> Entry:
    """Reads the ID on a line. Anything after the ID is skipped, with a note."""
    game_id, *rest = text.removeprefix("Game ID:").split(maxsplit=1) or [""]
    return Entry(board=read(game_id), notes=[f"passed over {words[:40]!r} after the ID" for words in rest])


def read(text: str) -> Layout:
    text = unquote(text.strip())
    found = _ID.search(text)
    if not found:
        raise BoardError("this is no Mines game ID, which looks like 9x9:4,4,m00b7…")
    cols, rows = int(found[1]), int(found[2] or found[1])
    check_size(rows, cols)
    if found[5] == "#" or found[6].startswith("r"):
        raise BoardError("this ID holds no layout yet; make the first click, then copy the game ID again")
    body = _BODY.match(found[6])
    assert body is not None
    bitmap, at, size = body[4].rstrip(",;"), found.start(6) + body.start(4) + 1, rows * cols
    if bad := re.search("[^0-9a-fA-F]", bitmap):
        raise BoardError(f"{bad[0]!r} is not a hex digit; copy the ID again", column=at + bad.start())
    if len(bitmap) != (need := (size + 3) // 4):
        fault = "is cut off" if len(bitmap) < need else "is too long"
        cause = f"the ID {fault}: {cols}x{rows} needs {need} hex digits, not {len(bitmap)}; copy it again"
        raise BoardError(cause, column=at + min(need, len(bitmap)))
    data = bytes.fromhex(bitmap + "0" * (need % 2))
    if body[3] == "m":
        first, second = data[: len(data) // 2], data[len(data) // 2 :]
        second = _masked(second, first)
        second = second[:-1] + bytes([second[-1] & 0xFF00 >> (size - 1) % 8 + 1 & 0xFF])
        data = _masked(first, second) + second
    cells = np.unpackbits(np.frombuffer(data, np.uint8), count=size).tobytes()
    layout = Layout(rows, cols, cells, (int(body[2]), int(body[1])) if body[1] else None)
    if found[3] and not found[4] and int(found[3]) != layout.mines:
        raise BoardError(f"the ID says {found[3]} mines but holds {layout.mines}; copy it again")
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

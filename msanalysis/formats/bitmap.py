"""URLs with ``?b=SIZE&m=BITMAP``, as JSMinesweeper, LlamaSweeper and the ZiNi calculator make them."""

import re

from ..model.board import Layout
from ..model.cells import check_size
from ..model.errors import BoardError

_LEVELS = {"1": (9, 9), "2": (16, 16), "3": (30, 16)}
_CELLS_A_DIGIT = 5


def _parameter(name: str, text: str) -> re.Match[str] | None:
    return re.search(rf"(?:^|[?&](?:amp;)?){name}=([^&#\s]*)", text)


def sniff(text: str) -> bool:
    return "b=" in text and " " not in text and bool(_parameter("b", text) and _parameter("m", text))


def read(text: str) -> Layout:
    size, bitmap = _parameter("b", text), _parameter("m", text)
    if not size or not bitmap:
        raise BoardError("this is no bitmap URL, which ends in ?b=SIZE&m=MINES")
    if size[1] in _LEVELS:
        cols, rows = _LEVELS[size[1]]
    elif re.fullmatch(r"(?:[0-9]{2}){1,4}", size[1]):
        half = len(size[1]) // 2
        cols, rows = int(size[1][:half]), int(size[1][half:])
    else:
        cause = "b is 1, 2, 3, or a width and a height of equally many digits"
        raise BoardError(cause, column=size.start(1) + 1)
    check_size(rows, cols)
    digits, need = bitmap[1], -(-rows * cols // _CELLS_A_DIGIT)
    if bad := re.search("[^0-9a-vA-V]", digits):
        raise BoardError(f"{bad[0]!r} is no digit from 0 to v", column=bitmap.start(1) + bad.start() + 1)
    if len(digits) != need:
        fault = "is cut off" if len(digits) < need else "is too long"
        raise BoardError(f"the URL {fault}: {cols}x{rows} needs {need} digits in m, not {len(digits)}")
    bits = f"{int(digits, 32):0{need * _CELLS_A_DIGIT}b}"
    if "1" in bits[rows * cols :]:
        raise BoardError(f"m has a mine past the end of its {cols}x{rows} board")
    return Layout(rows, cols, bytes(map(int, bits[: rows * cols])))

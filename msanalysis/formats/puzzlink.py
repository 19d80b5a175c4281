"""puzz.link URLs: ``…?mines/WIDTH/HEIGHT/BODY``. The URL is the whole board; nothing is downloaded."""

import re
from urllib.parse import unquote

from ..model.board import Board
from ..model.display import BLANK, HIDDEN
from ..model.errors import BoardError
from ..model.grid import check_size

_URL = re.compile(r"\bmines(?:_edit)?/(?:[a-z]:?[^/\s]{0,30}/)?(\d{1,9})/(\d{1,9})(?:/([^/\s&#]*))?")


def sniff(text: str) -> bool:
    head = unquote(text[:400])
    return " " not in head and re.search(r"(?:^|[?=&:/])mines(?:_edit)?/[^/]*/\d", head) is not None


def read(text: str) -> Board:
    found = _URL.search(unquote(text))
    if not found:
        raise BoardError("this is no puzz.link URL, which ends in ?mines/WIDTH/HEIGHT/BODY")
    cols, rows, cells = int(found[1]), int(found[2]), bytearray()
    check_size(rows, cols)
    for column, symbol in enumerate(found[3] or "", found.start(3) + 1):
        if len(cells) >= rows * cols:
            raise BoardError(f"the URL goes on past the end of its {cols}x{rows} grid", column=column)
        if "g" <= symbol <= "z":
            cells += bytes([HIDDEN]) * (ord(symbol) - ord("f"))
        elif symbol in "012345678.":
            cells.append(BLANK if symbol == "." else int(symbol))
        else:
            raise BoardError(f"{symbol!r} is no clue from 0 to 8, nor a run of hidden cells", column=column)
    return Board(rows, cols, bytes(cells[: rows * cols].ljust(rows * cols, bytes([HIDDEN]))))


def write(board: Board) -> str:
    body = re.sub(
        "[?F*]{1,20}", lambda run: chr(ord("f") + len(run[0])), str(board).replace("\n", "").replace("s", ".")
    )
    return f"https://puzz.link/p?mines/{board.cols}/{board.rows}/{body}\n"

"""puzz.link's URLs, ``…?mines/WIDTH/HEIGHT/BODY``, and its pzprv3 files. Nothing is downloaded."""

import re
from urllib.parse import unquote

from ..model.board import Board, Layout
from ..model.cells import BLANK, FLAG, HIDDEN, MAX_SIDE, MINE, check_size
from ..model.errors import BoardError
from .options import Entry, Written
from .text import shown_position
from .typed.lines import Line

# A pzprv3 file has four lines, the grid, the solver's marks and perhaps a history.
MOST_LINES = MAX_SIDE + 5
_KIND = r"mines(?:_edit|_play)?"
_URL = re.compile(rf"\b{_KIND}/(?:[a-z]:?[^/\s]{{0,30}}/)?([0-9]{{1,9}})/([0-9]{{1,9}})(?:/([^/\s&#]*))?")
_FILE_CELLS = {".": HIDDEN, "-": BLANK} | {str(clue): clue for clue in range(9)}


def sniff(text: str) -> bool:
    if "mines" not in text[:400]:
        return False
    head = unquote(text[:400])
    is_url = " " not in head and re.search(rf"(?:^|[?=&:/]){_KIND}/[^/]*/[0-9]", head) is not None
    return is_url or re.search(r"(?:^|\?)pzprv3[.0-9]*/", head) is not None


def opens_pzprv3(text: str) -> bool:
    return text.startswith("pzprv3") and re.fullmatch(r"pzprv3[.0-9]*", text) is not None


def read_pzprv3(lines: list[Line]) -> Entry:
    lines = [line for line in lines if line.text.strip()]
    head = [line.text.strip() for line in lines[1:4]]
    if head and head[0] != "mines":
        raise BoardError(f"this is a puzzle of the kind {head[0][:20]!r}, not mines", lines[1].number)
    if len(head) < 3 or not all(re.fullmatch("[0-9]{1,9}", size) for size in head[1:]):
        raise BoardError("a pzprv3 file begins with the lines pzprv3, mines, ROWS and COLS")
    check_size(rows := int(head[1]), cols := int(head[2]))
    if len(grid := lines[4 : 4 + rows]) < rows:
        raise BoardError(f"the file is cut off: it has {len(grid)} of its {rows} rows", lines[-1].number)
    cells = bytearray()
    for number, text in grid:
        if len(row := text.split()) != cols or not set(row) <= _FILE_CELLS.keys():
            raise BoardError(f"a row has {cols} cells, each a clue from 0 to 8 or '.'", number)
        cells.extend(_FILE_CELLS[symbol] for symbol in row)
    has_marks = any(line.text.strip(". ") for line in lines[4 + rows :])
    notes = ["passed over the solver's marks"] if has_marks else []
    return Entry(board=Board(rows, cols, bytes(cells)), notes=notes)


def read(text: str) -> Board | Entry:
    text = unquote(text)
    if "pzprv3" in text:
        parts = text[text.index("pzprv3") :].replace("_", " ").split("/")
        return read_pzprv3([Line(0, part) for part in parts])
    if "/v:" in text:
        raise BoardError("this URL has a v: part, which means other rules; only plain Minesweeper is solved")
    if not (found := _URL.search(text)):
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


def write(board: Board | Layout) -> Written:
    position, lost = shown_position(board)
    lost += ["the mine total"] if position.mines is not None else []
    lost += [kind for code, kind in ((MINE, "known mines"), (FLAG, "flags")) if code in position.cells]
    symbols = str(position).replace("\n", "").replace("s", ".")
    body = re.sub("[?F*]{1,20}", lambda run: chr(ord("f") + len(run[0])), symbols)
    return Written(f"https://puzz.link/p?mines/{position.cols}/{position.rows}/{body}\n".encode(), lost)

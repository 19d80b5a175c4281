"""Typed grids: our text format, version 1, with its many spellings, `.mine`, and pencil collections."""

import unicodedata
from dataclasses import replace

from ..model.board import Board, Layout
from ..model.display import FLAG, HIDDEN, MINE
from ..model.errors import BoardError
from ..model.grid import check_size, label
from .options import NotABoardError, ReadOptions
from .typed.sheets import PENCIL, Block
from .typed.symbols import EMPTY, FIXED, HIDING, KNOWN, LOOKALIKES, normalise, width_of
from .typed.table import Row, table_of


def read(block: Block, options: ReadOptions) -> Board | Layout:
    _settle_first_line(block, options.format)
    facts = block.facts
    if not block.rows:
        raise (BoardError if "mines" in facts or "start" in facts else NotABoardError)(
            "no grid follows these headers"
        )
    check_size(facts.get("rows", 1), facts.get("cols", 1))
    clues = options.clues or facts.get("clues", "classic")
    numbers, rows = table_of(block, clues == "ranked")
    for key, found in (("rows", len(rows)), ("cols", len(rows[0]))):
        if facts.get(key, found) != found:
            what = "rows" if key == "rows" else "columns"
            cause = f"the header says {facts[key]} {what}, but the grid has {found}; correct one of them"
            raise BoardError(cause, block.lines[key], 1)

    first: dict[str, tuple[int, int]] = {}
    for number, row in zip(numbers, rows, strict=False):
        for symbol, column in row:
            if symbol not in first:
                first[symbol] = number, column
    hidden = None if options.hidden is None else _hidden_symbols(options.hidden)
    for symbol, place in first.items():
        if symbol not in KNOWN and symbol not in (hidden or ()):
            raise BoardError(_unknown(symbol), *place)
    bare = all(symbol in EMPTY or FIXED.get(symbol) == MINE for symbol in first)
    implied = "start" in facts or (bare and hidden is None and not facts.get("mine"))
    try:
        if facts.get("kind", "layout" if implied else "position") == "layout":
            return _layout(block, numbers, rows, clues, options)
        codes = _codes(first, hidden, block)
        if clues == "classic" and codes.get("9") == 9:
            raise BoardError(
                "a classic clue is at most 8; is this a ranked board? Add 'clues: ranked'", *first["9"]
            )
        cells = bytes([codes[symbol] for row in rows for symbol, _ in row])
        total = facts.get("mines")
        if total is None and "mines left" in facts:
            total = facts["mines left"] + cells.count(FLAG) + cells.count(MINE)
            block.notes.append(f"added the flags and known mines to the mines left, for a total of {total}")
        cascade = facts.get("cascade") != "no"
        return Board(
            len(rows), len(rows[0]), cells, total, clues=clues, cascade=cascade, title=facts.get("title")
        )
    except BoardError as error:
        error.line = error.line or block.lines.get("start" if "start" in error.cause else "mines")
        raise


def _settle_first_line(block: Block, format: str | None) -> None:
    """Only the rest of a grid can tell whether ``---``, ``1x2x1`` or ``2 3 2`` is its first row."""
    rows, facts = block.rows, block.facts
    if len(rows) > 1 and set(rows[0].text.strip()) == {"-"}:
        other = any(set(row.text) & set("?.#xX") for row in rows)
        misfit = other or len(rows[0].text.strip()) != width_of(rows[1].text)
        if misfit and (len(rows[0].text.strip()) == 3 or not any("-" in row.text for row in rows[1:])):
            del rows[0]
    if facts.get("mine") and len(rows) == facts["rows"] + 1 and width_of(rows[-1].text) != facts["cols"]:
        del rows[-1]
    as_row = facts.get("as_row")
    if as_row and rows and format != "mine" and len(as_row.text.strip()) == width_of(rows[0].text):
        disagrees = (facts["rows"], facts["cols"]) != (len(rows), width_of(rows[0].text))
        if disagrees and any("x" in row.text for row in rows):
            rows.insert(0, as_row)
            for key in [key for key, line in block.lines.items() if line == as_row.number]:
                del facts[key]
    pencil = PENCIL.fullmatch(rows[0].text) if len(rows) > 1 and format != "text" else None
    if pencil:
        size = int(pencil[1]), int(pencil[2])
        width, dashed = width_of(rows[1].text), any("-" in row.text for row in rows)
        fits = size == (len(rows) - 1, width)
        if (
            format == "pencil"
            or (fits and width != 3)
            or (dashed and "mines" not in facts and (fits or width != 3))
        ):
            block.learn({"rows": size[0], "cols": size[1], "mines": int(pencil[3])}, rows.pop(0).number)
            if width == 3:
                block.notes.append("read the first line as ROWS COLS MINES; --format text makes it a row")


def _hidden_symbols(text: str) -> set[str]:
    return {"", " "} if text.lower() in ("", " ", "space", "empty") else set(normalise(text))


def _unknown(symbol: str) -> str:
    if symbol in LOOKALIKES:
        return f"the letter {symbol} is no cell; perhaps it was meant as {LOOKALIKES[symbol]}"
    if len(symbol) > 1:
        return f"{symbol[:20]!r} is not one cell; a cell is a single symbol, such as 0 to 8, ? or *"
    name = unicodedata.name(symbol, "unnamed").lower()
    return f"unknown symbol {symbol!r} ({name}); use 0 to 8, ?, * or F, or name it with --hidden"


def _codes(first: dict[str, tuple[int, int]], hidden: set[str] | None, block: Block) -> dict[str, int]:
    """What each symbol in use means. Where two compete for a meaning, ask."""

    def name(symbol: str) -> str:
        return repr(symbol) if symbol.strip() else "an empty cell"

    hiding, empty = [s for s in first if s in HIDING], [s for s in first if s in EMPTY]
    if hidden is None:
        rivals = hiding if len({s.lower() for s in hiding}) > 1 else empty if not hiding else []
        if len({s.strip() for s in rivals}) > 1:
            cause = (
                f"both {name(rivals[0])} and {name(rivals[-1])} could mean hidden; say which do with --hidden"
            )
            raise BoardError(cause, *first[rivals[-1]])
        if hiding and empty and "0" in first and not empty[0].strip():
            cause = (
                "an empty cell, in a grid that writes both zeros and hidden cells; fill it, or use --hidden"
            )
            raise BoardError(cause, *first[empty[0]])
        hidden = set(hiding or empty)
        if empty:
            meaning = f"an open zero and {name(hiding[0])} as hidden" if hiding else "hidden"
            block.notes.append(f"read {name(empty[0])} as {meaning}; --hidden overrides that")
    elif others := [s for s in hiding if s not in hidden]:
        if len(others) > 1 or "0" in first:
            raise BoardError(f"{name(others[0])} has no meaning left; add it to --hidden", *first[others[0]])
        block.notes.append(f"read {name(others[0])} as an open zero")
    return {symbol: HIDDEN if symbol in hidden else FIXED.get(symbol, 0) for symbol in first}


def _layout(block: Block, numbers: list[int], rows: list[Row], clues: str, options: ReadOptions) -> Layout:
    cells = bytes([FIXED.get(symbol) == MINE for row in rows for symbol, _ in row])
    start = options.start or block.facts.get("start")
    layout = Layout(len(rows), len(rows[0]), cells, start, clues=clues, title=block.facts.get("title"))
    for number, row, counts in zip(numbers, rows, layout.counts.tolist(), strict=False):
        for (symbol, column), count in zip(row, counts, strict=True):
            if symbol not in EMPTY and FIXED.get(symbol) not in (MINE, count):
                cause = f"this cell says {symbol}, but has {count} mines around it; correct it, or write '.'"
                if not symbol.isdigit():
                    cause = (
                        f"a layout has only mines, '.' and digits, not {symbol!r}; a position has no start"
                    )
                raise BoardError(cause, number, column)
    if block.facts.get("mines", layout.mines) != layout.mines:
        raise BoardError(
            f"the header says {block.facts['mines']} mines, but the layout has {layout.mines}", column=1
        )
    return layout


def read_spoilers(block: Block, options: ReadOptions) -> Board | Layout:
    """Discord's spoilers hide a layout, and the first cell left bare is its start."""
    bare = []
    for r, line in enumerate(block.rows):
        parts = line.text.replace(" ", "").split("||")
        seen = [(symbol, k % 2 == 0) for k, part in enumerate(parts) for symbol in part]
        bare += [(symbol != "0", r, c) for c, (symbol, shown) in enumerate(seen) if shown]
        block.rows[r] = line._replace(text="".join(parts))
    block.facts["kind"] = "layout"
    return read(block, replace(options, start=options.start or (min(bare)[1:] if bare else None)))


def write(board: Board | Layout) -> str:
    """There is always a header, so boards can follow one another in a file."""
    lines = [f"title: {' '.join(board.title.split())}"] if board.title and board.title.strip() else []
    if board.mines is not None:
        lines.append(f"mines: {board.mines}")
    if board.clues != "classic" or board.mines is None:
        lines.append(f"clues: {board.clues}")
    if isinstance(board, Layout):
        lines += [f"start: {label(board.start)}"] if board.start else []
    else:
        lines += [] if board.cascade else ["cascade: no"]
        lines += ["kind: position"] if set(board.cells) == {MINE} else []
    return "\n".join([*lines, str(board), ""])


def write_mine(board: Board) -> str:
    if board.mines is None:
        raise BoardError("a .mine file needs the mine total; give it with --mines")
    return f"{board.cols}x{board.rows}x{board.mines}\n{str(board).translate(str.maketrans('?*s', 'HFH'))}\n"

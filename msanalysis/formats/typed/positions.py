"""Reads a grid of symbols as a position. If a symbol could have two meanings, it raises BoardError."""

from dataclasses import replace

from ...model.board import Board, Layout, has_no_nine
from ...model.cells import FLAG, HIDDEN, MINE, Cell
from ...model.errors import BoardError
from ..applying import solved_layout
from ..fitting import fits
from ..options import Rereading
from .grid import SymbolGrid, name_of
from .headers import DOT_MINE
from .symbols import DIGITS, EMPTY, FIXED, HIDING, HIT

Codes = dict[str, int]
_TATHAMS = {"-": 0, "?": HIDDEN, "*": FLAG, "!": HIDDEN}


def read_position(grid: SymbolGrid) -> Board | Layout:
    """Reads a position. With a ``start`` header it must be solved, and its layout is returned."""
    (rows, cols), facts = grid.table.shape, grid.facts
    # A symbol that ends up with no other meaning is an open zero.
    codes = {symbol: FIXED.get(symbol, 0) for symbol in grid.symbols} | dict.fromkeys(grid.mines, MINE)
    if _is_tathams(grid):
        codes, clicked = codes | _TATHAMS, grid.only("!")
        grid.note("read this as Simon Tatham's Mines writes it: '-' is a zero, and '*' a flag and no mine")
    else:
        codes |= dict.fromkeys(_hidden_as_told(grid) if grid.hidden else _choose_hidden(grid), HIDDEN)
        clicked = _hide_what_was_not_seen(grid, codes)
    if codes.get("9") == 9 and has_no_nine(grid.variant):
        cause = "a classic clue is at most 8; is this a ranked board?"
        raise grid.table.error_at("9", f"{cause} Add 'clues: ranked', or give --mine-symbol 9 or --hidden 9")
    cells = grid.coded(codes).tobytes()
    total, cascade = _total(grid, cells), facts.get("cascade") != "no"
    title, clicked = facts.get("title"), facts.get("clicked", clicked)
    board = Board(
        rows,
        cols,
        cells,
        total,
        variant=grid.variant,
        cascade=cascade,
        title=title,
        clicked=clicked,
        long_clues=tuple(grid.long_clues.items()),
    )
    if "start" not in facts:
        _check_zeros_are_not_hidden(grid, board, codes)
        grid.entry.rereadings = _rereadings(grid, board, codes)
        return board
    if (layout := solved_layout(board)) is None:
        raise BoardError("a position has no start; remove that header, or name the mines with --mine-symbol")
    return replace(layout, start=facts["start"])


def _is_tathams(grid: SymbolGrid) -> bool:
    """Whether the grid is as Tatham's Mines copies it: ``?`` for hidden, and ``-`` for zeros."""
    if grid.hidden - {"?"} or grid.told_mines:
        return False
    has_its_symbols = {"-", "?"} <= grid.symbols <= (DIGITS - {"0"}) | _TATHAMS.keys()
    return has_its_symbols and not grid.touch({"-"}, {"?"})


def _hidden_as_told(grid: SymbolGrid) -> set[str]:
    """Returns the symbols that --hidden names. One other symbol that usually means hidden is then a zero."""
    others = grid.among(HIDING - grid.hidden - grid.mines)
    if others and (len(others) > 1 or "0" in grid.symbols):
        cause = f"{name_of(others[0])} has no meaning left; add it to --hidden, or name it with --mine-symbol"
        raise grid.table.error_at(others[0], cause)
    if others:
        grid.note(f"read {name_of(others[0])} as an open zero")
    return grid.hidden


def _choose_hidden(grid: SymbolGrid) -> list[str]:
    hiding, empty = grid.among((HIDING | {"10"}) - grid.mines), grid.among(EMPTY - grid.mines)
    kinds = {symbol.lower().strip() for symbol in hiding or empty}
    if len(kinds) > 1 and not (DOT_MINE in grid.facts and kinds == {"h", "?"}):
        first, *_, last = hiding or empty
        cause = f"both {name_of(first)} and {name_of(last)} could mean hidden"
        advice = "name the hidden ones with --hidden, and a mine with --mine-symbol"
        raise grid.table.error_at(last, f"{cause}; {advice}")
    if not empty:
        return hiding
    name = name_of(empty[0])
    if hiding:
        _check_could_be_zero(grid, empty[0], hiding[0])
        grid.note(f"read {name} as an open zero and {name_of(hiding[0])} as hidden; --hidden overrides that")
        return hiding
    if _shows_every_mine(grid):
        if "0" not in grid.symbols and not grid.touch(set(empty), grid.mines):
            grid.note(f"read {name} as an open zero, since every mine is shown; --hidden overrides that")
            return []
        advice = f"give --start if this is a layout, or else --hidden {_as_option(empty[0])}"
        grid.entry.doubt = f"{name} could be hidden or safe; {advice}"
    grid.note(f"read {name} as hidden; --hidden overrides that")
    return empty


def _check_could_be_zero(grid: SymbolGrid, empty: str, hiding: str) -> None:
    if "0" in grid.symbols and not empty.strip():
        cause = "an empty cell, in a grid that writes both zeros and hidden cells; fill it, or use --hidden"
        raise grid.table.error_at(empty, cause)
    if not grid.symbols & DIGITS and grid.kind != "position":
        cause = f"with no clue in the grid, {hiding!r} could be a mine or hidden"
        advice = f"say which with --mine-symbol {hiding!r} or --hidden {hiding!r}"
        raise grid.table.error_at(hiding, f"{cause}; {advice}")


def _check_zeros_are_not_hidden(grid: SymbolGrid, board: Board, codes: Codes) -> None:
    """Refuses dots beside an ``x`` that fit both as zeros by a hidden cell and as hidden cells by a mine."""
    zeros = [symbol for symbol in grid.among(EMPTY) if codes[symbol] == 0]
    hidden = [symbol for symbol in grid.order if codes.get(symbol) == HIDDEN]
    if grid.hidden or not grid.touch(set(zeros), set(hidden)):
        return
    swapped = grid.coded(codes | dict.fromkeys(zeros, HIDDEN) | dict.fromkeys(hidden, MINE)).tobytes()
    if fits(board) is not False and fits(replace(board, cells=swapped, clicked=None)) is not False:
        zero, mark = _as_option(zeros[0]), _as_option(hidden[0])
        cause = f"{name_of(hidden[0])} could be hidden, or a mine among hidden cells"
        advice = f"give --hidden {mark}, or --hidden {zero} --mine-symbol {mark}"
        raise grid.table.error_at(hidden[0], f"{cause}; {advice}")


def _shows_every_mine(grid: SymbolGrid) -> bool:
    """Whether the digits and the total count just the mines that are shown, as in a dump of a layout."""
    total = grid.facts.get("mines", grid.options.mines)
    if grid.kind == "position" or not grid.mines or total not in (None, grid.marked(grid.mines).sum()):
        return False
    return not grid.miscounts(grid.mines)


def _hide_what_was_not_seen(grid: SymbolGrid, codes: Codes) -> Cell | None:
    """Changes ``codes`` to hide the mines that a lost game shows. Returns the one hit, if known."""
    shown, clicked = grid.mines - grid.told_mines, None
    if DOT_MINE in grid.facts:
        codes |= {symbol: code for symbol, code in (("m", HIDDEN), ("M", FLAG)) if symbol in shown}
        # Where m does not mark every mine, a single one is the mine that was hit.
        if "m" in shown and grid.marked({"m", "M"}).sum() < grid.facts["mines"]:
            clicked = grid.only("m")
    if HIT in shown and (hit := grid.only(HIT)):
        clicked = hit
        codes |= {symbol: HIDDEN for symbol, code in codes.items() if code == MINE}
        grid.note("this game was lost, so the mines that it shows are read as hidden cells")
    return clicked


def _total(grid: SymbolGrid, cells: bytes) -> int | None:
    if "mines" in grid.facts or "mines left" not in grid.facts:
        return grid.facts.get("mines")
    total = grid.facts["mines left"] + cells.count(FLAG) + cells.count(MINE)
    grid.note(f"added the flags and known mines to the mines left, for a total of {total}")
    return total


def _as_option(symbols: str) -> str:
    """These symbols as one would type them after --hidden or --mine-symbol."""
    return repr(symbols) if symbols.strip() else "empty"


def _rereadings(grid: SymbolGrid, board: Board, codes: Codes) -> list[Rereading]:
    """The readings to suggest, should this one turn out to be inconsistent."""
    total = grid.options.mines if board.mines is None else board.mines
    hidden, zeros, mines = ([s for s in grid.order if codes.get(s) == code] for code in (HIDDEN, 0, MINE))
    found = []

    def suggest(advice: str, changes: Codes, total: int | None = total) -> None:
        if total is None or total <= len(board.cells):
            cells = grid.coded(codes | changes).tobytes()
            found.append(Rereading(advice, replace(board, cells=cells, mines=total, clicked=None)))

    for zero in zeros:
        if zero != "0" and hidden:
            options = f"--hidden {_as_option(zero)} --mine-symbol {_as_option(hidden[0])}"
            advice = f"{name_of(zero)} is hidden and {name_of(hidden[0])} a mine: try {options}"
            suggest(advice, {zero: HIDDEN} | dict.fromkeys(hidden, MINE))
        if zero != "0" or not hidden:
            symbols = _as_option("".join([zero, *hidden]))
            suggest(f"{name_of(zero)} is hidden: try --hidden {symbols}", {zero: HIDDEN})
    if mines:
        symbols = _as_option("".join(hidden + mines))
        suggest(f"{name_of(mines[0])} is only a flag: try --hidden {symbols}", dict.fromkeys(mines, FLAG))
    if total is not None and (marks := board.cells.count(FLAG) + board.cells.count(MINE)):
        suggest(f"{total} is the number of mines left: write 'mines left: {total}'", {}, total + marks)
    return found

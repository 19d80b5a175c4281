"""A table's symbols, with what the headers and the options say of them."""

import unicodedata
from collections.abc import Set
from itertools import chain

import numpy as np

from ...model.board import Board
from ...model.cells import HIDDEN, HOLE, LONG_CLUE, Array, Cell, Clue, to_cells, where
from ...model.errors import BoardError
from ...model.fitting import wrong_clues
from ...model.own import OwnRule
from ..options import Entry, ReadOptions
from ..variants import read_clue
from .sheets import Sheet
from .symbols import DIGITS, KNOWN, LOOKALIKES, MINES, normalise
from .table import Table


class SymbolGrid:
    """A grid's symbols. Options name ``hidden`` and ``told_mines``; ``mines`` has all that mean a mine."""

    def __init__(self, table: Table, sheet: Sheet, options: ReadOptions) -> None:
        self.table, self.facts, self.options = table, sheet.facts, options
        self.entry = Entry(notes=[*sheet.notes, *table.notes], fields=dict(sheet.fields), has_symbols=True)
        self.kind = options.kind or sheet.facts.get("kind")
        is_a_hole = "~" not in f"{options.hidden}{options.mine_symbol}"
        holes = [
            (r, c)
            for r, row in enumerate(table.rows)
            if "~" in row
            for c, text in enumerate(row)
            if text == "~"
        ]
        self.variant = sheet.variant(options).with_holes(holes if is_a_hole else ())
        self.variant.check_size(*table.shape)
        self.geometry = self.variant.geometry(*table.shape)
        self.long_clues = self._read_long_clues()
        rows = table.rows
        if self.long_clues:
            # To all that tells symbols apart, a long clue is just another digit.
            cols = table.shape[1]
            rows = [
                ["9" if r * cols + c in self.long_clues else text for c, text in enumerate(row)]
                for r, row in enumerate(rows)
            ]
        # In the order in which they first appear, so that an error points at the first fault.
        self.order = list(dict.fromkeys(symbol for row in rows for symbol in row))
        self.symbols = set(self.order) - ({"~"} if is_a_hole else set())
        place = {symbol: k for k, symbol in enumerate(self.order)}
        self._places = np.array([[place[symbol] for symbol in row] for row in rows])
        self.hidden = self._told(options.hidden, "--hidden")
        self.told_mines = self._told(options.mine_symbol, "--mine-symbol")
        if both := self.hidden & self.told_mines:
            raise BoardError(f"--hidden and --mine-symbol both name {name_of(min(both))}")
        self.mines = self.told_mines | ((self.symbols & MINES) - self.hidden)
        if "-1" in self.symbols - self.hidden - self.mines:
            self._take_minus_one_as_mines()
        for symbol in self.among(self.symbols - KNOWN - self.hidden - self.mines):
            raise table.error_at(symbol, _unknown(symbol))

    def _read_long_clues(self) -> dict[int, Clue]:
        if not self.variant.has_long_clues:
            return {}
        texts = set[str]().union(*self.table.rows) - DIGITS - {self.options.hidden, self.options.mine_symbol}
        read = {text: read_clue(text, self.variant, self.geometry) for text in texts}
        if not isinstance(self.variant.rule, OwnRule):
            read.pop("-1", None)
        cells = enumerate(chain.from_iterable(self.table.rows))
        return {index: clue for index, text in cells if (clue := read.get(text)) is not None}

    def _told(self, option: str | None, name: str) -> set[str]:
        """The symbols in the grid that an option names: one word or number, or each of several characters."""
        if option is None:
            return set()
        text = normalise(option)
        if text.lower() in ("", " ", "space", "empty"):
            named = {"", " "}
        else:
            named = {text} if text in self.symbols or text[-1].isdigit() else set(text)
        if not named & self.symbols:
            self.note(f"{name} has no effect on this board, which has no {option!r}")
        return named & self.symbols

    def _take_minus_one_as_mines(self) -> None:
        has_only_numbers = self.symbols - DIGITS == {"-1"} and len(self.symbols) > 1
        if not (has_only_numbers or self.kind == "layout") or self.miscounts({"-1"}):
            cause = "-1 could be hidden or a mine, and the numbers do not count it as a mine"
            raise self.table.error_at("-1", f"{cause}; say which with --hidden -1 or --mine-symbol -1")
        if not self._is_surely_a_layout({"-1"}):
            cause = "-1 could be hidden or a mine, since no number touches some of them"
            raise self.table.error_at("-1", f"{cause}; say which with --hidden -1 or --mine-symbol -1")
        self.mines.add("-1")
        self.note("read -1 as a mine, since the numbers agree; --hidden -1 overrides that")

    def _is_surely_a_layout(self, mines: Set[str]) -> bool:
        """Whether the grid is declared a layout, or these cells would have to be mines even if hidden."""
        marked, total = self.marked(mines), self.facts.get("mines", self.options.mines)
        if self.kind == "layout" or self.options.start or "start" in self.facts:
            return True
        return total == marked.sum() or not (marked & (self.geometry.count_around(~marked) == 0)).any()

    def note(self, text: str) -> None:
        self.entry.notes.append(text)

    def among(self, symbols: Set[str]) -> list[str]:
        """Those of these symbols that the grid uses, in order of first appearance."""
        return [symbol for symbol in self.order if symbol in symbols]

    def coded(self, codes: dict[str, int]) -> Array:
        found = np.array([codes.get(symbol, HOLE) for symbol in self.order], np.uint8)[self._places]
        found.flat[list(self.long_clues)] = LONG_CLUE
        return found

    def clues_alone(self, mines: Set[str]) -> Board:
        """The position that has the grid's clues, with every other cell hidden."""
        codes = {symbol: int(symbol) if symbol in DIGITS - mines else HIDDEN for symbol in self.symbols}
        cells, long_clues = self.coded(codes).tobytes(), tuple(self.long_clues.items())
        return Board(*self.table.shape, cells, variant=self.variant, long_clues=long_clues)

    def marked(self, symbols: Set[str]) -> Array:
        return np.array([symbol in symbols for symbol in self.order])[self._places]

    def only(self, symbol: str) -> Cell | None:
        """The cell with this symbol, if there is just one."""
        found = where(self.marked({symbol}))
        return found[0] if len(found) == 1 else None

    def touch(self, these: Set[str], those: Set[str]) -> bool:
        return bool((self.marked(these) & (self.geometry.count_around(self.marked(those)) > 0)).any())

    def miscounts(self, mines: Set[str]) -> list[Cell]:
        """The cells whose digit would be wrong if these symbols were the mines."""
        if not (self.variant.is_standard_or_ranked or self.variant.rule.changes):
            wrong = wrong_clues(self.clues_alone(mines), self.marked(mines).tobytes())
            return to_cells(wrong, self.geometry.cols)
        codes = {symbol: int(symbol) if symbol in DIGITS - mines else HIDDEN for symbol in self.symbols}
        digits = self.coded(codes)
        return where((digits < HIDDEN) & (digits != self.geometry.count_around(self.marked(mines))))


def name_of(symbol: str) -> str:
    return repr(symbol) if symbol.strip() else "an empty cell"


def _unknown(symbol: str) -> str:
    otherwise = "or name it with --hidden or --mine-symbol"
    if symbol in LOOKALIKES:
        meant = "5, or s" if symbol == "S" else LOOKALIKES[symbol]
        return f"the letter {symbol} is no cell; perhaps it was meant as {meant}. Correct it, {otherwise}"
    if "+" in symbol:
        return f"{symbol[:20]!r} is no cell; for clues such as 1+3, write 'variant: wall' and use spaces"
    if len(symbol) > 1:
        return f"{symbol[:20]!r} is not one cell; write a single symbol, such as 0 to 8, ? or *, {otherwise}"
    name = unicodedata.name(symbol, "unnamed").lower()
    return f"unknown symbol {symbol!r} ({name}); use 0 to 8, ?, * or F, {otherwise}"

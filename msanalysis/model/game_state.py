"""What a game shows and, for a referee, the layout behind it. `Follower` adds what can be deduced."""

from collections.abc import Iterator

import numpy as np

from .board import Board, display_of, unchecked_board
from .budget import TABLE_BYTES
from .cell_codes import HIDDEN, cascade
from .cells import Array, count_around, neighbours
from .errors import BudgetError
from .rule import rule_named

# What opening a cell replaced: for each run of cells, where it starts and the codes that it had.
Change = list[tuple[int, bytes]]


class Showing:
    """Cells are indices in reading order.

    An agent's is told each display with `see`. A referee's is told the mines with `lay`, and opens cells
    itself.
    """

    def __init__(self, rows: int, cols: int, mines: int | None, clues: str, title: str | None = None) -> None:
        self.rows, self.cols, self.mines, self.rule = rows, cols, mines, rule_named(clues)
        #: 1 at each mine; empty until it is laid.
        self.layout = b""
        self.opened = 0
        self._title = title
        self._shown = bytearray([HIDDEN]) * (rows * cols)
        self._history: list[bytes] = []
        self._board: Board | None = None
        self._counts = b""
        self.forget()

    @property
    def board(self) -> Board:
        """The position, with its earlier displays where those matter."""
        if self._board is None:
            shown, history = bytes(self._shown), tuple(self._history)
            self._board = unchecked_board(
                self.rows, self.cols, shown, self.mines, self.rule.name, self._title, history
            )
        return self._board

    @property
    def shown(self) -> bytes:
        """The board's cells, without the cost of a `Board`."""
        return bytes(self._shown)

    @property
    def cleared(self) -> bool:
        return len(self._shown) - self.opened == self.mines

    def code(self, cell: int) -> int:
        return self._shown[cell]

    def see(self, board: Board) -> None:
        """Take a later display of the same game."""
        if board.cells != self._shown or self._board is None:
            if len(board.history) < len(self._history):
                self.forget()
            self._show(bytearray(board.cells))
            self._history, self._board = list(board.history), board

    def lay(self, layout: bytes) -> None:
        """Put the mines here. They must fit what is shown."""
        self.layout, self._counts, self._moment = layout, b"", object()

    def open(self, cell: int) -> Change:
        """Open a safe cell, and whatever its zeros open."""
        runs = cascade(self._all_counts(), cell, self.cols)
        return self._open_counts(runs) if self.rule.shows_counts else self._open_by_rule(runs)

    def open_all(self, cells: list[int]) -> int:
        """With plain counts: `open` each that is still hidden, for good. Returns how many those were."""
        shown, counts, moves = self._shown, self._all_counts(), 0
        for cell in cells:
            if shown[cell] != HIDDEN:
                continue
            moves, shown[cell] = moves + 1, counts[cell]
            # These cascades are mostly small, so cell by cell is faster than by runs.
            zeros = [] if counts[cell] else [cell]
            for zero in zeros:
                for other in neighbours(zero, self.rows, self.cols):
                    if shown[other] == HIDDEN:
                        shown[other] = counts[other]
                        if not counts[other]:
                            zeros.append(other)
        self._show(shown)
        return moves

    def _all_counts(self) -> bytes:
        self._counts = self._counts or count_around(self._as_grid(self.layout)).tobytes()
        return self._counts

    def undo(self, change: Change) -> None:
        """Take back the latest `open` that still stands."""
        for start, codes in reversed(change):
            self._shown[start : start + len(codes)] = codes
        del self._history[-1:]
        self._show(self._shown)
        self.forget()

    def _open_counts(self, runs: Iterator[slice]) -> Change:
        change: Change = []
        for run in runs:
            before = bytes(self._shown[run])
            if hidden := before.count(HIDDEN):
                change.append((run.start, before))
                self._shown[run] = self._counts[run]
                self.opened += hidden
        self._moved()
        return change

    def _open_by_rule(self, runs: Iterator[slice]) -> Change:
        before = bytes(self._shown)
        if self.rule.changes and self.opened:
            if len(self._history) * len(before) > TABLE_BYTES:
                raise BudgetError("the game's history of displays outgrew its memory cap")
            self._history.append(before)
        opened = np.frombuffer(before, np.uint8) < HIDDEN
        for run in runs:
            opened[run] = True
        self._show(
            bytearray(display_of(self.rule, self._as_grid(self._counts), opened.reshape(self.rows, -1)))
        )
        if self.rule.changes:
            return [(0, before)]
        changed = np.flatnonzero(self._as_grid(before) != self._as_grid(self._shown))
        return [(cell, bytes([HIDDEN])) for cell in changed.tolist()]

    def _show(self, codes: bytearray) -> None:
        self._shown, self.opened = codes, len(codes) - codes.count(HIDDEN)
        self._moved()

    def _moved(self) -> None:
        self._board = None
        # A new object for each state of the game. Whichever path `holds` it need not load the game again.
        self._moment = object()

    def forget(self) -> None:
        """Drop all that was worked out."""
        self._moved()

    def _as_grid(self, cells: bytes | bytearray) -> Array:
        return np.frombuffer(cells, np.uint8).reshape(self.rows, self.cols)

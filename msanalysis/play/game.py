"""One game, under any of the four rules."""

from __future__ import annotations

import secrets
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from random import Random

import numpy as np

from ..analysis.position import Analysis
from ..model.board import Board, Layout
from ..model.budget import DEFAULT_SECONDS
from ..model.dealing import Deal, stream_key
from ..model.display import FLAG, HIDDEN, cascade, show
from ..model.errors import BudgetError, IllegalMoveError, MinesweeperError
from ..model.grid import Cell, count_around, label, neighbours
from . import bayes
from .judge import Judge
from .moves import Loss, Move, Observation

RULES = ("classic", "ranked", "harsh", "lenient")
BAYESWEEPER = ("harsh", "lenient")


def check_rules(deal: Deal, rules: str, bias: float) -> Deal:
    """The deal as these rules play it."""
    if rules not in RULES:
        raise MinesweeperError(f"the rules are {', '.join(RULES)}; not {rules!r}")
    if not 0 <= bias <= 1 or (bias and rules not in BAYESWEEPER):
        raise MinesweeperError("the bias is from 0 to 1, and only for the harsh and lenient rules")
    if rules in BAYESWEEPER and deal.first != "opening":
        raise MinesweeperError("in Bayesweeper the first click always gives an opening")
    if deal.clues == "ranked" and rules != "ranked":
        raise MinesweeperError("ranked clues are played under the ranked rules")
    return replace(deal, clues="ranked" if rules == "ranked" else "classic")


@dataclass(frozen=True)
class _State:
    board: Board  # with no flags
    mines: bytes = b""  # empty until the first click
    counts: bytes = b""
    start: Cell | None = None
    flags: frozenset[int] = frozenset()
    fatal: int | None = None
    guessed: bool = False


class Game:
    """A game is fixed by its settings, its seed and its moves. Cells are ``(row, col)`` from 0.

    ``number`` picks one of the seed's games. A move that raises, IllegalMoveError or BudgetError,
    leaves the game as it was. Give an agent `observe`, never the game.
    """

    def __init__(
        self,
        deal: Deal,
        rules: str = "classic",
        *,
        seed: int | None = None,
        number: int = 0,
        bias: float = 0.0,
        no_guess: bool = False,
        budget: float = DEFAULT_SECONDS,
    ) -> None:
        self.deal = check_rules(deal, rules, bias)
        if no_guess and rules in BAYESWEEPER:
            raise MinesweeperError("Bayesweeper fixes no layout, so it cannot promise a no-guess one")
        self.rules, self.bias, self.no_guess, self.number = rules, bias, no_guess, number
        self.seed = secrets.randbits(53) if seed is None else seed
        self.moves: list[Move] = []
        self._judge = Judge(budget)
        cells = bytes([HIDDEN]) * (deal.rows * deal.cols)
        self._states = [_State(Board(deal.rows, deal.cols, cells, deal.mines, clues=self.deal.clues))]
        # The arena sets this to learn whether a guess was ever forced.
        self._watch_guesses = False
        # While a record is replayed: the layout to take instead of drawing one.
        self._scripted = b""

    @property
    def state(self) -> str:
        """``ready``, ``playing``, ``won`` or ``lost``."""
        now = self._states[-1]
        if now.fatal is not None:
            return "lost"
        if not now.mines:
            return "ready"
        return "won" if now.board.cells.count(HIDDEN) == self.deal.mines else "playing"

    @property
    def over(self) -> bool:
        return self.state in ("won", "lost")

    @property
    def board(self) -> Board:
        """What the player sees, flags included."""
        now = self._states[-1]
        if not now.flags:
            return now.board
        cells = bytearray(now.board.cells)
        for cell in now.flags:
            cells[cell] = FLAG
        return replace(now.board, cells=bytes(cells))

    @property
    def progress(self) -> float:
        """Safe cells opened, as a share of all safe cells."""
        cells = self._states[-1].board.cells
        return (len(cells) - cells.count(HIDDEN)) / (len(cells) - self.deal.mines)

    @property
    def layout(self) -> Layout:
        """The mines, once the game is over."""
        if not self.over:
            raise MinesweeperError("the layout is hidden until the game ends")
        now = self._states[-1]
        return Layout(self.deal.rows, self.deal.cols, now.mines, now.start, clues=self.deal.clues)

    @property
    def loss(self) -> Loss | None:
        now = self._states[-1]
        if now.fatal is None:
            return None
        cell = divmod(now.fatal, self.deal.cols)
        with suppress(BudgetError):
            result = self.analysis()
            mine, least = result.fraction(cell), result.fraction(result.optimal[0])
            kind = "bad-luck" if mine == least else "worse-guess" if least else "needless-guess"
            kind = "provable-mine" if mine == 1 else kind
            return Loss(cell, kind, mine, least, result.optimal, now.board, self.layout)
        return Loss(cell, "unknown", None, None, [], now.board, self.layout)

    def observe(self) -> Observation:
        return Observation(self.board, self.rules, self.deal.first, bool(self._states[-1].mines))

    def analysis(self) -> Analysis:
        """The position as a player could analyse it, under the uniform prior whatever the bias."""
        return self._judge.analysis(self._states[-1].board)

    def open(self, cell: Cell) -> None:
        self.move(Move("open", cell))

    def flag(self, cell: Cell) -> None:
        """Put a flag on a hidden cell, or take it off."""
        self.move(Move("flag", cell))

    def chord(self, cell: Cell) -> None:
        """Open the unflagged neighbours of a number that has as many flags around it."""
        self.move(Move("chord", cell))

    def undo(self) -> None:
        """Take back the last move. Making it again has the same result."""
        if not self.moves:
            raise IllegalMoveError("there is no move to undo")
        self.moves.pop()
        self._states.pop()
        self._judge.forget()

    def move(self, move: Move) -> None:
        now = self._states[-1]
        if self.over:
            raise IllegalMoveError("the game is over")
        try:
            index = now.board.index(move.cell)
        except MinesweeperError as error:
            raise IllegalMoveError(str(error)) from None
        if move.action == "chord":
            try:
                after = self._open_all(now, self._chorded(now, index))
            except BudgetError:
                self._judge.forget()
                raise
        elif move.action not in ("open", "flag"):
            raise IllegalMoveError(f"a move is open, flag or chord, not {move.action!r}")
        elif now.board.cells[index] != HIDDEN:
            raise IllegalMoveError(f"{label(move.cell)} is open already")
        elif move.action == "flag":
            after = replace(now, flags=now.flags ^ {index})
        elif index in now.flags:
            raise IllegalMoveError(f"{label(move.cell)} is flagged; take the flag off first")
        else:
            after = self._open(now, index)
        self._states.append(after)
        self.moves.append(Move(move.action, divmod(index, self.deal.cols)))

    def _chorded(self, now: _State, index: int) -> list[int]:
        if self.rules == "ranked":
            raise IllegalMoveError("a rank is no count of mines, so there is no chording under ranked rules")
        around, shown = neighbours(index, self.deal.rows, self.deal.cols), now.board.cells[index]
        if shown == HIDDEN or len(now.flags.intersection(around)) != shown:
            raise IllegalMoveError("a chord needs an open number with as many flags around it")
        cells = [cell for cell in around if now.board.cells[cell] == HIDDEN and cell not in now.flags]
        if not cells:
            raise IllegalMoveError("there is nothing left to open around that number")
        return cells

    def _open_all(self, now: _State, cells: Iterable[int]) -> _State:
        for cell in cells:
            if now.fatal is None and now.board.cells[cell] == HIDDEN:
                if now.board.cells.count(HIDDEN) == self.deal.mines:
                    break
                now = self._open(now, cell)
        return now

    def _open(self, now: _State, index: int) -> _State:
        rows, cols, board = self.deal.rows, self.deal.cols, now.board
        mines, counts, start, guessed = now.mines, now.counts, now.start, now.guessed
        if self._scripted:
            mines, start = self._scripted, start or divmod(index, cols)
        elif not mines:
            start = divmod(index, cols)
            mines = self._first_layout(board, start)
        elif self.rules in BAYESWEEPER:
            guessed = guessed or not self._judge.safe_cells(board)
            mines = self._judged_layout(now, index)
        elif self._watch_guesses and not guessed:
            guessed = not self._judge.safe_cells(board)
        if mines is not now.mines:
            counts = count_around(np.frombuffer(mines, np.uint8).reshape(rows, cols)).tobytes()
        if mines[index]:
            return _State(board, mines, counts, start, now.flags, index, guessed)
        board = _after_opening(board, counts, index, keep=bool(now.mines))
        flags = frozenset(cell for cell in now.flags if board.cells[cell] == HIDDEN)
        return _State(board, mines, counts, start, flags, None, guessed)

    def _first_layout(self, board: Board, start: Cell) -> bytes:
        try:
            deal = self.deal.starting(start)
        except MinesweeperError as error:
            raise IllegalMoveError(str(error)) from None
        if self.no_guess:
            from ..generating import Recipe

            return Recipe(deal, "no-guess").make(self.seed, self.number, self._judge.seconds).cells
        key = stream_key(self.seed, self.number, "bias")
        if self.bias and Random(key).random() < self.bias:
            return bayes.steered_deal(deal, board, key)
        return deal.layout(self.seed, self.number).cells

    def _judged_layout(self, now: _State, index: int) -> bytes:
        """Bayesweeper: decide the click by the rule, then make the layout agree."""
        if index in self._judge.safe_cells(now.board):
            return now.mines
        result, cell = self._judge.analysis(now.board), divmod(index, self.deal.cols)
        if cell in result.safe:
            return now.mines
        rng = Random(stream_key(self.seed, self.number, now.board.cells.count(HIDDEN), index))
        chance = result.fraction(cell)
        mined = cell not in result.optimal
        if mined and self.rules == "lenient":
            mined = rng.randrange(chance.denominator) < chance.numerator
        if now.mines[index] == mined:
            return now.mines
        steered = not mined and rng.random() < self.bias
        return bayes.redraw(result, index, mined, rng, steered, self._judge.seconds)

    def hint(self) -> str:
        """A safe move and its proof or, at a forced guess, M(S)."""
        from ..explaining import explain

        if self.state != "playing":
            return "The game is over." if self.over else "The first click is always safe."
        return explain(self._states[-1].board, budget=min(self._judge.seconds, 3)).text

    def _keep_last(self, moves: int) -> None:
        """Bound the memory of a game that will never be saved, at the price of a shorter undo."""
        del self.moves[:-moves], self._states[: -moves - 1]

    def __repr__(self) -> str:
        return f"<Game {self.deal}, {self.rules}: {self.state}>"


def _after_opening(board: Board, counts: bytes, index: int, keep: bool) -> Board:
    """The display after a safe cell is opened. With ``keep``, a ranked one remembers the last."""
    rows, cols = board.rows, board.cols
    if board.clues == "classic" and counts[index]:
        return Board(
            rows,
            cols,
            board.cells[:index] + counts[index : index + 1] + board.cells[index + 1 :],
            board.mines,
        )
    opened = bytearray((board.to_array() < HIDDEN).tobytes())
    cascade(counts, opened, index, rows, cols)
    grids = (np.frombuffer(cells, np.uint8).reshape(rows, cols) for cells in (counts, opened))
    history = (*board.history, board.cells) if keep and board.clues == "ranked" else ()
    return replace(board, cells=show(next(grids), next(grids), board.clues), history=history)

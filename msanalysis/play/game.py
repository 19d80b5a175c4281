"""One game, under any of the four rules."""

from __future__ import annotations

import secrets
from dataclasses import dataclass, field, replace
from random import Random

import numpy as np

from .. import solver
from ..analysis.position import Analysis, solution_of
from ..model.board import Board, Layout
from ..model.boundary import as_seed, as_whole, index_on
from ..model.budget import DEFAULT_SECONDS, Budget
from ..model.cell_codes import FLAG, HIDDEN
from ..model.cells import Cell, label, neighbours
from ..model.dealing import Deal
from ..model.errors import IllegalMoveError, MinesweeperError
from ..model.replay import BAYESWEEPER, RULES
from ..model.rule import CLUE_RULES
from ..model.streams import stream_key
from . import bayesweeper
from .coaching import Fatal, hint, judge_loss
from .moves import Loss, Move, Observation


def check_rules(deal: Deal, rules: str, bias: float) -> Deal:
    """The deal as these rules play it. Rules that are named for a kind of clue bring that kind with them."""
    if rules not in RULES:
        raise MinesweeperError(f"the rules are {', '.join(RULES)}; not {rules!r}")
    if not 0 <= bias <= 1 or (bias and rules not in BAYESWEEPER):
        raise MinesweeperError("the bias is from 0 to 1, and only for the harsh and lenient rules")
    if rules in BAYESWEEPER and deal.first != "opening":
        raise MinesweeperError("in Bayesweeper the first click always gives an opening")
    if rules in CLUE_RULES and not CLUE_RULES[rules].shows_counts:
        return replace(deal, clues=rules)
    if deal.clues in RULES and not CLUE_RULES[deal.clues].shows_counts:
        raise MinesweeperError(f"{deal.clues} clues are played under the {deal.clues} rules")
    return deal


@dataclass(slots=True)
class Turn:
    """What one move changed, which is all that a game keeps of its past. Layouts are packed, a bit a cell."""

    openings: list[solver.Change] = field(default_factory=list)
    toggled: list[int] = field(default_factory=list)  # flags
    old_layout: bytes = b""
    new_layout: bytes = b""  # empty if the move drew none


class Game:
    """A game is fixed by its settings, its seed and its moves. Cells are ``(row, col)`` from 0.

    ``number`` picks one of the seed's games, and ``budget`` is for one move. A move that raises,
    IllegalMoveError or BudgetError, leaves the game as it was. Give an agent `observe`, never the game.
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
        self.rules, self.bias, self.no_guess = rules, float(bias), bool(no_guess)
        self.seed = secrets.randbits(53) if seed is None else as_seed(seed)
        self.number, self.budget = as_whole(number, "number"), budget
        self.moves: list[Move] = []
        self._turns: list[Turn] = []
        self._follower = solver.Follower(deal.rows, deal.cols, deal.mines, self.deal.clues)
        self._flags: set[int] = set()
        self._start: Cell | None = None
        self._fatal: Fatal | None = None
        self._loss: Loss | None = None
        self._given = b""  # a layout to play, where none is to be dealt
        self._analysis: Analysis | None = None
        if self._follower.rule.shows_counts:
            solver.note_work(deal.rows * deal.cols)

    @property
    def state(self) -> str:
        """``ready``, ``playing``, ``won`` or ``lost``."""
        if self._fatal is not None:
            return "lost"
        if not self._follower.opened:
            return "ready"
        return "won" if self._follower.cleared else "playing"

    @property
    def over(self) -> bool:
        return self._fatal is not None or self._follower.cleared

    @property
    def board(self) -> Board:
        """What the player sees, flags included."""
        board = self._follower.board
        if not self._flags:
            return board
        cells = bytearray(board.cells)
        for cell in self._flags:
            cells[cell] = FLAG
        return replace(board, cells=bytes(cells))

    @property
    def progress(self) -> float:
        """Safe cells opened, as a share of all safe cells."""
        return self._follower.opened / (self.deal.rows * self.deal.cols - self.deal.mines)

    @property
    def layout(self) -> Layout:
        """The mines, once the game is over."""
        if not self.over:
            raise MinesweeperError("the layout is hidden until the game ends")
        return Layout(
            self.deal.rows, self.deal.cols, self._follower.layout, self._start, clues=self.deal.clues
        )

    @property
    def loss(self) -> Loss | None:
        if self._fatal is None:
            return None
        if self._loss is None or self._loss.kind == "unknown":
            self._loss = judge_loss(self._fatal, self.layout, self.rules, self.budget)
        return self._loss

    @property
    def _mines(self) -> bytes:
        return self._follower.layout or self._given

    def observe(self) -> Observation:
        return Observation(self.board, self.rules, self.deal.first, self._follower.opened > 0)

    def analysis(self) -> Analysis:
        """The position as a player could analyse it, under the uniform prior whatever the bias."""
        return self._analyse(Budget(self.budget))

    def _analyse(self, budget: Budget) -> Analysis:
        if self._analysis is not None and not self._analysis.exact:
            # There may be more time now than there was.
            self._follower.forget()
        solution = self._follower.solution(budget)
        if self._analysis is None or solution_of(self._analysis) is not solution:
            self._analysis = Analysis(self._follower.board, solution, budget.seconds)
        return self._analysis

    def hint(self) -> str:
        """A safe move and its proof or, at a forced guess, the best one."""
        if self.state != "playing":
            return "The game is over." if self.over else "The first click is always safe."
        return hint(self.board, self.rules, self.budget).text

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
        self._take_back(self._turns.pop())

    def move(self, move: Move) -> None:
        self._play(move, b"")

    def _play(self, move: Move, scripted: bytes) -> None:
        """With a ``scripted`` layout, as a record has, none is drawn."""
        index, turn = self._legal_index(move), Turn()
        try:
            if move.action == "flag":
                self._toggle([index], turn)
            else:
                budget = Budget(self.budget)
                targets = self._chorded(index) if move.action == "chord" else [index]
                # A chord opens its cells in turn, but the player saw none of their numbers.
                seen = self._follower.board if targets[1:] else None
                for cell in targets:
                    if not self.over and self._follower.code(cell) == HIDDEN:
                        self._lay(scripted or self._layout_for(cell, budget), turn)
                        if self._follower.layout[cell]:
                            self._fatal = Fatal(index, targets, cell, seen or self._follower.board)
                        else:
                            self._open(cell, turn)
        except BaseException:
            self._take_back(turn)
            raise
        self._turns.append(turn)
        self.moves.append(Move(move.action, divmod(index, self.deal.cols)))

    def _legal_index(self, move: Move) -> int:
        if self.over:
            raise IllegalMoveError("the game is over")
        if move.action not in ("open", "flag", "chord"):
            raise IllegalMoveError(f"a move is open, flag or chord, not {move.action!r}")
        try:
            index = index_on(move.cell, self.deal.rows, self.deal.cols)
        except MinesweeperError as error:
            raise IllegalMoveError(str(error)) from None
        if move.action != "chord" and self._follower.code(index) != HIDDEN:
            raise IllegalMoveError(f"{label(divmod(index, self.deal.cols))} is open already")
        if move.action == "open" and index in self._flags:
            raise IllegalMoveError(
                f"{label(divmod(index, self.deal.cols))} is flagged; take the flag off first"
            )
        return index

    def _chorded(self, index: int) -> list[int]:
        rule, code = self._follower.rule, self._follower.code
        if not rule.shows_counts:
            raise IllegalMoveError(
                f"a {rule.noun} is no count of mines, so {rule.name} games have no chording"
            )
        around = neighbours(index, self.deal.rows, self.deal.cols)
        if len(self._flags.intersection(around)) != code(index):
            raise IllegalMoveError("a chord needs an open number with as many flags around it")
        cells = [cell for cell in around if code(cell) == HIDDEN and cell not in self._flags]
        if not cells:
            raise IllegalMoveError("there is nothing left to open around that number")
        return cells

    def _toggle(self, flags: list[int], turn: Turn) -> None:
        self._flags.symmetric_difference_update(flags)
        turn.toggled += flags

    def _lay(self, layout: bytes, turn: Turn) -> None:
        if layout != self._follower.layout:
            turn.old_layout = turn.old_layout or _packed(self._follower.layout)
            turn.new_layout = _packed(layout)
            self._follower.lay(layout)

    def _open(self, index: int, turn: Turn) -> None:
        follower = self._follower
        if not follower.opened:
            self._start = divmod(index, self.deal.cols)
        opened = follower.opened
        turn.openings.append(follower.open(index))
        if follower.opened > opened + 1:
            self._toggle([cell for cell in self._flags if follower.code(cell) != HIDDEN], turn)

    def _take_back(self, turn: Turn) -> None:
        for change in reversed(turn.openings):
            self._follower.undo(change)
        if turn.new_layout:
            self._follower.lay(unpacked(turn.old_layout, self.deal))
        self._flags.symmetric_difference_update(turn.toggled)
        self._fatal = self._loss = None

    def _layout_for(self, index: int, budget: Budget) -> bytes:
        """The mines as they lie when this cell is opened."""
        if not self._follower.layout:
            return self._first_layout(divmod(index, self.deal.cols), budget)
        if self.rules not in BAYESWEEPER or index in self._follower.safe_cells(budget):
            return self._follower.layout
        hidden = self.deal.rows * self.deal.cols - self._follower.opened
        rng = Random(stream_key(self.seed, self.number, hidden, index))
        click = bayesweeper.Click(self._analyse(budget), index, self.rules == "lenient", self.bias)
        return bayesweeper.judged_layout(click, self._follower.layout, rng, budget)

    def _first_layout(self, start: Cell, budget: Budget) -> bytes:
        if self._given:
            if self._given[start[0] * self.deal.cols + start[1]]:
                raise IllegalMoveError(
                    "the first click is always safe, so on this layout it must go elsewhere"
                )
            return self._given
        try:
            deal = self.deal.starting(start)
        except MinesweeperError as error:
            raise IllegalMoveError(str(error)) from None
        if self.no_guess:
            from ..generating import Recipe

            return Recipe(deal, "no-guess").make(self.seed, self.number, self.budget).cells
        if self.bias and Random(key := stream_key(self.seed, self.number, "bias")).random() < self.bias:
            return bayesweeper.steered_deal(deal, self._follower.board, key, budget)
        return deal.layout(self.seed, self.number).cells

    def __repr__(self) -> str:
        return f"<Game {self.deal}, {self.rules}: {self.state}>"


def _packed(layout: bytes) -> bytes:
    return layout and np.packbits(np.frombuffer(layout, np.uint8)).tobytes()


def unpacked(packed: bytes, deal: Deal) -> bytes:
    return np.unpackbits(np.frombuffer(packed, np.uint8))[: deal.rows * deal.cols].tobytes()


def targets_of(game: Game, move: Move) -> list[int]:
    """The cells that a move would open. Raises IllegalMoveError."""
    index = game._legal_index(move)
    return {"open": [index], "flag": []}[move.action] if move.action != "chord" else game._chorded(index)


def loss_awaiting_playouts(game: Game) -> Cell | None:
    """The mine that was hit, if that move is yet to be judged and judging it may take seconds."""
    is_slow = game.rules not in BAYESWEEPER and game._follower.rule.shows_counts
    return divmod(game._fatal.hit, game.deal.cols) if game._fatal and is_slow and game._loss is None else None


def keep_last(game: Game, moves: int) -> None:
    """Bound the memory of a game that will never be saved, at the price of a shorter undo."""
    del game.moves[:-moves], game._turns[:-moves]

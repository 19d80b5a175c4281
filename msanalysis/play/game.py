"""One game, under any of the four rules."""

from __future__ import annotations

import secrets
from dataclasses import replace
from random import Random

from .. import solver
from ..analysis.position import Analysis, solution_of
from ..explaining import Explanation
from ..explaining.asking import hint
from ..model.board import Board, Layout
from ..model.boundary import as_seed, as_whole, index_on
from ..model.budget import DEFAULT_SECONDS, Budget
from ..model.cells import Cell
from ..model.dealing import Deal
from ..model.errors import IllegalMoveError, MinesweeperError
from ..model.fitting import layout_behind
from ..model.game_rules import BAYESWEEPER, check_rules
from ..model.game_state import GameState, Move
from ..model.level import Level
from ..model.streams import stream_key
from . import bayesweeper
from .losses import Fatal, judge_loss
from .moves import Loss, Observation


class Game:
    """A game of Minesweeper, fixed by its settings, its seed and its moves. Cells are ``(row, col)`` from 0.

    ``number`` picks one of the seed's games, and ``budget`` is for one move. A move that raises an error
    leaves the game as it was. Give an agent `observe`, never the game, which holds the hidden mines.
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
        self.deal = check_rules(deal, rules, bias, no_guess)
        self.rules, self.bias, self.no_guess = rules, float(bias), bool(no_guess)
        self.seed = secrets.randbits(53) if seed is None else as_seed(seed)
        self.number, self.budget = as_whole(number, "number"), budget
        self.moves: list[Move] = []
        self._state = solver.GameSolver(deal.rows, deal.cols, deal.mines, self.deal.variant)
        self._state.lies = self.deal.lies(self.seed, self.number)
        self._start: Cell | None = None
        self._fatal: Fatal | None = None
        self._loss: Loss | None = None
        self._analysis: Analysis | None = None

    @property
    def state(self) -> str:
        """``ready``, ``playing``, ``won`` or ``lost``."""
        if self._fatal is not None:
            return "lost"
        if not self._state.has_begun:
            return "ready"
        return "won" if self._state.cleared else "playing"

    @property
    def over(self) -> bool:
        return self._fatal is not None or self._state.cleared

    @property
    def board(self) -> Board:
        """What the player sees, flags included."""
        return self._state.flagged_board

    @property
    def progress(self) -> float:
        """Safe cells opened, as a share of all safe cells."""
        return self._state.opened / self.deal.safe_cells

    @property
    def layout(self) -> Layout:
        """The mines, once the game is over."""
        if not self.over:
            raise MinesweeperError("the layout is hidden until the game ends")
        state = self._state
        if state.level:
            return state.level.layout
        return replace(layout_behind(state.board, state.layout, state.lies), start=self._start)

    @property
    def loss(self) -> Loss | None:
        if self._fatal is None:
            return None
        if self._loss is None or self._loss.kind == "unknown":
            self._loss = judge_loss(self._fatal, self.layout, self._goes_by_safety, self.budget)
        return self._loss

    @property
    def _goes_by_safety(self) -> bool:
        """Whether a guess is judged by its risk alone. Win chances assume that every safe cell has a clue."""
        level = self._state.level
        return self.rules in BAYESWEEPER or bool(level and level.blanks)

    def observe(self) -> Observation:
        return Observation(self.board, self.rules, self.deal.first, self._state.has_begun)

    def analysis(self) -> Analysis:
        """The analysis of what the player sees. Every fitting layout counts once, whatever the bias."""
        return self._analyse(Budget(self.budget))

    def _analyse(self, budget: Budget) -> Analysis:
        if self._analysis is not None and not self._analysis.exact:
            # There may be more time now than there was.
            self._state.forget()
        solution = self._state.solution(budget)
        if self._analysis is None or solution_of(self._analysis) is not solution:
            self._analysis = Analysis(self._state.board, solution, budget.seconds)
        return self._analysis

    def hint(self) -> str:
        """A safe move and its proof or, at a forced guess, the best one."""
        if self.state != "playing":
            return "The game is over." if self.over else "The first click is always safe."
        return hint_in(self).text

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
        self._take_back()

    def move(self, move: Move) -> None:
        self._play(move, b"")

    def _play(self, move: Move, scripted: bytes) -> None:
        """Make a move. If a ``scripted`` layout is given, it is used and none is drawn."""
        if self.over:
            raise IllegalMoveError("the game is over")
        index = legal_index(self._state, move.cell)
        targets = self._state.targets(move.action, index)
        self._state.begin_turn()
        try:
            if targets:
                self._open(index, targets, scripted)
            else:
                self._state.toggle_flags([index])
        except BaseException:
            self._take_back()
            raise
        self.moves.append(Move(move.action, divmod(index, self.deal.cols)))

    def _open(self, index: int, targets: list[int], scripted: bytes) -> None:
        state, budget = self._state, Budget(self.budget)
        # A chord opens its cells one by one, but the player saw none of their numbers.
        seen = state.board if targets[1:] else None
        if not state.has_begun:
            self._start = divmod(index, self.deal.cols)
        hit = state.open_in_turn(targets, lambda cell: scripted or self._layout_for(cell, budget))
        if hit is not None:
            self._fatal = Fatal(index, targets, hit, seen or state.board)

    def _take_back(self) -> None:
        self._state.undo()
        self._fatal = self._loss = None

    def _layout_for(self, index: int, budget: Budget) -> bytes:
        """The mines as they lie when this cell is opened."""
        state = self._state
        if not state.has_begun:
            return self._first_layout(index, budget)
        if self.rules not in BAYESWEEPER or index in state.safe_cells(budget):
            return state.layout
        dice = bayesweeper.dice_for(self.seed, self.number, state.board, index)
        click = bayesweeper.Click(self._analyse(budget), index, self.rules == "lenient", self.bias)
        return bayesweeper.judged_layout(click, state.layout, dice, budget)

    def _first_layout(self, start: int, budget: Budget) -> bytes:
        if given := self._state.layout:
            if given[start]:
                raise IllegalMoveError("the first click is always safe, so it must go elsewhere")
            return given
        try:
            deal = self.deal.starting(divmod(start, self.deal.cols))
        except MinesweeperError as error:
            raise IllegalMoveError(str(error)) from None
        if self.no_guess:
            from ..generating import Recipe

            made = Recipe(deal, "no-guess").make(self.seed, self.number, self.budget)
            assert isinstance(made, Layout)
            self._state.lies = made.lies
            return made.cells
        if self.bias and Random(key := stream_key(self.seed, self.number, "bias")).random() < self.bias:
            return bayesweeper.steered_deal(deal, self._state.board, key, budget)
        return deal.layout(self.seed, self.number, budget=budget.seconds).cells

    def __repr__(self) -> str:
        return f"<Game {self.deal}, {self.rules}: {self.state}>"


def legal_index(state: GameState, cell: Cell) -> int:
    """A cell's index. Raises IllegalMoveError if it is off the board."""
    try:
        return index_on(cell, state.rows, state.cols)
    except MinesweeperError as error:
        raise IllegalMoveError(str(error)) from None


# The rest of `play` needs these. They are functions, since every public method of `Game` is a promise.


def solver_of(game: Game) -> solver.GameSolver:
    """The game's state, hidden layout and all."""
    return game._state


def hint_in(game: Game) -> Explanation:
    """The hint, with its cells and its proof. The game must be in play."""
    return hint(game.board, game.budget, game._goes_by_safety)


def position_seen(game: Game) -> Board:
    """What the player sees or, in a lost game, what the fatal move was made on."""
    return game._fatal.position if game._fatal else game.board


def begin_at(game: Game, level: Level) -> None:
    """Make a new game start as this level does."""
    game._state = solver.GameSolver.of_level(level)


def play_on(game: Game, move: Move, layout: bytes) -> None:
    """Make a move with the mines as a record has them. With no layout, they stay where they are."""
    game._play(move, layout or game._state.layout)


def loss_awaiting_playouts(game: Game) -> Cell | None:
    """The mine that was hit, if judging that move is yet to be done and may take seconds. Else None."""
    is_slow = game.rules not in BAYESWEEPER and game._state.variant.is_standard
    return divmod(game._fatal.hit, game.deal.cols) if game._fatal and is_slow and game._loss is None else None


def keep_last(game: Game, moves: int) -> None:
    """Forget all but the last moves. The game then cannot be saved, or undone further than that."""
    del game.moves[:-moves], game._state.turns[:-moves]

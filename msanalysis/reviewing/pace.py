"""The time that a player took over each kind of step.

A move's time runs from the move before, so it includes the flags that were placed on the way. It goes to the
hardest step that those flags and the move needed. What an earlier step proved is known, flagged or not.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from ..explaining.easiest import after_single_clues, named_steps_to
from ..explaining.named_steps import easiest_named, mine_counter
from ..explaining.stepper import provable
from ..explaining.steps import Notes, hardest
from ..model.board import Board
from ..model.budget import Budget
from ..model.cells import BLANK, FLAG, HIDDEN, MINE
from ..model.constraints import MINED, SAFE, UNDECIDED
from ..model.errors import BudgetError
from ..model.game_rules import REFEREED

if TYPE_CHECKING:
    from .games import Review, ReviewedMove

EASY, GUESS, UNKNOWN = "one clue", "forced-guess", "unknown"


def timed_steps(review: Review, seconds: float) -> Iterator[tuple[str, float]]:
    """Yields a step's name and its time for each safe move, and `GUESS` for each forced guess.

    ``seconds`` is the budget for one move, and the step is `UNKNOWN` if that ends first. Nothing stays known
    where a referee moves mines, so such a game gives none.
    """
    if review.seconds is None or review.rules == REFEREED:
        return
    memory = _Memory(review.rows * review.cols)
    for before, move in pairwise(review.moves):
        assert move.time is not None and before.time is not None
        if move.kind == "safe":
            new_flags = (move.position.to_array() == FLAG) & (before.position.to_array() != FLAG)
            flags = set(np.flatnonzero(new_flags).tolist())
            try:
                step = memory.step_needed(move.position, _opened_by(move), flags, Budget(seconds))
            except BudgetError:
                step = UNKNOWN
            yield step, move.time - before.time
        elif move.guessed and not move.had_safe_move and move.kind != "provable-mine":
            yield GUESS, move.time - before.time


def _opened_by(move: ReviewedMove) -> set[int]:
    board = move.position
    cell = board.index(move.cell)
    if move.action == "open":
        return {cell}
    return {other for other in board.geometry.neighbours(cell) if board.cells[other] == HIDDEN}


class _Memory:
    """The cells that a player has worked out so far."""

    def __init__(self, cells: int) -> None:
        self._state = np.full(cells, UNDECIDED, np.uint8)

    def step_needed(self, board: Board, opened: set[int], flags: set[int], budget: Budget) -> str:
        """The hardest step behind some safe cells and new flags. A flag that named steps miss is ignored."""
        if not (wanted := {cell for cell in opened | flags if self._state[cell] == UNDECIDED}):
            return EASY
        notes = after_single_clues(Notes.of(self._as_known(board), budget), budget)
        route = named_steps_to(notes, {cell for cell in wanted if notes.state[cell] == UNDECIDED}, budget)
        notes, kind = notes.after(route), hardest(route).kind if route else EASY
        if beyond := {cell for cell in opened if notes.state[cell] == UNDECIDED}:
            kind = _settle_by_harder_step(notes, beyond, budget)
        self._state = np.frombuffer(notes.state, np.uint8)
        return kind

    def _as_known(self, board: Board) -> Board:
        codes = board.without_flags().to_array().flatten()
        codes[(codes == HIDDEN) & (self._state == SAFE)] = BLANK
        codes[self._state == MINED] = MINE
        return replace(board, cells=codes.tobytes())


def _settle_by_harder_step(notes: Notes, cells: set[int], budget: Budget) -> str:
    """Names the step for safe cells that one or two clues do not prove, and notes all else that it proves."""
    while found := easiest_named(notes, budget):
        for step in found:
            notes.record(step)
    if counter := mine_counter(notes):
        notes.record(counter)
        return counter.kind
    kind, forced = "several clues", provable(notes, False, budget)
    if not cells <= forced.keys():
        kind, forced = "counting mines", provable(notes, True, budget)
    for cell, value in forced.items():
        notes.decide([cell], value)
    return kind

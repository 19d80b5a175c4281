"""Asking an agent for its move, and making sense of its answer."""

from __future__ import annotations

import operator
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np

from ...model.boundary import index_on
from ...model.budget import Budget
from ...model.cells import FLAG, Cell
from ...model.errors import IllegalMoveError, MinesweeperError
from ...model.game_state import Move
from ..game import Game, solver_of
from .built_in import Agent
from .program import Program

# A move of any kind, or cells to open in turn.
Answer = Move | list[Cell]

_SECONDS_BETWEEN_ALARMS = 0.05


class _TimeIsUp(BaseException):
    """Stops an agent. It is not an `Exception`, so that the agent does not catch it."""


def ask(agent: Agent, game: Game, seconds: float | None = None) -> Answer:
    if seconds is None or isinstance(agent, Program):  # a program keeps its own time
        return _understood(agent.act(game.observe()))
    with _time_limit(seconds):
        answer = agent.act(game.observe())
    return _understood(answer)


def take_one_cell(game: Game, agent: Agent) -> None:
    """Make one move of a built-in agent, for a person who watches. The agent ignores the person's flags."""
    seen = game.observe()
    move = next(moves_in(_understood(agent.act(replace(seen, board=solver_of(game).board))), game))
    if seen.board.cells[seen.board.index(move.cell)] == FLAG:
        game.flag(move.cell)
    game.move(move)


def _understood(answer: Any) -> Answer:
    if isinstance(answer, Move):
        return answer
    try:
        several = len(answer) and not np.isscalar(answer[0])
        return [(operator.index(row), operator.index(col)) for row, col in (answer if several else [answer])]
    except (TypeError, ValueError, KeyError):
        raise IllegalMoveError(
            f"act returned {answer!r:.60}, which is no cell, Move or list of cells"
        ) from None


def moves_in(answer: Answer, game: Game) -> Iterator[Move]:
    """The moves in an answer. Make each before taking the next, since cells that have opened are skipped."""
    if isinstance(answer, Move):
        yield answer
        return
    yield Move("open", answer[0])
    for cell in answer[1:]:
        if not game.over and solver_of(game).is_hidden(index_on(cell, game.deal.rows, game.deal.cols)):
            yield Move("open", cell)


def safe_cells_in(answer: Answer, game: Game) -> list[int]:
    """An answer's cells if a quick look shows them all legal and proved safe; otherwise none."""
    state, rows, cols = solver_of(game), game.deal.rows, game.deal.cols
    if isinstance(answer, Move) or state.flags or not state.opened:
        return []
    cells = [row * cols + col for row, col in answer if 0 <= row < rows and 0 <= col < cols]
    is_legal = len(cells) == len(answer) and state.is_hidden(cells[0])
    return cells if is_legal and state.are_seen_to_be_safe(cells) else []


@contextmanager
def _time_limit(seconds: float) -> Iterator[None]:
    """A block that overruns is an illegal move. Where there are alarms, it is also stopped."""
    budget = Budget(seconds)
    overran = IllegalMoveError(f"a move overran the budget of {seconds:g} s")
    try:
        with _alarm(budget):
            yield
    except _TimeIsUp:
        raise overran from None
    except MinesweeperError:
        if budget.seconds:
            raise
    if not budget.seconds:
        raise overran


@contextmanager
def _alarm(budget: Budget) -> Iterator[None]:
    if not hasattr(signal, "setitimer") or threading.current_thread() is not threading.main_thread():
        yield
        return

    def ring(*_: object) -> None:
        # The budget stands still while kernels are compiled, so the alarm may be early.
        if not budget.seconds:
            raise _TimeIsUp

    before = signal.signal(signal.SIGALRM, ring)
    try:
        signal.setitimer(signal.ITIMER_REAL, min(budget.seconds, 1e6) + 1e-3, _SECONDS_BETWEEN_ALARMS)
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)

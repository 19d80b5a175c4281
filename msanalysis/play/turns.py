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

from ..model.boundary import index_on
from ..model.budget import Budget
from ..model.display import FLAG, HIDDEN
from ..model.errors import IllegalMoveError, MinesweeperError
from .agents import Agent
from .game import Game
from .moves import Move

_SECONDS_BETWEEN_ALARMS = 0.05


class _TimeIsUp(BaseException):
    """No Exception, so that an agent's own handlers let it through."""


def moves_of(agent: Agent, game: Game, seconds: float | None = None) -> Iterator[Move]:
    """Ask the agent once.

    Play each move before taking the next, since a list skips cells that have opened.
    """
    with _time_limit(seconds):
        answer = agent.act(game.observe())
    return _as_moves(answer, game)


def take_one_cell(game: Game, agent: Agent) -> None:
    """For watching a built-in agent: only its first cell is opened, and a person's flags do not bind it."""
    seen = game.observe()
    move = next(_as_moves(agent.act(replace(seen, board=game._follower.board)), game))
    if seen.board.cells[seen.board.index(move.cell)] == FLAG:
        game.flag(move.cell)
    game.move(move)


def _as_moves(answer: Any, game: Game) -> Iterator[Move]:
    if isinstance(answer, Move):
        yield answer
        return
    try:
        several = len(answer) and not np.isscalar(answer[0])
        cells = [(operator.index(row), operator.index(col)) for row, col in (answer if several else [answer])]
    except (TypeError, ValueError, KeyError):
        raise IllegalMoveError(
            f"act returned {answer!r:.60}, which is no cell, Move or list of cells"
        ) from None
    yield Move("open", cells[0])
    for cell in cells[1:]:
        if not game.over and game._follower.code(index_on(cell, game.deal.rows, game.deal.cols)) == HIDDEN:
            yield Move("open", cell)


@contextmanager
def _time_limit(seconds: float | None) -> Iterator[None]:
    """A block that overruns is an illegal move. Where there are alarms, it is also stopped."""
    if seconds is None:
        yield
        return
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

"""Many games, refereed: every agent gets the same deals, and sees only observations."""

from __future__ import annotations

import contextlib
import operator
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from ..batch import Runner, spans
from ..batch.statistics import Interval, Mean, wilson
from ..model.budget import DEFAULT_SECONDS
from ..model.dealing import Deal, new_seed, stream_key
from ..model.display import FLAG, HIDDEN
from ..model.errors import BudgetError, IllegalMoveError, MinesweeperError
from ..model.grid import Array
from .agents import AGENTS, Agent, agent_class, make_agent, opening_cell
from .game import Game, check_rules
from .moves import Move

# Columns of a game's outcome.
WON, OPENED, GUESSED, FORFEITED, UNFINISHED = range(5)
BASELINE = "random"


@dataclass(frozen=True)
class Score:
    """One agent's run. Intervals are 95%, and differences are paired, game by game.

    ``difference`` is the win rate less that of the run's first agent. ``skill_spread`` is the mean progress
    less the random agent's. A game that is forfeited, or ``unfinished`` for lack of budget, is not won.
    """

    agent: str
    games: int
    wins: int
    win_rate: float
    interval: Interval
    progress: float
    progress_interval: Interval
    games_with_guess: int
    forfeits: int
    first_forfeit: str | None
    unfinished: int
    difference: float
    difference_interval: Interval
    skill_spread: float
    skill_spread_interval: Interval
    seed: int


def take_turn(game: Game, agent: Agent) -> None:
    """Ask the agent once, and play its answer."""
    for move in _moves(agent.act(game.observe()), game):
        game.move(move)


def take_one_cell(game: Game, agent: Agent) -> None:
    """For watching a built-in agent: only its first cell is opened, and a person's flags do not bind it."""
    seen = game.observe()
    move = next(_moves(agent.act(replace(seen, board=game._states[-1].board)), game))
    if seen.board.cells[seen.board.index(move.cell)] == FLAG:
        game.flag(move.cell)
    game.move(move)


def _moves(answer: Any, game: Game) -> Iterator[Move]:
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
        board = game.board
        if not game.over and board.cells[board.index(cell)] >= HIDDEN:
            yield Move("open", cell)


class _Outcome(NamedTuple):
    row: list[int]
    fault: str | None


@dataclass(frozen=True)
class Games:
    """The batch task: a span of games in, sums for each agent out."""

    deal: Deal
    rules: str
    agents: tuple[str, ...]
    seed: int
    bias: float
    budget: float
    games: int

    def __call__(self, span: tuple[int, int]) -> list[dict[str, Any]]:
        # What an agent prints must not end up among the results.
        with contextlib.redirect_stdout(sys.stderr):
            played = {name: self._play_all(name, *span) for name in dict.fromkeys([*self.agents, BASELINE])}
        first, baseline = played[self.agents[0]][0], played[BASELINE][0]
        return [
            {
                "totals": rows.sum(axis=0).tolist(),
                "fault": fault,
                "opened": Mean.sums(rows[:, OPENED]),
                "difference": Mean.sums(rows[:, WON] - first[:, WON]),
                "spread": Mean.sums(rows[:, OPENED] - baseline[:, OPENED]),
            }
            for rows, fault in (played[name] for name in self.agents)
        ]

    def _play_all(self, name: str, first: int, count: int) -> tuple[Array, str | None]:
        rows, fault = np.zeros((count, 5), np.int64), None
        for k in self._play_compiled(name, first, rows):
            rows[k], problem = self._play(name, first + k)
            fault = fault or problem
        return rows, fault

    def _play_compiled(self, name: str, first: int, rows: Array) -> Sequence[int]:
        """Fill in what the kernels can play, and return the games that are left."""
        if self.rules != "classic" or name != "safest":
            return range(len(rows))
        from ..solver.kernels import solver

        deal = self.deal.starting(
            self.deal.start or opening_cell(self.deal.rows, self.deal.cols, self.deal.first)
        )
        starts = np.full(len(rows), deal.start_index)
        out = solver.solver_for(deal.rows, deal.cols).play(deal.arrays(self.seed, first, len(rows)), starts)
        rows[:, WON], rows[:, GUESSED] = out[:, solver.UNOPENED] == 0, out[:, solver.GUESSES] > 0
        rows[:, OPENED] = deal.rows * deal.cols - deal.mines - out[:, solver.UNOPENED]
        return np.flatnonzero(out[:, solver.STATUS] != solver.OK).tolist()

    def _play(self, name: str, number: int) -> _Outcome:
        game = Game(self.deal, self.rules, seed=self.seed, number=number, bias=self.bias, budget=self.budget)
        game._watch_guesses = name in self.agents
        size = self.deal.rows * self.deal.cols
        fault, unfinished = None, False
        try:
            agent = make_agent(name, stream_key(self.seed, number, "agent"), self.budget)
            if self.deal.start:
                game.open(self.deal.start)
            while not game.over:
                take_turn(game, agent)
                if len(game.moves) > 10 * size:
                    raise IllegalMoveError("ten moves a cell were made, and the game had not ended")
        except BudgetError:
            unfinished = True
        except (Exception, SystemExit) as error:
            if name in AGENTS and not isinstance(error, IllegalMoveError):
                raise
            fault = f"game {number + 1}: {type(error).__name__}: {error}"
        opened = size - game._states[-1].board.cells.count(HIDDEN)
        return _Outcome(
            [game.state == "won", opened, game._states[-1].guessed, fault is not None, unfinished], fault
        )


def simulate(
    deal: Deal,
    agents: Sequence[str],
    games: int,
    *,
    rules: str = "classic",
    seed: int | None = None,
    bias: float = 0.0,
    budget: float = DEFAULT_SECONDS,
    runner: Runner | None = None,
    on_progress: Callable[[int], None] | None = None,
) -> list[Score]:
    """Let each agent, built in or ``module:Class``, play the same deals. ``budget`` is for one move."""
    agents = [agents] if isinstance(agents, str) else agents
    if games < 1 or not agents:
        raise MinesweeperError("a simulation needs at least one game and one agent")
    for name in agents:
        agent_class(name)
    seed = new_seed() if seed is None else seed
    task = Games(check_rules(deal, rules, bias), rules, tuple(agents), seed, bias, budget, games)
    size = deal.rows * deal.cols
    per_chunk = (
        1000 if rules == "classic" and set(agents) <= {"safest", BASELINE} else 2 if rules == "ranked" else 20
    )
    totals, faults = np.zeros((len(agents), 5), np.int64), [None] * len(agents)
    means = [{key: Mean() for key in ("opened", "difference", "spread")} for _ in agents]
    chunks = spans(games, min(per_chunk, max(1, per_chunk * 480 // size)))
    for (_, count), sums in (runner or Runner()).run(task, chunks):
        for k, part in enumerate(sums):
            totals[k] += part["totals"]
            faults[k] = faults[k] or part["fault"]
            for key, mean in means[k].items():
                mean.add(part[key])
        if on_progress:
            on_progress(count)
    safe = size - deal.mines
    return [
        Score(
            name,
            games,
            total[WON],
            total[WON] / games,
            wilson(total[WON], games),
            *mean["opened"].estimate(safe, 0),
            total[GUESSED],
            total[FORFEITED],
            fault,
            total[UNFINISHED],
            *mean["difference"].estimate(1, -1),
            *mean["spread"].estimate(safe, -1),
            seed,
        )
        for name, total, fault, mean in zip(agents, totals.tolist(), faults, means, strict=True)
    ]

"""The review of one game."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice, pairwise
from math import prod
from typing import NamedTuple

import numpy as np

from ..analysis.best.evaluation import Effort, error_for
from ..analysis.best.verdict import MISSED_PROOFS, MISTAKES, RISK_SECONDS, Verdict, judge, riskless
from ..analysis.fewest_clicks import MOST_CELLS, Par, par
from ..analysis.position import Analysis, analyze
from ..analysis.three_bv import three_bv
from ..explaining import Explanation, explain
from ..explaining.proofs import easiest_proof
from ..formats.options import Entry, ReadOptions
from ..formats.sources import read_sources
from ..model.board import Board, Layout
from ..model.boundary import as_seed, as_whole
from ..model.budget import DEFAULT_SECONDS, Budget
from ..model.cells import FLAG, Cell, is_clue, where
from ..model.errors import BoardError, BudgetError, MinesweeperWarning
from ..model.game_rules import is_left_to_chance
from ..model.replay import PlayedMove, Replay
from ..model.variant import Variant
from . import headline
from .clicks import ClickCounter, WastedClick
from .curve import CurvePoint, curve_of
from .risks import screened

_PROOF_SECONDS = 3.0
_PAR_SECONDS = 1.0
_SECONDS_AHEAD = 1.0
_MOST_PAUSES = 3


@dataclass(frozen=True, kw_only=True)
class ReviewedMove(Verdict):
    """A move and its verdict. ``action`` is ``open`` or ``chord``; ``position`` is what the player saw.

    ``proof`` is what they missed: the easiest safe move, or why the cell was a mine.
    """

    number: int
    time: float | None
    action: str
    position: Board = field(repr=False)
    proof: Explanation | None = field(default=None, repr=False)

    @property
    def missed(self) -> str | None:
        """The hardest step of the proof that was missed."""
        return self.proof.hardest_step if self.proof else None


class Pause(NamedTuple):
    """The time taken before a move. ``hint`` is the easiest safe move there, or else the best guess."""

    seconds: float
    move: ReviewedMove
    hint: Explanation | None


class _LaterWork(NamedTuple):
    """What a review keeps for the parts that it works out on demand."""

    layout: Layout
    seconds: float
    effort: Effort


@dataclass(frozen=True)
class Review:
    """A game with every move judged. ``result`` is ``won``, ``lost`` or ``unfinished``.

    ``bbbv`` is the layout's 3BV, and ``bbbv_done`` how much of it was cleared. ``seconds``, the counts of
    clicks and the ``wasted`` ones are None unless the mouse was recorded. A saved game's last click may have
    been a chord on one of the ``fatal_chords``. ``par`` and ``curve`` are worked out when first asked for.
    """

    rows: int
    cols: int
    mines: int
    rules: str
    result: str
    seconds: float | None
    clicks: int | None
    bbbv: int
    bbbv_done: int
    openings: int
    wrong_flags: list[Cell]
    moves: list[ReviewedMove] = field(repr=False)
    end: Board = field(repr=False)
    undone_deaths: int = 0
    fatal_chords: tuple[Cell, ...] = ()
    left: int | None = None
    right: int | None = None
    chords: int | None = None
    wasted: list[WastedClick] | None = field(default=None, repr=False)
    _later: _LaterWork | None = field(default=None, repr=False)

    @property
    def ioe(self) -> float | None:
        """The 3BV that was cleared for each click."""
        return self.bbbv_done / self.clicks if self.clicks else None

    @property
    def zini(self) -> int | None:
        return self._fewest_clicks.zini if self._fewest_clicks else None

    @property
    def par(self) -> int | None:
        """The fewest clicks that were found for the whole layout, or None if it is too large."""
        return self._fewest_clicks.par if self._fewest_clicks else None

    @property
    def is_par_cut_short(self) -> bool:
        return bool(self._fewest_clicks and self._fewest_clicks.cut_short)

    @cached_property
    def _fewest_clicks(self) -> Par | None:
        if self._later is None or len(self._later.layout.cells) > MOST_CELLS:
            return None
        return par(self._later.layout, budget=max(self._later.seconds, _PAR_SECONDS))

    @cached_property
    def curve(self) -> list[CurvePoint] | None:
        """The win chance before some of the moves, or None if none is known.

        There is none where a referee decided, or under ranked clues.
        """
        if self._later is None or not is_left_to_chance(self.rules) or self.end.variant.rule.changes:
            return None
        return curve_of(self.moves, self._later.seconds, self._later.effort) or None

    @property
    def luck(self) -> float | None:
        """The chance of surviving these moves; None if a risk is not known, or if chance did not decide."""
        if self.undone_deaths or not is_left_to_chance(self.rules):
            return None
        risks = [move.mine for move in self.moves if move.mine is not None]
        return float(prod(1 - risk for risk in risks)) if len(risks) == len(self.moves) else None

    @property
    def summary(self) -> str:
        """The headline: how the game went, in a few sentences."""
        return headline.summary(self)

    @property
    def lost_by(self) -> str | None:
        """The kind of the fatal move."""
        return self.moves[-1].kind if self.result == "lost" else None

    @property
    def cut_short(self) -> bool:
        """Whether the budget ended the work on some move."""
        return any(move.cut_short for move in self.moves)

    @property
    def risky_moves(self) -> list[ReviewedMove]:
        """The moves that were not shown to be safe."""
        return [move for move in self.moves if move.mine != 0]

    @property
    def guesses(self) -> int:
        """The number of moves whose risk was neither 0 nor 1, whether or not they got a verdict."""
        return sum(move.mine is not None and 0 < move.mine < 1 for move in self.moves)

    @property
    def mistakes(self) -> int:
        return sum(move.kind in MISTAKES for move in self.moves)

    @cached_property
    def pauses(self) -> list[Pause]:
        """The three longest pauses, longest first."""
        timed = [(move.time, move) for move in self.moves if move.time is not None]
        gaps = [(now - then, move) for (then, _), (now, move) in pairwise(timed)]
        longest = sorted(gaps, key=lambda gap: -gap[0])[:_MOST_PAUSES]
        return [Pause(round(gap, 3), move, _hint_before(move)) for gap, move in longest if gap > 0]


def review(
    path: str | os.PathLike[str],
    *,
    budget: float = DEFAULT_SECONDS,
    seed: int = 0,
    game: int | None = None,
    variant: Variant | None = None,
) -> Review:
    """Judge every move of a replay, a saved game or a game record. ``budget`` is for one move.

    If the file holds several games, ``game`` chooses one, counting from 1. Give the ``variant`` if it is one
    of your own.
    """
    if os.path.isdir(path):
        raise BoardError(f"{os.fspath(path)} is a folder; review takes one game")
    entry = _chosen_game(read_sources([path], ReadOptions(variant=variant)), game)
    for note in entry.notes:
        warnings.warn(note, MinesweeperWarning, stacklevel=2)
    return review_game(game_of(entry), budget, Effort(as_seed(seed), error_for(budget)))


def _chosen_game(entries: Iterable[Entry], number: int | None) -> Entry:
    found = list(islice(entries, 2 if number is None else max(0, as_whole(number, "game"))))
    if number is None and len(found) > 1 and found[0].game:
        raise BoardError("this file holds several games; choose one with game=N")
    if number is not None and (number < 1 or len(found) < number):
        raise BoardError(f"this file has no game {number}")
    return found[(number or 1) - 1]


def game_of(entry: Entry) -> Replay:
    if entry.game is None:
        raise entry.error or BoardError("this is a board, not a game; msa analyze is for boards")
    return entry.game


def review_game(replay: Replay, seconds: float, effort: Effort) -> Review:
    layout, end = replay.ending.layout, replay.ending.board
    moves = [
        _reviewed(number, played, is_safe, replay.rules, effort, Budget(seconds))
        for number, (played, is_safe) in enumerate(screened(replay, seconds), 1)
    ]
    flagged = end.to_array() == FLAG
    for move in moves:
        flagged |= move.position.to_array() == FLAG
    bbbv, openings = three_bv(layout)
    done = three_bv(layout, is_clue(end.to_array()))[0]
    time = replay.seconds if replay.seconds is not None or not moves else moves[-1].time
    wrong = where(flagged & np.logical_not(layout.to_array()))
    review = Review(
        layout.rows,
        layout.cols,
        layout.mines,
        replay.rules,
        replay.ending.result,
        seconds=time,
        clicks=None,
        bbbv=bbbv,
        bbbv_done=done,
        openings=openings,
        wrong_flags=wrong,
        moves=moves,
        end=end,
        undone_deaths=replay.undone_deaths,
        fatal_chords=replay.fatal_chords,
        _later=_LaterWork(layout, seconds, effort),
    )
    return review if replay.clicks is None else _with_clicks(review, ClickCounter(replay))


def outcome_ahead(replay: Replay, seconds: float, effort: Effort) -> str | None:
    """The outcome with which the review will begin, if a missed proof lost the game. It takes no playout."""
    if replay.ending.result != "lost" or replay.ending.moves == 1:
        return None
    *_, fatal = replay.moves()
    budget = Budget(seconds).at_most(_SECONDS_AHEAD)
    result = analyze(fatal.before.without_flags(), budget=budget.seconds, estimate=False)
    if result.status != "safe-move":
        return None
    move = _reviewed(replay.ending.moves, fatal, False, replay.rules, effort, budget, with_cost=False)
    is_sure = move.kind in MISSED_PROOFS and not move.cut_short
    return headline.loss_by(move, is_bad_luck=False) if is_sure else None


def _with_clicks(review: Review, counter: ClickCounter) -> Review:
    left, right, chords = (counter.buttons[button] for button in ("left", "right", "chord"))
    return replace(
        review, clicks=left + right + chords, left=left, right=right, chords=chords, wasted=counter.wasted
    )


def _reviewed(
    number: int,
    played: PlayedMove,
    is_safe: bool,
    rules: str,
    effort: Effort,
    budget: Budget,
    *,
    with_cost: bool = True,
) -> ReviewedMove:
    board, proof = played.before, None
    cell = divmod(played.action.cell, board.cols)
    if number == 1 or is_safe:
        verdict = riskless(cell, "first" if number == 1 else "safe")
    else:
        result = analyze(board.without_flags(), budget=budget.at_least(RISK_SECONDS).seconds, estimate=False)
        by_safety = not is_left_to_chance(rules)
        verdict = judge(
            result, cell, played.targets, budget, effort=effort, by_safety=by_safety, with_cost=with_cost
        )
        if verdict.kind in MISSED_PROOFS:
            verdict, proof = _with_what_was_missed(verdict, board, result)
    time, action = played.action.time, played.action.kind
    return ReviewedMove(**vars(verdict), number=number, time=time, action=action, position=board, proof=proof)


def _with_what_was_missed(
    verdict: Verdict, board: Board, result: Analysis
) -> tuple[Verdict, Explanation | None]:
    """Returns the verdict with the easiest safe cell as its ``best``, and the proof that was missed."""
    proof = _proof(board, result, result.safe)
    if proof:
        verdict = replace(verdict, best=proof.cell)
    if verdict.kind == "provable-mine":
        proof = _proof(board, result, [cell for cell in verdict.guessed if cell in result.certain_mines])
    return verdict, proof


def _proof(board: Board, result: Analysis, cells: list[Cell]) -> Explanation | None:
    with suppress(BudgetError):
        return easiest_proof(board, result, cells, Budget(_PROOF_SECONDS)) if cells else None
    return None


def _hint_before(move: ReviewedMove) -> Explanation | None:
    result = analyze(move.position, budget=_PROOF_SECONDS, estimate=False)
    if result.status != "forced-guess" or not result.exact:
        return _proof(move.position, result, result.safe)
    with suppress(BudgetError):
        return explain(move.position, move.best or result.optimal[0], budget=_PROOF_SECONDS)
    return None

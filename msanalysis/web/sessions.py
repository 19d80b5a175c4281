"""One browser game, and the requests that change it. A session can be sent to a worker process and back."""

import json
import secrets
import time
from dataclasses import dataclass, field
from typing import Self

from ..model.dealing import Deal
from ..model.errors import IllegalMoveError, MinesweeperError
from ..model.variant import as_variant
from ..play import Agent, Game, Move, make_agent
from ..play.agents.asking import take_one_cell
from ..play.game import hint_in, keep_last, position_seen, solver_of
from ..play.practice import game_before, game_on, rules_for
from ..play.saving import to_record
from .boards import from_explanation
from .reviews import replay_in
from .schemas import games as s
from .schemas.basics import Position, ReadRequest
from .schemas.boards import Explanation
from .translating import from_board, to_cell, to_playable

YOU = "you"
_UNDO_DEPTH = 50
_MOST_MOVES = 4000


@dataclass
class Course:
    """How a game has gone, beyond what its record tells. All of it is JSON.

    ``movers`` has, for each move of the session, who opened cells by it; None for a flag.
    """

    has_seen_mines: bool = False
    was_helped: bool = False  # by a hint, or by the overlay
    note: str | None = None
    movers: list[str | None] = field(default_factory=list)
    undos: int = 0
    revision: int = 0
    started: float = 0.0
    ended: float = 0.0


class Session:
    """A game in the browser. Methods take the seconds they may use, and change nothing if they raise."""

    def __init__(self, game: Game, course: Course, id: str = "") -> None:
        self.game, self.course, self.id = game, course, id or secrets.token_urlsafe(18)
        self.is_whole = True
        self._agents: dict[str, Agent] = {}

    @classmethod
    def dealt(cls, settings: s.NewGame, seconds: float) -> Self:
        rows, cols, no_guess = settings.rows, settings.cols, settings.mode == "no-guess"
        variant = as_variant(settings.variant).with_holes(map(to_cell, settings.holes))
        most = rows * cols - min(3, rows) * min(3, cols)
        if variant.is_standard_or_ranked and settings.mines > most:
            raise MinesweeperError(f"{cols}x{rows} holds at most {most} mines, to leave room for an opening")
        if len(variant.holes) >= rows * cols:
            raise MinesweeperError("this board has nothing but holes")
        rules = rules_for(variant) if no_guess or settings.mode == "classic" else settings.mode
        deal = Deal(rows, cols, settings.mines, variant=variant)
        return cls(
            Game(deal, rules, bias=settings.bias, no_guess=no_guess), Course(note=deal.caveat(seconds))
        )

    @classmethod
    def given(cls, request: s.PracticeRequest, seconds: float) -> Self:
        if request.file and not (request.layout or request.level):
            game, has_seen_mines = game_before(replay_in(request.file), request.move, seconds), True
        else:
            game, has_seen_mines = game_on(to_playable(request), seconds), request.has_seen_mines
        session = cls(game, Course(has_seen_mines))
        session._keep_time()
        return session

    @property
    def is_slow_to_deal(self) -> bool:
        """Whether the next click may take long, whatever its budget."""
        return self.game.state == "ready" and bool(self.game.no_guess or self.game.deal.variant.placements)

    @property
    def can_review(self) -> bool:
        return self.game.over and self.is_whole and not solver_of(self.game).level

    def move(self, request: s.MoveRequest, seconds: float) -> None:
        self._check_revision(request.revision)
        self.game.budget = seconds
        if request.action == "undo":
            self._undo()
        elif request.cell is None:
            raise IllegalMoveError(f"{request.action} needs a cell")
        else:
            self.game.move(Move(request.action, to_cell(request.cell)))
            self._moved(None if request.action == "flag" else YOU)

    def step(self, request: s.AgentRequest, seconds: float) -> None:
        self._check_revision(request.revision)
        if self.game.over:
            raise IllegalMoveError("the game is over")
        self.game.budget, before = seconds, len(self.game.moves)
        if request.agent not in self._agents:
            self._agents = {request.agent: make_agent(request.agent, secrets.randbits(32), seconds)}
        take_one_cell(self.game, self._agents[request.agent])
        for move in self.game.moves[before:]:
            self._moved(None if move.action == "flag" else request.agent)

    def _check_revision(self, seen: int | None) -> None:
        if seen not in (None, self.course.revision):
            raise IllegalMoveError("the game has gone on since it was last seen here")

    def _undo(self) -> None:
        course = self.course
        if not course.undos:
            raise IllegalMoveError("there is no move to undo")
        course.has_seen_mines |= self.game.over
        self.game.undo()
        self._agents.clear()
        course.movers.pop()
        course.undos -= 1
        course.revision += 1
        self._keep_time()

    def _moved(self, mover: str | None) -> None:
        course = self.course
        course.movers.append(mover)
        course.undos = min(_UNDO_DEPTH, course.undos + 1)
        course.revision += 1
        if len(self.game.moves) > _MOST_MOVES:
            self.is_whole = False
            keep_last(self.game, _UNDO_DEPTH)
        self._keep_time()

    def _keep_time(self) -> None:
        course = self.course
        course.started = 0.0 if self.game.state == "ready" else course.started or time.time()
        course.ended = time.time() if self.game.over else 0.0

    def record(self) -> ReadRequest:
        if not self.game.over:
            raise IllegalMoveError("the game is not over, and its record would give it away")
        if not self.is_whole:
            raise IllegalMoveError(f"a game of more than {_MOST_MOVES:,} clicks is not kept")
        return ReadRequest.model_validate({"text": json.dumps(to_record(self.game))})

    def position(self) -> Position:
        return from_board(position_seen(self.game))

    def hint(self, _: None, seconds: float) -> Explanation:
        if self.game.state != "playing":
            raise IllegalMoveError(self.game.hint())
        self.game.budget = seconds
        found = from_explanation(hint_in(self.game))
        self.course.was_helped = True
        return found

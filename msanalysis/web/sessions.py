"""One browser game, and the requests about it. A session can be sent to a worker process and back."""

import json
import secrets
import time
from contextlib import suppress
from typing import NamedTuple

from ..explaining.asking import hint
from ..model.cells import FLAG, where
from ..model.dealing import Deal
from ..model.errors import BudgetError, IllegalMoveError, MinesweeperError
from ..model.game_rules import BAYESWEEPER
from ..play import Agent, Game, Move, make_agent
from ..play.agents.asking import take_one_cell
from ..play.game import keep_last, loss_awaiting_playouts
from ..play.saving import to_record
from ..render.records import cell_record, cells_record
from . import schemas as s
from .boards import to_analysis, to_explanation, to_position

_UNDO_DEPTH = 50
_MOST_MOVES = 4000


class Wanted(NamedTuple):
    overlay: bool
    judge: bool


class Session:
    """A game in the browser. Methods take the seconds they may use, and change nothing if they raise."""

    def __init__(self, game: Game, has_seen_mines: bool = False) -> None:
        self.game, self.id = game, secrets.token_urlsafe(18)
        self.mode = "no-guess" if game.no_guess else game.rules
        self._has_seen_mines, self._is_whole, self._undos = has_seen_mines, True, 0
        self._agents: dict[str, Agent] = {}
        self._mover: str | None = None
        self._started = self._ended = 0.0
        self._keep_time()

    @classmethod
    def dealt(cls, settings: s.NewGame) -> "Session":
        rows, cols = settings.rows, settings.cols
        if settings.mines > (most := rows * cols - min(3, rows) * min(3, cols)):
            raise MinesweeperError(f"{cols}x{rows} holds at most {most} mines, to leave room for an opening")
        deal, no_guess = Deal(rows, cols, settings.mines), settings.mode == "no-guess"
        rules = "classic" if no_guess else settings.mode
        return cls(Game(deal, rules, bias=settings.bias, no_guess=no_guess))

    def move(self, request: s.MoveRequest, seconds: float) -> None:
        self.game.budget = seconds
        if request.action == "undo":
            self._undo()
        elif request.cell is None:
            raise IllegalMoveError(f"{request.action} needs a cell")
        else:
            self.game.move(Move(request.action, (request.cell[0] - 1, request.cell[1] - 1)))
            self._moved(None)

    def _undo(self) -> None:
        if not self._undos:
            raise IllegalMoveError("there is no move to undo")
        self._has_seen_mines |= self.game.over
        self.game.undo()
        self._agents.clear()
        self._undos -= 1
        self._keep_time()

    def step(self, agent: str, seconds: float) -> None:
        if self.game.over:
            raise IllegalMoveError("the game is over")
        self.game.budget = seconds
        if agent not in self._agents:
            self._agents = {agent: make_agent(agent, secrets.randbits(32), seconds)}
        take_one_cell(self.game, self._agents[agent])
        self._moved(agent)

    def _moved(self, agent: str | None) -> None:
        self._mover, self._undos = agent, min(_UNDO_DEPTH, self._undos + 1)
        if len(self.game.moves) > _MOST_MOVES:
            self._is_whole = False
            keep_last(self.game, _UNDO_DEPTH)
        self._keep_time()

    def record(self) -> s.ReadRequest:
        if not self.game.over:
            raise IllegalMoveError("the game is not over, and its record would give it away")
        if not self._is_whole:
            raise IllegalMoveError(f"a game of more than {_MOST_MOVES:,} clicks is not kept")
        return s.ReadRequest.model_validate({"text": json.dumps(to_record(self.game))})

    def _keep_time(self) -> None:
        self._started = 0.0 if self.game.state == "ready" else self._started or time.time()
        self._ended = time.time() if self.game.over else 0.0

    def hint(self, _: None, seconds: float) -> s.Explanation:
        if self.game.state != "playing":
            raise IllegalMoveError(self.game.hint())
        return to_explanation(hint(self.game.board, seconds, self.game.rules in BAYESWEEPER))

    def whole_view(self, wanted: Wanted, seconds: float) -> s.GameView:
        """Returns the view with all that is wanted. Raises BudgetError rather than leave anything out."""
        view = self.view(wanted._replace(judge=False), seconds)
        lacks_odds = wanted.overlay and view.state == "playing" and not (view.overlay and view.overlay.exact)
        loss = view.loss
        lacks_verdict = loss and loss.kind == "unknown" and (wanted.judge or not loss.is_pending)
        if lacks_odds or lacks_verdict:
            raise BudgetError("the time budget ran out")
        return view

    def _loss(self, judge: bool) -> s.Loss | None:
        if not judge and (cell := loss_awaiting_playouts(self.game)):
            place, text = cell_record(cell), "Judging that move…"
            return s.Loss(cell=place, kind="unknown", mine=None, optimal=[], text=text, is_pending=True)
        if (loss := self.game.loss) is None:
            return None
        best = loss.verdict.best if loss.verdict and loss.kind == "worse-guess" else None
        fields = {
            "cell": cell_record(loss.cell),
            "kind": loss.kind,
            "mine": loss.mine and float(loss.mine),
            "optimal": cells_record(loss.optimal),
            "text": str(loss),
            "best": best and cell_record(best),
            "position": to_position(loss.position),
        }
        return s.Loss.model_validate(fields)

    def view(self, wanted: Wanted, seconds: float) -> s.GameView:
        game, board, analysis = self.game, self.game.board, None
        game.budget = seconds
        if wanted.overlay and game.state == "playing":
            with suppress(BudgetError):
                analysis = to_analysis(game.analysis())
        wrong = where((board.to_array() == FLAG) & (game.layout.to_array() == 0)) if game.over else []
        fields = {
            "id": self.id,
            "mode": self.mode,
            "bias": game.bias,
            "state": game.state,
            "position": to_position(board),
            "mines_left": 0 if game.state == "won" else game.deal.mines - board.cells.count(FLAG),
            "progress": game.progress,
            "seconds": (self._ended or time.time()) - self._started if self._started else 0,
            "last": cell_record(game.moves[-1].cell) if game.moves else None,
            "overlay": analysis,
            "loss": self._loss(wanted.judge),
            "wrong_flags": cells_record(wrong),
            "has_seen_mines": self._has_seen_mines,
            "agent": self._mover,
            "layout": cells_record(game.layout.mine_cells) if game.over else None,
        }
        return s.GameView.model_validate(fields)

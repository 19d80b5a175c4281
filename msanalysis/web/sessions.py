"""One browser game, and the requests about it. A session can be sent to a worker process and back."""

import secrets
import time
from contextlib import suppress

from ..explaining import explain
from ..model.dealing import Deal
from ..model.display import FLAG
from ..model.errors import BudgetError, IllegalMoveError, MinesweeperError
from ..play import Agent, Game, Move, make_agent
from ..play.game import keep_last
from ..play.turns import take_one_cell
from ..render.records import cell_record, cells_record, explanation_record
from . import schemas as s
from .boards import to_analysis, to_position

_UNDO_DEPTH = 50


class Session:
    """Each method takes the seconds that it may use. One that raises leaves the game as it was."""

    def __init__(self, settings: s.NewGame) -> None:
        rows, cols = settings.rows, settings.cols
        if settings.mines > (most := rows * cols - min(3, rows) * min(3, cols)):
            raise MinesweeperError(f"{cols}x{rows} holds at most {most} mines, to leave room for an opening")
        deal, no_guess = Deal(rows, cols, settings.mines), settings.mode == "no-guess"
        self.game = Game(
            deal, "classic" if no_guess else settings.mode, bias=settings.bias, no_guess=no_guess
        )
        self.id, self.mode = secrets.token_urlsafe(18), settings.mode
        self._agents: dict[str, Agent] = {}
        self._started = self._ended = 0.0

    def move(self, request: s.MoveRequest, seconds: float) -> None:
        self.game.budget = seconds
        if request.action == "undo":
            self.game.undo()
            self._agents.clear()
        elif request.cell is None:
            raise IllegalMoveError(f"{request.action} needs a cell")
        else:
            self.game.move(Move(request.action, (request.cell[0] - 1, request.cell[1] - 1)))
        self._moved()

    def step(self, agent: str, seconds: float) -> None:
        if self.game.over:
            raise IllegalMoveError("the game is over")
        self.game.budget = seconds
        if agent not in self._agents:
            self._agents = {agent: make_agent(agent, secrets.randbits(32), seconds)}
        take_one_cell(self.game, self._agents[agent])
        self._moved()

    def _moved(self) -> None:
        keep_last(self.game, _UNDO_DEPTH)
        self._started = 0.0 if self.game.state == "ready" else self._started or time.time()
        self._ended = time.time() if self.game.over else 0.0

    def hint(self, _: None, seconds: float) -> s.Explanation:
        if self.game.state != "playing":
            raise IllegalMoveError(self.game.hint())
        return s.Explanation(**explanation_record(explain(self.game.board, budget=min(seconds, 4))))

    def whole_view(self, overlay: bool, seconds: float) -> s.GameView:
        """Raises BudgetError rather than leave anything out."""
        view = self.view(overlay, seconds)
        wanted = overlay and view.state == "playing"
        if (wanted and not (view.overlay and view.overlay.exact)) or (
            view.loss and view.loss.kind == "unknown"
        ):
            raise BudgetError("the time budget ran out")
        return view

    def view(self, overlay: bool, seconds: float) -> s.GameView:
        game, board, analysis, loss = self.game, self.game.board, None, None
        game.budget = seconds
        if overlay and game.state == "playing":
            with suppress(BudgetError):
                analysis = to_analysis(game.analysis())
        if lost := game.loss:
            cells = {"cell": cell_record(lost.cell), "optimal": cells_record(lost.optimal)}
            loss = s.Loss.model_validate(
                cells | {"kind": lost.kind, "mine": lost.mine and float(lost.mine), "text": str(lost)}
            )
        return s.GameView.model_validate(
            {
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
                "loss": loss,
                "layout": cells_record(game.layout.mine_cells) if game.over else None,
            }
        )

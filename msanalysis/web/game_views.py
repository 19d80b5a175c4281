"""What the player of a browser game is shown."""

import time
from contextlib import suppress
from typing import NamedTuple

from ..model.cells import FLAG, where
from ..model.errors import BudgetError
from ..play import Game
from ..play.game import loss_awaiting_playouts, solver_of
from ..render.game import RULES_IN_BRIEF, mines_left, rules_in_brief
from ..render.records import cell_record, cells_record
from .boards import from_analysis
from .schemas import games as s
from .sessions import YOU, Session
from .translating import from_board


class Wanted(NamedTuple):
    overlay: bool
    judge: bool


def whole_view(session: Session, wanted: Wanted, seconds: float) -> s.GameView:
    """Returns the view with all that is wanted. Raises BudgetError rather than leave anything out."""
    found = view(session, wanted._replace(judge=False), seconds)
    lacks_odds = wanted.overlay and found.state == "playing" and not (found.overlay and found.overlay.exact)
    loss = found.loss
    lacks_verdict = loss and loss.kind == "unknown" and (wanted.judge or not loss.is_pending)
    if lacks_odds or lacks_verdict:
        raise BudgetError("the time budget ran out")
    return found


def view(session: Session, wanted: Wanted, seconds: float) -> s.GameView:
    game, course, board, analysis = session.game, session.course, session.game.board, None
    game.budget = seconds
    if wanted.overlay and game.state == "playing":
        with suppress(BudgetError):
            analysis = from_analysis(game.analysis())
            course.was_helped = True
    wrong = where((board.to_array() == FLAG) & (game.layout.to_array() == 0)) if game.over else []
    last_mover = course.movers[-1] if course.movers else None
    fields = {
        "id": session.id,
        "mode": "no-guess" if game.no_guess else game.rules,
        "bias": game.bias,
        "state": game.state,
        # Earlier ranks would make every answer far longer.
        "position": from_board(board, with_history=False),
        "mines_left": 0 if game.state == "won" else mines_left(board),
        "progress": _progress(game),
        "seconds": (course.ended or time.time()) - course.started if course.started else 0,
        "last": cell_record(game.moves[-1].cell) if game.moves else None,
        "overlay": analysis,
        "loss": _loss(game, wanted.judge),
        "layout": cells_record(game.layout.mine_cells) if game.over else None,
        "wrong_flags": cells_record(wrong),
        "has_seen_mines": course.has_seen_mines,
        "was_helped": course.was_helped,
        "agent": None if last_mover == YOU else last_mover,
        "players": list(dict.fromkeys(filter(None, course.movers))),
        "revision": course.revision,
        "rule": _rule(game),
        "note": course.note,
        "can_chord": board.variant.rule.shows_counts,
        "can_undo": course.undos > 0,
        "can_review": session.can_review,
    }
    return s.GameView.model_validate(fields)


def _progress(game: Game) -> float:
    """The share of the safe cells that are open. Where that would tell a hidden total, it is of all cells."""
    if game.board.mines is not None or game.over:
        return game.progress
    return solver_of(game).opened / (game.deal.size - len(game.deal.variant.holes))


def _rule(game: Game) -> str:
    if not game.no_guess:
        return rules_in_brief(game)
    promise = RULES_IN_BRIEF["no-guess"]
    return promise if game.deal.variant.is_standard else f"{rules_in_brief(game)} Logic alone can clear it."


def _loss(game: Game, judge: bool) -> s.Loss | None:
    if not judge and (cell := loss_awaiting_playouts(game)):
        place, text = cell_record(cell), "Judging that move…"
        return s.Loss(cell=place, kind="unknown", mine=None, optimal=[], text=text, is_pending=True)
    if (loss := game.loss) is None:
        return None
    best = loss.verdict.best if loss.verdict and loss.kind == "worse-guess" else None
    fields = {
        "cell": cell_record(loss.cell),
        "kind": loss.kind,
        "mine": loss.mine and float(loss.mine),
        "optimal": cells_record(loss.optimal),
        "text": str(loss),
        "best": best and cell_record(best),
        "position": from_board(loss.position),
    }
    return s.Loss.model_validate(fields)

"""Requests about a played game, translated for the library. They run in worker processes."""

from ..analysis.evaluation import Effort
from ..model.errors import BoardError
from ..model.replay import Replay
from ..play.practice import game_before, game_on
from ..render.records import cells_record
from ..render.review import review_facts, review_record
from ..reviewing.games import game_of, review_game
from . import schemas as s
from .boards import entries_in
from .layouts import to_layout
from .sessions import Session


def _replay_in(file: s.ReadRequest) -> Replay:
    replay = game_of(entries_in(file)[0])
    if max(replay.layout.rows, replay.layout.cols) > s.MOST_GAME_SIDE:
        raise BoardError(f"this game is past this page's limit of {s.MOST_GAME_SIDE} cells a side")
    return replay


def review(request: s.ReadRequest, seconds: float) -> s.Review:
    replay = _replay_in(request)
    found = review_game(replay, seconds, Effort())
    record = review_record(found)
    for entry, move in zip(record["moves"], found.moves, strict=True):
        entry |= {"text": str(move), "grid": str(move.position).split()}
        entry["proof_clues"] = cells_record(move.proof.clues) if move.proof else []
    ending = {"grid": str(found.end).split(), "layout": cells_record(replay.ending.layout.mine_cells)}
    return s.Review.model_validate(record | ending | {"facts": list(review_facts(found))})


def practice(request: s.PracticeRequest, seconds: float) -> Session:
    if request.layout:
        return Session(game_on(to_layout(request.layout), seconds))
    if request.file:
        return Session(game_before(_replay_in(request.file), request.move, seconds), has_seen_mines=True)
    raise BoardError("give a layout or a file")

"""Requests about a played game, translated for the library. They run in worker processes."""

from ..analysis.best.evaluation import Effort, error_for
from ..formats.options import Entry
from ..model.errors import BoardError
from ..model.replay import Replay
from ..model.words import plain
from ..play.practice import game_before, game_on
from ..render.records import cells_record
from ..render.review import review_facts, review_record
from ..reviewing.games import game_of, review_game
from . import schemas as s
from .boards import entries_in
from .layouts import to_layout
from .sessions import Session


def _replay_of(entry: Entry) -> Replay:
    replay = game_of(entry)
    if max(replay.layout.rows, replay.layout.cols) > s.MOST_GAME_SIDE:
        raise BoardError(f"this game is past this page's limit of {s.MOST_GAME_SIDE} cells a side")
    return replay


def review(request: s.ReadRequest, seconds: float) -> s.Review:
    entry, *more = entries_in(request)
    replay = _replay_of(entry)
    found = review_game(replay, seconds, Effort(error=error_for(seconds)))
    record = review_record(found, with_curve=False)
    for about, move in zip(record["moves"], found.moves, strict=True):
        about |= {"text": str(move), "grid": str(move.position).split()}
        about["proof_clues"] = cells_record(move.proof.clues) if move.proof else []
    ending = {"grid": str(found.end).split(), "layout": cells_record(replay.ending.layout.mine_cells)}
    facts = [*review_facts(found), *(("File", plain(note)) for note in entry.notes)]
    if more:
        facts.insert(0, ("File", "it holds several games, and this is the first"))
    return s.Review.model_validate(record | ending | {"facts": facts})


def practice(request: s.PracticeRequest, seconds: float) -> Session:
    if request.layout:
        return Session(game_on(to_layout(request.layout), seconds))
    if request.file:
        replay = _replay_of(entries_in(request.file)[0])
        return Session(game_before(replay, request.move, seconds), has_seen_mines=True)
    raise BoardError("give a layout or a file")

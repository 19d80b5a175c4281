"""Requests about a played game, translated for the library. They run in worker processes."""

from itertools import islice

from ..analysis.best.evaluation import Effort, error_for
from ..analysis.best.verdict import MISTAKES
from ..analysis.fewest_clicks import par as find_par
from ..coaching.games import facts_of
from ..formats.options import Entry
from ..model.errors import BoardError
from ..model.game_state import GameState
from ..model.replay import Replay
from ..model.words import plain
from ..render.par import par_in_words
from ..render.records import cell_record, cells_record
from ..render.review import review_facts, review_record
from ..reviewing.games import review_game
from .reading import entries_in
from .schemas import reviews as s
from .schemas.basics import MOST_GAME_SIDE, MOST_IN_FILE, ReadRequest
from .translating import check_side, from_board, rows_of

_REPLAYS = "Review takes a played game: AVF, RMV, EVF, MVF, RAWVF, or a game saved by msanalysis."


def replay_in(request: ReadRequest) -> Replay:
    return _replay_of(next(entries_in(request)), request.name)


def _replay_of(entry: Entry, name: str) -> Replay:
    if entry.error:
        raise BoardError(f"{_REPLAYS} This cannot be read as one: {entry.error}")
    if entry.game is None:
        raise BoardError(f"{_REPLAYS} {plain(name) or 'This'} is a board with no moves: drop it on Analyse.")
    check_side(entry.game.layout, MOST_GAME_SIDE)
    return entry.game


def review(request: ReadRequest, seconds: float) -> s.Review:
    entries = entries_in(request)
    replay = _replay_of(entry := next(entries), request.name)
    found = review_game(replay, seconds, Effort(error=error_for(seconds)))
    record = review_record(found, with_curve=True)
    for about, move in zip(record["moves"], found.moves, strict=True):
        about |= {"text": str(move), "grid": rows_of(move.position), "is_mistake": move.kind in MISTAKES}
        about["proof_clues"] = cells_record(move.proof.clues) if move.proof else []
    hits = [divmod(move.hit, found.cols) for move in replay.moves() if move.hit is not None]
    record |= from_board(found.end, with_history=False).model_dump(include={"grid", "clues", "variant"})
    record |= {
        "layout": cells_record(replay.ending.layout.mine_cells),
        "hit": cell_record(hits[-1]) if hits and found.result == "lost" else None,
        "facts": [*review_facts(found), *(("File", plain(note)) for note in entry.notes)],
        "games": request.number + len(list(islice(entries, MOST_IN_FILE - request.number))),
        "for_coach": facts_of(f"{plain(request.name)}:{request.number}", found, replay.played_at, seconds),
    }
    return s.Review.model_validate(record)


def par(request: ReadRequest, seconds: float) -> s.Par:
    found = find_par(replay_in(request).ending.layout, budget=seconds)
    game, clicks = GameState.of(found.layout), []
    for action, cell in found.clicks:
        clicks.append(s.Click(action=action, cell=cell_record(cell), grid=rows_of(game.flagged_board)))
        if targets := game.targets(action, index := found.layout.index(cell)):
            game.open(targets)
        else:
            game.toggle_flags([index])
    return s.Par(text=par_in_words(found), clicks=clicks, grid=rows_of(game.flagged_board))

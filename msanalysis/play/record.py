"""A game as JSON, version 1: its settings, its moves, and each layout that was drawn.

Because the layouts are in it, a record replays the same whatever becomes of the random numbers.
"""

import json
import os
from typing import Any

import numpy as np

from ..formats.options import MAX_BYTES
from ..model.dealing import Deal
from ..model.display import HIDDEN, show
from ..model.errors import BoardError, MinesweeperError
from ..model.files import write_file
from ..model.grid import count_around
from .game import Game
from .moves import Move

FORMAT, VERSION = "msanalysis-game", 1
_TO_TEXT, _FROM_TEXT = bytes.maketrans(b"\0\1", b".*"), bytes.maketrans(b".*", b"\0\1")


def to_record(game: Game) -> dict[str, Any]:
    deal, moves = game.deal, []
    for move, before, after in zip(game.moves, game._states, game._states[1:], strict=False):
        moves.append({"action": move.action, "cell": [move.cell[0] + 1, move.cell[1] + 1]})
        if after.mines != before.mines:
            moves[-1]["layout"] = after.mines.translate(_TO_TEXT).decode()
    settings = {
        "rules": game.rules,
        "rows": deal.rows,
        "cols": deal.cols,
        "mines": deal.mines,
        "first": deal.first,
    }
    chance = {"seed": game.seed, "number": game.number, "bias": game.bias, "no_guess": game.no_guess}
    return {"format": FORMAT, "version": VERSION, **settings, **chance, "state": game.state, "moves": moves}


def from_record(record: Any) -> Game:
    if not isinstance(record, dict) or record.get("format") != FORMAT:
        raise BoardError("this is no game record; msa play --record FILE writes one")
    place = "its settings"
    try:
        if record["version"] > VERSION:
            raise BoardError(
                f"this is version {record['version']} of the format; upgrade msanalysis to read it"
            )
        deal = Deal(record["rows"], record["cols"], record["mines"], record["first"])
        game = Game(
            deal, record["rules"], **{key: record[key] for key in ("seed", "number", "bias", "no_guess")}
        )
        for number, entry in enumerate(record["moves"], 1):
            place = f"move {number}"
            _replay(game, entry)
    except BoardError:
        raise
    except (ValueError, TypeError, KeyError, IndexError, AttributeError) as error:
        detail = f"no {error}" if isinstance(error, KeyError) else error
        raise BoardError(f"this game record is damaged at {place}: {detail}") from None
    return game


def _replay(game: Game, entry: dict[str, Any]) -> None:
    now = game._states[-1]
    mines = entry["layout"].encode().translate(_FROM_TEXT) if "layout" in entry else now.mines
    if mines is not now.mines:
        grid, opened = (
            np.frombuffer(mines, np.uint8).reshape(game.deal.rows, game.deal.cols),
            now.board.to_array() < HIDDEN,
        )
        fits = mines.count(1) == game.deal.mines and grid.max() <= 1 and not grid[opened].any()
        if not fits or show(count_around(grid), opened, game.deal.clues) != now.board.cells:
            raise MinesweeperError("its layout does not fit the position")
    game._scripted = mines
    try:
        game.move(Move(entry["action"], (entry["cell"][0] - 1, entry["cell"][1] - 1)))
    finally:
        game._scripted = b""


def save_game(game: Game, path: str | os.PathLike[str], *, overwrite: bool = False) -> None:
    """The file holds the hidden layout, so it gives an unfinished game away to whoever reads it."""
    write_file(path, json.dumps(to_record(game)) + "\n", overwrite)


def load_game(path: str | os.PathLike[str]) -> Game:
    """The game after its last move. `Game.undo` steps back through it."""
    with open(path, "rb") as stream:
        data = stream.read(10 * MAX_BYTES)
    try:
        try:
            return from_record(json.loads(data))
        except json.JSONDecodeError as error:
            raise BoardError(f"this is no game record, or it is cut off: {error.msg}", error.lineno) from None
        except (UnicodeError, RecursionError):
            raise BoardError("this is no game record") from None
    except BoardError as error:
        error.source = os.fspath(path)
        raise

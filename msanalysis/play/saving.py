"""A game as JSON, version 1: its settings, its moves, and each layout that was drawn.

Because the layouts are in it, a record replays the same whatever becomes of the random numbers.
"""

import json
import os
from typing import Any

import numpy as np

from ..formats.replays.game_record import FORMAT, MOST_BYTES, VERSION
from ..model.board import display_of
from ..model.cell_codes import HIDDEN
from ..model.cells import count_around
from ..model.dealing import Deal
from ..model.errors import BoardError, MinesweeperError
from ..model.files import write_file
from ..model.rule import rule_of
from .game import BAYESWEEPER, RULES, Game, unpacked
from .moves import Move

_TO_TEXT, _FROM_TEXT = bytes.maketrans(b"\0\1", b".*"), bytes.maketrans(b".*", b"\0\1")
_KINDS: dict[type, str] = {
    int: "a whole number",
    float: "a number",
    str: "text",
    bool: "true or false",
    list: "a list",
}


def to_record(game: Game) -> dict[str, Any]:
    deal, moves = game.deal, []
    for move, turn in zip(game.moves, game._turns, strict=True):
        moves.append({"action": move.action, "cell": [move.cell[0] + 1, move.cell[1] + 1]})
        if turn.new_layout:
            moves[-1]["layout"] = unpacked(turn.new_layout, deal).translate(_TO_TEXT).decode()
    settings = {
        "rules": game.rules,
        "rows": deal.rows,
        "cols": deal.cols,
        "mines": deal.mines,
        "first": deal.first,
    }
    if deal.clues not in RULES:
        settings["clues"] = deal.clues
    chance = {"seed": game.seed, "number": game.number, "bias": game.bias, "no_guess": game.no_guess}
    return {"format": FORMAT, "version": VERSION, **settings, **chance, "state": game.state, "moves": moves}


def from_record(record: Any) -> Game:
    if not isinstance(record, dict) or record.get("format") != FORMAT:
        raise BoardError("this is no game record; msa play --record FILE writes one")
    if type(version := record.get("version")) is int and version > VERSION:
        raise BoardError(f"this is version {version} of the format; upgrade msanalysis to read it")
    place = "its settings"
    try:
        game = _new_game(record)
        for number, entry in enumerate(_field(record, "moves", list), 1):
            place = f"move {number}"
            _replay(game, entry)
        place = "its end"
        if record.get("state", game.state) != game.state:
            raise MinesweeperError(
                f"it says {record['state']!r:.20}, but its moves leave the game {game.state}"
            )
    except MinesweeperError as error:
        raise BoardError(f"this game record is damaged at {place}: {error}") from None
    return game


def _field(data: Any, name: str, *kinds: type) -> Any:
    if not isinstance(data, dict) or type(data.get(name)) not in kinds:
        raise MinesweeperError(f'"{name}" must be {_KINDS[kinds[0]]}')
    return data[name]


def _new_game(record: dict[str, Any]) -> Game:
    _field(record, "version", int)
    rows, cols, mines = (_field(record, name, int) for name in ("rows", "cols", "mines"))
    return Game(
        Deal(rows, cols, mines, _field(record, "first", str), clues=record.get("clues", "classic")),
        _field(record, "rules", str),
        seed=_field(record, "seed", int, float, str),
        number=_field(record, "number", int),
        bias=_field(record, "bias", float, int),
        no_guess=_field(record, "no_guess", bool, int),
    )


def _replay(game: Game, entry: Any) -> None:
    action, cell = _field(entry, "action", str), _field(entry, "cell", list)
    if [type(number) for number in cell] != [int, int]:
        raise MinesweeperError('"cell" must be [row, column]')
    is_first = game.state == "ready" and action != "flag"
    layout = game._follower.layout
    if is_first or "layout" in entry:
        if action == "flag" or not (is_first or game.rules in BAYESWEEPER):
            raise MinesweeperError("these rules draw no new layout there")
        layout = _fitting_layout(game, _field(entry, "layout", str))
    game._play(Move(action, (cell[0] - 1, cell[1] - 1)), layout)
    if is_first and game.state == "lost":
        raise MinesweeperError("the first click is on a mine")


def _fitting_layout(game: Game, text: str) -> bytes:
    deal, board = game.deal, game._follower.board
    if len(text) != len(board.cells) or text.strip(".*") or text.count("*") != deal.mines:
        raise MinesweeperError(f"its layout is not {len(board.cells)} cells with {deal.mines} mines")
    layout = text.encode().translate(_FROM_TEXT)
    grid, opened = np.frombuffer(layout, np.uint8).reshape(deal.rows, deal.cols), board.to_array() < HIDDEN
    if grid[opened].any() or display_of(rule_of(deal), count_around(grid), opened) != board.cells:
        raise MinesweeperError("its layout does not fit the position")
    return layout


def save_game(game: Game, path: str | os.PathLike[str], *, overwrite: bool = False) -> None:
    """The file holds the hidden layout, so it gives an unfinished game away to whoever reads it."""
    write_file(path, json.dumps(to_record(game)) + "\n", overwrite)


def load_game(path: str | os.PathLike[str]) -> Game:
    """The game after its last move. `Game.undo` steps back through it."""
    with open(path, "rb") as stream:
        data = stream.read(MOST_BYTES)
    try:
        return from_record(_parse(data))
    except BoardError as error:
        error.source = os.fspath(path)
        raise


def _parse(data: bytes) -> Any:
    try:
        return json.loads(data)
    except json.JSONDecodeError as error:
        raise BoardError(f"this is no game record, or it is cut off: {error.msg}", error.lineno) from None
    except (ValueError, RecursionError):
        raise BoardError("this is no game record") from None

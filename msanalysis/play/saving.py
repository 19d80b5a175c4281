"""Saving a game, and opening one to play on. `formats.replays.game_record` has the format."""

import json
import os
from typing import Any

from ..formats.options import ReadOptions
from ..formats.replays.game_record import MOST_BYTES, GameRecord, parse
from ..model.errors import BoardError
from ..model.files import write_file
from ..model.game_state import Move
from ..model.replay import Action
from ..model.variant import Variant
from .game import Game, begin_at, legal_index, play_on, solver_of


def to_record(game: Game) -> dict[str, Any]:
    state = solver_of(game)
    actions = [
        Action(move.action, legal_index(state, move.cell), layout=state.unpacked(turn.new_layout))
        for move, turn in zip(game.moves, state.turns, strict=True)
    ]
    settings = game.deal, game.rules, game.seed, game.number, game.bias, game.no_guess
    return GameRecord(*settings, game.state, actions, state.lies, state.level).to_dict()


def save_game(game: Game, path: str | os.PathLike[str], *, overwrite: bool = False) -> None:
    """Write a game's record. It holds the hidden layout, so it gives an unfinished game away."""
    write_file(path, json.dumps(to_record(game)) + "\n", overwrite)


def load_game(path: str | os.PathLike[str], *, variant: Variant | str | None = None) -> Game:
    """The game of a record, after its last move. Give the ``variant`` if it is one of your own."""
    with open(path, "rb") as stream:
        data = stream.read(MOST_BYTES)
    try:
        record = parse(data, ReadOptions(variant=variant))
    except BoardError as error:
        error.source = os.fspath(path)
        raise
    return game_of_record(record)


def game_of_record(record: GameRecord) -> Game:
    deal, seed, number = record.deal, record.seed, record.number
    game = Game(deal, record.rules, seed=seed, number=number, bias=record.bias, no_guess=record.no_guess)
    solver_of(game).lies = record.lies
    if record.level:
        begin_at(game, record.level)
    for action in record.actions:
        play_on(game, Move(action.kind, divmod(action.cell, deal.cols)), action.layout)
    return game

"""Games on a given layout: from its start, or from a move of a replay."""

from itertools import islice

from ..analysis.checking import likeliest_start
from ..model.board import Layout
from ..model.budget import DEFAULT_SECONDS
from ..model.cells import FLAG, where
from ..model.dealing import Deal
from ..model.errors import BoardError
from ..model.game_rules import BAYESWEEPER, REFEREED, RULES
from ..model.replay import Replay
from .game import Game, play_on, solver_of
from .moves import Move


def _game_on(layout: Layout, rules: str, budget: float) -> Game:
    first = "opening" if rules in BAYESWEEPER else "safe"
    game = Game(
        Deal(layout.rows, layout.cols, layout.mines, first, variant=layout.variant), rules, budget=budget
    )
    solver_of(game).lay(layout.cells)
    return game


def game_on(layout: Layout, budget: float = DEFAULT_SECONDS) -> Game:
    """A game on this layout, with its start open. A layout with no start is given one."""
    game = _game_on(layout, layout.clues if layout.clues in RULES else "classic", budget)
    game.open(layout.start or likeliest_start(layout))
    return game


def game_before(replay: Replay, move: int | None, budget: float = DEFAULT_SECONDS) -> Game:
    """A replay's game as it stood before a move, counted from 1. `Replay.move_or_last` gives the default."""
    move = replay.move_or_last(move)
    has_room = replay.layout.mines + 9 <= len(replay.layout.cells)
    if replay.rules == REFEREED or (replay.rules in BAYESWEEPER and not has_room):
        raise BoardError(
            "this game's mines moved by rules that we cannot play; give --kind layout to play its last layout"
        )
    game = _game_on(replay.layout, replay.rules, budget)
    for played in islice(replay.moves(), move - 1):
        for target in played.targets:
            if solver_of(game).is_hidden(target):
                play_on(game, Move("open", divmod(target, replay.layout.cols)), played.action.layout)
    for cell in where((replay.position(move).to_array() == FLAG) & game.board.hidden):
        game.flag(cell)
    return game

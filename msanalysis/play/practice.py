"""Games on a given board: a level, a layout from its start, or a replay from one of its moves."""

from dataclasses import replace
from itertools import islice

from ..analysis.checking import likeliest_start
from ..model.board import Layout
from ..model.budget import DEFAULT_SECONDS
from ..model.cells import FLAG, where
from ..model.dealing import Deal
from ..model.errors import BoardError
from ..model.game_rules import BAYESWEEPER, REFEREED
from ..model.game_state import Move
from ..model.level import Level
from ..model.replay import Replay
from ..model.variant import Variant
from .game import Game, begin_at, play_on, solver_of


def laid_out(layout: Layout, rules: str, budget: float, seed: int | None = None, number: int = 0) -> Game:
    """A game on this layout, with nothing open. Its deal has the layout's start, if that has one."""
    first, start = ("", None) if rules in BAYESWEEPER else ("safe", layout.start)
    deal = Deal(layout.rows, layout.cols, layout.mines, first, start, variant=layout.variant)
    game = Game(deal, rules, seed=seed, number=number, budget=budget)
    solver_of(game).lies = layout.lies
    solver_of(game).lay(layout.cells)
    return game


def with_a_start(layout: Layout) -> Layout:
    return layout if layout.start else replace(layout, start=likeliest_start(layout))


def rules_for(variant: Variant) -> str:
    """The rules of play that go with a variant, if none are asked for."""
    return "ranked" if variant.rule.changes else "classic"


def game_on(board: Layout | Level, budget: float = DEFAULT_SECONDS) -> Game:
    """A game on this level, or on this layout with its start open. A layout with no start is given one."""
    if isinstance(board, Level):
        game = laid_out(board.layout, rules_for(board.variant), budget)
        begin_at(game, board)
        return game
    game = laid_out(with_a_start(board), rules_for(board.variant), budget)
    game.open(game.deal.start_cell)
    return game


def game_before(replay: Replay, move: int | None, budget: float = DEFAULT_SECONDS) -> Game:
    """A replay's game as it stood before a move, counted from 1. `Replay.move_or_last` gives the default."""
    move = replay.move_or_last(move)
    has_room = replay.is_ours or replay.layout.mines + 9 <= len(replay.layout.cells)
    if replay.rules == REFEREED or (replay.rules in BAYESWEEPER and not has_room):
        raise BoardError(
            "this game's mines moved by rules that we cannot play; give --kind layout to play its last layout"
        )
    game = laid_out(replay.layout, replay.rules, budget)
    for played in islice(replay.moves(), move - 1):
        for target in played.targets:
            if solver_of(game).is_hidden(target):
                play_on(game, Move("open", divmod(target, replay.layout.cols)), played.action.layout)
    for cell in where((replay.position(move).to_array() == FLAG) & game.board.hidden):
        game.flag(cell)
    return game

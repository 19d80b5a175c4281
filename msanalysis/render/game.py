"""A game as its player sees it."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ..model.board import Board
from ..model.cells import FLAG, MINE
from ..model.dealing import Deal
from ..model.game_rules import BAYESWEEPER
from ..rules.clues.ranked import Ranked
from .scene import Scene, analysis_scene, board_scene

if TYPE_CHECKING:
    from ..play import Game

RULES_IN_BRIEF = {
    "classic": "A number counts the mines around it. Open every safe cell, and no mine.",
    "no-guess": "Classic, on a board that logic alone can clear. There is always a deduction to find.",
    "ranked": Ranked.sentence,
    "harsh": "No layout is fixed, and a click on a safest cell is always safe. Any other click is a mine.",
    "lenient": "No layout is fixed, and a click on a safest cell is always safe. "
    "Any other click is a mine with exactly its probability.",
}


def game_name(rules: str, deal: Deal) -> str:
    """Such as "classic 9x9/10" or "harsh hex wrap 8x8/10"."""
    words = dict.fromkeys([rules, *str(deal.variant).split()])
    return f"{' '.join(word for word in words if word != 'classic') or rules} {deal}"


def rules_in_brief(game: Game) -> str:
    """How to play this game, its variant included."""
    variant = game.deal.variant
    if variant.is_standard_or_ranked:
        return RULES_IN_BRIEF[game.rules]
    goal = RULES_IN_BRIEF[game.rules] if game.rules in BAYESWEEPER else "Open every safe cell, and no mine."
    return " ".join([*variant.sentences, goal])


def introduction(game: Game) -> str:
    """The game's name, and how to play it. A level that does not tell its total is named without it."""
    name = game_name(game.rules, game.deal).capitalize()
    return f"{name.rpartition('/')[0] if game.board.mines is None else name}. {rules_in_brief(game)}"


def mines_left(board: Board) -> int | None:
    """The mine counter. It is None in a level that does not tell its total."""
    return None if board.mines is None else board.mines - board.cells.count(FLAG) - board.cells.count(MINE)


def counters(game: Game) -> str:
    if (left := mines_left(game.board)) is None:
        return "This level does not tell how many mines it has."
    return f"Mines left: {left}   Open: {game.progress:.0%}"


def game_scene(game: Game, overlay: bool) -> Scene:
    """The scene of a game. Until it is over, this shows nothing that the player could not work out."""
    if game.over:
        scene = Scene.of(game.board, np.where(game.layout.to_array(), MINE, game.board.to_array()))
        if loss := game.loss:
            better = loss.verdict.best if loss.verdict and loss.kind == "worse-guess" else None
            best = [better] if better else []
            scene.mark([] if loss.kind == "bad-luck" else loss.optimal[:50], "optimal").mark(best, "best")
            scene.mark([loss.cell], "clicked")
        return scene
    if not overlay or game.state == "ready":
        return board_scene(game.board)
    scene = analysis_scene(game.analysis())
    scene.codes = game.board.to_array()
    return scene

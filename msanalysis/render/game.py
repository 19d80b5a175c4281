"""A game as its player sees it."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ..model.cells import MINE
from .scene import Scene, analysis_scene, board_scene

if TYPE_CHECKING:
    from ..play import Game

RULES_IN_BRIEF = {
    "classic": "A number counts the mines around it. Open every safe cell, and no mine.",
    "no-guess": "Classic, on a board that logic alone can clear. There is always a deduction to find.",
    "ranked": "A number is a rank: 1 + the different lower mine counts among the open cells around it. "
    "Ranks change as neighbours open.",
    "harsh": "No layout is fixed, and a click on a safest cell is always safe. Any other click is a mine.",
    "lenient": "No layout is fixed, and a click on a safest cell is always safe. "
    "Any other click is a mine with exactly its probability.",
}


def game_scene(game: Game, overlay: bool) -> Scene:
    """The scene of a game. Until it is over, this shows nothing that the player could not work out."""
    if game.over:
        scene = Scene(np.where(game.layout.to_array(), MINE, game.board.to_array()))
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

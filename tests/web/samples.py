"""Boards, games and screenshots for the page's tests."""

import json

from PIL import ImageDraw
from support import ROOT

import msanalysis as ms
from benchmarks.drawing import screenshot
from msanalysis.model.cells import where
from msanalysis.play import Game
from msanalysis.play.saving import to_record

LOST = ROOT / "puzzles" / "examples" / "lost.rawvf"
NO_GUESS = (ROOT / "puzzles" / "no-guess" / "beginner-grade-3.txt").read_text("utf-8")
# From its start, the last column is an even guess.
NEEDS_A_GUESS = "start: 1,1\n..*\n..."
# Two levels. In the first, opening 1,3 and 2,3 wins. The second does not tell its total.
PACK = json.dumps(
    {
        "title": "Two small ones",
        "levels": [
            {
                "kind": "level",
                "variant": "hex",
                "mines": 1,
                "grid": ["1??", "~1?"],
                "solution": ["1*1", "~1s"],
            },
            {"kind": "level", "variant": "triangle", "grid": ["1??"], "solution": ["1*1"]},
        ],
    }
)


def file_of(name, content):
    return {"name": name, "mimeType": "text/plain", "buffer": content.encode()}


def careless_game(rules="classic", deal=None):
    """The record of a game that has two safe moves, and then a guess wherever there is one to take."""
    game = Game(deal or ms.Deal(9, 9, 14), rules, seed=1)
    game.open((4, 4))
    while not game.over:
        result = game.analysis()
        risks = result.mine_probability
        doubtful = where(result.board.hidden & (risks > 0) & (risks < 1))
        game.open([*result.safe, *doubtful][0] if len(game.moves) < 3 else [*doubtful, *result.safe][0])
    return json.dumps(to_record(game))


def smudged_screenshot(path, preset):
    """A game after its first click, with two cells painted over."""
    image = screenshot(ms.Deal.preset(preset).layout(3).position())
    ImageDraw.Draw(image).rectangle((368, 440, 420, 470), "yellow")
    image.save(path)
    return path

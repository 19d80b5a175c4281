"""A layout's par, as a record, a drawing and words."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from rich.text import Text

from ..model.cells import FLAG, label
from ..model.words import counted
from .records import Record, cell_record
from .report import heading, wrapped
from .scene import Scene, board_scene
from .terminal import draw

if TYPE_CHECKING:
    from ..analysis.fewest_clicks import Par

_NOUNS = {"open": "left click", "flag": "flag", "chord": "chord"}
_LETTERS = {"open": "", "flag": "f", "chord": "c"}


def par_record(found: Par) -> Record:
    clicks = [{"action": action, "cell": cell_record(cell)} for action, cell in found.clicks]
    figures = {"bbbv": found.bbbv, "zini": found.zini, "par": found.par}
    return figures | {"clicks": clicks, "cut_short": found.cut_short}


def par_scene(found: Par) -> Scene:
    scene = board_scene(replace(found.layout, start=None))
    scene.codes = scene.codes.copy()
    scene.title = "\n".join(
        filter(None, [scene.title, f"Par {found.par:,}: the clicks are numbered in order"])
    )
    for number, (action, cell) in enumerate(found.clicks, 1):
        scene.orders.setdefault(cell, number)
        if action == "flag":
            scene.codes[cell] = FLAG
        elif action == "open":
            scene.mark([cell], "opened")
        else:
            scene.mark([cell], "opened and chorded" if cell in scene.marks else "chorded")
    return scene


def par_in_words(found: Par) -> str:
    actions = [click.action for click in found.clicks]
    left, flags, chords = (counted(actions.count(action), noun) for action, noun in _NOUNS.items())
    answer = (
        f"Par is {counted(found.par, 'click')}, the fewest that were found: {left}, {flags} and {chords}."
    )
    answer += f" 3BV is {found.bbbv:,}" + ("." if found.zini is None else f", and ZiNi is {found.zini:,}.")
    return f"{answer} The budget cut the search short." if found.cut_short else answer


def par_text(source: str, found: Par, width: int) -> Text:
    clicks = " ".join(_LETTERS[action] + label(cell) for action, cell in found.clicks)
    top = Text.assemble(heading(source, found.layout), "\n", (wrapped(par_in_words(found), width, 0), "bold"))
    order = wrapped(f"In order, with f for a flag and c for a chord:\n{clicks}", width, 0)
    return Text("\n\n").join([top, draw(par_scene(found), width), Text(order)])

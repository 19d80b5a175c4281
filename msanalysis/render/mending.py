"""The changes that mend a board, in words and as a scene."""

from ..generating.mending import Mended, board_of
from ..model.cells import label
from ..model.words import counted, listed
from .scene import Scene, board_scene


def sentence_on(mended: Mended) -> str:
    least = "proved least" if mended.least else "not proved least"
    if mended.level and mended.added:
        return f"opened {counted(len(mended.added), 'more cell')} ({least}): {listed(mended.added, 40)}"
    if mended.added:
        return f"added {counted(len(mended.added), 'clue')} ({least}): {listed(mended.added, 40)}"
    if not mended.moved:
        return "it needs no mending"
    moves = "; ".join(f"{label(source)} to {label(target)}" for source, target in mended.moved)
    return f"moved {counted(len(mended.moved), 'mine')} ({least}): {moves}"


def mend_scene(mended: Mended) -> Scene:
    scene = board_scene(board_of(mended)).mark(mended.added, "added")
    scene.mark([source for source, _ in mended.moved], "from")
    return scene.mark([target for _, target in mended.moved], "to")

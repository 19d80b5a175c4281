"""Mending each board, as `msa mend` does."""

from dataclasses import dataclass

from ..formats.options import Entry
from ..formats.writing import write
from ..generating.mending import Mended, mend
from ..model.board import Layout
from ..model.errors import BudgetError, ImpossibleError
from ..model.grid import Cell, label
from ..model.words import counted, listed
from ..render.records import cells_record
from ..render.scene import Scene, board_scene
from .results import DONE, Result, for_each


@dataclass(frozen=True)
class MendBoards:
    """The extra holds the written board as Latin-1 text, and a sentence. With a ``width``, also a drawing;
    with an ``image`` kind, the picture's bytes."""

    budget: float
    seed: int
    keep: tuple[Cell, ...]
    solution: Layout | None
    format: str
    width: int | None
    image: str | None

    def __call__(self, entries: list[Entry]) -> list[Result | None]:
        return for_each(entries, self._one)

    def _one(self, entry: Entry) -> Result:
        assert entry.board is not None
        try:
            mended = mend(
                entry.board, keep=self.keep, solution=self.solution, seed=self.seed, budget=self.budget
            )
        except ImpossibleError:
            raise
        except BudgetError as error:
            raise BudgetError(f"no mend was found: {error}") from None
        changes = (
            {"added": cells_record(mended.added)}
            if mended.puzzle
            else {"moved": [*map(cells_record, mended.moved)]}
        )
        data, notes = write(mended.puzzle or mended.layout, self.format, changes | {"least": mended.least})
        extra: dict[str, object] = {
            "board": data.decode("latin-1"),
            "notes": notes,
            "said": _sentence(mended),
        }
        if self.width and (mended.moved or mended.added):
            from ..render.terminal import draw

            extra["drawing"] = str(draw(_scene(mended), self.width))
        if self.image:
            from ..render.picture import render

            extra["image"] = render([_scene(mended)], self.image)
        return {"record": {}, "status": DONE, "extra": extra}


def _sentence(mended: Mended) -> str:
    least = "proved least" if mended.least else "not proved least"
    if mended.added:
        return f"added {counted(len(mended.added), 'clue')} ({least}): {listed(mended.added, 40)}"
    moves = "; ".join(f"{label(source)} to {label(target)}" for source, target in mended.moved)
    return (
        f"moved {counted(len(mended.moved), 'mine')} ({least}): {moves}" if moves else "it needs no mending"
    )


def _scene(mended: Mended) -> Scene:
    scene = board_scene(mended.puzzle or mended.layout).mark(mended.added, "added")
    return scene.mark((move[0] for move in mended.moved), "from").mark(
        (move[1] for move in mended.moved), "to"
    )

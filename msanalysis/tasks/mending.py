"""Mending each board, as `msa mend` does."""

from dataclasses import dataclass

from ..formats.options import Entry
from ..formats.writing import write
from ..generating.mending import mend
from ..model.board import Layout
from ..model.errors import BudgetError, ImpossibleError
from ..model.grid import Cell
from ..render.mending import mend_scene, sentence_on
from ..render.records import cells_record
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
            "said": sentence_on(mended),
        }
        if self.width and (mended.moved or mended.added):
            from ..render.terminal import draw

            extra["drawing"] = str(draw(mend_scene(mended), self.width))
        if self.image:
            from ..render.picture import render

            extra["image"] = render([mend_scene(mended)], self.image)
        return {"record": {}, "status": DONE, "extra": extra}

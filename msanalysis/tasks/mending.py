"""Mending each board, as `msa mend` does."""

from dataclasses import dataclass

from ..analysis.three_bv import three_bv
from ..formats.fields import GRADING, Fields
from ..formats.options import Entry
from ..formats.writing import write
from ..generating.mending import Mended, mend
from ..model.board import Layout
from ..model.budget import Budget
from ..model.cells import Cell
from ..model.errors import BudgetError, ImpossibleError
from ..render.mending import mend_scene, sentence_on
from ..render.records import cells_record
from .checking import grade_record
from .results import DONE, Result, for_each


@dataclass(frozen=True)
class MendBoards:
    """Mends boards. A result's ``extra`` has the board as Latin-1 text, and a sentence on the changes.

    It also has a drawing if ``width`` is set, and a picture if ``image`` is.
    """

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
        data, notes = write(mended.puzzle or mended.layout, self.format, self._fields(entry.fields, mended))
        board, said = data.decode("latin-1"), sentence_on(mended)
        extra: dict[str, object] = {"board": board, "notes": notes, "said": said}
        if self.width and (mended.moved or mended.added):
            from ..render.terminal import draw

            extra["drawing"] = str(draw(mend_scene(mended), self.width))
        if self.image:
            from ..render.picture import render

            extra["image"] = render([mend_scene(mended)], self.image)
        return {"record": {}, "status": DONE, "extra": extra}

    def _fields(self, old: Fields, mended: Mended) -> Fields:
        """The board's own fields, with our figures brought up to date. JSON also says what was changed."""
        fields = {name: value for name, value in old.items() if name not in ("moved", "added", "least")}
        if mended.moved or mended.added:
            figures = {name for name, value in fields.items() if value is None or type(value) is int}
            if figures.intersection(GRADING):
                graded = grade_record(mended.puzzle or mended.layout, Budget(self.budget))
                fields |= {name: graded[name] for name in figures.intersection(GRADING)}
            if "bbbv" in figures:
                fields["bbbv"] = three_bv(mended.layout)[0]
        if self.format != "json":
            return fields
        if mended.puzzle:
            return fields | {"added": cells_record(mended.added), "least": mended.least}
        return fields | {"moved": [*map(cells_record, mended.moved)], "least": mended.least}

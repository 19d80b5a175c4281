"""Mending each board, as `msa mend` does."""

from dataclasses import dataclass
from types import NoneType

from ..analysis.three_bv import three_bv
from ..formats.fields import GRADING, Fields
from ..formats.options import Entry
from ..formats.writing import write
from ..generating.mending import Mended, mend
from ..model.board import Layout
from ..model.budget import Budget
from ..model.cells import Cell
from ..model.errors import BudgetError, ImpossibleError
from ..model.grades import GRADES
from ..model.level import AnyBoard
from ..render.mending import mend_scene, sentence_on
from ..render.records import cells_record
from .checking import grade_record
from .results import DONE, Result, for_each

_CHANGES = {"moved": list, "added": list, "least": bool}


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
        data, notes = write(_board_of(mended), self.format, self._fields(entry.fields, mended))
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
        fields = dict(old)
        if mended.moved or mended.added:
            if stale := _our_grading(fields):
                graded = grade_record(_board_of(mended), Budget(self.budget))
                fields |= {name: graded[name] for name in stale}
            if "bbbv" in fields and type(fields["bbbv"]) in (int, NoneType):
                fields["bbbv"] = three_bv(mended.layout)[0]
        # What an earlier mend wrote is outdated. A field of the same name and another type is the maker's.
        fields = {name: value for name, value in fields.items() if type(value) is not _CHANGES.get(name)}
        if self.format != "json":
            return fields
        if mended.level or mended.puzzle:
            changes: Fields = {"added": cells_record(mended.added), "least": mended.least}
        else:
            changes = {"moved": [*map(cells_record, mended.moved)], "least": mended.least}
        return fields | {name: value for name, value in changes.items() if name not in fields}


def _board_of(mended: Mended) -> AnyBoard:
    return mended.level or mended.puzzle or mended.layout


def _our_grading(fields: Fields) -> list[str]:
    """Which of ``grade`` and ``score`` are ours. A maker's own, such as "easy" or 500 points, must stay."""
    if "grade" not in fields or fields["grade"] not in (None, *GRADES):
        return []
    return [name for name in GRADING if name in fields and type(fields[name]) in (int, float, NoneType)]

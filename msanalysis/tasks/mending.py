"""Mending each board, as `msa mend` does."""

from dataclasses import dataclass
from types import NoneType

from ..analysis.three_bv import three_bv
from ..formats.fields import Fields
from ..formats.options import Entry
from ..formats.writing import write
from ..generating.mending import Mended, board_of, mend
from ..model.board import Layout
from ..model.budget import Budget
from ..model.cells import Cell
from ..model.errors import BudgetError, ImpossibleError
from ..model.grades import GRADES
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
        fields, updates = self._fields(entry.fields, mended)
        data, notes = write(board_of(mended), self.format, fields)
        board, said = data.decode("latin-1"), "; ".join([sentence_on(mended), *updates])
        extra: dict[str, object] = {"board": board, "notes": notes, "said": said}
        if self.width and (mended.moved or mended.added):
            from ..render.terminal import draw

            extra["drawing"] = str(draw(mend_scene(mended), self.width))
        if self.image:
            from ..render.picture import render

            extra["image"] = render([mend_scene(mended)], self.image)
        return {"record": {}, "status": DONE, "extra": extra}

    def _fields(self, old: Fields, mended: Mended) -> tuple[Fields, list[str]]:
        """The board's own fields, with our figures brought up to date, and a note on each that changed.

        JSON also says what was mended.
        """
        figures = self._figures(old, mended)
        notes = [
            f"its {name} is now {new}, not {old[name]}" for name, new in figures.items() if new != old[name]
        ]
        fields = {name: value for name, value in (old | figures).items() if not _is_of_a_mend(name, value)}
        if self.format != "json":
            return fields, notes
        if mended.level or mended.puzzle:
            changes: Fields = {"added": cells_record(mended.added), "least": mended.least}
        else:
            changes = {"moved": [*map(cells_record, mended.moved)], "least": mended.least}
        return fields | {name: value for name, value in changes.items() if name not in fields}, notes

    def _figures(self, old: Fields, mended: Mended) -> Fields:
        """Our figures among the fields, worked out again. A level that we made may have been edited since."""
        if not (mended.moved or mended.added or (mended.level and "seed" in old)):
            return {}
        stale = _our_grading(old)
        graded = grade_record(board_of(mended), Budget(self.budget)) if stale else {}
        figures = {name: graded[name] for name in stale}
        if "bbbv" in old and type(old["bbbv"]) in (int, NoneType):
            figures["bbbv"] = three_bv(mended.layout)[0]
        return figures


def _our_grading(fields: Fields) -> list[str]:
    """Which of ``grade`` and ``score`` are ours. A maker's own, such as "easy" or 500 points, must stay."""
    if "grade" not in fields or fields["grade"] not in (None, *GRADES):
        return []
    # Our scores have a decimal point, though an editor may drop it.
    types = (float, NoneType, int) if "seed" in fields else (float, NoneType)
    return ["grade", "score"] if "score" in fields and type(fields["score"]) in types else ["grade"]


def _is_of_a_mend(name: str, value: object) -> bool:
    """Whether an earlier mend wrote this field. If it looks otherwise, it is the maker's."""
    if name in ("moved", "added"):
        return isinstance(value, list) and all(isinstance(item, list) for item in value)
    return name == "least" and isinstance(value, bool)

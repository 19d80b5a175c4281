"""Getting each board ready for a booklet."""

from dataclasses import dataclass

from ..formats.options import Entry
from ..generating.printable import printable
from ..model.board import Layout
from ..model.budget import Budget
from .results import DONE, Result, guarded

LAYOUT_NOTE = "cells cannot be opened on paper, so a layout is printed with the clues of a pencil puzzle"


@dataclass(frozen=True)
class PrepareBoards:
    budget: float

    def __call__(self, entries: list[Entry]) -> list[Result | None]:
        return [guarded(entry, self._one) for entry in entries]

    def _one(self, entry: Entry) -> Result:
        assert entry.board is not None
        ready = printable(entry.board, Budget(self.budget))
        result: Result = {"record": {}, "status": DONE, "extra": ready}
        if ready.layout_grade not in (None, ready.difficulty.grade):
            result["note"] = (
                f"a layout of grade {ready.layout_grade} is printed at grade {ready.difficulty.grade}, since "
                "no choice of its clues was found that needs a harder step on paper"
            )
        elif isinstance(entry.board, Layout):
            result["note"] = LAYOUT_NOTE
        return result

"""Getting each board ready for a booklet."""

from dataclasses import dataclass, replace

from ..formats.options import Entry
from ..generating.printable import printable
from ..model.budget import Budget
from ..model.level import kind_of
from .results import DONE, Result, guarded

_NOTE = "cells cannot be opened on paper, so a {} is printed with the clues of a pencil puzzle"


@dataclass(frozen=True)
class PrepareBoards:
    budget: float

    def __call__(self, entries: list[Entry]) -> list[Result | None]:
        return [guarded(entry, self._one) for entry in entries]

    def _one(self, entry: Entry) -> Result:
        assert entry.board is not None
        ready = printable(entry.board, Budget(self.budget))
        if entry.name and not ready.puzzle.title:
            ready = ready._replace(puzzle=replace(ready.puzzle, title=entry.name))
        result: Result = {"record": {}, "status": DONE, "extra": ready}
        kind = kind_of(entry.board)
        if ready.played_grade not in (None, ready.difficulty.grade):
            result["note"] = (
                f"a {kind} of grade {ready.played_grade} is printed at grade {ready.difficulty.grade}, since "
                "no choice of its clues was found that needs a harder step on paper"
            )
        elif kind != "position":
            result["note"] = _NOTE.format(kind)
        return result

"""Getting each board ready for a booklet."""

from dataclasses import dataclass

from ..formats.options import Entry
from ..generating.packs import printable
from ..model.board import Layout
from ..model.budget import Budget
from .results import DONE, Result, guarded

LAYOUT_NOTE = "no cell opens on paper, so a layout is printed with the clues that make it a pencil puzzle"


@dataclass(frozen=True)
class PrepareBoards:
    budget: float

    def __call__(self, entries: list[Entry]) -> list[Result | None]:
        return [guarded(entry, self._one) for entry in entries]

    def _one(self, entry: Entry) -> Result:
        assert entry.board is not None
        result: Result = {"record": {}, "status": DONE, "extra": printable(entry.board, Budget(self.budget))}
        if isinstance(entry.board, Layout):
            result["note"] = LAYOUT_NOTE
        return result

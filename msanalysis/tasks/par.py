"""Finding each layout's par, as `msa par` does."""

from dataclasses import dataclass

from ..analysis.fewest_clicks import par
from ..formats.options import Entry
from ..render.par import par_record, par_scene, par_text
from ..render.picture import render
from .results import DONE, Result, for_each


@dataclass(frozen=True)
class FindPar:
    """A result's ``extra`` has the text if ``width`` is set, and a picture if ``image`` is."""

    budget: float
    width: int | None
    image: str | None

    def __call__(self, entries: list[Entry]) -> list[Result | None]:
        return for_each(entries, self._one)

    def _one(self, entry: Entry) -> Result:
        assert entry.board is not None
        found = par(entry.board, budget=self.budget)
        extra: dict[str, object] = {}
        if self.width:
            extra["text"] = par_text(entry.source, found, self.width)
        if self.image:
            extra["image"] = render([par_scene(found)], self.image)
        return {"record": par_record(found), "status": DONE, "extra": extra}

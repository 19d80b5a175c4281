"""Analysing each board, as `msa analyze` does."""

from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from ..analysis.best import BestMove, best_move
from ..analysis.checking import check
from ..analysis.evaluation import error_for
from ..analysis.position import Analysis, analyze
from ..formats.options import Entry
from ..model.board import Layout
from ..model.budget import Budget
from ..model.errors import BudgetError
from ..model.grid import Cell
from ..model.rule import rule_of
from ..render.records import analysis_record, model_record
from ..render.scene import analysis_scene
from .results import DONE, NO, OUT_OF_BUDGET, Result, guarded


@dataclass(frozen=True)
class Analyze:
    """With a ``width``, the extra holds the text; with an ``image`` kind, the picture's bytes."""

    budget: float
    estimate: bool | None
    best: bool
    fractions: bool
    width: int | None
    image: str | None
    seed: int = 0
    error: float | None = None
    clicked: Cell | None = None
    components: bool = False
    given: tuple[tuple[Cell, ...], tuple[Cell, ...]] | None = None  # safe cells, then mined ones

    def __call__(self, entries: list[Entry]) -> list[Result | None]:
        return [guarded(entry, self._one) for entry in entries]

    def _one(self, entry: Entry) -> Result:
        assert entry.board is not None
        budget = Budget(self.budget)
        result = analyze(entry.board, budget=self.budget, estimate=self.estimate)
        joint = None
        if self.given and result.layouts:
            before, result = result.layouts, result.given(*self.given)
            joint = None if result.layouts is None else Fraction(result.layouts, before)
        elif self.given and result.layouts is None:
            raise BudgetError(f"--given needs the exact count, and {result.reason}")
        status, parts = exit_status(result), result.components if self.components else None
        best: BestMove | None = None
        if (self.best or self.clicked or result.board.clicked) and status != NO:
            with suppress(BudgetError):
                error = self.error or error_for(self.budget)
                best = best_move(
                    result, budget=budget.seconds, seed=self.seed, error=error, clicked=self.clicked
                )
            is_whole = best and not (best.clicked and best.clicked.kind == "unknown")
            status = status if is_whole else OUT_OF_BUDGET
        extra: dict[str, object] = {}
        if self.image:
            from ..render.picture import render

            extra["image"] = render([analysis_scene(result, best).tint(parts or [])], self.image)
        checked = stuck = None
        with suppress(BudgetError):
            if isinstance(entry.board, Layout) and rule_of(entry.board).shows_counts:
                found = check(entry.board, budget=budget.seconds)
                if self.width and found.verdict == "forced-guess":
                    stuck = analyze(found.position, budget=budget.seconds)
                checked = found
        if self.width:
            from ..render.report import analysis_text, layout_facts, model_facts

            more = [*model_facts(joint, parts), *(layout_facts(checked, stuck) if checked else ())]
            extra["text"] = analysis_text(entry.source, result, best, self.fractions, self.width, more)
        record = {} if self.width else analysis_record(result, fractions=self.fractions, best=best)
        record |= model_record(joint, parts)
        if checked:
            record["layout"] = {"verdict": checked.verdict, "opened": checked.opened}
        return {"record": record, "status": status, "extra": extra, "is_inconsistent": status == NO}


def exit_status(result: Analysis) -> int:
    if result.status == "inconsistent":
        return NO
    if not result.exact:
        return OUT_OF_BUDGET if result.error is None else DONE
    whole = result.pockets is not None and all(pocket.win is not None for pocket in result.pockets)
    return DONE if whole or not rule_of(result.board).shows_counts else OUT_OF_BUDGET

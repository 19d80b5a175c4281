"""Analysing each board, as `msa analyze` does."""

from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from ..analysis.best.evaluation import Effort, error_for
from ..analysis.best.move import BestMove, find_best
from ..analysis.checking import Check, check
from ..analysis.position import Analysis, analyze
from ..analysis.provisional import Provisional, as_far_as_known
from ..formats.options import Entry
from ..model.board import Layout
from ..model.budget import Budget
from ..model.cells import Cell
from ..model.errors import BudgetError
from ..model.level import AnyBoard
from ..render.records import analysis_record, given_record, part_record
from ..render.scene import analysis_scene
from ..solver import Part
from .results import DONE, NO, OUT_OF_BUDGET, Result, guarded, noting_trust

# Playouts use all the time that they are given, so this much is kept back from them.
_SECONDS_TO_WRITE_A_CELL = 2.5e-6


@dataclass(frozen=True)
class Analyze:
    """Analyses boards. ``extra`` in a result has text if ``width`` is set, and a picture if ``image`` is."""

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
        results = [guarded(entry, self._one) for entry in entries]
        return results if self.width else list(map(noting_trust, results, entries))

    def _one(self, entry: Entry) -> Result:
        assert entry.board is not None
        budget = Budget(self.budget)
        result, joint = self._analysed(entry.board)
        result = as_far_as_known(result, entry.assumed_mines, entry.unsure, budget)
        status, parts = exit_status(result), self._parts(result)
        if self.components and (parts is None or any(part.arrangements is None for part in parts)):
            status = OUT_OF_BUDGET
        best = None
        if (self.best or self.clicked or result.board.clicked) and status != NO:
            best = self._best_move(result, budget)
            if best is None or (best.clicked and best.clicked.kind == "unknown"):
                status = OUT_OF_BUDGET
        checked, stuck = self._checked(entry.board, budget)

        extra: dict[str, object] = {}
        if self.image:
            from ..render.picture import render

            extra["image"] = render([analysis_scene(result, best).tint(parts or [])], self.image)
        if self.width:
            from ..render.report import analysis_text, given_facts, layout_facts, part_facts

            more = [
                *(given_facts(joint) if joint is not None else ()),
                *(part_facts(parts) if self.components else ()),
                *(layout_facts(checked, stuck) if checked else ()),
            ]
            extra["text"] = analysis_text(entry.source, result, best, self.fractions, self.width, more)
        record = {} if self.width else analysis_record(result, fractions=self.fractions, best=best)
        if joint is not None:
            record["given"] = given_record(joint)
        if self.components:
            record["components"] = parts and [part_record(part) for part in parts]
        if checked:
            record["layout"] = {"verdict": checked.verdict, "opened": checked.opened}
        # If only what was given is impossible, the board was not misread.
        is_inconsistent = status == NO and joint is None
        return {"record": record, "status": status, "extra": extra, "is_inconsistent": is_inconsistent}

    def _analysed(self, board: AnyBoard) -> tuple[Analysis, Fraction | None]:
        """Returns the analysis, assuming any ``given`` cells, and the chance that they are as given."""
        result = analyze(board, budget=self.budget, estimate=self.estimate)
        if not self.given or result.layouts == 0:
            return result, None
        if result.layouts is None:
            raise BudgetError(f"--given needs the exact count, and {result.reason}")
        after = result.given(*self.given)
        return after, None if after.layouts is None else Fraction(after.layouts, result.layouts)

    def _parts(self, result: Analysis) -> list[Part] | None:
        with suppress(BudgetError):
            return result.components if self.components else None
        return None

    def _best_move(self, result: Analysis, budget: Budget) -> BestMove | None:
        effort = Effort(self.seed, self.error or error_for(self.budget))
        seconds = max(0.0, budget.seconds - _SECONDS_TO_WRITE_A_CELL * len(result.board.cells))
        with suppress(BudgetError):
            return find_best(result, effort, budget.at_most(seconds), self.clicked)
        return None

    def _checked(self, board: AnyBoard, budget: Budget) -> tuple[Check | None, Analysis | None]:
        """Checks a layout. Returns the check and, if text will show it, the position that needs a guess."""
        if isinstance(board, Layout) and not board.variant.rule.changes:
            with suppress(BudgetError):
                found = check(board, budget=budget.seconds)
                is_shown = self.width and found.verdict == "forced-guess"
                return found, analyze(found.position, budget=budget.seconds) if is_shown else None
        return None, None


def exit_status(result: Analysis) -> int:
    if result.status == "inconsistent":
        return NO
    if isinstance(result, Provisional):
        return DONE
    if not result.exact:
        return OUT_OF_BUDGET if result.error is None else DONE
    has_all_pockets = result.pockets is not None and all(pocket.win is not None for pocket in result.pockets)
    return DONE if has_all_pockets or result.board.variant.rule.changes else OUT_OF_BUDGET

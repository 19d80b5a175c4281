"""Making a span of boards, as `msa generate` does."""

from contextlib import suppress
from dataclasses import dataclass

from ..analysis.three_bv import three_bv
from ..formats.writing import check_holds, write
from ..generating import Recipe
from ..generating.recipe import caveat_of, is_uniform
from ..model.board import Board, Layout
from ..model.budget import Budget
from ..model.errors import BudgetError, MinesweeperError
from ..render.records import Record
from .checking import grade_record


@dataclass(frozen=True)
class MakeBoards:
    """Makes a span of boards, stopping at a failure. They are returned as Latin-1, which holds any bytes."""

    recipe: Recipe
    seed: int
    boards: int
    budget: float
    format: str

    def __post_init__(self) -> None:
        """Refuses a format that cannot hold what the recipe makes."""
        recipe, format = self.recipe, self.format
        if recipe.kind == "pencil" and recipe.total and format == "puzzlink":
            raise MinesweeperError("puzzlink cannot hold the mine total of these puzzles; use --no-total")
        if recipe.kind == "pencil" and not recipe.total and format == "mine":
            raise MinesweeperError("a .mine file needs the mine total; use --total")
        size, variant = (recipe.deal.rows, recipe.deal.cols), recipe.deal.variant
        check_holds(format, variant)
        if variant.is_standard:
            blank = bytes(size[0] * size[1])
            write(Board(*size, blank, 0) if recipe.kind == "pencil" else Layout(*size, blank, (0, 0)), format)

    def __call__(self, span: tuple[int, int]) -> Record:
        made: list[str] = []
        notes: list[str] = []
        for number in range(span[0], sum(span)):
            try:
                budget = Budget(self.budget)
                board = self.recipe.make(self.seed, number, self.budget)
                about = self._about(board, number, budget) if self.format == "json" else {}
                data, notes = write(board, self.format, about)
            except BudgetError as error:
                return {"boards": made, "notes": notes, "error": str(error)}
            made.append(data.decode("latin-1"))
        return {"boards": made, "notes": notes}

    def _about(self, board: Board | Layout, number: int, budget: Budget) -> Record:
        about: Record = {"seed": self.seed, "number": number, "grade": None, "score": None, "bbbv": None}
        with suppress(BudgetError):
            about |= grade_record(board, budget) if self.recipe.kind != "forced-guess" else {}
        return about | ({"bbbv": three_bv(board)[0]} if isinstance(board, Layout) else {})

    def prepare(self) -> tuple[str | None, int]:
        """Returns any warning on the recipe, and the boards per chunk. It may use one board's budget."""
        recipe, size = self.recipe, self.recipe.deal.size
        if recipe.kind == "pencil":
            return None, 1
        budget = Budget(self.budget)
        caveat = caveat_of(recipe, budget)
        if not recipe.deal.variant.is_standard:
            return caveat, 1
        return caveat, max(1, min(200, (100_000 if is_uniform(recipe, budget) else 5_000) // size))

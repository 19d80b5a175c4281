"""Making a span of boards, as `msa generate` does."""

from dataclasses import dataclass

from ..formats.writing import write
from ..generating import Recipe
from ..model.board import Board, Layout
from ..model.errors import BudgetError, MinesweeperError
from ..render.records import Record


@dataclass(frozen=True)
class MakeBoards:
    """Boards come as Latin-1 text, which carries any bytes. The span ends at the first that fails."""

    recipe: Recipe
    seed: int
    boards: int
    budget: float
    format: str

    def __post_init__(self) -> None:
        """Refuse a format in which the boards would no longer be what was asked for."""
        recipe, format = self.recipe, self.format
        if recipe.kind == "pencil" and recipe.total and format == "puzzlink":
            raise MinesweeperError(
                "puzzlink cannot hold the mine total that these puzzles need; use --no-total"
            )
        if recipe.kind == "pencil" and not recipe.total and format == "mine":
            raise MinesweeperError("a .mine file needs the mine total; use --total")
        size, clues = (recipe.deal.rows, recipe.deal.cols), recipe.deal.clues
        blank = bytes(size[0] * size[1])
        write(
            Board(*size, blank, 0) if recipe.kind == "pencil" else Layout(*size, blank, (0, 0), clues=clues),
            format,
        )

    def __call__(self, span: tuple[int, int]) -> Record:
        made: list[str] = []
        notes: list[str] = []
        for number in range(span[0], sum(span)):
            try:
                data, notes = write(self.recipe.make(self.seed, number, self.budget), self.format)
            except BudgetError as error:
                return {"boards": made, "notes": notes, "error": str(error)}
            made.append(data.decode("latin-1"))
        return {"boards": made, "notes": notes}

    @property
    def per_chunk(self) -> int:
        deal = self.recipe.deal
        slow = self.recipe.kind == "pencil" or deal.clues == "ranked"
        return (
            1
            if slow
            else max(1, min(200, (100_000 if self.recipe.uniform else 5_000) // (deal.rows * deal.cols)))
        )

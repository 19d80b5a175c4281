"""Making a span of boards, as `msa generate` does."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass

from ..analysis.three_bv import three_bv
from ..formats.writing import check_holds, write
from ..generating import Recipe
from ..generating.recipe import caveat_of, is_uniform, on_a_ramp
from ..model.board import Board, Layout
from ..model.budget import Budget
from ..model.errors import BudgetError, MinesweeperError
from ..model.level import AnyBoard, Level
from ..render.records import Record
from .checking import grade_record


@dataclass(frozen=True)
class MakeBoards:
    """Makes a span of boards, stopping at a failure. They are returned as Latin-1, which holds any bytes.

    On a ``ramp``, each board's ``ranks`` are returned too: its grade and its score.
    """

    recipe: Recipe
    seed: int
    boards: int
    budget: float
    format: str
    ramp: bool = False

    def __post_init__(self) -> None:
        """Refuses a format that cannot hold what the recipe makes."""
        recipe, format = self.recipe, self.format
        if recipe.kind == "pencil" and recipe.total and format == "puzzlink":
            raise MinesweeperError("puzzlink cannot hold the mine total of these puzzles; use --no-total")
        if recipe.kind == "pencil" and not recipe.total and format == "mine":
            raise MinesweeperError("a .mine file needs the mine total; use --total")
        if recipe.kind == "level" and format not in ("text", "json"):
            raise MinesweeperError(f"{format} cannot hold a level; use text or json")
        if self.ramp:
            on_a_ramp(recipe, self.boards - 1, self.boards)  # refuses a ramp that cannot be made
        size, variant = (recipe.deal.rows, recipe.deal.cols), recipe.deal.variant
        check_holds(format, variant)
        if variant.is_standard:
            blank = bytes(size[0] * size[1])
            write(Board(*size, blank, 0) if recipe.kind == "pencil" else Layout(*size, blank, (0, 0)), format)

    def __call__(self, span: tuple[int, int]) -> Record:
        part: Record = {"boards": [], "notes": []} | ({"ranks": []} if self.ramp else {})
        for number in range(span[0], sum(span)):
            try:
                budget = Budget(self.budget)
                recipe = on_a_ramp(self.recipe, number, self.boards) if self.ramp else self.recipe
                board = recipe.make(self.seed, number, self.budget)
                about = self._about(board, number, budget) if self.format == "json" or self.ramp else {}
                data, part["notes"] = write(board, self.format, about if self.format == "json" else {})
            except BudgetError as error:
                return part | {"error": str(error)}
            part["boards"].append(data.decode("latin-1"))
            if self.ramp:
                part["ranks"].append([recipe.grade, about["score"] or 0])
        return part

    def _about(self, board: AnyBoard, number: int, budget: Budget) -> Record:
        about: Record = {"seed": self.seed, "number": number, "grade": None, "score": None}
        with suppress(BudgetError):
            about |= grade_record(board, budget) if self.recipe.kind != "forced-guess" else {}
        if isinstance(board, Level):
            return about
        return about | {"bbbv": three_bv(board)[0] if isinstance(board, Layout) else None}

    def prepare(self) -> tuple[str | None, int]:
        """Returns any warning on the recipe, and the boards per chunk. It may use one board's budget."""
        recipe, size = self.recipe, self.recipe.deal.size
        if recipe.kind in ("pencil", "level"):
            return None, 1
        budget = Budget(self.budget)
        caveat = caveat_of(recipe, budget)
        if not recipe.deal.variant.is_standard:
            return caveat, 1
        return caveat, max(1, min(200, (100_000 if is_uniform(recipe, budget) else 5_000) // size))


def boards_of(parts: Iterable[Record], ramp: bool) -> Iterator[bytes]:
    """The boards in some results of `MakeBoards`. Those of a ramp are held back, and sorted by difficulty."""
    held: list[tuple[list[float], str]] = []
    try:
        for part in parts:
            if ramp:
                held += zip(part["ranks"], part["boards"], strict=True)
            else:
                yield from (text.encode("latin-1") for text in part["boards"])
    finally:
        # Even after Ctrl-C, what was made is kept.
        yield from (text.encode("latin-1") for _, text in sorted(held, key=lambda pair: pair[0]))

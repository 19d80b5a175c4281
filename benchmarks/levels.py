"""Making and checking 8x8 levels of each variant. Run by itself, it prints the table in the docs."""

from collections.abc import Iterator
from itertools import zip_longest
from statistics import mean
from time import perf_counter
from typing import NamedTuple

import msanalysis as ms
from msanalysis.generating.levels import usual_total
from msanalysis.model.budget import Budget
from msanalysis.solver import GameSolver

from .inputs import SEED
from .measure import Row, duration, timed, within
from .variants import WORDS

_LEVELS, _LEVELS_CHECKED = 20, 3
_MOST_SECONDS, _MOST_OPEN = 3, 20


class _Batch(NamedTuple):
    word: str
    levels: list[ms.Level]
    seconds: float  # for one level

    @property
    def open_cells(self) -> list[int]:
        return [len(level.open_cells) for level in self.levels]


def _made(word: str, seed: int) -> _Batch:
    variant, start = ms.Variant(word), perf_counter()
    recipe = ms.Recipe(ms.Deal(8, 8, usual_total(variant, 8, 8), "safe", variant=variant), "level")
    boards = [recipe.make(seed, number) for number in range(_LEVELS)]
    levels = [board for board in boards if isinstance(board, ms.Level)]
    return _Batch(word, levels, (perf_counter() - start) / _LEVELS)


def _check_afresh(level: ms.Level) -> None:
    """Clears a level by solving each position from nothing, as `analyze` would."""
    game = GameSolver.of_level(level)
    while safe := game.next_safe(Budget(600)):
        game.open(safe)
    assert game.cleared


def speed() -> Iterator[Row]:
    batches = [_made(word, SEED) for word in WORDS]
    slowest, widest = (
        max(batches, key=lambda one: one.seconds),
        max(batches, key=lambda one: max(one.open_cells)),
    )
    yield within(
        f"making a level, the slowest variant ({slowest.word})", "the goal", slowest.seconds, _MOST_SECONDS, 1
    )
    most = max(widest.open_cells)
    yield Row(
        f"the most cells open ({widest.word})", "", str(most), "", "", f"≤ {_MOST_OPEN}", most <= _MOST_OPEN
    )
    levels = [level for batch in batches for level in batch.levels[:_LEVELS_CHECKED]]
    ours, theirs = (mean(timed(work, level) for level in levels) for work in (ms.check, _check_afresh))
    yield within("`check`, levels of every variant", "our engine, on each position afresh", ours, theirs, 1)


def table(seed: int) -> Iterator[str]:
    columns = []
    for batch in (_made(word, seed) for word in WORDS):
        counts = batch.open_cells
        columns.append(f"`{batch.word}` | {duration(batch.seconds)} | {mean(counts):.1f} ({max(counts)})")
    yield "| variant | time | cells open (most) " * 2 + "|\n" + "|---" * 6 + "|"
    half = (len(columns) + 1) // 2
    for left, right in zip_longest(columns[:half], columns[half:], fillvalue=" |  | "):
        yield f"| {left} | {right} |"


if __name__ == "__main__":
    for line in table(1):
        print(line, flush=True)

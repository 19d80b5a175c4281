"""The largest boards: every call keeps to its budget, and every command to 2 GB."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

import msanalysis as ms

from .inputs import MSA, SEED
from .measure import Row, duration, peak_memory, timed

Call = Callable[[Any, float], object]


def scattered(side: int, density: float, shown: float) -> ms.Board:
    """A random share of the safe cells is shown."""
    layout = ms.Deal(side, side, int(density * side * side)).layout(SEED)
    is_shown = (np.random.default_rng(SEED).random((side, side)) < shown) & (layout.to_array() == 0)
    return ms.Board.from_array(np.where(is_shown, layout.counts, ms.HIDDEN), layout.mines)


def _all_of_an_analysis(board: ms.Board, seconds: float) -> object:
    result = ms.analyze(board, budget=seconds)
    return result.status, result.pockets, result.conflict


ON_POSITIONS: dict[str, Call] = {
    "analyze": _all_of_an_analysis,
    "estimate": lambda board, seconds: ms.analyze(board, budget=seconds, estimate=True),
    "probabilities": lambda board, seconds: ms.probabilities(board, budget=seconds),
    "explain": lambda board, seconds: ms.explain(board, budget=seconds),
    "solve_steps": lambda board, seconds: ms.solve_steps(board, budget=seconds),
    "best_move": lambda board, seconds: ms.best_move(board, budget=seconds),
    "sample": lambda board, seconds: next(ms.sample(board, budget=seconds)),
}
ON_LAYOUTS: dict[str, Call] = {
    "check": lambda layout, seconds: ms.check(layout, budget=seconds).position,
    "walk": lambda layout, seconds: ms.walk(layout, budget=seconds).pockets,
    "explain": ON_POSITIONS["explain"],
    "solve_steps": ON_POSITIONS["solve_steps"],
}
ON_RECIPES: dict[str, Call] = {"make": lambda recipe, seconds: recipe.make(SEED, budget=seconds)}


def _cases() -> Iterator[tuple[str, Any, dict[str, Call]]]:
    for mines in (100, 100_000, 200_000):
        yield f"a layout with {mines} mines", ms.Deal(1000, 1000, mines).layout(SEED), ON_LAYOUTS
    yield "a ranked layout", ms.Deal(1000, 1000, 80_000, clues="ranked").layout(SEED), ON_LAYOUTS
    for density, shown in ((0.2, 0.02), (0.3, 0.4), (0.2, 0.8)):
        yield f"a position with {shown:.0%} shown", scattered(999, density, shown), ON_POSITIONS
    yield "a position that clashes", replace(scattered(999, 0.2, 0.8), mines=1000), ON_POSITIONS
    yield "an empty position", scattered(1000, 0.2, 0), ON_POSITIONS
    yield "a position of 200x200", scattered(200, 0.3, 0.4), ON_POSITIONS
    deal = ms.Deal(1000, 1000, 200_000)
    for kind, pattern in (
        ("no-guess", None),
        ("forced-guess", None),
        ("forced-guess", "box"),
        ("pencil", None),
    ):
        yield f"a {pattern or kind} recipe", ms.Recipe(deal, kind, pattern=pattern), ON_RECIPES


def _time(call: Call, thing: Any, seconds: float) -> float:
    def attempt() -> None:
        with suppress(ms.MinesweeperError):
            call(thing, seconds)

    return timed(attempt)


def budgets() -> Iterator[Row]:
    cases = list(_cases())
    for seconds in (0.2, 2):
        times = {
            f"{name} on {case}": _time(call, thing, seconds)
            for case, thing, calls in cases
            for name, call in calls.items()
        }
        slowest, allowed = max(times, key=times.__getitem__), 1.5 * seconds + 1
        work = f"the slowest of {len(times)} calls on the largest boards"
        met = times[slowest] <= allowed
        yield Row(
            work, "its budget", duration(times[slowest]), duration(seconds), slowest, f"≤ {allowed:g} s", met
        )


def memory() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        ms.save(scattered(420, 0.2, 0.03), board := Path(folder, "board.txt"))
        for name, command in {
            "a 400x400 game of `best`": "simulate --size 400x400/16000 --games 1 --agent best",
            "`analyze --json --fractions`, 420x420": f"analyze {board} --json --fractions",
        }.items():
            peak = peak_memory(*MSA, *command.split()) // 1024
            yield Row(
                name, "the limit", f"{peak} MB", "2 GB", f"{peak / 2048:.0%} of it", "≤ 100%", peak <= 2048
            )

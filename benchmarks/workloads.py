"""Work that both this checkout and the first release can do. `against_release` runs this file in each.

It reads a workload's name from each line of its input, and answers with the seconds for one item.
"""

import json
import sys
import time
from collections.abc import Callable
from typing import Any

import gymnasium
import numpy as np

import msanalysis as ms
from msanalysis.play import simulate

EXPERT = ms.Deal.preset("expert")
# The memo of components, wherever this version keeps it.
_MEMO = next(module.memo for name, module in sys.modules.items() if name.endswith(".tally"))


class Safest:
    """The built-in agent's policy, as a user would write it."""

    def act(self, observation: Any) -> list[Any]:
        board = observation.board
        if not observation.started:
            return [(3, 3)]
        risks = np.where(board.hidden, ms.probabilities(board), 2)
        return np.argwhere(risks == 0).tolist() or [divmod(int(risks.argmin()), board.cols)]


def _scattered(seed: int) -> ms.Board:
    layout = ms.Deal(100, 100, 3000, "safe").layout(seed)
    shown = (np.random.default_rng(seed).random((100, 100)) < 0.4) & (layout.to_array() == 0)
    return ms.Board(100, 100, np.where(shown, layout.counts, ms.HIDDEN).astype(np.uint8).tobytes(), 3000)


def _afresh(board: ms.Board) -> None:
    _MEMO.clear()
    result = ms.analyze(board, budget=600)
    assert result.exact and result.optimal


def _stepping(rules: str) -> Callable[[], int]:
    """Games that go on from one round to the next, with a random legal action each."""
    name, rng = f"msanalysis.play.env:msanalysis/{rules}-v0", np.random.default_rng(1)
    games = gymnasium.make_vec(name, 256, rows=16, cols=16, mines=40)
    infos = games.reset(seed=1)[1]

    def run() -> int:
        for _ in range(20):
            actions = (rng.random((256, 256), np.float32) * infos["action_mask"]).argmax(axis=1)
            infos.update(games.step(actions)[4])
        return 20 * 256

    return run


def workloads(boards: list[ms.Board]) -> dict[str, Callable[[], int]]:
    """Each returns how many items it did."""
    layouts, many = [EXPERT.layout(1, number) for number in range(1000)], boards * 20
    stack = np.array([board.to_array() for board in many])
    # These differ tenfold in cost, so each round has a new one.
    scattered = [_scattered(seed) for seed in range(10)]

    def each(work: Callable[[Any], Any], items: list[Any]) -> Callable[[], int]:
        def run() -> int:
            for item in items:
                work(item)
            return len(items)

        return run

    return {
        "probabilities": each(ms.probabilities, many),
        "probabilities_of": lambda: len(ms.probabilities_of(stack, 99, 1)),
        "check": each(ms.check, layouts),
        "walk": each(ms.walk, layouts),
        "analyze": each(_afresh, boards),
        "scattered": lambda: each(_afresh, [scattered.pop()])(),
        "agent": lambda: simulate(EXPERT, [f"{__name__}:Safest"], 60, seed=1)[0].games,
        "best": lambda: simulate(EXPERT, ["best"], 60, seed=1)[0].games,
        "classic": _stepping("Classic"),
        "harsh": _stepping("Harsh"),
    }


if __name__ == "__main__":
    work = workloads([ms.parse(text) for text in json.loads(input())])  # type: ignore[misc]
    for line in sys.stdin:
        start = time.perf_counter()
        items = work[line.strip()]()
        print((time.perf_counter() - start) / items, flush=True)

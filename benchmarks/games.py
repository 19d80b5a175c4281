"""Whole games, and single moves."""

from collections.abc import Iterator
from typing import Any

import numpy as np

import msanalysis as ms
from msanalysis import play
from msanalysis.model.cell_codes import cascade
from msanalysis.play.agents.built_in import Safest
from msanalysis.solver.exact.counting import tally

from .analysis import median_analysis
from .inputs import EXPERT, SEED, peer, tier
from .measure import Row, faster, one_core, over, race, timed, within
from .workloads import Safest as UsersSafest

_PEER = "the same on `cal_probability_onboard`"


def _peer_game(layout: ms.Layout) -> bool:
    """The policy of `safest`: open all that is safe, and otherwise the first of the safest cells.

    True if won.
    """
    counts, mines, opened = layout.counts, layout.to_array().ravel(), bytearray(len(layout.cells))
    flat, cells = counts.tobytes(), [EXPERT.start_index]
    while not mines[cells].any():
        for cell in cells:
            for run in cascade(flat, cell, layout.cols):
                opened[run] = b"\1" * (run.stop - run.start)
        if opened.count(0) == layout.mines:
            return True
        grid = np.where(opened, counts.ravel(), ms.HIDDEN)
        chances = np.ravel(
            peer().cal_probability_onboard(grid.reshape(counts.shape).tolist(), layout.mines)[0]
        )
        chances[grid < ms.HIDDEN] = 2
        cells = np.flatnonzero(chances < 1e-9).tolist() or [int((chances < chances.min() + 1e-9).argmax())]
    return False


def simulate() -> Iterator[Row]:
    layouts = [EXPERT.layout(SEED, k) for k in range(60)]
    games: list[dict[str, Any]] = []
    play.simulate(EXPERT, "safest", len(layouts), seed=SEED, on_game=games.append)
    agreed = sum(
        (game["result"] == "won") == _peer_game(layout) for game, layout in zip(games, layouts, strict=True)
    )
    result = f"{agreed} of {len(games)} agree"
    yield Row("which games `safest` wins", _PEER, "", "", result, "all", agreed == len(games))
    ours, theirs = race(
        lambda: play.simulate(EXPERT, ["safest"], 6000, seed=SEED), over(_peer_game, layouts), rounds=3
    )
    yield faster(
        "`simulate --agent safest`, expert",
        _PEER,
        ours / 6000,
        theirs / 60,
        20,
    )
    ours, theirs = race(
        lambda: play.simulate(EXPERT, UsersSafest, 60, seed=SEED),
        over(_peer_game, layouts),
        each=60,
        rounds=3,
    )
    yield faster("the same policy as a user's agent", _PEER, ours, theirs, 3)


def _move_times(bias: float, games: int) -> Iterator[float]:
    for number in range(games):
        game, agent = play.Game(EXPERT, "harsh", seed=SEED, number=number, bias=bias), Safest()
        while not game.over:
            for cell in agent.act(game.observe()):
                if not game.over and game.board.hidden[cell]:
                    # The agent has just counted these components, and the game must not profit by that.
                    tally.memo.clear()
                    yield timed(game.open, cell)


def bayesweeper() -> Iterator[Row]:
    analysis = median_analysis(tier("expert"))
    for bias in (0, 1):
        with one_core():
            list(_move_times(bias, 5))
            slow = float(np.percentile(list(_move_times(bias, 100)), 99))
        yield within(
            f"Bayesweeper, 99th-percentile expert move, bias {bias}",
            "median expert `analyze`",
            slow,
            analysis,
            5,
        )

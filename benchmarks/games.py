"""Whole games, and single moves."""

from collections.abc import Iterator
from typing import Any

import numpy as np

import msanalysis as ms
from msanalysis import play
from msanalysis.model.game_state import GameState
from msanalysis.play.agents.built_in import Safest
from msanalysis.solver.exact.counting import tally

from .analysis import median_analysis
from .inputs import EXPERT, SEED, peer, tier
from .measure import Row, faster, one_core, over, race, timed, within

_PEER = "the same on `cal_probability_onboard`"


class UsersSafest:
    """The built-in agent's policy, as a user would write it."""

    def act(self, observation: Any) -> list[Any]:
        board = observation.board
        if not observation.started:
            return [(3, 3)]
        risks = np.where(board.hidden, ms.probabilities(board), 2)
        return np.argwhere(risks == 0).tolist() or [divmod(int(risks.argmin()), board.cols)]


def _peer_game(layout: ms.Layout) -> bool:
    """The policy of `safest`: open all that is safe, and otherwise the first of the safest cells.

    True if won.
    """
    game, mines, cells = GameState.of(layout), layout.to_array().ravel(), [EXPERT.start_index]
    while not mines[cells].any():
        game.open(cells)
        if game.cleared:
            return True
        grid = game.board.to_array().ravel()
        chances = np.ravel(
            peer().cal_probability_onboard(grid.reshape(layout.rows, -1).tolist(), layout.mines)[0]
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
            "the exact engine's median expert `analyze`",
            slow,
            analysis,
            5,
        )

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import msanalysis as ms
import msanalysis.play.env
from msanalysis.play import RULES, Move, simulate
from msanalysis.play.agents import Safest

BEGINNER, INTERMEDIATE = ms.Deal.preset("beginner"), ms.Deal.preset("intermediate")


class Uncompiled(Safest):
    pass


class Crasher:
    def act(self, observation):
        raise SystemExit("gone")


class Repeater:
    def act(self, observation):
        return 0, 0


class Dawdler:
    def act(self, observation):
        return Move("flag", (0, 0))


class Babbler:
    def act(self, observation):
        return "a1"


@pytest.mark.parametrize("rules", ["harsh", "lenient"])
def test_safest_wins_every_game_of_bayesweeper(rules):
    assert simulate(ms.Deal(9, 9, 20), ["safest"], 60, rules=rules, seed=1)[0].wins == 60


@pytest.mark.parametrize("deal", [BEGINNER, INTERMEDIATE])
def test_the_bias_brings_forced_guesses(deal):
    plain, steered = (simulate(deal, ["safest"], 60, rules="harsh", seed=1, bias=b)[0] for b in (0, 1))
    assert plain.games_with_guess < 30 and steered.games_with_guess >= 54 and steered.wins == 60


@pytest.mark.parametrize("first", ["safe", "opening"])
def test_the_solvers_own_safest_plays_as_the_agent(first, path):
    fast, slow = simulate(ms.Deal(9, 9, 18, first), ["safest", f"{__name__}:Uncompiled"], 300, seed=1)
    assert (fast.wins, fast.progress, fast.games_with_guess) == (
        slow.wins,
        slow.progress,
        slow.games_with_guess,
    )
    assert slow.difference == 0 and slow.difference_interval == fast.difference_interval


def test_agents_rank_as_they_should():
    best, pafg, random = simulate(INTERMEDIATE, ["best", "pafg", "random"], 150, seed=1)
    assert best.win_rate > pafg.win_rate > 0.7 and random.wins == random.skill_spread == 0
    assert pafg.difference == pytest.approx(pafg.win_rate - best.win_rate)
    assert best.skill_spread == pytest.approx(best.progress - random.progress)
    assert best.interval[0] < best.win_rate < best.interval[1]


def test_every_agent_plays_ranked_games():
    best, safest, pafg = simulate(BEGINNER, ["best", "safest", "pafg"], 30, rules="ranked", seed=1)
    assert min(best.wins, safest.wins) > 15 > pafg.wins and not pafg.forfeits


@pytest.mark.parametrize(
    ("name", "why"),
    [("Crasher", "gone"), ("Repeater", "open already"), ("Dawdler", "ten moves"), ("Babbler", "no cell")],
)
def test_a_faulty_agent_forfeits(name, why):
    score = simulate(INTERMEDIATE, [f"{__name__}:{name}"], 3, seed=1)[0]
    assert (score.wins, score.forfeits) == (0, 3) and why in score.first_forfeit


@pytest.mark.parametrize("rules", RULES)
def test_the_gymnasium_environment(rules):
    env = gymnasium.make(f"msanalysis/{rules.capitalize()}-v0", render_mode="ansi").unwrapped
    check_env(env)

    def episode():
        (board, info), rewards, over = env.reset(seed=3), [], False
        while not over:
            assert (info["action_mask"] == (board.ravel() == ms.HIDDEN)).all()
            board, reward, over, _, info = env.step(np.flatnonzero(env.action_masks())[0])
            rewards.append(reward)
        assert sum(rewards) == pytest.approx(info["progress"] + (info["state"] == "won"))
        return rewards

    assert episode() == episode()

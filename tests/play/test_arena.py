import brute
import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from hypothesis import example, given, settings
from hypothesis import strategies as st
from support import positions

import msanalysis as ms
import msanalysis.play.env
from msanalysis.play import RULES, Move, simulate
from msanalysis.play.agents.built_in import Safest
from msanalysis.play.arena.move_kinds import MoveCounts
from msanalysis.play.arena.random_baseline import opened_at_random
from msanalysis.solver import GameSolver, ManyBoards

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


@settings(max_examples=40)
@given(
    st.integers(3, 6),
    st.integers(0, 12),
    st.sampled_from(["safe", "opening"]),
    st.sampled_from([None, (1, 2)]),
)
def test_the_baseline_is_the_random_agent(rows, mines, first, start):
    deal, games = ms.Deal(rows, 7, mines, first, start), []
    simulate(deal, "random", 12, seed=-(10**30), on_game=games.append)
    opened = [round(game["progress"] * (rows * 7 - mines)) for game in games]
    assert opened_at_random(ManyBoards(10, deal), deal, -(10**30), 2, 10) == opened[2:]


class Hasty:
    """Its lists are mostly safe cells; but some repeat one, start with an open one, or end with any cell."""

    def __init__(self, seed):
        self.rng = np.random.default_rng(seed)

    def act(self, observation):
        board, luck = observation.board, self.rng.random()
        risks = np.where(board.hidden, ms.probabilities(board), 2)
        cells = self.rng.permutation(np.argwhere(risks <= risks.min())).tolist()
        if risks.min() > 0:
            return cells[0]
        if luck < 0.03:
            return [*np.argwhere(~board.hidden)[:1], *cells]
        return [*cells, cells[0], *[self.rng.integers(0, 10, 2)] * (luck < 0.2)]


@pytest.mark.parametrize("rules", ["classic", "lenient"])
def test_lists_that_are_opened_at_once_count_as_moves_made_in_turn(rules, warm_cache):
    run = {"deal": ms.Deal(9, 9, 14), "agents": Hasty, "games": 80, "seed": 1, "rules": rules}
    (score,) = simulate(**run)
    assert [score] == simulate(**run, on_game=lambda _: None)
    assert score.wins > 10 and score.forfeits > 5 and score.moves["needless-guess"] > 0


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


@given(positions(hidden=9))
@example(ms.parse("mines: 4\n0000?\n11111\n1*22*\n12??2\n01???"))
def test_a_guess_in_a_pocket_is_no_more_needless_than_in_a_review(path, board):
    board, found = board.without_flags(), brute.layouts(board)
    chances, pockets = brute.posteriors(board, found), [cells for cells, _ in brute.pockets(board, found)]
    for cell in [cell for cell in chances if 0 < chances[cell] < 1 and 0 in chances.values()]:
        least = min((chances[other] for cells in pockets if cell in cells for other in cells), default=0)
        wanted = "safest-guess" if chances[cell] == least else "riskier-guess" if least else "needless-guess"
        kinds = (
            MoveCounts().judge(GameSolver.seeing(board), [board.index(cell)], 5, rules) for rules in RULES
        )
        assert board.hidden.all() or list(kinds) == [wanted, wanted, "needless-guess", "needless-guess"]
        assert not least or ms.best_move(board, clicked=cell).clicked.kind != "needless-guess"


@pytest.mark.parametrize(
    ("text", "cell", "kind"),
    [
        ("mines: 1\n1?\n11", 1, "provable-mine"),
        ("mines: 3\n1???\n????", 1, "safest-guess"),
        ("mines: 3\n1???\n????", 3, "riskier-guess"),
    ],
)
def test_the_kinds_of_move_where_no_cell_is_safe(text, cell, kind):
    assert MoveCounts().judge(GameSolver.seeing(ms.parse(text)), [cell], 5, "classic") == kind

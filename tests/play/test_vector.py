"""The native vector environment, held to Gymnasium's own loop over single games."""

import pickle
from random import Random

import gymnasium
import numpy as np
import pytest
from gymnasium.envs.registration import EnvSpec
from gymnasium.vector import AutoresetMode
from hypothesis import given, settings
from hypothesis import strategies as st

import msanalysis as ms
from msanalysis.play.env.single import draw_seed

SIZE = {"rows": 5, "cols": 6, "mines": 6}


def make(rules="Classic", count=4, **options):
    return gymnasium.make_vec(f"msanalysis.play.env:msanalysis/{rules}-v0", count, **SIZE | options)


def assert_same(ours, theirs):
    assert all(np.array_equal(a, b) for a, b in zip(ours[:-1], theirs[:-1], strict=True))
    assert ours[-1].keys() == theirs[-1].keys()
    assert all(np.array_equal(ours[-1][key], theirs[-1][key]) for key in ours[-1])


def play_side_by_side(rules, steps, seed, **size):
    """Mostly the safest cell, and sometimes any action. Returns the states that were met."""
    native, looped = make(rules, **size), make(rules, vectorization_mode="sync", **size)
    assert type(native).__name__ == "MinesweeperVectorEnv"
    assert_same(result := native.reset(seed=seed), looped.reset(seed=seed))
    rng, states = np.random.default_rng(seed), set()
    for _ in range(steps):
        boards = result[0]
        risks = np.where(boards == ms.HIDDEN, ms.probabilities_of(boards, size["mines"]), 2).reshape(4, -1)
        actions = np.where(rng.random(4) < 0.2, rng.integers(0, boards[0].size, 4), risks.argmin(axis=1))
        assert_same(result := native.step(actions), looped.step(actions))
        states.update(result[-1]["state"])
    return states


@pytest.mark.parametrize("rules", ["Classic", "Harsh", "Lenient"])
def test_long_runs(rules):
    assert play_side_by_side(rules, 150, 4, **SIZE) == {"ready", "playing", "won", "lost"}


@settings(max_examples=60)
@given(st.integers(1, 5), st.integers(1, 7), st.floats(0, 1), st.sampled_from(["safe", "opening"]), st.data())
def test_boards_of_any_shape_even_with_no_room_for_some_first_clicks(rows, cols, density, first, data):
    most = rows * cols - len(ms.Deal(rows, cols, 0, first).kept_clear)
    size = {"rows": rows, "cols": cols, "mines": round(density * most), "first": first}
    assert play_side_by_side("Classic", 20, data.draw(st.integers(0, 10**6)), **size)


@given(st.sampled_from([np.random.PCG64, np.random.MT19937]), st.integers(0, 2**64))
def test_games_get_the_seeds_that_numpy_draws(kind, seed):
    ours, theirs = (np.random.Generator(kind(seed)) for _ in range(2))
    for _ in range(5):
        assert draw_seed(ours) == theirs.integers(2**53)
        # The user may draw from the same dice.
        assert ours.integers(6) == theirs.integers(6)


def test_some_games_are_reset_and_a_copy_plays_on_by_itself():
    native, looped = make(), make(vectorization_mode="sync")
    for games in (native, looped):
        games.reset(seed=[5, 1, 9, 2])
        games.step([0, 7, 8, 29])
        games.reset(seed=3, options={"reset_mask": np.array([True, False, False, True])})
    copy = pickle.loads(pickle.dumps(native))
    result = looped.step([9, 29, 29, 9])
    assert_same(copy.step([9, 29, 29, 9]), result)
    assert_same(native.step([9, 29, 29, 9]), result)


def test_each_game_can_be_looked_at_as_in_the_loop():
    native, looped = make(render_mode="ansi"), make(render_mode="ansi", vectorization_mode="sync")
    for games in (native, looped):
        games.reset(seed=1)
        games.step([0, 7, 8, 29])
    assert native.render() == looped.render() and "?" in native.render()[0]
    assert np.array_equal(native.call("action_masks"), looped.call("action_masks"))
    assert np.array_equal(native.envs[2].unwrapped.action_masks(), native.action_masks()[2])
    assert native.get_attr("action_space") == looped.get_attr("action_space")
    assert native.np_random_seed == looped.np_random_seed == (1, 2, 3, 4)
    assert native.envs[0].spec.id == looped.envs[0].spec.id
    for games in (native, looped):
        games.unwrapped.set_attr("level", [5, 6, 7, 8])
        assert games.get_attr("level") == (5, 6, 7, 8)


@settings(max_examples=40)
@given(st.sampled_from(["Classic", "Harsh"]), st.integers(0, 10**6))
def test_one_game_can_be_stepped_and_reset_between_the_steps_of_all(rules, seed):
    rng = Random(seed)
    native, looped = make(rules), make(rules, vectorization_mode="sync")
    assert_same(native.reset(seed=seed), looped.reset(seed=seed))
    for _ in range(30):
        game, actions, roll = rng.randrange(4), [rng.randrange(30) for _ in range(4)], rng.random()
        if roll < 0.1:
            seed = rng.choice([None, 7])
            assert_same(native.envs[game].reset(seed=seed), looped.envs[game].reset(seed=seed))
        elif roll < 0.7:
            assert_same(native.envs[game].step(actions[0]), looped.envs[game].step(actions[0]))
        else:
            assert_same(native.step(actions), looped.step(actions))


def test_a_refused_action_changes_nothing():
    games = make()
    games.reset(seed=1)
    for step, action in ((games.step, [0, 1, 2, 30]), (games.step, [0]), (games.envs[1].step, -1)):
        with pytest.raises(ms.IllegalMoveError, match="0 to 29"):
            step(action)
    assert games.action_masks().all()


def test_what_only_the_loop_can_do_goes_to_the_loop():
    flattened = make(vectorization_mode="sync", wrappers=[gymnasium.wrappers.FlattenObservation])
    assert flattened.reset()[0].shape == (4, 30)
    same_step = make(vectorization_mode="sync", vector_kwargs={"autoreset_mode": AutoresetMode.SAME_STEP})
    assert same_step.metadata["autoreset_mode"] == AutoresetMode.SAME_STEP
    limited = make(max_episode_steps=1, disable_env_checker=True)
    limited.reset(seed=1)
    assert limited.step([0] * 4)[3].all()
    for games in (make("Ranked"), make("Harsh", bias=0.5)):
        assert games.reset(seed=1)[1]["action_mask"].all() and games.action_masks().shape == (4, 30)
    assert type(make()).__name__ == "MinesweeperVectorEnv"


def test_a_spec_survives_json():
    spec = EnvSpec.from_json(gymnasium.spec(make().spec.id).to_json())
    assert gymnasium.make_vec(spec, 2).reset()[0].shape == (2, 9, 9)


def test_the_options_of_reset_are_followed_or_refused():
    name = "msanalysis.play.env:msanalysis/Classic-v0"
    env = gymnasium.make(name)
    env.reset(seed=1, options={"mines": 0})
    assert env.step(0)[4]["state"] == "won"
    env.reset(seed=1)
    assert env.step(0)[4]["state"] == "playing"
    looped = gymnasium.make_vec(name, 2, vectorization_mode="sync")
    looped.reset(seed=1, options={"mines": 0})
    assert looped.step([0, 0])[2].all()
    many = gymnasium.make_vec(name, 2)
    for refusing, option in (env, "rows"), (env, "mine"), (many, "mines"), (many.envs[0], "mines"):
        with pytest.raises(ValueError, match=repr(option)):
            refusing.reset(options={option: 5})

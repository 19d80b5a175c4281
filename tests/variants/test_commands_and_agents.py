"""The command on a user's own variant, and what those who measure agents need: sets, risks and programs."""

import csv
import json
import re
import shlex
import sys
from fractions import Fraction
from random import Random

import gymnasium
import numpy as np
import pytest
from drawing import any_game, any_position, any_truth, layout_of, text_of, truth_of
from gymnasium.utils.env_checker import check_env
from reference import chances
from support import ROOT, msa, records

import msanalysis as ms
from msanalysis import play
from msanalysis.batch import runner

CLASSIC = "msanalysis.play.env:msanalysis/Classic-v0"
MINE = """import msanalysis as ms
sides = ms.Variant("wrap", name="sides", offsets=[(0, 1), (0, -1), (1, 0), (-1, 0)],
                   shows=lambda around: ["no", "one", "two", "many", "many"][sum(around.values())])
"""
SET = "start: 1,1\n...*\n....\n.*..\n---\nvariant: hex\nstart: 1,1\n..*\n...\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "mine.py").write_text(MINE)
    (tmp_path / "set.txt").write_text(SET)
    yield tmp_path
    sys.modules.pop("mine", None)


def test_the_commands_answer_as_brute_force_does(folder):
    rng = Random(1)
    games = [game for game in (any_game(rng) for _ in range(40)) if not game.offsets and not game.shows]
    positions = [any_position(game, rng, 7) for game in games]
    texts = [
        text_of(g, p, variant=g.words or None, mines=n, kind="position")
        for g, (p, n) in zip(games, positions, strict=True)
    ]
    (folder / "positions.txt").write_text("---\n".join(texts))
    (folder / "again.json").write_text(msa("convert", "positions.txt", "--json").stdout)
    answers = records(msa("analyze", "again.json", "--json", "--fractions"))
    for game, (position, total), answer in zip(games, positions, answers, strict=True):
        said = {
            (one["cell"][0] - 1, one["cell"][1] - 1): Fraction(one["fraction"]) for one in answer["cells"]
        }
        assert said == chances(position, game.layouts(position, total))
    assert msa("analyze", "positions.txt", "--best", "--components").returncode == 0
    assert msa("explain", "positions.txt", "--steps").returncode == 0

    truths = [any_truth(game, rng) for game in games]
    walks = [game.walk(truth, min(truth)) for game, truth in zip(games, truths, strict=True)]
    layouts = [layout_of(game, truth, min(truth)) for game, truth in zip(games, truths, strict=True)]
    (folder / "layouts.txt").write_text("---\n".join(map(ms.dumps, layouts)))
    assert [one["opened"] for one in records(msa("check", "layouts.txt", "--json"))] == [n for n, _ in walks]
    assert [one["guesses"] for one in records(msa("find-guesses", "layouts.txt", "--json"))] == [
        n for _, n in walks
    ]
    assert msa("find-guesses", "layouts.txt").returncode == msa("check", "layouts.txt").returncode == 0


def test_every_command_takes_a_variant_of_ones_own(folder):
    own, deal = ("--variant", "mine:sides"), ("--size", "5x4", "--mines", "4", "--seed", "1")
    assert msa("generate", *own, *deal, "--count", "2", "--out", "made.txt").returncode == 0
    assert (folder / "made.txt").read_text().startswith("variant: sides wrap\n")
    refused = msa("check", "made.txt")
    assert (
        refused.returncode == 2 and "made.txt, line 1" in refused.stderr and "module:name" in refused.stderr
    )
    assert msa("check", "made.txt", *own, "--expect", "no-guess").returncode == 0
    assert re.search(r"\bno\b +no\b|one|two", msa("analyze", "made.txt", *own).stdout)
    assert "by the rule sides" in msa("explain", "made.txt", *own).stdout
    assert "variant: sides wrap" in msa("sample", "made.txt", *own).stdout
    assert msa("generate", *own, *deal, "--kind", "forced-guess", "--out", "hard.txt").returncode == 0
    assert "moved" in msa("mend", "hard.txt", *own).stderr
    played = msa("play", *own, *deal, "--rules", "harsh", "--record", "game.json", stdin="1,1\nh\n")
    assert "Harsh sides wrap 5x4/4" in played.stdout and "Opposite edges join." in played.stdout
    assert "Replayed: open 1,1" in msa("play", *own, "--replay", "game.json").stdout
    assert records(msa("review", "game.json", *own, "--json"))[0]["moves"][0]["kind"] == "first"
    run = ("simulate", *own, *deal, "--games", "4", "--checkpoint", "run.jsonl", "--json")
    assert records(msa(*run)) == records(msa(*run))
    (folder / "mine.py").write_text(MINE.replace('"two"', '"one"'))
    assert "other settings" in msa(*run).stderr
    assert "cannot load the variant mine:other" in msa("play", "--variant", "mine:other").stderr


def test_the_terminal_draws_each_shape():
    shown = msa("analyze", "-", stdin="variant: triangle\nmines: 0\n0?~\n---\nvariant: hex\n1?\n*~\n").stdout
    assert re.search(r"1 \|/ +0 \\ +S /\n", shown) and "a gap is a hole" in shown
    assert "1 |     1     S\n2 |        *\n" in shown


def test_a_lambda_goes_to_workers(monkeypatch):
    monkeypatch.setattr(runner, "_ALONE_SECONDS", 0)
    deal = ms.Deal(4, 4, 4, variant=ms.Variant("hex", shows=lambda around: min(2, sum(around.values()))))
    alone = play.simulate(deal, "safest", 30, seed=1)
    assert play.simulate(deal, "safest", 30, seed=1, runner=ms.Runner(2)) == alone and 0 < alone[0].wins < 30


def program(folder, text):
    (folder / "bot.py").write_text(text)
    return f"cmd:{shlex.quote(sys.executable)} bot.py"


def test_the_program_in_the_docs_plays_a_fixed_set(folder):
    example = re.search(
        r"```python\n(import json, sys.*?)```", (ROOT / "docs/games.md").read_text("utf-8"), re.S
    )
    agents = "--agent", program(folder, example[1]), "--agent", "safest"
    done = msa("simulate", "--boards", "set.txt", *agents, "--moves", "moves.jsonl", "--json")
    assert done.returncode == 0 and [score["games"] for score in records(done)] == [2, 2]
    moves = [json.loads(line) for line in (folder / "moves.jsonl").read_text().splitlines()]
    first = [move for move in moves if move["agent"] != "safest" and move["game"] == 1]
    risk = float(ms.analyze(next(ms.load_all("set.txt"))).fraction((0, 3)))
    assert [(m["move"], m["cell"], m["mine"], m["least"]) for m in first] == [
        (1, [1, 1], 0, 0),
        (2, [1, 4], risk, 0),
    ]
    assert records(done)[0]["progress"] == pytest.approx((6 / 10 + 4 / 5) / 2)
    assert msa("simulate", "--boards", "set.txt", "--moves", "moves.jsonl").returncode == 2
    assert msa("simulate", "--boards", "set.txt", "--moves", "set.txt", "--force").returncode == 2
    msa("simulate", "--boards", "set.txt", "--moves", "moves.csv")
    assert next(csv.DictReader((folder / "moves.csv").read_text().splitlines()))["cell"] == "1,1"


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("pass", "ended without an answer"),
        ("print('I would open 4,4', flush=True)", "the answer 'I would open 4,4' is not"),
        ("print([0, 1], flush=True)", "off the board"),
        ("print([1.5, 1], flush=True)", "is not"),
        ("import time; time.sleep(600)", "no answer came in 3 s"),
    ],
)
def test_a_program_forfeits(folder, text, fault):
    [score] = play.simulate(ms.Deal(4, 4, 2), program(folder, text), 1, budget=3)
    assert score.forfeits == 1 and fault in score.first_forfeit


def test_a_forfeit_sets_the_exit_status_and_a_missing_program_stops_the_run(folder):
    assert msa("simulate", "--games", "1", "--agent", program(folder, "pass")).returncode == 1
    missing = msa("simulate", "--games", "1", "--agent", "cmd:./no-such-bot")
    assert missing.returncode == 2 and "there is no program ./no-such-bot" in missing.stderr


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"deal": "set.txt", "rules": "harsh"}, "Bayesweeper fixes no layout"),
        ({"deal": "set.txt", "games": 3}, "only 2 boards"),
        ({"deal": []}, "empty"),
        ({"deal": [ms.parse("1?")]}, "board 1 is a position"),
        ({"deal": ms.Deal(4, 4, 2, variant="liar"), "games": 1, "agents": "pafg"}, "cannot play liar"),
        (
            {"deal": ms.Deal(4, 4, 2, variant="liar"), "games": 1, "rules": "ranked"},
            "not both liar and ranked",
        ),
    ],
)
def test_a_simulation_that_has_no_meaning(settings, cause):
    with pytest.raises(ms.MinesweeperError, match=cause):
        play.simulate(**{"agents": "safest"} | settings)


def test_a_resumed_run_needs_the_same_boards(folder):
    run = {"seed": 1, "runner": ms.Runner(checkpoint="run.jsonl")}
    assert play.simulate("set.txt", "random", **run) == play.simulate("set.txt", "random", **run)
    (folder / "set.txt").write_text(SET.replace("..*\n...\n", "...\n..*\n"))
    with pytest.raises(ms.MinesweeperError, match="its boards or their number differ"):
        play.simulate("set.txt", "random", **run)


@pytest.mark.parametrize(
    "variant", ["mine:sides", "eyesight", "wall quad", ms.Variant("hex", holes=[(0, 0)])]
)
def test_an_observation_loses_no_clue(variant):
    env = gymnasium.make(CLASSIC, rows=6, cols=6, mines=12, variant=variant).unwrapped
    check_env(env, skip_render_check=True)
    clue_of, dice = {code: clue for clue, code in env.clue_codes.items()}, np.random.default_rng(1)
    for seed in range(15):
        (seen, info), is_over = env.reset(seed=seed), False
        while not is_over:
            seen, _, is_over, _, info = env.step(dice.choice(np.flatnonzero(info["action_mask"])))
        board = env._game.board
        assert seen in env.observation_space and board.variant == env.deal.variant
        assert all(clue_of.get(seen.flat[k], seen.flat[k]) == board.clue_at(k) for k in board.clue_cells())
    many = gymnasium.make_vec(CLASSIC, 2, rows=6, cols=6, mines=12, variant=variant)
    assert many.reset(seed=1)[0].shape == (2, 6, 6) and many.get_attr("deal")[0].variant == env.deal.variant


def test_an_environment_on_fixed_boards():
    layouts = list(ms.Deal(4, 5, 4, variant="knight").layouts(1, 0, 3))
    env = gymnasium.make(CLASSIC, boards=layouts)
    for number, layout in enumerate(layouts):
        seen, info = env.reset(options={"board": number})
        assert info["board"] == number and (seen == layout.position().to_array()).all()
        assert env.step(layout.cells.index(1))[2] and env.unwrapped._game.layout == layout
    assert {env.reset(seed=seed)[1]["board"] for seed in range(20)} == {0, 1, 2}
    with pytest.raises(ms.MinesweeperError, match="one size and one variant"):
        gymnasium.make(CLASSIC, boards="set.txt")


def test_best_plays_a_variants_endgame_perfectly():
    rng, better = Random(3), 0
    for _ in range(60):
        game = any_game(rng)
        layout = layout_of(game, truth := any_truth(game, rng), min(truth))
        position = ms.check(layout).position
        if (
            game.rule != "liar"
            and ms.analyze(position).status == "forced-guess"
            and ms.analyze(position).layouts < 150
        ):
            cell = play.make_agent("best").act(play.Observation(position, "classic", "safe", True))[0]
            wins = ms.best_move(position).win
            assert wins[cell] == max(wins.values()) and truth_of(game, layout) == truth
            better += wins[cell] > wins[ms.analyze(position).optimal[0]]
    assert better

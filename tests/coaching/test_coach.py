"""The coach finds the habits that a simulated player was given, and claims none that they lack."""

import os
import shlex
from dataclasses import replace
from math import comb
from random import Random
from statistics import fmean, median

import pytest
from players import play, rawvf_of
from support import ROOT, msa_here, records

import msanalysis as ms
from msanalysis.coaching.games import facts_of, oldest_first
from msanalysis.coaching.report import reports
from msanalysis.coaching.trends import is_most, trend
from msanalysis.explaining.steps import GRADE_OF
from msanalysis.render.coach import report_text
from msanalysis.reviewing.pace import timed_steps


def game(number=0, mistakes=(), steps=(), **more):
    made = [{"kind": kind, "missed": missed, "cost": cost} for kind, missed, cost in mistakes]
    plain = {
        "source": f"game-{number}",
        "level": "expert",
        "result": "won",
        "played_at": None,
        "cut_short": False,
    }
    return plain | {"mistakes": made, "steps": list(steps), "wasted": {}, "figures": {}} | more


def text_of(games):
    return " ".join(report_text(reports(games)[0], ["my games"], 500).plain.split())


def test_mistakes_are_ranked_by_the_win_chance_that_they_give_up():
    often, dear = ("worse-guess", None, 0.01), ("needless-guess", "1-2", 0.4)
    games = [game(k, [often, often, *([dear] if k % 2 else [])]) for k in range(10)]
    games[0]["mistakes"].append({"kind": "needless-guess", "missed": "1-1", "cost": 0.1})
    (report,) = reports(games)
    found = [
        (loss.name, loss.times, round(loss.per_game, 3)) for loss in [*report.wins, *report.wins[0].missed]
    ]
    assert found == [
        ("needless-guess", 6, 0.21),
        ("worse-guess", 20, 0.02),
        ("1-2", 5, 0.2),
        ("1-1", 1, 0.01),
    ]
    assert report.wins[1].missed == []
    assert report.wins[0].missed[0].error == pytest.approx(0.133, abs=0.001)
    text = text_of(games)
    assert "gave up 21.0 ± 12.8 points" in text and "You lost none" in text and "Too few" not in text
    assert "msa drill 'my games' --step 1-2 msa drill --step 1-2" in text


def test_a_habit_that_has_gone_is_not_the_one_to_practise():
    old, lasting = ("needless-guess", "1-2", 0.5), ("worse-guess", None, 0.05)
    games = [
        game(
            k,
            [lasting, *([old] if k < 6 else [])],
            [("one clue", 1)] * 3 + [("1-1", 9 if k < 6 else 0.5), ("1-2", 2)],
        )
        for k in range(12)
    ]
    (report,) = reports(games)
    assert [(loss.name, loss.trend.change) for loss in report.wins] == [
        ("worse-guess", None),
        ("needless-guess", "better"),
    ]
    assert [(step.name, step.to_gain, step.trend) for step in report.steps] == [
        ("1-2", 1, (2, 2, None)),
        ("1-1", 0, (9, 0.5, "better")),
    ]


def test_a_step_that_has_slowed_costs_what_it_does_now():
    games = [game(k, steps=[("one clue", 1), ("1-1", 1 if k < 6 else 4)]) for k in range(12)]
    assert reports(games)[0].slowest[3:] == (3, (1, 4, "worse"))
    assert "In the newer games it takes 4.00 s" in text_of(games)
    many = [game(k, steps=[("one clue", k)] * 9) for k in range(9)]
    assert reports(many)[0].easy.trend is None


def test_a_step_is_slow_only_beyond_chance_and_an_interruption_is_no_thought():
    steps = [("one clue", 0.5)] * 20 + [("1-2", 1.5)] * 5 + [("1-2", 600)] + [("1-2-1", 9)] * 5
    steps += [("1-1", 0.4), ("1-1", 0.7)] * 9
    (report,) = reports([game(0, steps=steps), game(1, steps=[("one clue", 0.5)]), game(2)])
    assert [(step.name, step.to_gain) for step in report.steps] == [("1-2", 3), ("1-1", 0), ("1-2-1", 0)]
    assert (report.slowest.seconds, report.easy.seconds, report.easy.times) == (1.5, 0.5, 21)
    text = text_of([game(0, steps=steps)])
    assert "1-2 6 6.0 1.50" in text and "1-2-1 5 - 9.00" in text and "newer games" not in text


def test_few_games_and_unknown_costs_are_told():
    games = [
        game(k, [("needless-guess", "1-1", None), ("provable-mine", None, 0.2 if k else None)])
        for k in range(9)
    ]
    text = text_of(games)
    assert "Too few games" in text and "older" not in text and "±" not in text
    assert "provable-mine 9 at least 17.8" in text and "needless-guess 9 not known" in text
    assert "you made no mistake" in text_of([game()])
    text = text_of([game(k, cut_short=not k, steps=[("one clue", 1)]) for k in range(10)])
    assert "cut short the work on 1 game" in text and "For wins" not in text and "For speed" not in text
    assert reports([*games, games[0]])[0].wins[0].trend is None
    assert "pass 100" in text_of([game(0, [("worse-guess", None, 0.4)] * 3)])


def test_the_step_to_practise_is_one_that_is_still_missed():
    old, lasting, other = (
        ("needless-guess", "1-2", 0.5),
        ("needless-guess", "1-1", 0.3),
        ("worse-guess", None, 0.2),
    )
    games = [game(k, [old] if k < 6 else [lasting] * (k % 2) * 3) for k in range(12)]
    assert "practise is 1-1, since you have got better at 1-2" in text_of(games)
    games = [game(k, [other, old] if k < 6 else [other, *[lasting] * (k in (7, 9)) * 3]) for k in range(12)]
    assert [loss.name for loss in reports(games)[0].wins] == ["worse-guess", "needless-guess"]


def test_the_sign_test():
    for trials in range(12):
        for hits in range(trials + 1):
            tail = sum(comb(trials, more) for more in range(hits, trials + 1)) / 2**trials
            assert is_most(hits, trials) == (tail < 0.025)


def test_a_file_of_several_games_gets_a_report(tmp_path):
    (tmp_path / "two").write_text("".join(play(ms.Deal(6, 6, 4), seed, lambda step: 1)[0] for seed in (1, 2)))
    assert "6x6/4: 2 games" in msa_here("review", tmp_path / "two").stdout


def test_levels_are_kept_apart():
    games = [game(k, level="expert" if k else "beginner") for k in range(3)]
    assert [(report.level, report.games) for report in reports(games)] == [("expert", 2), ("beginner", 1)]


def test_speed_and_clicks_change_each_in_its_own_direction():
    games = [game(k, figures={"IOE": k / 10, "% of clicks wasted": k}) for k in range(10)]
    assert [(one.value, one.trend.change) for one in reports(games)[0].measures] == [
        (0.45, "better"),
        (4.5, "worse"),
    ]


def test_chance_is_seldom_called_a_change():
    rng = Random(1)

    def costs(share):
        return [rng.random() * (rng.random() < share) for _ in range(15)]

    assert sum(bool(trend(costs(0.4), costs(0.4), fmean).change) for _ in range(1000)) < 20
    assert sum(trend(costs(0.9), costs(0.1), fmean).change == "better" for _ in range(100)) > 85
    assert trend([1] * 4, [2] * 9, median) is None and trend([1] * 5, [1] * 5, median) == (1, 1, None)
    assert trend([0] * 9 + [99], [1] * 10, fmean).change is None


def test_the_order_of_games(tmp_path):
    def order(saved, played=(None, None, None)):
        games = []
        for name, saved_at, played_at in zip(("g10", "g9", "g11"), saved, played, strict=True):
            (tmp_path / name).touch()
            os.utime(tmp_path / name, (saved_at, saved_at))
            games.append(game(source=f"{tmp_path / name}:1", played_at=played_at))
        found = oldest_first(games)
        return " ".join(os.path.basename(one["source"])[:-2] for one in found.games), found.told_by

    assert order((300, 200, 100)) == ("g11 g9 g10", "the files' dates")
    assert order((102, 101, 100)) == ("g11 g9 g10", "the files' dates")
    assert order((101.9, 101, 100)) == ("g9 g10 g11", "the files' names")
    assert order((300, 200, 100), (1, 3, 2)) == ("g10 g11 g9", "the replays' dates")
    assert order((300, 200, 100), (None, 400, None)) == ("g11 g10 g9", "the files' dates")


def steps_of(tmp_path, rows, clicks):
    timed = [(k, click[0], (int(click[1]) - 1, int(click[2]) - 1)) for k, click in enumerate(clicks.split())]
    (tmp_path / "game").write_text(rawvf_of(ms.parse("\n".join(rows), kind="layout"), timed))
    return list(timed_steps(ms.review(tmp_path / "game", budget=0), 5))


def test_a_moves_time_goes_to_the_step_that_it_needed(tmp_path):
    wall = ["*.*.*", ".*.*.", ".....", "....."]
    # Only the first cell of a pattern needs it, whether its mines are flagged or remembered.
    assert steps_of(tmp_path, wall, "l41 l23 l21 l25") == [("1-1", 1), ("one clue", 1), ("one clue", 1)]
    assert steps_of(tmp_path, wall, "l41 r22 m32 l25") == [("1-2-1", 2), ("one clue", 1)]


def test_the_steps_of_a_player_who_follows_the_hints(tmp_path):
    seen = set()
    for seed in range(14):
        hinted = []
        (tmp_path / "game").write_text(
            play(ms.Deal(8, 8, 14), seed, lambda step, to=hinted: to.append(step) or 1)[0]
        )
        timed = [step for step, _ in timed_steps(ms.review(tmp_path / "game", budget=0), 5)]
        for hint, step in zip(hinted, timed, strict=True):
            # A hint forgets what earlier steps proved, so it may be harder than what the move needed.
            assert step == {"guess": "forced-guess"}.get(hint, hint) or GRADE_OF[step] <= GRADE_OF[hint] > 1
            seen |= {step} & {hint}
    assert seen >= {"one clue", "1-1", "reduced 1-1", "several clues", "counting mines"}


def test_a_games_facts(tmp_path):
    clicks = [(0, "l", (0, 3)), (1, "l", (0, 3)), (2, "r", (0, 0)), (3, "l", (2, 0)), (4, "l", (2, 1))]
    (tmp_path / "game").write_text(rawvf_of(ms.parse("*...\n*...\n..*.\n....", kind="layout"), clicks))
    review = ms.review(tmp_path / "game")
    facts = facts_of("game", review, 7, 5)
    assert (facts["level"], facts["played_at"], facts["wasted"]) == ("4x4/3", 7, {"idle": 1})
    assert facts["figures"] == {"3BV/s": 0.25, "IOE": 0.2, "% of clicks wasted": 20}


def test_only_wins_have_a_par_and_a_game_of_two_moves_has_no_speed(tmp_path):
    def figures(*cells):
        clicks = [(k, "l", cell) for k, cell in enumerate(cells)]
        (tmp_path / "game").write_text(rawvf_of(ms.parse("*...\n....", kind="layout"), clicks))
        return facts_of("game", ms.review(tmp_path / "game"), None, 5)["figures"]

    assert figures((0, 3), (1, 0)) == {}
    assert figures((0, 1), (0, 3), (1, 0))["clicks over par, in wins"] == 1


def test_what_is_not_timed(tmp_path):
    needless = ms.review(ROOT / "puzzles/examples/lost.rawvf", budget=0)
    steps = [step for step, _ in timed_steps(needless, 5)]
    assert len(steps) == len(needless.moves) - 2 and steps.count("forced-guess") == 1
    assert list(timed_steps(replace(needless, rules="refereed"), 5)) == []
    assert list(timed_steps(replace(needless, seconds=None), 5)) == []


def test_a_folders_report_says_what_to_practise_and_leads_to_it(tmp_path):
    (folder := tmp_path / "my games").mkdir()
    for k in range(12):
        header = f"Timestamp: 2026-01-{k + 1:02}T12:00:00Z\n"
        replay, _ = play(
            ms.Deal(10, 10, 19), 12 + k, lambda step: 4 if step == "1-1" else 0.5, ["reduced 1-1"], header
        )
        (folder / f"{99 - k}.rawvf").write_text(replay)
    arguments = "review", folder, "--error", 10, "--jobs", 1, "--checkpoint", tmp_path / "kept"
    told = msa_here(*arguments, "--image", tmp_path / "coach.svg").stdout
    text = " ".join(told.split())
    assert "10x10/19: 12 games" in text and "The step to practise is reduced 1-1" in text
    assert "For speed: the step 1-1 takes you" in text and "the replays' dates" in text
    commands = [shlex.split(line)[1:] for line in told.splitlines() if line.startswith("  msa drill")]
    drills = [records(msa_here(*command, "--json", "--count", 1, "--seed", 1))[0] for command in commands]
    assert [(drill["step"], "source" in drill) for drill in drills] == [
        ("reduced 1-1", True),
        ("reduced 1-1", False),
        ("1-1", False),
    ]
    assert sorted(path.name for path in tmp_path.glob("*.svg")) == ["coach.svg"]
    assert "missed reduced 1-1" in (tmp_path / "coach.svg").read_text("utf-8")
    assert msa_here(*arguments).stdout == told

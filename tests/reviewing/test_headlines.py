"""A review's headline is the truth about the game."""

import json
from dataclasses import replace
from fractions import Fraction

import pytest
from support import CASES, FINNED, ROOT, msa, records, shared

import msanalysis as ms
from msanalysis.render.review import (
    game_row,
    games_summary,
    review_facts,
    review_record,
    review_text,
)
from msanalysis.reviewing import Review, ReviewedMove
from msanalysis.reviewing.headline import summary
from msanalysis.tasks.reviewing import Season


def move(kind, risk="1/5", cost=None, win=None, error=0.0, **more):
    known = {
        "cell": (3, 2),
        "best": (3, 3),
        "guessed": ((3, 2),),
        "time": None,
        "action": "open",
        "number": 0,
    }
    figures = {"win_chance": win, "cost": cost, "error": error, "cost_error": error}
    return ReviewedMove(kind=kind, mine=risk and Fraction(risk), position=FINNED, **known | figures | more)


FIRST, SAFE = (move(kind, "0", 0.0, best=None, guessed=()) for kind in ("first", "safe"))
BEST = move("best-guess", "1/2", 0.0, 0.5, best=(3, 2))
CLOSE = move("close-guess", "1/10", 0.01, 0.5, 0.02)
WORSE = move("worse-guess", "1/14", 1 / 14, 13 / 14)
NEEDLESS = move("needless-guess", "1/5", 0.15, 0.6, 0.02)
CHORD = replace(NEEDLESS, cell=(2, 2), action="chord")
MINE = move("provable-mine", "1", 0.5, 0.5)
UNJUDGED = move("unknown", best=None, cut_short=True)
UNCOUNTED = move("unknown", None, best=None, guessed=(), cut_short=True)


def game(result, *moves, first=FIRST, **more):
    numbered = [replace(one, number=number) for number, one in enumerate([first, *moves], 1)]
    return replace(Review(5, 5, 4, "classic", result, None, None, 10, 4, 1, [], numbered, FINNED), **more)


@pytest.mark.parametrize(
    ("review", "headline"),
    [
        (game("won", SAFE), "Won in 2 moves, with no guess."),
        (game("lost"), "Lost at move 1 on the first click."),
        (
            game("unfinished", BEST, CLOSE),
            "Unfinished after 3 moves, with 2 guesses and no mistake: a 45% chance of getting that far.",
        ),
        (
            game("won", CHORD),
            "Won in 2 moves, with 1 guess, which was a mistake: an 80% chance of getting that far. The "
            "mistake was move 2, where the chord on 3,3 relied on an unproved flag, so opening 4,3 was a "
            "needless 20.0% guess: 4,4 was safe. That move cost 15.0 ± 2.0 points of win chance.",
        ),
        (
            game("lost", SAFE, BEST),
            "Lost at move 3 to bad luck: the click at 4,3 was a 50% guess, and no move wins more often.",
        ),
        (
            game("lost", WORSE, BEST),
            "Lost at move 3 on a 50% guess, with no better move by then. A mistake came earlier, at move 2, "
            "where 4,3 was a 7.1% guess, and 4,4 was better. With perfect play 4,4 wins 13 times in 14, and "
            "the move that was made 12 times in 14.",
        ),
        (game("lost", NEEDLESS), "Lost at move 2 on a needless 20% guess: 4,4 was safe."),
        (game("lost", MINE), "Lost at move 2 on a provable mine: the click at 4,3 could not be safe."),
        (
            game("lost", replace(MINE, cell=(2, 2))),
            "Lost at move 2 on a provable mine: the chord on 3,3 relied on a wrong flag.",
        ),
        (
            game("lost", CHORD),
            "Lost at move 2 by the chord on 3,3, which relied on a wrong flag. It was a needless 20% guess: "
            "4,4 was safe.",
        ),
        (
            game("won", UNJUDGED),
            "Won in 2 moves, with 1 guess: an 80% chance of getting that far. The budget ended before 1 move "
            "could be judged.",
        ),
        (game("won", UNCOUNTED), "Won in 2 moves. The budget ended before 1 move could be judged."),
        (
            game("lost", replace(UNCOUNTED, action="chord")),
            "Lost at move 2 by a chord at 4,3. The budget ended before 1 move could be judged.",
        ),
        (
            game("won", SAFE, undone_deaths=1),
            "Won in 2 moves. The player died once and undid it, so knew more than these moves show.",
        ),
    ],
)
def test_whole_headlines(review, headline):
    assert summary(review) == headline


@pytest.mark.parametrize(
    ("review", "words"),
    [
        (game("won", WORSE, NEEDLESS), "with 2 guesses, both of them mistakes:"),
        (game("won", WORSE, NEEDLESS, WORSE), "with 3 guesses, all of them mistakes:"),
        (game("won", WORSE, BEST), "with 2 guesses, 1 of them a mistake:"),
        (game("won", WORSE, BEST, NEEDLESS), "with 3 guesses, 2 of them mistakes:"),
        (game("won", WORSE, NEEDLESS, WORSE), "The costliest was move 3,"),
        (game("won", WORSE, move("needless-guess", "1/2")), "The riskiest was move 3,"),
        (game("won", move("needless-guess", "1/2", 0.01, 0.5, 0.02), WORSE), "The costliest was move 3,"),
        (game("lost", WORSE, NEEDLESS, MINE), "2 mistakes came earlier, the costliest at move 3,"),
        (game("lost", NEEDLESS, BEST), "to bad luck"),
        (
            game("lost", replace(BEST, had_safe_move=True)),
            "50% guess, and no safe move could have spared it.",
        ),
        (game("lost", CLOSE), "to bad luck: the click at 4,3 was a 10% guess, and 4,4 looks better, but"),
        (game("lost", UNJUDGED, BEST), "on a 50% guess, with no better move by then."),
        (game("lost", WORSE), "on a 7% guess, and 4,4 was better. With perfect play"),
        (
            game("won", move("worse-guess", "1/5", 0.2, 1.0)),
            "wins every time, and the move that was made 4 times in 5",
        ),
        (
            game("won", move("worse-guess", "1/5", 0.001, 0.501)),
            "wins 50.1% of the time, and the move that was made 50.0%",
        ),
        (game("won", move("worse-guess", "1/5", 1 / 42, 6 / 7)), "wins 85.7% of the time"),
        (game("won", replace(CLOSE, cut_short=True)), "far. The budget cut short the work on 1 move, so"),
        (game("won", BEST, rules="lenient"), "no mistake. In this mode a referee settles a guess"),
        (game("won", BEST, undone_deaths=3), "no mistake. The player died 3 times and undid it"),
        (game("lost", MINE, fatal_chords=((2, 2),)), "may have been a chord on 3,3, beside a wrong flag"),
    ],
)
def test_parts_of_headlines(review, words):
    assert words in summary(review)


def test_the_counts_and_the_table():
    review = game("lost", SAFE, CLOSE, UNJUDGED, UNCOUNTED, CHORD, MINE)
    record, text = review_record(review, with_curve=False), review_text("game", review, 200).plain
    assert [record[name] for name in ("guesses", "mistakes", "lost_by", "luck")] == [
        3,
        2,
        "provable-mine",
        None,
    ]
    assert [line.split() for line in text.partition("cost\n")[2].splitlines()[:6]] == [
        ["3", "open", "4,3", "close-guess", "10.0%", "4,4", "50.0%", "±", "2.0", "1.0", "±", "2.0"],
        ["4", "open", "4,3", "unknown", "20.0%", "-", "-", "-", "*"],
        ["5", "open", "4,3", "unknown", "?", "-", "-", "-", "*"],
        ["6", "chord", "3,3", "needless-guess", "20.0%", "4,4", "60.0%", "±", "2.0", "15.0", "±", "2.0"],
        ["7", "open", "4,3", "provable-mine", "100.0%", "4,4", "50.0%", "50.0"],
        ["*", "cut", "short", "by", "the", "budget"],
    ]
    assert text.index("Before move 7:") < text.index("Before move 6:") and "best move" in text
    assert game_row(record | {"source": "g"}).split() == [
        "lost",
        "provable-mine",
        "3",
        "2*",
        "?",
        "10",
        "-",
        "-",
        "g",
    ]
    won = review_record(game("won", BEST, seconds=2.5, clicks=5), with_curve=False) | {"source": "g"}
    assert game_row(won).split() == ["won", "-", "1", "0", "50%", "10", "2.50", "0.80", "g"]
    assert "budget" not in review_text("game", game("won", BEST), 200).plain


def test_the_facts():
    review = game("lost", BEST, seconds=2.0, clicks=6, left=3, right=2, chords=1, wrong_flags=[(0, 0)])
    assert dict(review_facts(review)) == {
        "Luck": "50.0% was the chance of surviving these moves",
        "3BV": "4 of 10; 1 opening; 2.00 3BV/s over 2 s",
        "Clicks": "6: 3 left, 2 right and 1 chord; IOE 0.67",
        "Flags": "wrong at 1,1",
    }
    assert dict(review_facts(game("won", UNCOUNTED))) == {"3BV": "10; 1 opening"}


def test_the_longest_pauses_say_what_there_was_to_find():
    easy = ms.parse("mines: 2\n?????\ns121s")
    moves = [replace(SAFE, time=time, position=easy) for time in (1.5, 1.5, 2, 4)]
    review = game("lost", *moves, replace(WORSE, time=7, best=(4, 2)), first=replace(FIRST, time=0.5))
    assert [fact for fact in review_facts(review) if "before move" in fact[1]] == [
        ("Pauses", "3.00 s before move 6; a guess was forced"),
        ("", "2.00 s before move 5; 1,1 was safe (1-2-1)"),
        ("", "1.00 s before move 2; 1,1 was safe (1-2-1)"),
    ]
    assert review.pauses[0].hint.cell == (4, 2) and review.pauses[0].hint.hardest_step is None


def summed_up(*reviews):
    season = Season()
    for review in reviews:
        season.add(review_record(review, with_curve=False))
    return dict(games_summary(**vars(season)))


def test_wins_are_predicted_only_where_both_wins_and_losses_were_kept():
    won, lost = game("won", NEEDLESS), game("lost", BEST)
    assert summed_up(lost, lost) == {"Games": "2 × lost", "Losses": "2 × best-guess", "Missed": "no step"}
    assert summed_up(won) == {"Games": "1 × won", "Losses": "none", "Missed": "no step"}
    unfair = [
        game("unfinished", BEST),
        game("won", UNCOUNTED),
        replace(won, undone_deaths=1),
        replace(won, rules="harsh"),
    ]
    assert summed_up(lost, won, won, *unfair)["Wins"] == (
        "2 of 3 on fixed layouts. If no game was left out, the risks taken predicted 2.1"
    )
    assert "on 2 games, which may have more" in summed_up(game("won", UNJUDGED), won, unfair[1])["Budget"]
    assert summed_up(lost, won, won)["Games"] == "2 × won, 1 × lost"


def test_a_win_that_was_thrown_away_is_not_bad_luck():
    headline = summary(ms.review(CASES / "avoidable.json"))
    assert "luck" not in headline and "move 68" in headline and "15,14 wins 13 times in 14" in headline


def test_risky_moves_are_counted_at_any_budget():
    done = msa("review", CASES / "five-guesses.rawvf", "--budget", 0, "--json")
    (record,) = records(done)
    assert (done.returncode, record["guesses"], record["mistakes"]) == (3, 4, 0)
    assert "with 4 guesses:" in record["summary"] and "The budget ended" in record["summary"]


def test_the_hint_and_the_review_advise_one_cell():
    last = ms.review(CASES / "hint-and-review.json").moves[-1]
    assert last.kind == "worse-guess" and last.best == ms.explain(last.position).cell == (15, 0)


def test_the_missed_step_is_the_easiest():
    record = review_record(
        review := ms.review(ROOT / "puzzles/examples/lost.rawvf", budget=0), with_curve=False
    )
    last = record["moves"][-1]
    assert (last["missed"], last["best"], last["proof_cell"]) == ("reduced 1-1", [6, 9], [6, 9])
    assert "+ proof clue" in review_text("game", review, 500).plain
    assert json.dumps(record) and last["proof"] in review_text("game", review, 500).plain


@pytest.mark.parametrize(("name", "number"), [("intermediate.rmv", 2), ("expert.avf", 84)])
def test_real_guesses_cost_the_same_on_every_seed(name, number):
    board = ms.load(shared("public/replays") / name, move=number)
    verdicts = [ms.best_move(board, seed=seed, budget=120, error=0.02).clicked for seed in range(3)]
    assert all(0 < one.cost_error <= 0.02 and one.kind != "best-guess" for one in verdicts)
    assert max(one.cost for one in verdicts) - min(one.cost for one in verdicts) < 0.04


def test_a_picture_of_an_uncovered_board():
    said = msa("analyze", shared("public/screenshots/01-classic.jpg")).stdout
    assert "7,13 was hit, but that move cannot be judged" in said and "was the move" not in said


def test_a_pause_at_a_position_that_cannot_be_explained():
    stuck = replace(SAFE, time=2, position=ms.parse("?3"))
    review = game("won", stuck, first=replace(FIRST, time=0))
    assert ("Pauses", "2.00 s before move 2") in review_facts(review)

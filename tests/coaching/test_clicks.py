"""The counts of a replay's clicks, the wasted ones, and the win chance through a game."""

import json
from random import Random

import brute
import ms_toollib
import pytest
from support import ROOT, msa_here, records, shared
from test_par import as_the_peers

import msanalysis as ms
from msanalysis.formats.options import ReadOptions
from msanalysis.formats.replays.dates import seconds_since_1970
from msanalysis.formats.sources import read_sources
from msanalysis.play import Game, save_game

ROWS = ["*000", "0000", "00*0", "0000"]
GESTURES = {"L": "lc lr", "R": "rc rr", "C": "lc rc lr rr", "M": "mc mr", "H": "rc lc lr rr"}


def reviewed(tmp_path, clicks, rows=ROWS, header=""):
    """A click is a gesture and a cell, such as ``L12``. H is a chord that begins with the right button."""
    events = [(name, click[1], click[2]) for click in clicks.split() for name in GESTURES[click[0]].split()]
    lines = [f"{k} {name} {col} {row}" for k, (name, row, col) in enumerate(events)]
    head = [f"Width: {len(rows[0])}", f"Height: {len(rows)}", f"{header}Board:", *rows, "Events:"]
    (tmp_path / "game").write_text("\n".join([*head, *lines, "99 mv 1 1", ""]))
    return ms.review(tmp_path / "game", budget=0)


@pytest.mark.parametrize(
    ("clicks", "counts", "wasted"),
    [
        ("L12 R11 C12", (1, 1, 1), []),
        ("L12 R11 H12", (1, 1, 1), []),
        (
            "L12 R11 M12 M12 L12 R12",
            (2, 2, 2),
            [("chord", (0, 1), "idle"), ("left", (0, 1), "idle"), ("right", (0, 1), "idle")],
        ),
        ("L12 H11", (1, 1, 1), [("chord", (0, 0), "idle")]),
        ("L12 R11 R11", (1, 2, 0), [("right", (0, 0), "unused-flag"), ("right", (0, 0), "unflag")]),
        ("L12 R11 C12 R11", (1, 2, 1), [("right", (0, 0), "unflag")]),
        ("L12 L19 C19", (2, 0, 0), [("left", None, "idle")]),
        ("C12 R11 L12 C12", (1, 1, 1), []),
    ],
)
def test_what_counts_and_what_is_wasted(tmp_path, clicks, counts, wasted):
    review = reviewed(tmp_path, clicks)
    assert (review.left, review.right, review.chords) == counts and review.clicks == sum(counts)
    assert [click[1:] for click in review.wasted] == wasted
    assert review.ioe == review.bbbv_done / sum(counts)


def test_a_win_ends_the_count_and_shows_which_flags_were_of_no_use(tmp_path):
    review = reviewed(tmp_path, "R11 L14 L41 L43 L44 L34 L11 R33")
    assert (review.result, review.left, review.right) == ("won", 5, 1)
    assert review.wasted == [(0, "right", (0, 0), "unused-flag")]
    assert (
        "1 right click placed a flag that no chord used: 1,1@0.0s"
        in msa_here("review", tmp_path / "game").stdout
    )


def test_a_press_whose_release_was_lost_does_not_swallow_a_right_click(tmp_path):
    events = ["lc 2 1", "rc 2 1", "rr 2 1", "lc 4 1", "lr 4 1", "rc 3 3", "rr 3 3"]
    lines = [f"{k} {event}" for k, event in enumerate(events)]
    (tmp_path / "game").write_text(
        "\n".join(["Width: 4", "ElmarTechnique: on", "Board:", *ROWS, "Events:", *lines, ""])
    )
    review = ms.review(tmp_path / "game", budget=0)
    assert (review.right, len(review.moves), review.curve) == (1, 2, None)


def test_settings_that_change_what_a_button_does(tmp_path):
    review = reviewed(tmp_path, "L12 R11 L12", header="SuperClick: on\n")
    assert (review.left, review.right, review.chords, review.wasted) == (1, 1, 1, [])
    review = reviewed(tmp_path, "L12 R11 C12 L34", header="ElmarTechnique: on\n")
    assert (review.left, review.right, review.chords, review.wasted) == (2, 1, 1, [])
    review = reviewed(tmp_path, "L12 R11 R11 R11", header="Marks: on\n")
    assert [click.why for click in review.wasted] == ["unused-flag", "unflag", "unflag"]


@pytest.mark.parametrize("seed", range(25))
def test_random_clicks_are_counted_as_the_peer_counts_them(tmp_path, seed):
    rng, layout = Random(seed), ms.Deal(5, 5, 4, "safe", (0, 0)).layout(seed)
    rows, peer, clicks = (
        str(layout).replace(".", "0").split(),
        ms_toollib.MinesweeperBoard(as_the_peers(layout)),
        ["L11"],
    )
    for _ in range(60):
        cell = rng.randrange(5), rng.randrange(5)
        clicks.append(
            f"{rng.choice('RRH' if cell in layout.mine_cells else 'LLCHM')}{cell[0] + 1}{cell[1] + 1}"
        )
    for click in clicks:
        for name in GESTURES[click[0]].split():
            peer.step(name, (int(click[1]) - 1, int(click[2]) - 1))
    review = reviewed(tmp_path, " ".join(clicks), rows)
    assert (review.left, review.right, review.chords) == (peer.left, peer.right, peer.double)


def test_the_shared_replays_agree_with_the_peer():
    for path in sorted(shared("public/replays").glob("*.*v*")):
        video = getattr(ms_toollib, f"{path.suffix[1:].capitalize()}Video")(str(path))
        video.parse()
        video.analyse()
        video.current_time = 1e8
        review = ms.review(path, budget=0)
        assert (review.left, review.right, review.chords) == (video.left, video.right, video.double)
        assert (review.ioe, review.zini) == (pytest.approx(video.ioe), ms_toollib.cal_zini(video.board))
        assert next(read_sources([path], ReadOptions())).game.played_at == video.start_time // 10**6


@pytest.mark.parametrize(
    ("text", "seconds"),
    [
        ("2|14.11.2023.22:13:20:1107|14.22", 1_700_000_000),
        ("1700000000123456", 1_700_000_000),
        ("2023-11-14t22:13:20z", 1_700_000_000),
        ("2023-11-14 23:13:20+01:00", 1_700_000_000),
        ("2023-11-14 22:13:20", 1_700_000_000),
        ("31.2.2023.22:13:20", None),
        ("0", None),
        ("", None),
    ],
)
def test_dates(text, seconds):
    assert seconds_since_1970(text) == seconds


def played(tmp_path, deal, rules="classic", seed=3):
    game = Game(deal, rules, seed=seed)
    game.open(deal.start_cell)
    while not game.over:
        game.open(game.analysis().optimal[0])
    save_game(game, tmp_path / "game.json", overwrite=True)
    return ms.review(tmp_path / "game.json")


def test_the_curve_is_of_the_position_before_each_move(tmp_path):
    points = 0
    for seed in range(12):
        review = played(tmp_path, ms.Deal(3, 4, 3, "safe", (0, 0)), seed=seed)
        assert [point.move for point in review.curve or []] == list(range(2, len(review.moves) + 1))
        for number, chance, error in review.curve or []:
            board = review.moves[number - 1].position
            assert (chance, error) == (
                pytest.approx(max(brute.win_chances(board, frozenset(brute.layouts(board))).values())),
                0,
            )
            points += 0 < chance < 1
    assert points > 10


def test_a_long_game_has_a_point_at_each_guess_and_some_between():
    (record,) = records(msa_here("review", ROOT / "puzzles/examples/lost.rawvf", "--json"))
    curve = {point["move"]: point for point in record["curve"]}
    assert list(curve) == sorted(curve) and {2, 3, 27} < set(curve) and 10 <= len(curve) <= 12
    assert (curve[2]["win_chance"], curve[2]["win_error"]) == tuple(
        map(record["moves"][1].get, ("win_chance", "win_error"))
    )
    assert 0.02 < curve[3]["win_error"] <= 0.05
    assert record["clicks"] == record["left"] + record["right"] + record["chords"]
    assert record["par"] <= record["zini"] and json.dumps(record["wasted"])


@pytest.mark.parametrize("rules", ["lenient", "ranked"])
def test_some_games_have_no_curve_and_no_clicks(tmp_path, rules):
    review = played(tmp_path, ms.Deal(6, 6, 5), rules)
    assert review.curve is review.clicks is review.left is review.ioe is review.wasted is None and review.par

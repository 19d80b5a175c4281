import json
from dataclasses import replace
from fractions import Fraction
from random import Random

import brute
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ROOT, cases, layouts, msa, records, shared

import msanalysis as ms
from msanalysis.analysis.best.evaluation import Effort
from msanalysis.analysis.three_bv import three_bv
from msanalysis.formats.options import ReadOptions
from msanalysis.formats.sources import read_sources
from msanalysis.play import Game, save_game
from msanalysis.reviewing import games, risks
from msanalysis.reviewing.games import game_of, review_game

LOST = ROOT / "puzzles" / "examples" / "lost.rawvf"


def rawvf(rows, events, header=""):
    lines = [f"{k / 2} {name} {c} {r} ({16 * c - 8} {16 * r - 8})" for k, (name, r, c) in enumerate(events)]
    head = f"Width: {len(rows[0])}\nHeight: {len(rows)}\nMines: {''.join(rows).count('*')}\n{header}Board:"
    return "\n".join([head, *rows, "Events:", *lines, ""])


def click(row, col, button="l"):
    return [(button + "c", row, col), (button + "r", row, col)]


def careless_game(seed, rules="classic"):
    rng, game = Random(seed), Game(ms.Deal(4, 4, 4, start=(0, 0)), rules, seed=seed)
    game.open((0, 0))
    while not game.over:
        try:
            getattr(game, rng.choice(["flag", "chord", "chord", "chord", "open"]))(
                (rng.randrange(4), rng.randrange(4))
            )
        except ms.IllegalMoveError:
            continue
    return game


@given(st.integers(0, 10**6), st.sampled_from(["classic", "harsh", "lenient"]))
def test_risks_of_clicks_and_chords(tmp_path_factory, seed, rules):
    game, path = careless_game(seed, rules), tmp_path_factory.mktemp("game") / "game.json"
    save_game(game, path)
    review = ms.review(path)
    assert review.result == game.state and review.moves[0].kind == "first"
    for move in review.moves[1:]:
        board, found = move.position, brute.layouts(move.position)
        near = set(brute.around(4, 4, move.cell)) & set(brute.marked(board, ms.HIDDEN))
        targets = near if move.action == "chord" else {move.cell}
        assert move.mine == Fraction(sum(bool(targets & set(mines)) for mines in found), len(found))
    if game.loss:
        assert (game.loss.verdict.kind, game.loss.mine) == (review.moves[-1].kind, review.moves[-1].mine)


def test_a_ranked_record(tmp_path):
    game = careless_game(3, "ranked")
    save_game(game, tmp_path / "game.json")
    assert ms.review(tmp_path / "game.json").moves[-1].mine == game.loss.mine


@given(layouts(most=6))
def test_3bv_is_the_fewest_clicks(layout):
    assert three_bv(layout)[0] == brute.three_bv(layout)


def test_the_mouse(tmp_path):
    both = [("lc", 2, 2), ("rc", 2, 2), ("rr", 2, 2), ("lr", 3, 4)]
    (tmp_path / "g").write_text(
        rawvf(
            ["*000", "00*0", "0000"], click(2, 1) + click(2, 2) + click(1, 1, "r") + both + click(2, 1, "m")
        )
    )
    review = ms.review(tmp_path / "g")
    assert [(m.action, m.cell) for m in review.moves] == [
        ("open", (1, 0)),
        ("open", (1, 1)),
        ("chord", (1, 0)),
    ]
    assert (review.result, review.clicks, review.seconds) == ("unfinished", 5, 5.5)


def test_the_report(tmp_path):
    done = msa("review", LOST, "--image", tmp_path / "chances.svg")
    assert (
        "Lost at move" in done.stdout
        and "3BV/s" in done.stdout
        and "mistake" in (tmp_path / "chances.svg").read_text("utf-8")
    )
    (record,) = records(msa("review", LOST, "--json"))
    (position,) = records(msa("analyze", LOST, "--json"))
    assert record["lost_by"] == record["moves"][-1]["kind"] == position["clicked"]["kind"] == "needless-guess"
    assert records(msa("check", LOST, "--json"))[0]["bbbv"] == record["bbbv"]
    r, c = record["moves"][-1]["cell"]
    assert "A needless guess" in msa("play", LOST, "--move", len(record["moves"]), stdin=f"{r},{c}\n").stdout


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_as_windows_saves_it(tmp_path, encoding):
    (tmp_path / "g").write_bytes(LOST.read_text("utf-8").replace("\n", "\r\n").encode(encoding))
    assert ms.load(tmp_path / "g") == ms.load(LOST)


def test_bad_replays_never_stop_a_batch(tmp_path):
    game = rawvf(["*0", "00"], click(2, 2))
    bad = {
        "a.rmv": b"*rmv\0\1\0\0\0\x40",
        "b.avf": bytes(range(200)),
        "c.rawvf": game[:-4].encode(),
        "d.rawvf": game.replace("Board:", "Mode: lucky\nBoard:").encode(),
        "e.rawvf": game.replace("Board:", "Status: won\nBoard:").encode(),
        "f.evf": bytes(range(256)) * 24_000,
        "g.json": b'{"format": "msanalysis-game", "version": 1, "rows": "x"}',
    }
    for name, data in (bad | {"h.rawvf": game.encode()}).items():
        (tmp_path / name).write_bytes(data)
    done = msa("review", tmp_path, "--json", cwd=tmp_path)
    assert len(list(tmp_path.iterdir())) == 8
    assert done.returncode == 2 and ["error" in record for record in records(done)] == [True] * 7 + [False]


def test_play_never_scolds_the_best_move():
    game = Game(ms.Deal(6, 6, 8), seed=38)
    game.open((3, 3))
    assert ms.best_move(game.board).cell == (0, 0) and "best guess is 1,1" in game.hint()
    game.open((0, 0))
    assert game.loss.kind == "bad-luck"


def test_a_given_layout_is_played():
    assert "You won" in msa("play", "start: 1,1\n...*\n....", stdin="2,4\n").stdout


def agrees(review, case):
    risks = [[m.cell[0] + 1, m.cell[1] + 1, round(float(m.mine), 9)] for m in review.moves if m.mine]
    found = vars(review) | {"moves": len(review.moves), "risks": risks}
    return all(found[name] == value for name, value in case.items() if name not in ("file", "rawvf"))


def test_shared_games(tmp_path):
    for case in cases("cases/games.jsonl"):
        (tmp_path / "game").write_text(case["rawvf"])
        assert agrees(ms.review(tmp_path / "game", budget=0.5), case)
    for case in map(json.loads, shared("public/replays/expected.jsonl").read_text("utf-8").splitlines()):
        assert agrees(ms.review(shared("public/replays") / case["file"], budget=0.5), case)


def test_what_is_no_game_is_refused_by_name(tmp_path):
    (tmp_path / "board.txt").write_text("1?\n??\n")
    (tmp_path / "cut.rawvf").write_text(rawvf(["*0", "00"], click(2, 2))[:-4])
    for name, cause in (("", "is a folder"), ("board.txt", "a board, not a game"), ("cut.rawvf", "line")):
        with pytest.raises(ms.BoardError, match=cause):
            ms.review(tmp_path / name)


def test_a_provable_mine_is_proved_and_the_easiest_safe_cell_advised(tmp_path):
    (tmp_path / "g").write_text(rawvf(["00*0*", "00000", "00000"], click(3, 1) + click(1, 3)))
    last = ms.review(tmp_path / "g").moves[-1]
    assert (last.kind, last.proof.verdict, last.proof.cell) == ("provable-mine", "mine", (0, 2))
    assert last.best == ms.explain(last.position).cell == (0, 3)


def replay_in(path):
    return game_of(next(read_sources([path], ReadOptions())))


def test_the_time_is_what_the_file_states_or_else_that_of_the_last_move(tmp_path):
    (tmp_path / "g").write_text(rawvf(["*00", "00*"], click(1, 2) + click(1, 1, "r")))
    replay = replay_in(tmp_path / "g")
    replays = (replay, replace(replay, seconds=9), replace(replay, actions=()))
    assert [review_game(game, 1, Effort()).seconds for game in replays] == [0.5, 9, None]


@pytest.mark.parametrize("rules", ["classic", "lenient", "ranked"])
def test_the_solver_is_asked_only_about_moves_not_yet_proved_safe(tmp_path, monkeypatch, rules):
    game, asked, solve = Game(ms.Deal(7, 7, 8), rules, seed=2), [], risks._safe_cells
    game.open((3, 3))
    truth, known, expected = [False], set(), 0
    while not game.over:
        result = game.analysis()
        truth.append(bool(result.safe))
        cell = min(known & set(result.safe) or result.optimal)
        if cell not in known:
            known, expected = known | set(result.safe), expected + 1
        game.open(cell)
    save_game(game, tmp_path / "game.json")
    monkeypatch.setattr(risks, "_safe_cells", lambda *what: asked.append(1) or solve(*what))
    assert [is_safe for _, is_safe in risks.screened(replay_in(tmp_path / "game.json"), 5)] == truth
    assert len(asked) == expected < len(truth) - 1
    analysed = []
    monkeypatch.setattr(games, "analyze", lambda *what, **how: analysed.append(1) or ms.analyze(*what, **how))
    ms.review(tmp_path / "game.json", budget=0)
    assert len(analysed) == truth.count(False) - 1


def test_a_hint_that_took_playouts_is_the_advice_of_the_review(tmp_path):
    """With flags on the board or without, and whether or not the player follows it."""
    layouts = (ms.Deal(9, 9, 16, "safe", (0, 0)).layout(3, k) for k in range(99))
    layout = next(one for one in layouts if one.counts[0, 0] == 1 and not one.cells[1])
    rows = str(layout).replace(".", "0").split()
    hint = ms.explain(layout.position())
    for cell in (hint.cell, (0, 1)):
        events = click(1, 1) + click(5, 6, "r") + click(cell[0] + 1, cell[1] + 1)
        (tmp_path / "g").write_text(rawvf(rows, events))
        move = ms.review(tmp_path / "g").moves[1]
        assert (move.best, move.kind) == (hint.cell, "best-guess" if cell == hint.cell else "worse-guess")

import json
from collections import Counter
from fractions import Fraction

import brute
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ROOT

import msanalysis as ms
from msanalysis.model.cells import where
from msanalysis.play import RULES, Game, Move, load_game, make_agent, save_game
from msanalysis.play.agents.asking import take_one_cell
from msanalysis.play.practice import game_on
from msanalysis.play.saving import to_record

SMALL = ms.Deal(4, 4, 4)


def loaded(record, folder):
    (folder / "game.json").write_text(json.dumps(record))
    return load_game(folder / "game.json")


def started(rules, seed, deal=SMALL, **options):
    game = Game(deal, rules, seed=seed, **options)
    game.open((0, 0))
    return game


@given(st.sampled_from(RULES), st.integers(0, 10**6), st.randoms(use_true_random=True))
def test_random_play_keeps_the_rules_and_replays(tmp_path, rules, seed, rng):
    game, boards = started(rules, seed, bias=rng.choice([0, 1]) * (rules in ("harsh", "lenient"))), []
    while not game.over:
        boards.append(board := game.board)
        chances = brute.posteriors(board, brute.layouts(board))
        least = min(chances.values())
        cell = rng.choice([c for c in chances if chances[c] == least or rng.random() < 0.1])
        game.open(cell)
        if rules == "harsh" or (rules == "lenient" and chances[cell] == least):
            assert (game.state == "lost") == (chances[cell] > least)
        if loss := game.loss:
            assert (loss.mine, loss.least) == (chances[cell], least) and cell in loss.layout.mine_cells
            if loss.mine == 1:
                assert loss.kind == "provable-mine"
            elif rules != "classic":
                assert loss.kind == (
                    "needless-guess" if not least else "worse-guess" if loss.mine > least else "bad-luck"
                )
            elif len(chances) <= 9:
                win = brute.win_chances(board, brute.layouts(board))
                assert (loss.kind == "bad-luck") == (win[cell] == max(win.values()))
                assert loss.kind != "needless-guess" or not least
    assert frozenset(game.layout.mine_cells) in brute.layouts(game.board)
    copy = loaded(to_record(game), tmp_path)
    assert (copy.board, copy.layout, copy.state) == (game.board, game.layout, game.state)
    for board in reversed(boards):
        copy.undo()
        assert copy.board == board
    for move in game.moves[1:]:
        copy.move(move)
    assert copy.layout == game.layout


@pytest.mark.parametrize("bias", [0, 1])
def test_lenient_mines_come_at_the_posterior(bias):
    expected = variance = mines = 0
    for seed in range(1200):
        game = started("lenient", seed, ms.Deal(5, 5, 6), bias=bias)
        result = game.analysis()
        if cells := [
            c for c in where(game.board.hidden) if c not in result.optimal and result.fraction(c) < 1
        ]:
            chance = result.fraction(cell := cells[seed % len(cells)])
            game.open(cell)
            expected, variance, mines = (
                expected + chance,
                variance + chance * (1 - chance),
                mines + (game.state == "lost"),
            )
    assert variance > 100 and abs(mines - expected) < 3.3 * variance**0.5


def test_after_a_protected_guess_the_layout_is_uniform():
    drawn = Counter()
    for seed in range(5000):
        game = started("harsh", seed, ms.Deal(2, 5, 3))
        if str(game.board) == "01???\n01???" and (0, 2) in game.analysis().optimal:
            before = game.board
            game.open((0, 2))
            drawn[game._state.layout] += 1
    wanted = sum((0, 2) not in mines for mines in brute.layouts(before))
    mean = drawn.total() / wanted
    assert len(drawn) == wanted == 6 and sum((n - mean) ** 2 / mean for n in drawn.values()) < 20.5


def test_flags_and_chords():
    game = started("classic", 3, ms.Deal.preset("beginner"), no_guess=True)
    with pytest.raises(ms.MinesweeperError, match="hidden until"):
        _ = game.layout
    chords = 0
    while not game.over:
        result, moves = game.analysis(), len(game.moves)
        for cell in result.certain_mines:
            if game.board.to_array()[cell] != ms.FLAG:
                game.flag(cell)
                with pytest.raises(ms.IllegalMoveError, match="flagged"):
                    game.open(cell)
        for cell in where(~game.board.hidden):
            try:
                game.chord(cell)
                chords += 1
            except ms.IllegalMoveError:
                continue
        if len(game.moves) == moves:
            game.open(result.safe[0])
    assert game.state == "won" and chords and game.progress == 1


def test_an_observation_leads_to_no_layout():
    observation = started("ranked", 1).observe()
    plain = (int, str, bytes, bool, tuple, type(None), type(SMALL.variant))
    assert all(isinstance(value, plain) for value in vars(observation.board).values())
    assert {type(value) for value in vars(observation).values()} == {ms.Board, str, bool}


def test_a_record_of_version_1_replays(tmp_path):
    game = load_game(ROOT / "tests/stored/game-1.json")
    assert (game.rules, game.state, game.loss.mine) == ("lenient", "lost", Fraction(1))
    save_game(game, tmp_path / "again.json")
    assert load_game(tmp_path / "again.json").layout == game.layout


@pytest.mark.parametrize(
    "damage",
    [
        {"moves": [{"action": "open"}]},
        {"rows": "x"},
        {"version": 3},
        {"variant": "liar"},
        {"variant": "dual"},
        {"holes": [[9, 9]]},
        {"mines": 3},
        {"state": "won"},
        {"seed": []},
        {"bias": "0"},
        {"number": 1.5},
        {"moves": 7},
        {"moves": [{"action": "open", "cell": [1, 1]}]},
        {"moves": [{"action": "open", "cell": [1, 1], "layout": "****" + "." * 12}]},
        {"rules": None},
        {"format": "other"},
        {"rules": "harsh", "first": "safe"},
        {"rules": "ranked", "bias": 1},
        {"rules": "harsh", "no_guess": True},
    ],
)
def test_a_damaged_record_is_refused(damage, tmp_path):
    game = started("classic", 1)
    take_one_cell(game, make_agent("random"))
    with pytest.raises(ms.BoardError):
        loaded(to_record(game) | damage, tmp_path)


FIRST = {"action": "open", "cell": [1, 1], "layout": "..*." + "..*." + "...." + "**.."}


@pytest.mark.parametrize(
    ("rules", "moves", "cause"),
    [
        ("classic", [FIRST, {"action": "open", "cell": [1, 1]}], "move 2: 1,1 is open already"),
        ("classic", [FIRST, {"action": "chord", "cell": [1, 2]}], "move 2: a chord needs"),
        ("classic", [FIRST, {"action": "mark", "cell": [1, 4]}], 'move 2: "action" must be'),
        ("classic", [FIRST, {"action": "open", "cell": [1, 5]}], "move 2: cell 1,5 is off the board"),
        ("classic", [FIRST, *[{"action": "open", "cell": [1, 3]}] * 2], "move 3: the game is over"),
        ("classic", [FIRST, FIRST | {"cell": [1, 4]}], "move 2: these rules draw no new layout"),
        ("classic", [FIRST | {"action": "flag"}], "move 1: these rules draw no new layout"),
        ("classic", [FIRST | {"cell": [1, 3]}], "move 1: the first click is on a mine"),
        ("classic", [FIRST | {"layout": "*" * 16}], "move 1: its layout is not 16 cells with 4 mines"),
        ("harsh", [FIRST, FIRST | {"cell": [1, 4], "layout": "." * 12 + "****"}], "move 2: .* do not fit"),
        ("classic", [], "its end: it says 'playing', but its moves leave the game ready"),
    ],
)
def test_playing_on_and_reviewing_refuse_a_record_alike(rules, moves, cause, tmp_path):
    record = to_record(Game(ms.Deal(4, 4, 4), rules)) | {"moves": moves, "state": "playing"}
    with pytest.raises(ms.BoardError, match=cause):
        loaded(record, tmp_path)
    with pytest.raises(ms.BoardError, match=cause):
        ms.review(tmp_path / "game.json")


def test_a_record_with_only_flags_can_be_played_on(tmp_path):
    game = Game(SMALL, seed=1)
    game.flag((1, 1))
    assert loaded(to_record(game), tmp_path).board == game.board


@pytest.mark.parametrize(("mine", "flag", "state"), [((2, 2), (0, 1), "won"), ((0, 0), (2, 1), "lost")])
def test_a_chord_beside_a_wrong_flag_ends_alike_when_played_loaded_and_reviewed(mine, flag, state, tmp_path):
    game = game_on(ms.Layout(3, 3, bytes(cell == mine for cell in brute.grid(3, 3)), (1, 1)))
    game.flag(flag)
    game.chord((1, 1))
    copy, review = loaded(to_record(game), tmp_path), ms.review(tmp_path / "game.json")
    assert game.state == copy.state == review.result == state and game.board == copy.board == review.end


def test_a_record_from_another_program_needs_no_seed_and_may_have_decimal_points(tmp_path):
    record = {
        "format": "msanalysis-game",
        "version": 1.0,
        "rules": "classic",
        "rows": 4.0,
        "cols": 4,
        "mines": 4,
    }
    game = loaded(record | {"moves": [FIRST | {"cell": [1.0, 1.0]}]}, tmp_path)
    assert str(game.board).startswith("02??") and ms.review(tmp_path / "game.json").end == game.board


def test_an_unknown_action_is_refused():
    with pytest.raises(ms.IllegalMoveError, match="open, flag or chord"):
        Game(SMALL).move(Move("dig", (0, 0)))

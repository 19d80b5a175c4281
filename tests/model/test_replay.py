"""What a replay says its player saw, and the game that is taken up from it."""

from dataclasses import replace

import pytest

import msanalysis as ms
from msanalysis.model.cells import FLAG, where
from msanalysis.model.replay import Action, Replay
from msanalysis.play.practice import game_before, game_on

# * 1 1 *      cells  0  1  2  3
# 1 1 1 1             4  5  6  7
# . . 1 1             8  9 10 11
# . . 1 *            12 13 14 15
LAYOUT = ms.Layout(4, 4, bytes(cell in (0, 3, 15) for cell in range(16)))


def replay(*actions, **settings):
    return Replay(LAYOUT, tuple(Action(*action) for action in actions), **settings)


def flags(board):
    return {cell for cell, code in enumerate(board.cells) if code == FLAG}


def test_the_default_move_is_the_last_or_the_next_of_an_unfinished_save():
    unfinished, lost = [("open", 5), ("open", 6)], [("open", 5), ("open", 0)]
    assert replay(*unfinished).move_or_last(None) == 2
    assert replay(*unfinished, saved=True).move_or_last(None) == 3
    assert replay(*lost, saved=True).move_or_last(None) == 2
    assert replay().move_or_last(None) == 1
    for actions, move in ((unfinished, 0), (unfinished, 4), (lost, 3)):
        with pytest.raises(ms.BoardError, match=f"no move {move}: this game has 2"):
            replay(*actions).move_or_last(move)


@pytest.mark.parametrize(
    ("actions", "clicked"),
    [
        ([("open", 6)], (1, 2)),
        ([("open", 5), ("flag", 0), ("chord", 5)], None),
        ([("open", 5), ("flag", 1), ("chord", 5)], (0, 0)),
        ([("open", 12), ("flag", 0), ("chord", 4)], (0, 1)),
    ],
)
def test_the_clicked_cell_is_the_mine_that_was_hit_or_the_one_target(actions, clicked):
    assert replay(*actions).position().clicked == clicked


@pytest.mark.parametrize(
    ("kinds", "is_flagged"),
    [
        (["mark"], True),
        (["mark"] * 2, False),
        (["mark"] * 3, False),
        (["mark"] * 4, True),
        (["flag"] * 3, True),
        (["flag", "flag", "mark"], True),
        (["mark", "mark", "flag"], True),
    ],
)
def test_right_clicks_pass_through_a_question_mark_only_where_those_are_on(kinds, is_flagged):
    assert flags(replay(*[(kind, 0) for kind in kinds]).ending.board) == ({0} if is_flagged else set())


def test_the_start_is_the_first_click_unless_that_hit_a_mine():
    assert replay(("flag", 0), ("open", 6), ("open", 5)).ending.layout.start == (1, 2)
    assert replay(("open", 3)).ending.layout.start is None


@pytest.mark.parametrize("move", [1, 2, 3, 4])
def test_a_game_is_taken_up_just_before_the_move(move):
    played = replay(("open", 5), ("flag", 0), ("open", 6), ("open", 12))
    game = game_before(played, move)
    assert game.board.cells == played.position(move).cells
    assert flags(game.board) == ({0} if move > 1 else set())


def test_bayesweeper_is_taken_up_only_where_an_opening_fits():
    def with_mines(count):
        return Replay(ms.Layout(4, 4, bytes(cell < count for cell in range(16))), (), rules="harsh")

    assert game_before(with_mines(7), None).rules == "harsh"
    for unplayable in (with_mines(8), replay(rules="refereed")):
        with pytest.raises(ms.BoardError, match="rules that we cannot play"):
            game_before(unplayable, None)


def test_a_layout_is_played_under_its_own_clues():
    layout = replace(LAYOUT, start=(3, 0))
    assert game_on(layout).rules == "classic"
    assert game_on(replace(layout, clues="ranked")).rules == "ranked"


def test_a_number_flags_its_hidden_cells_only_if_they_are_all_mines():
    opened = [("open", 12), ("open", 1)]
    assert flags(replay(*opened, ("flag-around", 4)).ending.board) == {0}
    assert flags(replay(*opened, ("flag", 0), ("flag-around", 4)).ending.board) == {0}
    assert flags(replay(*opened, ("flag-around", 5)).ending.board) == set()


def test_clicks_after_the_end_are_no_moves():
    ending = replay(("open", 5), ("open", 0), ("open", 6)).ending
    assert (ending.result, ending.moves) == ("lost", 2)


def test_the_game_is_won_with_its_last_safe_cell():
    clicks = [("open", cell) for cell in (12, 1, 2, 7, 11)]
    assert replay(*clicks[:-1]).ending.result == "unfinished"
    assert replay(*clicks).ending.result == "won"


def test_a_click_meets_the_mines_as_they_lie_by_then():
    moved = bytes(cell in (1, 3, 15) for cell in range(16))
    ending = replay(("open", 5), ("open", 0, None, moved)).ending
    assert (ending.result, ending.layout.cells) == ("unfinished", moved)


@pytest.mark.parametrize("is_ours", [True, False])
def test_only_our_own_chords_stop_at_a_mine(is_ours):
    ending = replay(("open", 5), ("flag", 1), ("chord", 5), is_ours=is_ours).ending
    assert (ending.result, ending.board.hidden[1, 2]) == ("lost", is_ours)


def test_a_layout_is_opened_at_its_start_or_at_a_safe_cell():
    assert where(~game_on(replace(LAYOUT, start=(0, 1))).board.hidden) == [(0, 1)]
    assert game_on(LAYOUT).observe().started

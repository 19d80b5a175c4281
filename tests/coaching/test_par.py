"""Par's clicks are played by games that share no code with ours, and held to a full search."""

from itertools import count

import brute
import ms_toollib
import numpy as np
import pytest
from hypothesis import given, settings
from support import ROOT, cases, layouts, msa, msa_here, records

import msanalysis as ms


class PlainGame:
    """A state is the open cells and the flags. ``around`` gives a cell's neighbours."""

    def __init__(self, layout, around=None):
        self.mines = frozenset(layout.mine_cells)
        self.safe = frozenset(brute.grid(layout.rows, layout.cols)) - self.mines - set(layout.variant.holes)
        self.around = around or (lambda cell: brute.around(layout.rows, layout.cols, cell))

    def after(self, state, action, cell):
        """The next state, or None if the click is idle or fatal."""
        opened, flags = state
        if action == "flag":
            return (opened, flags | {cell}) if cell in self.mines - flags else None
        may_chord = cell in opened and self.around(cell) & self.mines <= flags
        targets = {cell} if action == "open" else self.around(cell) - flags if may_chord else set()
        if not (waiting := targets - opened) or waiting & self.mines:
            return None
        while waiting:
            opened |= waiting
            zeros = (one for one in waiting if not self.around(one) & self.mines)
            waiting = set().union(*map(self.around, zeros)) - opened
        return opened, flags

    def is_cleared_by(self, clicks):
        state = frozenset(), frozenset()
        for action, cell in clicks:
            state = self.after(state, action, cell)
        return state[0] == self.safe

    def fewest_clicks(self):
        states = {(frozenset(), frozenset())}
        clicks = [(action, cell) for action in ("open", "flag", "chord") for cell in self.safe | self.mines]
        for made in count():
            if any(opened == self.safe for opened, _ in states):
                return made
            states = {self.after(state, *click) for state in states for click in clicks} - {None}
        return None


def as_the_peers(layout):
    return np.where(layout.to_array(), -1, layout.counts.astype(int)).tolist()


@settings(max_examples=60)
@given(layouts(most=4, start=False))
def test_par_is_the_fewest_clicks_on_small_layouts(layout):
    found, game = ms.par(layout), PlainGame(layout)
    assert game.is_cleared_by(found.clicks) and not found.cut_short
    if len(game.safe) <= 10 or found.par <= 5:
        assert found.par == game.fewest_clicks()


@pytest.mark.parametrize("number", range(4))
def test_the_peers_game_is_won_by_pars_clicks(number):
    layout = ms.Deal.preset("expert").layout(1, number)
    found, game = ms.par(layout), ms_toollib.MinesweeperBoard(as_the_peers(layout))
    events = {"open": "lc lr", "flag": "rc rr", "chord": "lc rc lr rr"}
    for action, cell in found.clicks:
        for event in events[action].split():
            game.step(event, cell)
    assert (game.game_board_state, game.left + game.right + game.double) == (3, found.par)  # 3 is a win
    assert found.par <= found.zini == ms_toollib.cal_zini(as_the_peers(layout)) < found.bbbv
    assert found.clicks == ms.par(layout).clicks


def test_the_proved_optima():
    for case in cases("public/fewest-clicks.jsonl"):
        found = ms.par(layout := ms.parse(case["board"]))
        assert (found.bbbv, found.par) == (case["bbbv"], case["clicks"])
        assert PlainGame(layout).is_cleared_by(found.clicks)


@pytest.mark.parametrize("words", ["hex", "triangle wrap", "cross", "quad"])
def test_other_grids_chord_too(words):
    layout = ms.Deal(6, 6, 12 if words == "quad" else 7, "safe", variant=words).layout(2)
    found = ms.par(layout)

    def around(cell):
        return {divmod(other, 6) for other in layout.geometry.neighbours(layout.index(cell))}

    assert PlainGame(layout, around).is_cleared_by(found.clicks)
    assert found.par < found.bbbv and found.zini is None


@pytest.mark.parametrize("variant", ["liar", "ranked", ms.Variant(offsets=[(0, 1), (1, 0), (1, 1)])])
def test_with_no_chords_to_search_par_is_the_3bv(variant):
    found = ms.par(ms.Deal(6, 6, 7, "safe", variant=variant).layout(2))
    assert [click.action for click in found.clicks] == ["open"] * found.bbbv


def test_a_search_that_is_cut_short_still_clears_the_layout():
    layout = ms.Deal.preset("intermediate").layout(1)
    found = ms.par(layout, budget=0)
    assert found.cut_short and PlainGame(layout).is_cleared_by(found.clicks) and found.par < found.bbbv


def test_the_limits():
    """The peer's ZiNi would end the process on an opening as large as this."""
    mines = np.zeros((256, 256), int)
    mines[2, :3] = mines[:3, 2] = 1
    found = ms.par(ms.Layout.from_array(mines))
    assert (found.par, found.zini) == (2, None)
    for board, cause in (
        (ms.Layout(257, 256, bytes(257 * 256)), "past the limit"),
        (ms.parse("1?"), "a layout"),
    ):
        with pytest.raises(ms.BoardError, match=cause):
            ms.par(board)


def test_the_command(tmp_path):
    (layout := tmp_path / "layout.txt").write_text("title: <b>\n*.*\n...\n...\n.*.\n")
    game, position = ROOT / "puzzles/examples/lost.rawvf", ROOT / "puzzles/finned-box.txt"
    done = msa_here("par", layout, position, game, "--json")
    small, refused, played = records(done)
    assert done.returncode == 2 and "par is for a layout" in refused["error"]
    assert played["par"] == len(played["clicks"]) == ms.review(game, budget=0).par
    clicks = [(click["action"], (click["cell"][0] - 1, click["cell"][1] - 1)) for click in small["clicks"]]
    assert PlainGame(ms.load(layout)).is_cleared_by(clicks) and small["bbbv"] == 9
    told = msa("par", layout, "--image", tmp_path / "par.svg").stdout
    assert (
        f"Par is {small['par']} clicks" in told and "left click, then chord" in told and "proved" not in told
    )
    picture = (tmp_path / "par.svg").read_text("utf-8")
    assert "<b>" not in picture and "left click, then chord" in picture
